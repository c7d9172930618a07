import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from sartor.cli.main import main

SARTOR = [sys.executable, "-m", "sartor"]


@pytest.fixture
def options(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.tsv").write_text("Open the door.\tÖffne die Tür.\nYes\tJa\n", encoding="utf-8")
    return ["-m", "m.tsv", "--from", "en", "--to", "de", "--model", "google-t5/t5-small"]


def test_one_line_out_for_each_line_in_whatever_the_locale(options):
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    lines = "\ufeffOpen the door.\r\n\r\nOpen the red door.\nYes".encode()
    done = subprocess.run(
        [*SARTOR, "translate", *options],
        input=lines,
        capture_output=True,
        env=environment,
        check=True,
    )
    assert done.stdout.decode() == "Öffne die Tür.\n\nÖffne die rote Tür.\nJa\n"


def test_a_line_is_answered_before_the_next_arrives(options):
    with subprocess.Popen(
        [*SARTOR, "translate", "--json", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdin.write(b"Yes\n")
        process.stdin.flush()
        result = json.loads(process.stdout.readline())
    assert [result[key] for key in ("source", "translation", "origin", "warnings")] == [
        "Yes",
        "Ja",
        "memory",
        [],
    ]
    assert (
        result["matches"][0].items() >= {"source": "Yes", "target": "Ja", "similarity": 1.0}.items()
    )


def test_a_redirected_file_may_be_utf_16(options, tmp_path):
    (tmp_path / "in.txt").write_text("Yes\r\n", encoding="utf-16")
    with (tmp_path / "in.txt").open("rb") as lines:
        assert subprocess.check_output([*SARTOR, "translate", *options], stdin=lines) == b"Ja\n"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["absent.txt"], "absent.txt"),
        (["in.txt", "-m", "absent.tmx"], "absent.tmx: no such file"),
        (["in.txt", "--to", "xx"], "'xx' is not a language"),
        (["in.txt", "--to", "es"], "does not translate en to es"),
        (["in.txt", "-o", "in.txt"], "would replace"),
        (["in.txt", "--model", "./absent"], "no such model folder"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(options, tmp_path, capsys, more, message):
    (tmp_path / "in.txt").write_text("Hello\n")
    assert main(["translate", *options, "-o", "out.txt", *more]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.txt", "m.tsv"]


def test_a_documents_own_warning_is_on_its_segments_object(options, tmp_path, capsys):
    (tmp_path / "m.tsv").write_text("Yes <g1>now</g1>\tJa <g1>jetzt</g1>\nNo\tNein <g7>\n")
    (tmp_path / "in.html").write_text("<p>Yes <b>now</b><p>No")
    assert main(["translate", "in.html", "--json", *options]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert not first["warnings"]
    assert any("place them anew" in warning for warning in second["warnings"])


def test_the_version_is_the_packages(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"sartor {version('sartor')}\n"


def test_standard_input_with_several_languages_asks_for_one(capsys):
    assert main(["translate", "--from", "en", "--to", "de,fr"]) == 1
    assert "one language" in capsys.readouterr().err
