from contextlib import closing

import psutil
import pytest
from scripted import count_steps

from sartor import Memory, Translator, resources
from sartor.engines.calls import Call
from sartor.runtime import executors, pool

TEXTS = [f"Check the {a} {b}." for a in ("old", "red", "new") for b in ("seal", "pipe", "nut")]


@pytest.fixture
def translate(t5_small):
    memory = Memory(source="en", target="de")
    memory.add("Check the seal.", "Dichtung prüfen.")

    def translate(count):
        translator = Translator(memory, model=t5_small, workers=count)
        translator.prepare()
        return list(map(str, translator.translate_all(TEXTS)))

    yield translate
    pool.close_schedulers()


def processes():
    children = psutil.Process().children()
    return [c for c in children if c.status() != "zombie" and "runtime.worker" in str(c.cmdline())]


def test_processes_answer_as_this_one_does_and_one_that_is_killed_loses_nothing(
    translate, monkeypatch
):
    expected, send, steps = translate(1), executors.ProcessExecutor._send, []

    def send_and_kill(executor, process, method, *message):
        steps.extend([method] * (method == "step"))
        if len(steps) == 5:
            process.kill()
        return send(executor, process, method, *message)

    assert not processes()
    assert (translate(2), len(processes())) == (expected, 2)
    monkeypatch.setattr(executors.ProcessExecutor, "_send", send_and_kill)
    assert (translate(2), len(steps) > 5) == (expected, True)
    pool.close_schedulers()
    assert not processes()


def test_each_batch_of_a_lost_process_is_lost_even_after_it_is_replaced():
    call = Call(count_steps, None, 1, footprint=0)
    with closing(executors.ProcessExecutor(1.0, 1)) as executor:
        executor.warm_up(call)
        assert [executor.step(batch, call, {}) for batch in (1, 1, 2)] == [{0: 0}, {0: 1}, {0: 0}]
        processes()[0].kill()
        for batch in (1, 2):
            with pytest.raises(executors.WorkerLostError):
                executor.step(batch, call, {})
            executor.warm_up(call)
        assert (executor.step(3, call, {}), len(processes())) == ({0: 0}, 1)


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/b/memory.max": "max"}, 32),
        ("0::/a/b", {"a/cpu.max": "750000 100000"}, 8),
        ("0::/", {"memory.max": "9000000000"}, 3),
        ("3:cpu:/x", {"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ("3:cpu:/x", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 32),
        ("4:memory:/x", {"memory/x/memory.limit_in_bytes": "2000000000"}, 1),
    ],
)
def test_the_default_keeps_to_a_containers_limits(
    tmp_path, monkeypatch, membership, files, expected
):
    for name, text in (files | {"cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(resources, "GROUPS", tmp_path)
    monkeypatch.setattr(resources, "MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(32), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: type("", (), {"available": 10**12}))
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert pool.default_workers.__wrapped__()[0] == expected


def test_cores_that_other_programs_keep_busy_are_left_to_them(monkeypatch):
    clocks = [(0, 0), (1, 0.1), (1.1, 0.9), (2, 2.1), (3, 6.1), (5, 6.1)]
    monkeypatch.setattr(resources.OtherPrograms, "_clocks", iter(clocks).__next__)
    monkeypatch.setattr("os.cpu_count", lambda: 4)
    others = resources.OtherPrograms()
    assert [others.cores_left() for _ in clocks[1:]] == [4, 4, 2, 1, 4]


def test_a_large_model_gets_as_many_processes_as_fit():
    workers = pool._executors(8, memory=100)
    for footprint, expected in ((10, 8), (30, 3), (101, 0)):
        call = Call(count_steps, None, 1, footprint)
        assert sum(each._fits(call) for each in workers) == expected
