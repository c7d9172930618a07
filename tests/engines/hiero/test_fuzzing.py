"""Whatever a grammar or an ARPA file holds, it gives a result or a clear error, within caps."""

import math
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from mutations import capped, mutated

from sartor.engines.hiero.decoding.decoder import Decoder, SearchOptions
from sartor.engines.hiero.lm.arpa import read_arpa
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.reading import read_grammar
from sartor.engines.hiero.rules.survey import classified_chunks, filter_file
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.errors import SartorError

pytestmark = pytest.mark.filterwarnings("error")

GRAMMAR = b"""[X] ||| a ||| x ||| A=-1 B=2e0 ||| 0-0
[X] ||| b [X,1] a ||| x [X,1] y ||| A=0.5 ||| 0-2 2-0
[X] ||| [X,1] b [X,2] ||| [2] y [1] ||| 1 2
"""
ARPA = b"""\\data\\
ngram 1=4
\\1-grams:
-99 <s> -0.5
-1 </s>
-2 x -0.25
-3 y -0.125
\\2-grams:
-0.75 <s> x -0.0625
\\3-grams:
-0.5 y x y
\\end\\
"""
COMMON = [b" ", b"\n", b"\r", b"-", b".", b"9" * 400, "é".encode(), b"<s>", b"</s>", b"<unk>"]
NUMBERS = [b"3e38", b"-3e38", b"1e39", b"1e-999", b"nan", b"-inf", b"0", b"99", b"256"]
GRAMMAR_PIECES = [*COMMON, *NUMBERS, *b"||| [X] [X,1] [X,2] [X,3] [1] = 0-0 0.5-1 Glue=1".split()]
ARPA_PIECES = [*COMMON, *NUMBERS, b"<UNK>", b"\\", *(b"\n\\%d-grams:\n" % n for n in (0, 1, 2, 21))]


def damaged(content, pieces):
    """Its bytes, or some of its words."""
    words = content.replace(b"\n", b" \n ").split(b" ")
    changes = st.dictionaries(
        st.sampled_from(range(len(words))), st.sampled_from(pieces), max_size=3
    )
    return mutated(content, pieces) | changes.map(
        lambda changed: b" ".join(changed.get(place, word) for place, word in enumerate(words))
    )


def write(folder, grammar=GRAMMAR, arpa=ARPA):
    (folder / "grammar").write_bytes(grammar)
    (folder / "arpa").write_bytes(arpa)
    return folder / "grammar", folder / "arpa"


def use(grammar, arpa):
    decoder = Decoder(grammar, {"A": 1, "LanguageModel": 1}, arpa)
    results = decoder.decode("b a a b c".split(), SearchOptions(k_best=3, derivations=True))
    assert results
    assert all(math.isfinite(result.total) for result in results)
    list(classified_chunks(grammar))
    list(filter_file(grammar, Filter.parse(configuration="+SDR")))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The kernels are compiled on the way."""
    use(*write(folder := tmp_path_factory.mktemp("fuzz")))
    return folder


@given(damaged(GRAMMAR, GRAMMAR_PIECES))
def test_a_damaged_grammar(folder, content):
    with capped(), suppress(SartorError):
        use(*write(folder, grammar=content))


@given(damaged(ARPA, ARPA_PIECES))
@example(ARPA.replace(b"-2 x", b"-3e38 x").replace(b"-0.125", b"-3e38"))
def test_a_damaged_language_model(folder, content):
    with capped(), suppress(SartorError):
        use(*write(folder, arpa=content))


def long_ngrams(count):
    lines = (b"-1 " + b" ".join(b"%x" % (n * k) for k in range(1, 21)) for n in range(count))
    return b"\\20-grams:\n" + b"\n".join(lines) + b"\n\\end\\\n"


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"\\1-grams:\n-1 a\n" * 70_000 + b"\\end\\\n",
        lambda: b"\\\n" * 500_000,
        lambda: b"\\data\\\n" * 150_000,
        lambda: b"\n" * 2_000_000,
        lambda: long_ngrams(10_000),
    ],
)
def test_a_large_and_odd_language_model(folder, make):
    _, path = write(folder, arpa=make())
    with capped(), suppress(SartorError):
        read_arpa(path, SymbolTable())


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"[X] ||| a ||| b ||| " + b"1 " * 500_000,
        lambda: b"[X] ||| a ||| b ||| ||| " + b"0-0 " * 250_000,
        lambda: b"[X] ||| " + b"[X,1] " * 150_000 + b"||| b",
        lambda: b"||| " * 250_000,
        lambda: b"[X] ||| a ||| ||| " + b"1 " * 100 + b"\n[X] ||| a |||" * 70_000,
    ],
)
def test_a_large_and_odd_grammar(folder, make):
    path, _ = write(folder, grammar=make())
    with capped(), suppress(SartorError):
        read_grammar(path, SymbolTable(), SymbolTable(()), Filter.parse(configuration="+SDR"))
