import random
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing

import pytest
from scripted import ScriptedEngine
from serving import eventually

from sartor import SartorError, Translator
from sartor.engines.calls import Call, take
from sartor.runtime import scheduler as scheduling
from sartor.runtime.batching import BUDGET
from sartor.runtime.executors import LocalExecutor
from sartor.runtime.jobs import Job, Priority
from sartor.runtime.scheduler import Scheduler

EN_DE = {"source": "en", "target": "de"}


class Stepper:
    """Fails on `bad`, goes on with `slow` until it is released, and answers the rest in a step."""

    def __init__(self):
        self.batches, self.steps, self.release = [], 0, threading.Event()

    def __call__(self, waiting, share):
        self.batches.append((share, seen := []))
        rows = {}
        while True:
            seen += waiting.values()
            rows |= take(waiting)
            self.steps += 1
            if "bad" in rows.values():
                raise SartorError("bad")
            is_over = self.release.wait(0.001)
            done = [number for number, text in rows.items() if is_over or "slow" not in text]
            yield {number: rows.pop(number).upper() for number in done}


@pytest.fixture
def stepper():
    return Stepper()


@pytest.fixture
def submit(stepper):
    """Runs a job in a thread of its own."""
    scheduler = Scheduler([LocalExecutor(0.5), LocalExecutor(0.5)], LocalExecutor(1.0))

    def steps(text, size):
        (answer,) = yield [Call(stepper, text, size)]
        return answer

    def submit(*texts, job=None, size=10):
        ways = [steps(text, size) for text in texts]
        return threads.submit(scheduler.run, ways, job or Job(Priority.of(len(texts))))

    with ThreadPoolExecutor(8) as threads, closing(scheduler):
        yield submit


def rows_seen(stepper):
    return [text for _, seen in stepper.batches for text in seen]


def test_a_lone_row_gets_all_cores_and_equal_calls_share_one(submit, stepper):
    assert submit("a", "a").result(60) == ["A", "A"]
    assert stepper.batches == [(1.0, ["a"])]


def test_a_job_gets_the_same_batches_within_the_budget_on_every_run(submit, stepper):
    texts, runs = [f"row {n}" for n in range(99)], []
    for _ in range(5):
        stepper.batches.clear()
        assert submit(*texts, size=BUDGET // 10).result(60) == list(map(str.upper, texts))
        runs.append(sorted(stepper.batches))
    assert all(run == runs[0] for run in runs)
    assert [len(seen) for _, seen in runs[0] if len(seen) > 10] == []


def test_a_short_request_joins_a_running_batch_and_leaves_when_it_is_done(submit, stepper):
    slow = submit("slow 1", "slow 2")
    eventually(lambda: len(rows_seen(stepper)) == 2)
    assert submit("quick", size=5).result(60) == ["QUICK"]
    assert (len(stepper.batches), slow.done()) == (2, False)
    stepper.release.set()
    assert slow.result(60) == ["SLOW 1", "SLOW 2"]


def test_bulk_work_waits_for_a_short_request_but_not_for_ever(submit, stepper, monkeypatch):
    monkeypatch.setattr(scheduling, "TURN", 3600)
    monkeypatch.setattr(scheduling, "HOLD", 3000)
    short = submit("slow")
    eventually(lambda: rows_seen(stepper))
    bulk, steps = submit(*"abcdefgh"), stepper.steps
    eventually(lambda: stepper.steps > steps + 100)
    assert rows_seen(stepper) == ["slow"]
    monkeypatch.setattr(scheduling, "HOLD", 0.05)
    monkeypatch.setattr(scheduling, "TURN", 0.1)
    assert (bulk.result(60), short.done()) == (list("ABCDEFGH"), False)


def test_bulk_work_gets_its_turn_beside_a_client_that_never_pauses(submit, monkeypatch):
    monkeypatch.setattr(scheduling, "TURN", 0.4)
    monkeypatch.setattr(scheduling, "HOLD", 0.2)
    bulk = submit(*(f"row {n}" for n in range(200)), size=BUDGET)
    eventually(lambda: all(submit("a").result(60) for _ in range(50)) and bulk.done())


def test_no_row_passes_one_that_cannot_join_a_batch(submit, stepper):
    slow = submit("slow 1", "slow 2")
    eventually(lambda: len(rows_seen(stepper)) == 2)
    large, steps = submit("large", size=BUDGET), stepper.steps
    eventually(lambda: stepper.steps > steps + 50)
    small = submit("small", size=1)
    eventually(lambda: stepper.steps > steps + 200)
    assert not small.done()
    stepper.release.set()
    assert [each.result(60)[0] for each in (slow, large, small)] == ["SLOW 1", "LARGE", "SMALL"]


def test_a_short_request_overtakes_running_batches(submit, stepper):
    bulk = submit(*(f"slow {n}" for n in range(50)), size=BUDGET // 5)
    eventually(lambda: len(stepper.batches) == 2)
    assert submit("a", "b").result(60) == ["A", "B"]
    assert (len(stepper.batches), bulk.done()) == (4, False)


def test_a_cancelled_job_frees_its_workers(submit, stepper):
    cancelled = submit(*(f"slow {n}" for n in range(50)), job=(job := Job(Priority.BULK)), size=600)
    eventually(lambda: len(stepper.batches) == 2)
    job.cancel()
    with pytest.raises(CancelledError):
        cancelled.result(60)
    assert submit(*"abcdef", size=BUDGET).result(60) == list("ABCDEF")
    assert len(stepper.batches) == 2 + 6


def test_a_bad_row_fails_only_its_own_job(submit, stepper):
    slow = submit("slow 1", "slow 2")
    eventually(lambda: len(rows_seen(stepper)) == 2)
    bad = submit("bad", size=5)
    eventually(lambda: "bad" in rows_seen(stepper))
    stepper.release.set()
    assert (slow.result(60), type(bad.exception(60))) == (["SLOW 1", "SLOW 2"], SartorError)


def test_it_recovers_from_an_error_of_its_own(submit, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Scheduler, "_refill", lambda *_: 1 / 0)
        assert isinstance(submit("a").exception(60), ZeroDivisionError)
    assert submit("b").result(60) == ["B"]


def test_sentences_in_batches_come_out_as_they_do_alone():
    def fumble(request):
        is_lost = len(request.text) % 3 == 0 and request.beam == 1
        return request.text.replace("X1", "" if is_lost else "X1").replace("e", "ä")

    generator = random.Random(0)
    words = "seal pipe %s <b>valve</b> nut. The {n,plural,other{gears}}".split()
    texts = [" ".join(generator.choices(words, k=generator.randint(1, 9))) for _ in range(300)]
    translator = Translator(**EN_DE, model=ScriptedEngine(fumble))
    assert list(translator.translate_all(texts)) == list(map(translator.translate, texts))
    assert any(request.beam > 1 for request in translator.engine.requests)


def test_a_new_batch_waits_for_its_share_of_the_jobs(stepper):
    def way(text):
        arrived.wait(60)
        time.sleep(0.02 * int(text))
        yield [Call(stepper, text, 1, patience=60, runs_alone=True)]

    arrived = threading.Barrier(4)
    with closing(Scheduler([], LocalExecutor(1.0))) as scheduler, ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: scheduler.run([way(n)], Job(Priority.INTERACTIVE)), "0123"))
    assert [sorted(seen) for _, seen in stepper.batches] == [list("0123")]
