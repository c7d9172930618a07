"""Threads share a memory."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from sartor import Memory, SartorError
from sartor.memory.database import Database
from sartor.memory.index import Index

LINES = 200


@pytest.fixture(params=["s.sartor", "m.tsv"])
def memory(request, tmp_path):
    rows = (f"Open door {n} now\tTür {n} öffnen\n" for n in range(LINES))
    (tmp_path / "m.tsv").write_text("en\tde\n" + "".join(rows), "utf-8")
    with Memory.create(tmp_path / "s.sartor") as store:
        store.add_files(tmp_path / "m.tsv")
    with Memory(tmp_path / request.param, source="en", target="de") as memory:
        yield memory


def test_searches_and_changes_at_once(memory):
    def work(seed):
        """On pairs of its own, so that it knows what it must find."""
        generator, own, back = random.Random(seed), {}, memory.between("de", "en")
        for step in range(10):
            source, n = f"Valve {seed} {generator.randrange(3)}", generator.randrange(LINES)
            target, found = f"Ventil {seed} {step}", memory.search(source)
            exact = [match for match in found if match.similarity == 1]
            assert [match.target for match in exact] == ([own[source]] if source in own else [])
            if not exact:
                memory.add(source, own.setdefault(source, target))
            elif generator.random() < 0.5:
                memory.correct(exact[0], target)
                own[source] = target
            else:
                assert memory.remove_match(exact[0]) == 1
                del own[source]
            assert back.search(f"Tür {n} öffnen")[0].target == f"Open door {n} now"
            assert len(memory.concordance(f"door {n} now")) == 1
            assert len(list(memory.snapshot().pairs())) >= LINES
            assert len(memory.hold_out(2, range(1, 9), seed)[0]) == 2
            assert memory.cache_folder
        return len(own)

    with ThreadPoolExecutor(4) as pool:
        kept = sum(pool.map(work, range(4)))
    assert len(memory) == sum(each.pairs for each in memory.info()) == LINES + kept


def test_opposite_corrections_leave_a_translation(memory):
    for n in range(5):
        memory.add(f"Shut gate {n}", "zu")
        memory.add(f"Shut gate {n}", "dicht")
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(memory.correct, memory.search(f"Shut gate {n}", 2), ["zu", "dicht"]))
        assert memory.search(f"Shut gate {n}")[0].similarity == 1


@pytest.mark.parametrize(
    ("owner", "step", "change", "added"),
    [
        (Database, "vacuum", lambda memory, _: memory.remove("Open door 7 now"), -1),
        (Index, "add_after", lambda memory, file: memory.add_files(file, origin="new"), LINES),
    ],
)
def test_others_read_on_during_a_long_write(
    memory, tmp_path, monkeypatch, owner, step, change, added
):
    def look():
        found = memory.search("Open door 7 now", 1) + memory.concordance("door 7 now")
        return len(memory), [each.target for each in found], memory.revision, memory.erasures

    def paused(self, *arguments):
        with self.transaction() if owner is Database else nullcontext():
            during.append(pool.submit(look).result(timeout=10))
        original(self, *arguments)

    before, during, original = look(), [], getattr(owner, step)
    monkeypatch.setattr(owner, step, paused)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(look).result()
        change(memory, tmp_path / "m.tsv")
        size, _, revision, erasures = pool.submit(look).result()
    assert during == [before]
    assert (size, revision != before[2], erasures != before[3]) == (LINES + added, True, added < 0)


def test_a_long_write_that_fails_changes_nothing(memory, tmp_path):
    (tmp_path / "cut.tmx").write_text("<tmx><body><tu>")
    with ThreadPoolExecutor(1) as pool, pytest.raises(SartorError, match="cut"):
        pool.submit(memory.add_files, tmp_path / "m.tsv", tmp_path / "cut.tmx", origin="x").result()
    memory.add("Yes", "Ja")
    assert len(memory) == LINES + 1
