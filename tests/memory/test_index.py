"""An index that is damaged or outdated is built again."""

import logging
import random
import sqlite3
from contextlib import closing

import pytest

from sartor import Memory, SartorError
from sartor.memory import index, terms

LINES = 150


@pytest.fixture
def store(tmp_path):
    rows = (f"Open door {n} now\tTür {n} jetzt öffnen\n" for n in range(LINES))
    (tmp_path / "m.tsv").write_text("en\tde\n" + "".join(rows), "utf-8")
    with Memory.create(tmp_path / "s.sartor") as memory:
        memory.add_files(tmp_path / "m.tsv")
    return tmp_path / "s.sartor"


@pytest.fixture
def rebuilds(monkeypatch, caplog):
    monkeypatch.setattr(index, "log", logging.getLogger("test"))
    caplog.set_level(logging.INFO, "test")
    return lambda: caplog.text.count("indexing it again")


def answers(memory):
    back = memory.between("de", "en")
    return len(memory), len(back), memory.search("Open door 77"), back.search("Tür 149 öffnen")


def answers_of(store):
    with Memory(store, source="en", target="de") as memory:
        return answers(memory)


def pages_of_index(store):
    """Those that change when it is deleted, but for the file's header."""
    before = store.read_bytes()
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        copy.deserialize(before)
        copy.executescript("PRAGMA secure_delete = ON; DELETE FROM shards")
        after = copy.serialize()
    starts = range(4096, len(before), 4096)
    return [at for at in starts if before[at : at + 4096] != after[at : at + 4096]]


@pytest.mark.parametrize("writes_first", [False, True])
@pytest.mark.parametrize("offset", [0, 1024, 3584])  # a page starts with its pointers
def test_512_bad_bytes(store, rebuilds, offset, writes_first):
    right, sound, generator = answers_of(store), store.read_bytes(), random.Random(1)
    pages = pages_of_index(store)
    for start in pages:
        for junk in (bytes(512), generator.randbytes(512)):
            store.write_bytes(sound[: start + offset] + junk + sound[start + offset + 512 :])
            before = rebuilds()
            if writes_first:
                with Memory(store, source="en", target="de") as memory:
                    memory.add("Yes", "Ja")
                    memory.remove("Yes")
            assert answers_of(store) == answers_of(store) == right
            assert rebuilds() - before <= 1
    assert rebuilds() > len(pages)


def test_other_rules_for_words(store, rebuilds, monkeypatch):
    right = answers_of(store)
    monkeypatch.setattr(terms, "VERSION", terms.VERSION + 1)
    monkeypatch.setattr(terms, "crc32", lambda word: sum(word) * 7919 + word[-1] + 99 * word[0])
    assert answers_of(store) == answers_of(store)
    assert (answers_of(store)[2][0], rebuilds()) == (right[2][0], 1)


def test_a_read_only_store_is_indexed_in_memory(store, rebuilds, monkeypatch):
    right, before = answers_of(store), store.read_bytes()
    monkeypatch.setattr(terms, "VERSION", terms.VERSION + 1)
    writer = Memory(store, source="en", target="de")
    connect = sqlite3.connect  # a file's mode would not hold back root
    monkeypatch.setattr(
        sqlite3, "connect", lambda name, *a, **k: connect(name.replace("=rw", "=ro"), *a, **k)
    )
    with writer, Memory(store, source="en", target="de") as memory:
        assert (answers(memory), answers(memory), rebuilds()) == (right, right, 1)
        with pytest.raises(SartorError, match="readonly"):
            memory.add("Yes", "Ja")
        assert store.read_bytes() == before
        writer.add("Yes", "Jawohl")
        assert memory.search("Yes")[0].target == "Jawohl"
