import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from scripted import ScriptedEngine

from sartor import Memory, SartorError, Segment, Translator
from sartor.engines.protocol import TEAMS
from sartor.pipeline.result_cache import ResultCache
from sartor.server.refusals import RefusalError
from sartor.server.worker import BATCH, Worker


class Engine(ScriptedEngine):
    """It notes its batches, fails on `bad`, and holds `slow` until it is released."""

    def __init__(self, teams=None):
        super().__init__(lambda request: f"{request.text}ö", teams)
        self.batches = []
        self.is_holding, self.release = threading.Event(), threading.Event()

    def translate(self, requests):
        self.batches.append(texts := [each.text for each in requests])
        if any(text.lower().startswith("bad") for text in texts):
            raise SartorError("bad")
        if "slow" in texts:
            self.is_holding.set()
            assert self.release.wait(60)
        return super().translate(requests)


def lane_of(engine):
    memory = Memory(source="en", target="de")
    memory.add("stored", "gespeichert")
    return partial(Translator(memory, model=engine).begin, journal=ResultCache())


def order(worker, lane, text):
    return worker.translate(lane, [Segment(text)])[0]


def text_of(result):
    return result.result(60).translation


@pytest.fixture
def teams():
    with ThreadPoolExecutor(TEAMS) as pool:
        yield pool


@pytest.fixture(params=["by itself", "in teams"])
def engine(request, teams):
    return Engine(teams if request.param == "in teams" else None)


@pytest.fixture
def held():
    """A worker that is busy until the event is set."""
    is_busy, release = threading.Event(), threading.Event()
    with closing(Worker()) as worker:
        worker.call(lambda: (is_busy.set(), release.wait()))
        is_busy.wait()
        yield worker, release
        release.set()


def test_requests_share_a_batch_by_lane_and_get_their_own_results(held):
    (worker, release), engines = held, [Engine(), Engine()]
    lanes = list(map(lane_of, engines))
    results = [order(worker, lanes[n % 2], text) for n, text in enumerate("abcde")]
    results[4].cancel()
    release.set()
    assert list(map(text_of, results[:4])) == ["aö", "bö", "cö", "dö"]
    assert [engine.batches for engine in engines] == [[["a", "c"]], [["b", "d"]]]


def test_nobody_waits_for_a_team_that_is_busy_with_others(held, teams):
    (worker, release), engine = held, Engine(teams)
    lane = lane_of(engine)
    slow, *others = (order(worker, lane, text) for text in ("slow", "a", "b", "c"))
    release.set()
    assert engine.is_holding.wait(60)
    assert [text_of(result) for result in others[1:]] == ["bö", "cö"]
    assert text_of(order(worker, lane, "stored")) == "gespeichert"
    assert text_of(order(worker, lane, "later")) == "laterö"
    assert worker.call(lambda: "called").result(60) == "called"
    assert not slow.done()
    engine.release.set()
    assert (text_of(slow), text_of(others[0])) == ("slowö", "aö")
    assert sorted(engine.batches) == [["b", "c"], ["later"], ["slow", "a"]]


def test_segments_that_share_a_sentence_have_it_translated_once(held, engine):
    (worker, release), lane = held, lane_of(engine)
    results = [order(worker, lane, f"Same one. Then {word}.") for word in ("this", "that")]
    release.set()
    assert [text_of(each) for each in results] == [f"Same one.ö Then th{x}.ö" for x in ("is", "at")]
    assert len(engine.requests) == 3


def test_one_bad_segment_fails_only_its_own_request(held, engine):
    (worker, release), lane = held, lane_of(engine)
    bad, *good = (order(worker, lane, text) for text in ("bad", "a", "b", "c"))
    release.set()
    assert (list(map(text_of, good)), type(bad.exception(60))) == (["aö", "bö", "cö"], SartorError)


def test_a_segment_that_fails_in_both_teams_fails_no_other(held, teams):
    (worker, release), lane = held, lane_of(Engine(teams))
    bad, good = (order(worker, lane, t) for t in ("Bad one. Fine. Bad two.", "Good. Also. More."))
    release.set()
    assert (text_of(good), type(bad.exception(60))) == ("Good.ö Also.ö More.ö", SartorError)


@pytest.mark.parametrize("parted_by", ["segments", "sentences"])
def test_a_short_request_overtakes_long_ones_and_orders(held, engine, parted_by):
    (worker, release), lane = held, lane_of(engine)
    texts = [f"Long {n}." for n in range(1000)]
    worker.translate_ahead(lane, [Segment("ahead")])
    segments = texts if parted_by == "segments" else [" ".join(texts)]
    long = worker.translate(lane, list(map(Segment, segments)))
    order(worker, lane, "short")
    release.set()
    long[-1].result(60)
    sequence = [text for batch in engine.batches for text in batch]
    assert sequence.index("short") < 10 * BATCH
    assert "ahead" not in sequence[:1001]


def test_a_full_queue_is_refused(held):
    worker, lane = held[0], lane_of(Engine())
    for _ in range(5):
        worker.translate(lane, [Segment("a")] * 1000)
    with pytest.raises(RefusalError) as refusal:
        order(worker, lane, "a")
    assert refusal.value.status == 429
