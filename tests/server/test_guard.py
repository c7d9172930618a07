import logging

import pytest
from scripted import ScriptedEngine
from serving import EN_DE, serving, translated

from sartor import SartorError
from sartor.server.app import listen
from sartor.server.guard import Access

POISON = {"q": "Check the seal.", "s": "Gift", **EN_DE}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Host": "192.0.2.1"},
        {"Host": "["},
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Referer": "https://other.example/page"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_write(client, headers):
    for response in (
        client.post("/suggest", data=POISON, headers=headers),
        client.get("/translate", params=POISON, headers=headers),
        client.get("/api/memory/pairs", params=EN_DE, headers=headers),
        client.options("/translate", headers=headers),
    ):
        assert response.status_code == 403
        assert not any(name.startswith("access-control") for name in response.headers)
    assert translated(client, "Check the seal.") == "Dichtung prüfen."


def test_the_page_may_be_linked_to_and_not_framed(client):
    response = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    assert response.status_code == 200
    assert client.get("/suggest", params=POISON).status_code == 405


def test_a_key_and_a_host_name(store):
    with serving(store, access=Access("s3cret", ["sartor.example"])) as client:
        opus = {"input": "Yes", "srcLangCode": "en", "trgLangCode": "de"}
        for path, parameters in {
            "/translate": POISON,
            "/detect": POISON,
            "/MtRestService/Translate": opus,
            "/api/memory/pairs": EN_DE,
            "/API/status/": {},
        }.items():
            wrong = parameters | {"api_key": "ü", "tokenCode": "0"}
            assert client.get(path, params=wrong).status_code == 403
            headers = {"Authorization": "Bearer s3cret", "Host": "Sartor.example:8500"}
            assert client.get(path, params=parameters, headers=headers).status_code == 200
        assert client.post("/suggest", data=POISON).status_code == 403
        assert client.get(
            "/MtRestService/Translate", params=opus | {"tokenCode": "s3cret"}
        ).is_success


def test_opus_cat_s_plugins_are_told_that_they_cannot_send_a_key(store, caplog, capfd):
    with serving(store, access=Access("s3cret")) as client:
        refused, near, faulty = (
            client.get("/MtRestService/TranslateJson", params={"tokenCode": token})
            for token in ("0", "s3cret!", "s3cret")
        )
    assert [each.status_code for each in (refused, near, faulty)] == [403, 403, 400]
    assert "127.0.0.1 with no key" in refused.json()["error"]
    said = refused.text, near.text, faulty.text, caplog.text, *capfd.readouterr()
    assert "s3cret" not in "".join(said)


def test_another_address_needs_a_key():
    with pytest.raises(SartorError, match="needs --api-key"):
        listen("0.0.0.0", 0, Access())


def test_limits_on_size(client):
    for response in (
        client.post("/translate", content=b" " * 2_000_001),
        client.post("/translate", content=iter([b" " * 1_000_001] * 2)),
        client.post("/translate", json={"q": "a" * 100_001, **EN_DE}),
        client.post("/translate", json={"q": ["a"] * 1001, **EN_DE}),
    ):
        assert response.status_code == 413


def test_a_failure_is_logged_without_the_text(store, caplog, capfd):
    def fail(request):
        raise ValueError(request.text)

    logger, text = logging.getLogger("sartor"), "Confidential words"
    logger.addHandler(caplog.handler)
    try:
        with serving(store, engine=ScriptedEngine(fail)) as client:
            assert client.get("/translate", params={"q": text, **EN_DE}).status_code == 500
    finally:
        logger.removeHandler(caplog.handler)
    assert "ValueError" in caplog.text
    assert "Confidential" not in caplog.text + "".join(capfd.readouterr())
