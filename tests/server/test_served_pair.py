import pytest
from serving import serving

from sartor import Memory, SartorError
from sartor.server.languages import served_pair
from sartor.text.languages import Language


def pairs(names):
    return [tuple(map(Language.parse, name.split(">"))) for name in names.split()]


@pytest.mark.parametrize(
    ("served", "named", "wanted", "any_variant", "expected"),
    [
        ("en>de en>zh-TW", "", "en>zh", True, "en>zh-TW"),
        ("zh-TW>en", "", "zh>en", True, "zh-TW>en"),
        ("en>sr-Latn", "", "en>sr", True, "en>sr-Latn"),
        ("en>pt-BR", "", "en>pt", True, "en>pt-BR"),
        ("en>pt en>pt-BR", "en>pt-BR", "en>pt", True, "en>pt-BR"),
        ("en>pt-BR en>pt", "en>pt-BR", "en>pt-PT", True, "en>pt"),
        ("en>pt en>pt-BR", "", "eng>por-BR", True, "en>pt-BR"),
        ("en-GB>de en>de", "", "en>de", True, "en>de"),
        ("en>pt-BR en>pt", "en>pt-BR", "en>pt", False, "en>pt"),
        ("en>de-CH en>de", "", "en>de-AT", False, "en>de"),
        ("en>de en-GB>de", "en>de", "en-GB>de", False, "en-GB>de"),
    ],
)
def test_the_pair_that_is_meant(served, named, wanted, any_variant, expected):
    codes = wanted.split(">")
    found = served_pair(pairs(served), *codes, named=pairs(named), any_variant=any_variant)
    assert [found] == pairs(expected)


@pytest.mark.parametrize(
    ("served", "wanted", "any_variant", "message"),
    [
        ("en>pt en>pt-BR", "en>pt", True, "may mean en to pt or en to pt-BR"),
        ("zh>en zh-TW>en", "zh>en", True, "may mean zh to en or zh-Hant to en"),
        ("en>es-MX en>es-AR", "en>es", False, "may mean en to es-MX or en to es-AR"),
        ("en>zh-TW", "en>zh-CN", True, "not served, but only en to zh-Hant"),
    ],
)
def test_a_pair_that_is_unclear_or_not_served(served, wanted, any_variant, message):
    with pytest.raises(SartorError, match=message):
        served_pair(pairs(served), *wanted.split(">"), any_variant=any_variant)


def test_two_letters_are_any_variant_for_trados_and_not_for_libretranslate(store):
    for target, text in {"zh-TW": "檢查密封。", "de-CH": "Dichtung kontrollieren."}.items():
        with Memory(store, source="en", target=target) as memory:
            memory.add("Check the seal.", text)
    with serving(store) as client:

        def ask(path, target):
            given = {"input": "Check the seal.", "srcLangCode": "en", "trgLangCode": target}
            return client.get(f"/MtRestService/{path}", params=given).json()

        assert ask("Translate", "zh") == "檢查密封。"
        assert "may mean en to de or en to de-CH" in ask("Translate", "de")["error"]
        assert "may mean en to de or en to de-CH" in ask("CheckModelStatus", "de")
        simplified = {"q": "Check the seal.", "source": "en", "target": "zh"}
        assert "not served" in client.post("/translate", json=simplified).json()["error"]
