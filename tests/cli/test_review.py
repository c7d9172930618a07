"""`check`, `memory check` and `analyze`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from grammars import toy_pairs
from samples import trans_unit, xliff_1

from sartor import Memory
from sartor.cli.main import main

EN_DE = "--from", "en", "--to", "de"


@pytest.fixture
def sartor(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main(arguments) == status
        return capsys.readouterr()

    return run


def write_table(name, pairs):
    Path(name).write_text("en\tde\n" + "".join(f"{s}\t{t}\n" for s, t in pairs), "utf-8")


def write_po(name, *entries):
    header = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
    body = (f'\n{"".join(more)}msgid "{s}"\nmsgstr "{t}"\n' for s, t, *more in entries)
    Path(name).write_text(header + "".join(body), "utf-8")


def objects(text):
    return list(map(json.loads, text.splitlines()))


GARBLED = "Open the housing.", "GehÃ¤use Ã¶ffnen."
FORMULA = "=Please check the wheel.", "=Please check the wheel."
OLD, NEW = ("Stop", "Stopp  !"), ("Stop", "Stopp !")


@pytest.fixture
def store(sartor):
    write_table("m.tsv", [OLD, FORMULA, *toy_pairs(), GARBLED, NEW])
    sartor("memory", "add", "s.sartor", "m.tsv")
    with Memory("s.sartor") as memory:
        memory.add(*OLD, context="road sign")
    return "s.sartor"


def test_memory_check_lists_the_worst_first_and_removes_nothing(sartor, store):
    before = Path(store).read_bytes()
    found = objects(sartor("memory", "check", store, "--json").out)
    assert [(each["source"], each["target"]) for each in found] == [GARBLED, FORMULA, OLD]
    assert found[-1]["warnings"] == ["it is overruled by “Stopp !”"]
    assert Path(store).read_bytes() == before


@pytest.mark.parametrize(
    ("options", "saved"),
    [
        ((), lambda text: text.encode()),
        ((), lambda text: text.lstrip("\ufeff").replace("\t", ";").encode("cp1252")),
        ((), lambda text: text.lstrip("\ufeff").replace("\r\n", "\n\n").encode("utf-16")),
        (("--json",), lambda text: text.encode("utf-16")),
    ],
)
def test_what_is_left_in_the_list_is_removed(sartor, store, options, saved):
    listed = sartor("memory", "check", store, *options).out
    assert "\n=" not in listed
    lines = [line for line in listed.splitlines(keepends=True) if "housing" not in line]
    Path("list.csv").write_bytes(saved("".join(lines)))
    assert sartor("memory", "remove", store, "--listed", "list.csv").out.endswith(
        "2 pairs removed\n"
    )
    with Memory(store) as memory:
        assert memory.search(GARBLED[0])[0].target == GARBLED[1]
        stops = {(m.target, m.context) for m in memory.concordance("Stop")}
    assert stops == {(NEW[1], ""), (OLD[1], "road sign")}


@pytest.mark.parametrize("content", ["", '{"source": 1}\n', "en\tde\n"])
def test_an_empty_or_broken_list_removes_nothing(sartor, store, content):
    Path("list").write_text(content)
    before = len(Memory(store))
    sartor("memory", "remove", store, "--listed", "list", status=int("source" in content))
    assert len(Memory(store)) == before


CLEAN = [("Open %s now.", "%s jetzt öffnen."), ("Check the seal.", "Dichtung prüfen."), ("New", "")]


@pytest.mark.parametrize(
    ("entry", "check", "warning"),
    [
        (("Close %s.", "Schließen.", "#, fuzzy, c-format\n"), "codes", "the translation lacks %s"),
        (("Press <b>Go</b>.", "Los drücken."), "codes", "the translation lacks <b>"),
        (("Wait 25 s.", "52 s warten."), "numbers", "the number 25 is missing"),
        (("A new seal", "Ein neues Siegel"), "terms", "the glossary has “Dichtung” for “seal”"),
        (
            ("Switch it off. Wait until it is cold.", "Schalten Sie es aus."),
            "omissions",
            "part of the source may be left out",
        ),
        (
            ("Save all open files", "Save all open files"),
            "omissions",
            "the translation is left in the source language",
        ),
        (("Do not stop.", "Anhalten."), "negations", "a negation may be lost"),
        (
            ("Check the seal.", "Dichtung testen."),
            "consistency",
            "the same source is “Dichtung prüfen.” at line 7",
        ),
        (("Yes", "Jawohl"), "consistency", "the memory has “Ja”"),
    ],
)
def test_check_fails_on_each_kind_of_fault(sartor, entry, check, warning):
    write_table("terms.tsv", [("seal", "Dichtung")])
    Path("m.tsv").write_text("Yes\tJa\n")
    write_po("a.po", *CLEAN, entry)
    command = "check", "a.po", "--glossary", "terms.tsv", "-m", "m.tsv"
    (found,) = objects(sartor(*command, "--json", status=3).out)
    assert (found["source"], found["target"], found["warnings"][0]) == (*entry[:2], warning)
    assert sartor(*command, "--skip", check.upper()).out == ""


def test_check_names_the_line_of_a_draft_and_what_it_left_out(sartor):
    draft = '<target state="needs-review-translation">Öffnen</target>'
    Path("a.xlf").write_text(xliff_1(trans_unit("New"), trans_unit("Open %s", draft)), "utf-8")
    assert sartor("check", "a.xlf", status=3) == (
        "a.xlf, line 5: the translation lacks %s\n",
        "a.xlf: 1 segment checked, 1 with warnings, 1 left out (untranslated)\n",
    )
    assert "no such file" in sartor("check", "b.xlf", status=1).err
    assert "no check “all”" in sartor("check", "a.xlf", "--skip", "all", status=1).err


def test_analyze_counts_as_a_cat_tool_does_and_loads_no_model(sartor):
    ten = "one two three four five six seven eight nine ten"
    write_table("m.tsv", [(ten, "zehn"), ("Save %s", "%s sichern")])
    near = [ten, ten, ten.title(), ten.replace("two", "x"), ten.replace("two three", "x y")]
    write_po(
        "a.po", *((text, "", f'msgctxt "{n}"\n') for n, text in enumerate(near)), ("Done", "Fertig")
    )
    Path("job").mkdir()
    Path("job/b.html").write_text(
        "<p>Quite <b>new</b> text. Save {name}</p><p>Quite <i>new</i> text.</p>"
    )
    Path("job/c.txt").write_text(f"{near[3]}\n\none two three four five six x y z\n---\n")
    Path("job/d.png").write_bytes(b"\0")
    program = (
        "import sys; from sartor.cli.main import main; main();"
        " assert not {'torch', 'numba'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", program, "analyze", "a.po", "job", "-m", "m.tsv", "--json"]
    found = json.loads(subprocess.check_output(command))
    assert {band: tuple(count.values()) for band, count in found["bands"].items()} == {
        "repetitions": (2, 13),
        "100%": (3, 21),
        "95-99%": (1, 10),
        "85-94%": (1, 10),
        "75-84%": (1, 10),
        "50-74%": (1, 9),
        "no match": (1, 3),
    }
    assert [each["total"]["words"] for each in found["files"]] == [50, 7, 19]
    assert "all files" in sartor("analyze", "a.po", "job", *EN_DE).out
