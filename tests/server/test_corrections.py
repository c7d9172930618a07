"""Correcting or erasing a pair touches no other."""

import pytest
from samples import tmx, tu
from serving import EN_DE, eventually, pseudo_engine, serving, translated

from sartor import Memory

OPEN = {"text": "Open", "translation": "Öffnen", **EN_DE}
CORRECTION = OPEN | {"translation": "Aufmachen", "replaces": "Öffnen"}
TWINS = [
    ("de", "acme", "menu"),
    ("de", "acme", "button"),
    ("de", "globex", "menu"),
    ("de-CH", "acme", "menu"),
]


def fill(store, twins):
    for language, origin, context in twins:
        with Memory(store, source="en", target=language) as memory:
            memory.add("Open", "Öffnen", origin=origin, context=context)


def listed(client, target):
    pairs = client.get("/api/memory/pairs", params={"containing": target, **EN_DE}).json()
    own = (pair for pair in pairs if pair["target"] == target)
    return {(pair["languages"][1], pair["origin"], pair["context"]) for pair in own}


def naming(twin):
    return {"languages": ["en", twin[0]], "origin": twin[1], "context": twin[2]}


@pytest.mark.parametrize("twin", TWINS)
def test_only_the_pair_that_is_named(client, store, twin):
    fill(store, TWINS)
    assert client.post("/api/memory/pairs", json=CORRECTION | naming(twin)).json()["warnings"] == []
    assert (listed(client, "Öffnen"), listed(client, "Aufmachen")) == ({*TWINS} - {twin}, {twin})
    other = TWINS[TWINS.index(twin) - 1]
    counts = [client.post("/api/memory/remove", json=OPEN | naming(other)).json() for _ in "ab"]
    assert [each["pairs"] for each in counts] == [1, 0]
    assert listed(client, "Öffnen") == {*TWINS} - {twin, other}


@pytest.mark.parametrize(
    ("twins", "given"),
    [
        ([("de-CH", "acme", "menu")], {}),
        ([("de", "acme", ""), ("de", "acme", "menu"), ("de-CH", "acme", "")], {}),
        (
            [("de", "acme", "menu"), ("de", "acme", "button"), ("de", "acme", "")],
            {"context": "menu"},
        ),
        ([("de", "acme", "menu"), ("de", "globex", "")], {"origin": "acme"}),
    ],
)
def test_a_request_that_says_less_means_the_first(client, store, twins, given):
    fill(store, twins)
    client.post("/api/memory/pairs", json=CORRECTION | given)
    assert (listed(client, "Aufmachen"), listed(client, "Öffnen")) == ({twins[0]}, {*twins[1:]})


def test_an_unclear_request_erases_nothing(client, store):
    fill(store, TWINS)
    assert "say which" in client.post("/api/memory/remove", json=OPEN).json()["error"]
    answer = client.post("/api/memory/pairs", json=CORRECTION | {"context": "menu"}).json()
    assert "old translation is kept" in answer["warnings"][0]
    assert (listed(client, "Öffnen"), translated(client, "Open")) == ({*TWINS}, "Aufmachen")


def test_another_client_is_out_of_reach(store):
    fill(store, TWINS)
    with serving(store, origins=["acme"]) as client:
        assert client.post("/api/memory/remove", json=OPEN | naming(TWINS[2])).json()["pairs"] == 0
        client.post("/api/memory/pairs", json=CORRECTION | naming(TWINS[2]))
    assert Memory(store, origins=["globex"], **EN_DE).search("Open")[0].target == "Öffnen"


def test_a_corrected_pair_of_a_followed_file_does_not_come_back(store, tmp_path):
    units = [tu({"en": "Open", "de": "Öffnen"}), tu({"en": "Open", "de": "Offen"})]
    (file := tmp_path / "project.tmx").write_text(tmx(*units), "utf-8")
    with serving(store, file) as client:
        client.post("/api/memory/pairs", json=CORRECTION)
        file.write_text(tmx(*units, tu({"en": "Shut", "de": "Zu"})), "utf-8")
        eventually(lambda: translated(client, "Shut") == "Zu")
        assert not listed(client, "Öffnen")
    assert [m.target for m in Memory(store, file).search("Open", 2)] == ["Aufmachen", "Offen"]
    assert "Öffnen".encode() not in store.read_bytes()
    Memory(store, origins=[str(file)]).remove()
    assert "Öffnen" in [match.target for match in Memory(store, file).search("Open")]


def test_no_cached_result_outlasts_an_erasure(store):
    fill(store, TWINS[:1])
    with serving(store, engine=(engine := pseudo_engine())) as client:
        for _ in "ab":
            translated(client, "Wait.")
        client.post("/api/memory/remove", json=OPEN)
        translated(client, "Wait.")
    assert [request.text for request in engine.requests] == ["Wait."] * 2


@pytest.mark.parametrize("name", ["text", "translation", "origin"])
def test_a_blank_is_refused(client, name):
    assert "blank" in client.post("/api/memory/remove", json=OPEN | {name: " "}).json()["error"]


def test_the_suspects_are_sought_again_only_after_a_change(client, monkeypatch):
    checks = []
    monkeypatch.setattr("sartor.server.memory.check_memory", lambda m: checks.append(m) or [])
    for is_changed, count in ((False, 1), (False, 1), (True, 2)):
        if is_changed:
            client.post("/api/memory/pairs", json=OPEN)
        assert client.get("/api/memory/suspects", params=EN_DE).json()["count"] == 0
        assert len(checks) == count
