"""An import is all or nothing, whatever happens to its process."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from sartor import Memory, SartorError

PAIRS = 20_000


@pytest.fixture
def store(tmp_path):
    with Memory.create(tmp_path / "s.sartor", source="en", target="de") as memory:
        memory.add("First", "Erstes")
    for name in "ab":
        lines = (f"Line {name} {n} of the file\tZeile {name} {n} der Datei\n" for n in range(PAIRS))
        (tmp_path / f"{name}.tsv").write_text("en\tde\n" + "".join(lines))
    return tmp_path / "s.sartor"


def start_import(store, name):
    # A small page cache makes SQLite write to the file long before it commits.
    program = "import sartor.memory.database as d; d._SETTINGS += ';PRAGMA cache_size=10'"
    program += "; import sartor.__main__"
    command = [sys.executable, "-c", program, "memory", "add", store, store.with_name(name)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def count(store):
    with Memory(store) as memory:
        assert memory.search("First")[0].target == "Erstes"
        indexed = len(memory)
        assert (
            indexed == len(memory.between("de", "en")) == sum(each.pairs for each in memory.info())
        )
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return indexed


def test_killed_at_random_moments(store):
    generator, before, counts = random.Random(1), store.read_bytes(), []
    for delay in [0.0, *(0.7 * generator.random() for _ in range(6))]:
        store.with_name("s.sartor-journal").unlink(missing_ok=True)
        store.write_bytes(before)
        process = start_import(store, "a.tsv")
        while store.stat().st_size == len(before) and process.poll() is None:
            time.sleep(0.001)
        time.sleep(delay)
        process.kill()
        process.wait()
        counts.append(count(store))
    assert counts[0] == 1
    assert set(counts) <= {1, PAIRS + 1}


@pytest.mark.parametrize("pages", [50, 500])
def test_a_full_disk(store, pages):
    with Memory(store) as memory:
        memory.stores[0].database.query(f"PRAGMA max_page_count = {pages}")  # gives SQLITE_FULL
        with pytest.raises(SartorError, match="disk is full"):
            memory.add_files(store.with_name("a.tsv"))
        assert len(memory) == 1
    assert count(store) == 1


def test_two_writers_at_once(store):
    writers = [start_import(store, name) for name in ("a.tsv", "b.tsv")]
    seen = set()
    with Memory(store) as reader:
        while any(writer.poll() is None for writer in writers):
            seen.add(len(reader))
            time.sleep(0.02)
    assert [writer.returncode for writer in writers] == [0, 0]
    assert count(store) == 2 * PAIRS + 1
    assert seen <= {1, PAIRS + 1, 2 * PAIRS + 1}
