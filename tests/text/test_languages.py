import pytest

from sartor import SartorError
from sartor.text.languages import Language

parse = Language.parse


@pytest.mark.parametrize(
    "names",
    [
        ["de", "de-DE", "de_de", "DE", "ger", "deu", "German"],
        ["zh", "zh_Hans", "zh-CN", "cmn"],
        ["zh-Hant", "zh-TW"],
        ["pt", "pt-PT"],
    ],
)
def test_spellings_of_one_language(names):
    assert {str(parse(name)) for name in names} == {names[0]}


@pytest.mark.parametrize(
    ("first", "second", "serves"),
    [
        ("zh", "zh-Hant", False),
        ("pt", "pt-BR", True),
        ("de", "de-CH", True),
        ("sr", "sr@latin", False),
    ],
)
def test_varieties_stay_distinct(first, second, serves):
    assert parse(first) != parse(second)
    assert parse(first).serves(parse(second)) == serves


@pytest.mark.parametrize(
    "name", ["zh-HK", "zh-Hans-HK", "CA-MSMT", "sr-Latn", "es-419", "en-GB", "nb"]
)
def test_a_language_survives_being_written(name):
    assert parse(str(parse(name))) == parse(name)


@pytest.mark.parametrize("name", ["", "xx", "Germish", "de de", "und"])
def test_no_language(name):
    with pytest.raises(SartorError, match="not a language"):
        parse(name)


@pytest.mark.parametrize(
    ("name", "japan"),
    [("sr", "Јапан"), ("sr-Latn", "Japan"), ("uz-Cyrl", "Япония"), ("pt", "Japão")],
)
def test_a_locale_is_in_the_script_of_its_language(name, japan):
    assert parse(name).locale.territories["JP"] == japan
