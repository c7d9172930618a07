import threading
from contextlib import closing

import pytest

from sartor import SartorError, Segment
from sartor.server.refusals import RefusalError
from sartor.server.worker import BATCH, Worker


class Lane:
    def __init__(self):
        self.batches = []

    def __call__(self, segments):
        texts = [each.text for each in segments]
        self.batches.append(texts)
        if "bad" in texts:
            raise SartorError("bad")
        return [text.upper() for text in texts]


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
    (worker, release), lanes = held, [Lane(), Lane()]
    results = [worker.translate(lanes[n % 2], [Segment(text)])[0] for n, text in enumerate("abcde")]
    results[4].cancel()
    release.set()
    assert [result.result() for result in results[:4]] == list("ABCD")
    assert [lane.batches for lane in lanes] == [[["a", "c"]], [["b", "d"]]]


def test_one_bad_segment_fails_only_its_own_request(held):
    (worker, release), lane = held, Lane()
    (bad,), (good,) = (worker.translate(lane, [Segment(text)]) for text in ("bad", "good"))
    release.set()
    assert (good.result(), type(bad.exception())) == ("GOOD", SartorError)


def test_a_short_request_overtakes_long_ones_and_orders(held):
    (worker, release), lane = held, Lane()
    worker.translate_ahead(lane, [Segment("ahead")])
    long = worker.translate(lane, [Segment("long")] * 1000)
    worker.translate(lane, [Segment("short")])
    release.set()
    long[-1].result()
    order = [text for batch in lane.batches for text in batch]
    assert order.index("short") < 10 * BATCH
    assert "ahead" not in order[:1001]


def test_a_full_queue_is_refused(held):
    worker, _ = held
    for _ in range(5):
        worker.translate(Lane(), [Segment("a")] * 1000)
    with pytest.raises(RefusalError) as refusal:
        worker.translate(Lane(), [Segment("a")])
    assert refusal.value.status == 429
