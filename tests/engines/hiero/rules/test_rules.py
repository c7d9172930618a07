import gzip

import numpy as np
import pytest
from grammars import as_text, parse_rules
from hypothesis import given
from hypothesis import strategies as st

from sartor.engines.hiero import scanning
from sartor.engines.hiero.rules.reading import read_grammar
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.errors import SartorError

RULE = "[X] ||| a [X,1] in [X,2] ||| ein [X,2] grüner [X,1] ||| A=2.500000 B=-1 ||| 0-0 2-2\n"


def rewritten(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    vocabulary, names = SymbolTable(), SymbolTable(())
    return as_text([read_grammar(path, vocabulary, names)], vocabulary, names.words)


@pytest.mark.parametrize(
    "saved",
    [
        RULE,
        "\ufeff\n" + RULE.replace("\n", "\r\n") + "  \n",
        RULE.replace(" ", " \t").rstrip(),
        RULE.replace("A=2.500000 B=-1", "A=+25e-1 B=-1."),
        "[X] ||| a [X] in [X] ||| ein [2] grüner [1] ||| A=2.5 B=-1 ||| 0-0 2-2 ||| more",
        "[X] ||| a [X,2] in [X,1] ||| ein [X,1] grüner [X,2] ||| A=2.5 B=-1 ||| 0-0 2-2",
    ],
)
def test_every_spelling_of_a_rule_reads_the_same(saved, tmp_path):
    assert rewritten(tmp_path / "g", saved) == RULE


def test_packed_files_unnamed_features_and_late_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "CHUNK", 40)
    text = (
        "[X] ||| a ||| [note] ||| 0.5 2\n" + "[X] ||| b |||\n" * 1 + "[X] ||| c ||| d ||| Late=3\n"
    )
    rules = parse_rules(rewritten(tmp_path / "g.gz", gzip.compress(text.encode())))
    assert rules["a", "[note]"][0] == {"PhraseModel_0": 0.5, "PhraseModel_1": 2, "Late": 0}
    assert rules["b", ""][0]["Late"] == 0
    assert rules["c", "d"][0]["Late"] == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hello", "a rule is"),
        ("[X] ||| a", "a rule is"),
        ("a b ||| c ||| 1", "a rule is"),
        ("[S] ||| [S,1] [X,2] ||| [S,1] [X,2] ||| 1", "label other than X"),
        ("[X] ||| a [NP,1] ||| [NP,1] ||| 1", "label other than X"),
        ("[X] ||| a [X,1] ||| b ||| 1", "gaps must be"),
        ("[X] ||| a ||| b [X,1] ||| 1", "gaps must be"),
        ("[X] ||| [X,1] a [X,1] ||| [X,1] [X,1] ||| 1", "gaps must be"),
        ("[X] ||| [X,1] a [X,2] b [X,3] ||| [X,1] [X,2] [X,3] ||| 1", "gaps must be"),
        ("[X] ||| [X,1] ||| a [X,1] ||| 1", "lone gap"),
        ("[X] ||| ||| a ||| 1", "source side is empty"),
        ("[X] ||| a ||| b ||| A=1,5", "not a number"),
        ("[X] ||| a ||| b ||| A=1e999", "not a number"),
        ("[X] ||| a ||| b ||| A= ", "not a number"),
        ("[X] ||| a ||| b ||| A=1 ||| 0-1", "a link is not"),
        ("[X] ||| a ||| b ||| A=1 ||| 0.5-0", "a link is not"),
        ("[X] ||| a ||| b ||| A=1 ||| 0", "a link is not"),
        ("[X] ||| a ||| b ||| " + " ".join(f"F{n}=1" for n in range(101)), "over 100 different"),
        ("[X] ||| \udcff ||| b", "not UTF-8"),
        ("x" * 3000, "longer than"),
    ],
)
def test_a_malformed_rule_is_named_with_its_line(line, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "CHUNK", 1000)
    text = RULE * 30 + "\n" + line + "\n" + RULE
    with pytest.raises(SartorError, match=f"g, line 32: .*{cause}"):
        rewritten(tmp_path / "g", text.encode(errors="surrogateescape"))


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=5))
def test_numbers_survive_reading_and_writing(tmp_path_factory, numbers):
    text = "[X] ||| a ||| b ||| " + " ".join(map(repr, numbers))
    features, _ = parse_rules(rewritten(tmp_path_factory.getbasetemp() / "g", text))["a", "b"]
    assert list(features.values()) == pytest.approx(np.float32(numbers), rel=2e-7, abs=1e-6)


@given(st.lists(st.sampled_from([*RULE.split(), "|||", "\n", "[", "[1]", "=", "-", "9-9", "e"])))
def test_any_jumble_is_read_or_refused(tmp_path_factory, tokens):
    path = tmp_path_factory.getbasetemp() / "jumble"
    try:
        text = rewritten(path, "[X] ||| " + " ".join(tokens))
    except SartorError as error:
        assert ", line " in str(error)
    else:
        assert rewritten(path, text) == text
