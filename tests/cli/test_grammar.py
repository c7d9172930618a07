import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from grammars import parse_rules, toy_pairs

from sartor.cli.main import main

MEMORY = ["-m", "m.tsv", "--from", "en", "--to", "de"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (f"{source}\t{target}\n" for source, target in toy_pairs(without="red pipe"))
    Path("m.tsv").write_text("".join(lines), encoding="utf-8")


def sartor(*arguments, text=""):
    program = "import sys; from sartor.cli.main import main; assert main() == 0"
    command = [sys.executable, "-c", program + "; assert 'torch' not in sys.modules", *arguments]
    return subprocess.check_output(command, input=text, encoding="utf-8")


def test_train_then_translate_without_torch_or_languages():
    sartor("train", "--kind", "hiero", *MEMORY, "-o", "model")
    for memory in ([], MEMORY[:2]):
        output = sartor(
            "translate", "--model", "model", *memory, text="Please open the red pipe.\n\n"
        )
        assert output == "Bitte das rote Rohr öffnen.\n\n"


def test_from_raw_pairs_to_a_decoded_sentence_by_hand():
    source = sartor("grammar", "tokenize", text="Please open the red pipe.\n")
    Path("source").write_text(source)
    Path("target").write_text(
        "\n".join(t for _, t in toy_pairs(without="red pipe")), encoding="utf-8"
    )
    Path("w").write_text("EgivenF -1\nLanguageModel 1\nPassThrough -5\n")
    assert main(["grammar", "extract", *MEMORY, "--for", "source", "-o", "g"]) == 0
    assert main(["grammar", "lm", "target", "-o", "lm"]) == 0
    files = "--grammar", "g", "--lm", "lm", "--weights", "w"
    lines = sartor("grammar", "decode", *files, "--k-best", "2", text=f"\n{source}").splitlines()
    assert [line.split(" ||| ")[0] for line in lines] == ["0", "1", "1"]
    assert lines[1].startswith("1 ||| bitte das rote rohr öffnen . ||| ")


def test_align_prints_a_line_for_every_line(capsys):
    Path("p.tsv").write_text("a b\tx y\n\na\tx\nb ||| y\nb a\ty x\r\na b\tx y\nb\t\n")
    assert main(["grammar", "align", "p.tsv", "--tokenized"]) == 0
    assert capsys.readouterr().out == "0-0 1-1\n\n0-0\n0-0\n0-0 1-1\n0-0 1-1\n\n"


def test_extract_takes_the_links_that_align_writes_or_any_others(capsys):
    assert main(["grammar", "align", *MEMORY, "-o", "aligned.tsv"]) == 0
    assert main(["grammar", "extract", "aligned.tsv", "--tokenized", "-o", "first"]) == 0
    assert main(["grammar", "extract", *MEMORY, "-o", "second"]) == 0
    assert Path("first").read_bytes() == Path("second").read_bytes()
    Path("p.tsv").write_text("a b\tx y\t0-1 1-0\n")
    assert main(["grammar", "extract", "p.tsv", "--tokenized"]) == 0
    assert ("a [X,1]", "[X,1] y") in parse_rules(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("a b\n", "align p.tsv --tokenized", "p.tsv, line 1: not a source, a tab and a target"),
        ("a\tb\t0-1\n", "extract p.tsv --tokenized", "line 1: the third column is not links"),
        ("", "extract p.tsv --tokenized", "no pairs with linked words"),
        ("a\tb\n", "extract p.tsv --tokenized -o p.tsv", "would replace an input"),
        ("a\tb\n", "extract p.tsv --tokenized --span 31", "may span 1 to 30"),
        ("", "align", "name a file of pairs"),
        ("\n", "lm p.tsv", "no text"),
        ("Glue 1", "decode --grammar m.tsv --weights p.tsv", "m.tsv, line 1: a rule is"),
        ("Glue 1", "decode --grammar missing --weights p.tsv", "missing: No such file"),
    ],
)
def test_bad_input_gets_one_line(content, arguments, message, capsys):
    Path("p.tsv").write_text(content)
    assert main(["grammar", *arguments.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


GRAMMAR = """\
[X] ||| a ||| x ||| F=-1 ||| 0-0\r
[X] ||| b ||| y ||| F=-1 ||| 0-0

[X] ||| a [X,1] ||| [X,1] x ||| F=5 ||| 0-1
"""


def test_roles_filter_and_a_filter_in_the_decoder(capsys):
    Path("g").write_bytes(GRAMMAR.encode())
    assert main(["grammar", "roles", "g", "--each"]) == 0
    assert capsys.readouterr().out == "LPR\nLPR\nRR\n"
    assert main(["grammar", "roles", "g"]) == 0
    assert "RR 1 33.3% a [X,1] → [X,1] x" in " ".join(capsys.readouterr().out.split())
    assert (
        main(
            [
                "grammar",
                "filter",
                "g",
                "-o",
                "f.gz",
                "--drop",
                "cr2nt, rr",
                "--configuration",
                "-SBDR",
            ]
        )
        == 0
    )
    assert (
        gzip.decompress(Path("f.gz").read_bytes()).decode() == GRAMMAR.partition("\n\n")[0] + "\n"
    )

    Path("w").write_text("F 1\nPassThrough -9")
    decode = "grammar", "decode", "--grammar", "g", "--weights", "w"
    assert "||| y x |||" in sartor(*decode, text="a b")
    assert "||| x y |||" in sartor(*decode, "--drop", "RR", text="a b")


def test_a_filter_given_to_train_is_kept_with_the_model():
    assert main(["train", "--kind", "hiero", *MEMORY, "-o", "model", "--drop", "RR,TDR,SDR"]) == 0
    settings = json.loads(Path("model/sartor.json").read_text())["settings"]
    assert settings["filter"]["drop"] == ["RR", "SDR", "TDR"]


def test_lookup(capsys):
    assert main(["grammar", "lookup", "every X hours", *MEMORY, "--json"]) == 0
    (found,) = json.loads(capsys.readouterr().out)["translations"]
    assert (found["translation"], found["count"]) == ("alle X Stunden", 80)
    assert " Stunden " in found["examples"][0]["target"]
