import pytest

from sartor.text.inline.masking import Pair, mask
from sartor.text.languages import Language
from sartor.text.qa.checks import Checker
from sartor.text.qa.negation import has_as_many_negations, negation_issues
from sartor.text.segmentation import Sentence

EN, DE, FR, ZH = map(Language.parse, ["en", "de", "fr", "zh"])


@pytest.mark.parametrize(
    ("languages", "source", "translation", "is_sound"),
    [
        ("es en", "No hay nada", "There is nothing", True),
        ("en es", "There is nothing", "No hay nada", True),
        ("en fr", "Do not use a non-metric bolt", "N’utilisez pas de vis non métrique", True),
        ("en fr", "Do not use a non-metric bolt", "N’utilisez pas de vis métrique", False),
        ("en fr", "Do not use a non-metric bolt", "Utilisez une vis non métrique", False),
        ("en zh", "If it is not cold, do not wait", "如果不冷，请勿等待", True),
        ("en zh", "If it is not cold, do not wait", "如果冷，请勿等待", False),
    ],
)
def test_a_negation_of_two_words_counts_once(languages, source, translation, is_sound):
    first, second = map(Language.parse, languages.split())
    assert is_sound != bool(list(negation_issues(Pair(source, translation), [], (first, second))))


def test_a_word_that_translates_no_negation_does_not_pass_for_one():
    source, example = "must not be the owner", Pair("must be the owner", "nur für den Eigentümer")
    checker = Checker(mask(Sentence.whole(source)), [example], (EN, DE))
    assert "negation may be lost" in str(checker.check("nur für einen Besitzer"))
    assert not checker.check("für den Eigentümer verboten")
    assert not has_as_many_negations(Pair("a is not, b is", "a ist nicht, b nicht"), (EN, DE))
