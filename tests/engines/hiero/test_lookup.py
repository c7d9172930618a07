import pytest
from grammars import toy_pairs

from sartor.engines.hiero import lookup
from sartor.engines.hiero.lookup import look_up
from sartor.errors import SartorError
from sartor.text.inline.masking import Pair

PAIRS = [Pair(*pair) for pair in toy_pairs()]


@pytest.mark.parametrize(
    ("phrase", "translation", "count"),
    [
        ("Red PIPE", "rote Rohr", 5),
        ("every X hours", "alle X Stunden", 80),
        ("every ... hours", "alle X Stunden", 80),
        ("you must X1 every [X,2] hours", "Sie müssen X1 alle X2 Stunden", 80),
        ("could not X", "Konnte … nicht X", 20),
        ("X pipe", "X Rohr", 40),
    ],
)
def test_the_commonest_translation(phrase, translation, count):
    best = look_up(phrase, PAIRS).translations[0]
    assert (best.translation, best.count) == (translation, count)
    assert len(best.examples) == 2
    assert set(best.examples) <= set(PAIRS)


def test_only_whole_words_match_and_a_gap_stays_in_its_clause():
    assert look_up("pip", PAIRS).occurrences == look_up("pipe X s", PAIRS[-20:]).occurrences == 0


def test_it_says_when_it_stops_short(monkeypatch):
    monkeypatch.setattr(lookup, "MAX_PAIRS", 3)
    found = look_up("pipe", PAIRS)
    assert (found.occurrences, found.is_complete) == (3, False)


@pytest.mark.parametrize("phrase", ["", "X", "a X X b", "a X b X c X"])
def test_a_phrase_that_is_no_pattern(phrase):
    with pytest.raises(SartorError, match="needs words"):
        look_up(phrase, PAIRS)
