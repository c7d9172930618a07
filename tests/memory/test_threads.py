"""Threads share a memory."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from sartor import Memory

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
