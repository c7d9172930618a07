import pytest

from sartor.text.casing import (
    Truecaser,
    count_forms,
    has_lost_its_case,
    other_forms,
    with_first_capital,
)
from sartor.text.inline.masking import Pair, mask_pair
from sartor.text.languages import Language


@pytest.mark.parametrize(
    ("source", "written", "example", "expected"),
    [
        ("Close the lid", "schließe den Deckel", None, "Schließe den Deckel"),
        ("“Close it”", "„schließe ihn“", None, "„Schließe ihn“"),
        ("A lid", "ein Deckel", None, "Ein Deckel"),
        ("Stay in there", "in dem Raum bleiben", None, "In dem Raum bleiben"),
        ("Close the lid", "schließe ihn", ("close it", "schließe es"), "Schließe ihn"),
        ("Close the lid", "schließe ihn", ("Close it", "schließe es"), None),
        ("close the lid", "schließe den Deckel", None, None),
        ("SSL is off", "kein SSL", None, None),
        ("X1 is off", "kein X1", None, None),
        ("Borealis is missing", "kann Borealis nicht finden", None, None),
        ("Run make first", "make zuerst ausführen", None, None),
        ("Charge the phone", "iPhone laden", None, None),
    ],
)
def test_a_translation_starts_as_its_source_does(source, written, example, expected):
    examples = [Pair(*example)] if example else []
    found = with_first_capital(Pair(source, written), examples, Language.parse("de"))
    assert found == (expected or written)


@pytest.mark.parametrize(
    ("language", "written", "expected"), [("tr", "iz", "İz"), ("nl", "ijs", "IJs")]
)
def test_the_capital_is_the_language_s_own(language, written, expected):
    assert with_first_capital(Pair("Word", written), [], Language.parse(language)) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("OPEN <b>THE</b> DOOR %s", "ÖFFNE <b>DIE</b> TÜR %s", True),
        ("1. LARGE DOOR", "1. GROßE TÜR", True),
        ("OPEN THE DOOR", "Öffne sie", False),
        ("Open the door", "TÜR ÖFFNEN", False),
        ("Open $HOME", "Öffne $HOME", False),
    ],
)
def test_a_pair_in_all_caps_is_known(source, target, expected):
    assert has_lost_its_case(target, mask_pair(Pair(source, target)).target) == expected


def test_words_take_the_case_that_they_have_inside_sentences():
    texts = ["Die große Tür der EU", "Schließen ist gut", "DIE GROSSE TÜR", "Mit einer Dichtung"]
    caser = Truecaser(count_forms(texts))
    text = "Grosse tür der eu schließen, X1 lüftung"
    assert caser.truecase(text) == "Große Tür der EU schließen, X1 lüftung"
    assert caser.unknown(text) == ("schließen", "lüftung")
    assert caser.guess(text) == "Große Tür der EU schließen, X1 Lüftung"


def test_only_a_long_vowel_may_have_lost_a_sharp_s():
    assert "Straße" in other_forms("strasse")
    assert other_forms("fluss") == ["Fluss", "FLUSS"]
