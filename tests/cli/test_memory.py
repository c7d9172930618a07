import json
import subprocess
import sys
from pathlib import Path

import pytest
from samples import trans_unit, xliff_1

from sartor import SartorError
from sartor.cli.main import main
from sartor.memory.database import Database


@pytest.fixture
def sartor(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("m.tsv").write_text(
        "en\tde\nOpen the red door\tRote Tür öffnen\nYes\tJa\nNo\t\n", encoding="utf-8"
    )

    def run(*arguments, status=0):
        assert main(arguments) == status
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    assert (
        run("memory", "add", "s.sartor", "m.tsv")
        == "m.tsv: 2 pairs taken, 1 left out (untranslated)\n"
    )
    return run


def test_search_marks_the_differences(sartor):
    assert " 75%  Open the [-red-]{+old+} door\n      Rote Tür öffnen" in sartor(
        "memory", "search", "s.sartor", "Open the old door"
    )
    assert "Rote [[Tür]] öffnen" in sartor("memory", "search", "s.sartor", "--concordance", "TÜR")


def test_search_answers_each_line_as_json(sartor):
    command = [
        sys.executable,
        "-m",
        "sartor",
        "memory",
        "search",
        "s.sartor",
        "--json",
        "--from",
        "de",
    ]
    lines = subprocess.check_output(command, input=b"Ja\nnichts\n").splitlines()
    assert [[match["target"] for match in json.loads(line)["matches"]] for line in lines] == [
        ["Yes"],
        [],
    ]


def test_remove_export_and_info(sartor):
    assert "1 pair removed" in sartor("memory", "remove", "s.sartor", "Yes")
    assert "1 pair written" in sartor("memory", "export", "s.sartor", "out.tmx")
    assert json.loads(sartor("memory", "info", "s.sartor", "--json"))["pairs"] == 1
    assert "1 pair removed" in sartor("memory", "remove", "s.sartor", "--origin", "m.tsv")
    assert "0 pairs" in sartor("memory", "info", "s.sartor")


def test_a_job_takes_its_languages_from_the_file(sartor):
    Path("job.xlf").write_text(
        xliff_1(trans_unit("Ja"), attributes='source-language="de" target-language="en"')
    )
    report = sartor("translate", "job.xlf", "-m", "s.sartor", "-o", "out.xlf", "--json")
    assert json.loads(report)["origin"] == "memory"
    assert (
        '"1.00" its:annotatorsRef="mt-confidence|Sartor">Yes</target>'
        in Path("out.xlf").read_text()
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "m.tsv", "m.tsv"], "not a store"),
        (["add", "new.sartor", "absent.tmx"], "no such file"),
        (["info", "absent.sartor"], "no such file"),
        (["remove", "m.tsv", "Yes"], "not a store"),
        (["export", "s.sartor", "out.pdf"], ".tmx or .tsv"),
        (["search", "s.sartor", "Yes", "--from", "en", "--to", "fr"], "the memory has en to de"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(sartor, arguments, message):
    (line,) = sartor("memory", *arguments, status=1).splitlines()
    assert message in line
    assert sorted(path.name for path in Path().iterdir()) == ["m.tsv", "s.sartor"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("memory", "remove", "s.sartor", "--origin", ""),
        ("memory", "remove", "s.sartor", "--origin="),
        ("memory", "remove", "s.sartor", "--origin", "m.tsv", "--containing", ""),
        ("memory", "remove", "s.sartor", "--origin", "m.tsv", "--to", ""),
        ("memory", "remove", "s.sartor", "--containing", " "),
        ("memory", "add", "s.sartor", "m.tsv", "--origin", " "),
        ("memory", "add", "s.sartor", ""),
        ("translate", "-m", "s.sartor", "--origin", ""),
        ("serve", "-m", ""),
    ],
)
def test_an_unset_variable_is_refused(sartor, capsys, arguments):
    before = Path("s.sartor").read_bytes()
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert "must not be blank" in capsys.readouterr().err
    assert Path("s.sartor").read_bytes() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("name", ["out.tmx", "out.tsv"])
def test_an_export_to_a_full_disk(sartor, name):
    Path("big.tsv").write_text("en\tde\n" + "".join(f"No {n}\tNr {n}\n" for n in range(3000)))
    sartor("memory", "add", "s.sartor", "big.tsv")
    Path(name).symlink_to("/dev/full")
    command = sys.executable, "-m", "sartor", "memory", "export", "s.sartor", name
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    line = f"sartor: {name}: cannot be written (No space left on device)\n"
    assert (done.returncode, done.stderr) == (1, line)


def test_a_removal_that_cannot_rewrite_the_store_says_so_and_can_be_finished(sartor, monkeypatch):
    def fail(self):
        raise SartorError("database or disk is full")

    monkeypatch.setattr(Database, "vacuum", fail)
    error = sartor("memory", "remove", "s.sartor", "Yes", status=1)
    assert "1 pair removed, but the file could not be rewritten (database or disk is" in error
    rewritten = []
    monkeypatch.setattr(Database, "vacuum", lambda self: rewritten.append(self.path))
    assert sartor("memory", "remove", "s.sartor", "Yes") == "s.sartor: 0 pairs removed\n"
    assert rewritten == [Path("s.sartor")]
