"""Other programs delete, replace and overwrite the store of a running server."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from serving import EN_DE, PAIRS, store_at, translated

from sartor import Memory

# As many pairs and as long, so that SQLite takes the two files for the same.
OTHER = [(source, target.replace("Dichtung", "Dichtnut")) for source, target in PAIRS]


def correct(client):
    return client.post("/api/memory/pairs", json={"text": "Yes", "translation": "Ja", **EN_DE})


@pytest.mark.parametrize("put", [os.replace, shutil.copyfile, shutil.copy2])
def test_the_file_that_is_there_now_is_served_and_corrected(client, store, tmp_path, put):
    assert translated(client, "Check the seal.") == "Dichtung prüfen."
    put(store_at(tmp_path / "other.sartor", [*OTHER[1:], OTHER[0]]), store)
    assert correct(client).is_success
    assert translated(client, ["Check the seal.", "Yes"]) == ["Dichtnut prüfen.", "Ja"]
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert b"Dichtung" not in store.read_bytes()
    with Memory(store) as memory:
        assert len(memory) == len(PAIRS) + 1


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "deleted or moved"), (b"", "not a Sartor"), (b"x" * 999, "not a")],
)
def test_without_its_store_it_serves_and_writes_nothing(client, store, tmp_path, content, message):
    assert translated(client, "Check the seal.") == "Dichtung prüfen."
    away = store.rename(tmp_path / "away.sartor")
    if content is not None:
        store.write_bytes(content)
    asked = client.post("/translate", json={"q": "Check the seal.", **EN_DE})
    assert all(message in answer.json()["error"] for answer in (asked, correct(client)))
    assert (store.read_bytes() if store.exists() else None) == content
    away.replace(store)
    assert translated(client, ["Check the seal.", "Yes"]) == ["Dichtung prüfen.", "De: Yes"]


def test_the_same_ids_in_another_file_are_other_pairs(store, tmp_path):
    with Memory(store) as memory:
        before = memory.snapshot()
        shutil.copyfile(store_at(tmp_path / "other.sartor", OTHER), store)
        assert memory.snapshot().since(before) is None
