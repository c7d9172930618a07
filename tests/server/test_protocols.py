import pytest
from deep_translator import LibreTranslator
from libretranslatepy import LibreTranslateAPI
from scripted import ScriptedEngine
from serving import EN_DE, eventually, serving, translated

from sartor import Memory
from sartor.pipeline.result_cache import ResultCache
from sartor.server.guard import Access

JOB = {"q": "Check the seal.", **EN_DE}
OPUS = {"tokenCode": "0", "srcLangCode": "eng", "trgLangCode": "ger", "modelTag": '""'}


@pytest.mark.parametrize(
    ("method", "style"),
    [
        ("POST", {"json": JOB}),
        ("POST", {"data": JOB}),
        ("POST", {"params": JOB}),
        ("GET", {"params": JOB}),
        ("POST", {"files": {name: (None, value) for name, value in JOB.items()}}),
    ],
)
def test_the_five_styles_of_request(client, method, style):
    response = client.request(method, "/translate", **style)
    assert response.json() == {"translatedText": "Dichtung prüfen."}


def test_real_clients(store):
    with serving(store, access=Access("key")) as client:
        url = f"{client.base_url}/"
        libre = LibreTranslateAPI(url, api_key="key")
        assert libre.translate("Check the seal.", "en", "de") == "Dichtung prüfen."
        assert libre.detect("Das ist ein schöner Tag.")[0]["language"] == "de"
        assert libre.languages()[0] == {"code": "en", "name": "English", "targets": ["de"]}
        deep = LibreTranslator("en", "de", api_key="key", custom_url=url)
        assert deep.translate_batch(["Check the seal.", "A & B"]) == [
            "Dichtung prüfen.",
            "De: A & B",
        ]


def test_what_weblate_sends(tmp_path):
    (tmp_path / "m.tsv").write_text("en\tpt-BR\nCopy %s to %d\tCopiar %s para %d\n")
    with serving(tmp_path / "m.tsv", access=Access("key")) as client:

        def ask(texts, target):
            job = {"api_key": "key", "q": texts, "source": "en", "target": target}
            return client.post("/translate", json=job)

        assert {each["code"] for each in client.get("/languages").json()} == {
            "en",
            "pb",
            "pt-BR",
            "pt",
        }
        assert ask(["test"], "de").json() == {"translatedText": ["test"]}
        assert "en to de is not served" in ask(["Yes"], "de").json()["error"]
        texts = ["Copy [X5X] to [X11X]", *(f"Open [X5X] door {n}" for n in range(19))]
        first, *rest = ask(texts, "pb").json()["translatedText"]
        assert (first, rest) == ("Copiar [X5X] para [X11X]", [f"De: {t}" for t in texts[1:]])


def test_masks_are_not_reordered_where_they_may_hide_unnumbered_arguments(client):
    assert translated(client, "Copy [X5X] to [X11X]") == "De: Copy [X5X] to [X11X]"
    client.post("/suggest", json={"q": "Move {a} to {b}", "s": "Nach {b}: {a}", **EN_DE})
    assert translated(client, "Move [X5X] to [X12X]") == "Nach [X12X]: [X5X]"


def test_detection_alternatives_and_html(client):
    client.post("/suggest", data={**JOB, "s": "Die Dichtung prüfen."})
    answer = client.post("/translate", json={**JOB, "source": "auto", "alternatives": 2}).json()
    assert answer == {
        "detectedLanguage": {"confidence": 100, "language": "en"},
        "translatedText": "Die Dichtung prüfen.",
        "alternatives": ["Dichtung prüfen."],  # the engine's is left in English
    }
    html = translated(client, "<p>Press <i>Stop</i> now.</p><p>A &amp; B</p>", format="html")
    assert html == "<p>Jetzt <i>Stopp</i> drücken.</p><p>De: A &amp; B</p>"


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[1]",
        b"[" * 100_000,
        b'{"q": 1, "source": "en", "target": "de"}',
        b'{"q": "a", "source": "en"}',
        b'{"q": "a", "source": "en", "target": "\\ud800"}',
        b'{"q": "a \\ud800", "source": "en", "target": "de"}',
        b"\xff\xfe\xfd",
    ],
    ids=range(8),
)
@pytest.mark.parametrize(
    "path", ["/translate", "/suggest", "/api/translate", "/MtRestService/PreOrderBatch"]
)
def test_bad_input_gets_an_error(client, path, body):
    response = client.post(path, content=body, headers={"Content-Type": "application/json"})
    assert (response.status_code, list(response.json())) == (400, ["error"])


def test_several_language_pairs(store):
    with Memory(store, source="en", target="zh-Hant") as memory:
        memory.add("Check the seal.", "檢查密封。")
    with serving(store) as client:
        assert translated(client, "Check the seal.", target="zt") == "檢查密封。"
        assert translated(client, "Check the seal.", target="de-AT") == "Dichtung prüfen."
        assert client.get("/MTRestService/ListSupportedLanguagePairs").json() == ["en-de", "en-zh"]


def test_opus_cat(client):
    job = {**OPUS, "input": "Check the seal."}
    for response in (
        client.get("/MtRestService/TranslateJson", params=job),
        client.post("/MTRestService/TranslatePost", params=job),
        client.post("/MTRestService/TranslatePost", json=job),
    ):
        answer = response.json()
        assert answer["translation"] == answer["Translation"] == "Dichtung prüfen."
    assert client.get("/mtrestservice/Translate", params=job).json() == "Dichtung prüfen."
    assert client.get("/MtRestService/GetLanguagePairModelTags", params=OPUS).json() == []
    status = client.get("/MtRestService/CheckModelStatus?sourceCode=en&targetCode=de")
    assert "translates en to de" in status.json()


def test_what_is_ordered_ahead_is_not_translated_again_unless_the_memory_changes(
    store, monkeypatch
):
    engine, cache = ScriptedEngine(lambda _: "Neue Dichtung prüfen."), ResultCache()
    monkeypatch.setattr("sartor.server.service.ResultCache", lambda limit: cache)
    with serving(store, engine=engine) as client:
        client.post("/MtRestService/PreOrderBatch", params=OPUS, json=["Check the new seal."])
        eventually(lambda: cache.results)
        assert translated(client, "Check the new seal.") == "Neue Dichtung prüfen."
        assert len(engine.requests) == 1
        with Memory(store) as other_program:
            other_program.add("Check the new seal again.", "Die neue Dichtung nochmals prüfen.")
        translated(client, "Check the new seal.")
        assert "nochmals" in str(engine.requests[1].examples)


def test_a_repeated_field_is_a_list(client):
    answer = client.post("/translate", data={"q": ["One up", "Two up"], **EN_DE}).json()
    assert answer["translatedText"] == ["De: One up", "De: Two up"]
