import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from scripted import ScriptedEngine

from sartor import Memory, Recipe, Translator
from sartor.engines.neural.teams import team_threads
from sartor.engines.protocol import TEAMS

EN_DE = {"source": "en", "target": "de"}


class Fumbling(ScriptedEngine):
    """It loses the placeholders of every third text, unless it has a beam."""

    def __init__(self, teams=None):
        super().__init__(self.fumble, teams)
        self.batches = []

    def fumble(self, request):
        is_lost = len(request.text) % 3 == 0 and request.beam == 1
        return request.text.replace("X1", "" if is_lost else "X1").replace("e", "ä")

    def translate(self, requests):
        self.batches.append((threading.current_thread(), [each.text for each in requests]))
        return super().translate(requests)


@pytest.fixture
def teams():
    with ThreadPoolExecutor(TEAMS) as pool:
        yield pool


def test_rounds_in_teams_give_what_each_sentence_gives_alone(teams):
    generator = random.Random(0)
    words = "seal pipe %s <b>valve</b> nut. The gear".split()
    texts = [" ".join(generator.choices(words, k=generator.randint(1, 9))) for _ in range(300)]
    alone, engine = Translator(**EN_DE, model=Fumbling()), Fumbling(teams)
    together = Translator(**EN_DE, model=engine).translate_all(texts)
    assert list(together) == list(map(alone.translate, texts))
    assert any(request.beam > 1 for request in engine.requests)
    assert len({thread for thread, _ in engine.batches} - {threading.current_thread()}) > 0


def test_the_branches_of_a_message_share_the_batch():
    engine = Fumbling()
    texts = ["Ready", "Found {n, plural, one {one hit} other {more hits}}!"]
    list(Translator(**EN_DE, model=engine).translate_all(texts))
    assert {"Ready", "one hit", "more hits"} <= set(engine.batches[0][1])


def test_a_lone_sentence_and_dense_tuning_get_all_cores(teams):
    engine, memory = Fumbling(teams), Memory(**EN_DE)
    Translator(memory, model=engine).translate("Ready")
    list(Translator(memory, model=engine, recipe=Recipe("paper")).translate_all(["Go", "Wait"]))
    assert {thread for thread, _ in engine.batches} == {threading.current_thread()}


def test_teams_share_the_cores_and_leave_other_threads_theirs():
    usual = torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        assert team_threads.__wrapped__() is None
        torch.set_num_threads(2 * TEAMS)
        with team_threads.__wrapped__() as teams, ThreadPoolExecutor(1) as other:
            counts = [pool.submit(torch.get_num_threads).result() for pool in (teams, other)]
        assert [*counts, torch.get_num_threads()] == [2, 2 * TEAMS, 2 * TEAMS]
    finally:
        torch.set_num_threads(usual)
