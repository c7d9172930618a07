"""What Sartor wrote is not learnt until a person has edited it."""

import os
import shutil
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docx
import pytest
from samples import tmx, tu
from scripted import pseudo_translator

from sartor import FileJob, Memory, SartorError
from sartor.cli.main import main

SOURCE = "Drain the tank.\n\nOil the chain.\nYes\nWipe the lens.\n1,500\n"
STORED = ("Yes", "Jawohl")
EDIT = ("Oil the chain.", "Kette schmieren.")
OUT = Path("p/a.de.txt")
OPTIONS = ["--from", "en", "--to", "de"]
# The command line, with an engine that needs no model.
SARTOR = [
    sys.executable,
    "-c",
    f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); import scripted\n"
    "from sartor.cli import main, translate\n"
    f"translate.open_translator = lambda *_: scripted.pseudo_translator({STORED!r})\n"
    "sys.exit(main.main())",
    "translate",
    *OPTIONS,
]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SARTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("sartor.cli.translate.open_translator", lambda *_: translator())
    Path("p").mkdir()
    Path("p/a.en.txt").write_text(SOURCE)


def translator():
    return pseudo_translator(STORED)


def translate(output=OUT):
    return FileJob("p/a.en.txt").run(translator(), output)


def edit(path=OUT):
    path.write_text(path.read_text("utf-8").replace("Oilö theö chainö.", EDIT[1]), "utf-8")


def learnt(path="p"):
    return sorted(Memory(path, source="en", target="de").snapshot().pairs())


def shell(command):
    subprocess.run(["sh", "-c", command, "sh", *SARTOR], check=True)


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
@pytest.mark.parametrize(
    ("command", "has_lock"),
    [
        ('"$@" p/a.en.txt -o p/a.de.txt', True),
        ('"$@" -o p/a.de.txt < p/a.en.txt', True),
        ('cp p/a.en.txt p/a.de.txt; "$@" p/a.de.txt --in-place', True),
        ('"$@" p/a.en.txt -m p > p/a.de.txt', sys.platform == "linux"),
        ('"$@" < p/a.en.txt > p/a.de.txt', sys.platform == "linux"),
        ('cat p/a.en.txt | "$@" /dev/stdin | cat > p/a.de.txt', False),
        ('cat p/a.en.txt | "$@" | cat > p/a.de.txt', False),
    ],
)
def test_only_an_edited_line_is_learnt_however_the_file_was_written(command, has_lock):
    shell(command)
    assert learnt() == []
    if has_lock:
        shutil.rmtree("cache")
    edit()
    assert learnt() == [EDIT]


def renamed():
    for language in ("en", "de"):
        Path(f"p/a.{language}.txt").rename(f"p/b.{language}")


def without_lock():
    Path("p/.a.de.txt.sartor-lock").unlink()


def without_cache():
    shutil.rmtree("cache")


def moved():
    shutil.copytree("p", "q")
    shutil.rmtree("p")
    Path("p").mkdir()
    Path("q").rename("p/deeper")


def saved_by_windows():
    OUT.write_text(OUT.read_text("utf-8").replace("\n", " \r\n"), "cp1252", newline="")


def decomposed():
    OUT.write_text(unicodedata.normalize("NFD", OUT.read_text("utf-8")), "utf-16")


def with_another_source():
    Path("p/a.en.txt").write_text(SOURCE.replace("Drain", "Fill"))


def translated_from():
    """Its edit is then an exact match, which Sartor writes elsewhere."""
    FileJob("p/a.en.txt").run(pseudo_translator(STORED, EDIT), "elsewhere.txt")


@pytest.mark.parametrize("loss", [without_lock, without_cache])
@pytest.mark.parametrize(
    "change", [renamed, moved, saved_by_windows, decomposed, with_another_source, translated_from]
)
def test_either_record_outlasts_what_happens_to_files(loss, change):
    translate()
    edit()
    loss()
    change()
    assert learnt() == [EDIT]


def test_the_report_says_what_was_left_out():
    translate()
    edit()
    (report,) = Memory("p", source="en", target="de").reports
    assert "1 pair taken, 4 left out (Sartor's own output, unedited, first on line 1)" in str(
        report
    )


def test_a_translators_pair_is_learnt_although_sartor_wrote_the_same():
    translate()
    same = ("Drain the tank.", "Drainö theö tankö.")
    Path("p/m.tmx").write_text(tmx(tu(dict(zip(("en", "de"), same, strict=True)))), "utf-8")
    Path("m.tsv").write_text("\t".join(same), "utf-8")
    assert learnt() == learnt("m.tsv") == [same]


def test_a_corpus_keeps_its_exact_matches_when_output_is_appended_to_it():
    result = translate(None)
    own = [STORED, *((f"Step {n}", f"Schritt {n}") for n in range(9))]
    Path("p/a.en.txt").write_text("".join(f"{pair[0]}\n" for pair in own) + SOURCE)
    OUT.write_bytes("".join(f"{pair[1]}\n" for pair in own).encode() + result.content)
    assert learnt() == sorted(own)


def test_a_lock_file_is_sorted_and_has_none_of_the_text():
    translate()
    content = Path("p/.a.de.txt.sartor-lock").read_text()
    translate()
    assert Path("p/.a.de.txt.sartor-lock").read_text() == content
    assert content.splitlines() == sorted(content.splitlines())
    (users,) = Path("cache/written").iterdir()
    assert not any(word in content + users.read_text() for word in ("tank", "Jawohl"))


def test_the_same_command_renews_an_output_until_it_is_edited(capsys):
    command = ["translate", "p/a.en.txt", "-m", "p", "-o", str(OUT), *OPTIONS]
    assert main(command) == 0
    Path("p/a.en.txt").write_text(f"First\n{SOURCE}")
    assert main(command) == 0
    assert OUT.read_text("utf-8").startswith("Firstö\n")
    edit()
    assert main(command) == 1
    assert "a.de.txt, line 4: edited since Sartor wrote it" in capsys.readouterr().err
    assert learnt() == [EDIT]


def test_a_translators_file_in_the_memory_is_not_replaced(capsys):
    OUT.write_text("a\n\nb\nc\nd\ne\n")
    assert main(["translate", "p/a.en.txt", "-m", "p", "-o", str(OUT), *OPTIONS]) == 1
    assert "would replace an input" in capsys.readouterr().err


def test_an_edit_made_during_the_run_stays():
    translate()

    def watch(results, _):
        edit()
        return results

    with pytest.raises(SartorError, match="edited since"):
        FileJob("p/a.en.txt").run(translator(), OUT, watch=watch)
    assert learnt() == [EDIT]


@pytest.mark.parametrize("suffix", [".html", ".docx"])
def test_an_edited_document_is_not_replaced(suffix):
    def save(name, text):
        document = docx.Document()
        document.add_paragraph("Lift the ").add_run(text).bold = True
        document.save(f"{name}.docx")
        Path(f"{name}.html").write_text(f"<p title=Top>Lift the\n <b>{text}</b> &amp; go")

    save("in", "lid")
    for _ in range(2):
        FileJob(f"in{suffix}").run(pseudo_translator(backwards=True), f"out{suffix}")
    save("out", "Deckel")
    with pytest.raises(SartorError, match="edited since"):
        FileJob(f"in{suffix}").run(translator(), f"out{suffix}")


def test_a_record_that_cannot_be_written_costs_no_translation(caplog, monkeypatch):
    monkeypatch.setattr("logging.Logger.callHandlers", lambda _, line: caplog.handler.emit(line))
    Path("cache").touch()
    Path("p/.a.de.txt.sartor-lock").mkdir()
    translate()
    assert OUT.read_text("utf-8").startswith("Drainö")
    assert caplog.text.count("Cannot record this output") == 2


def test_runs_at_the_same_time_are_all_recorded():
    def run(number):
        Path(f"p/{number}.en").write_text(f"Valve {number}\n")
        Path(f"p/{number}.de").write_bytes(FileJob(f"p/{number}.en").run(translator()).content)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(24)))
    assert learnt() == []


def test_a_wrapped_paragraph_is_learnt_whole_once_a_line_of_it_is_edited():
    paragraph = (
        "When the lamp on the front of the machine turns red, drain the tank\n"
        "and wait until all of the water has left it before you take off the\n"
        "lid and wipe the lens."
    )
    Path("p/a.en.txt").write_text(f"Oil the chain.\n\n{paragraph}\n")
    translate()
    assert learnt() == []
    OUT.write_text(OUT.read_text("utf-8").replace("lensö", "Linse"), "utf-8")
    assert learnt() == [(paragraph, OUT.read_text("utf-8").partition("\n\n")[2].strip())]
