import asyncio
import threading
from contextlib import closing

import pytest
from scripted import ScriptedEngine
from serving import EN_DE, eventually

from sartor import Memory, Segment, Translator
from sartor.server.refusals import RefusalError
from sartor.server.service import Service
from sartor.text.languages import Language

EN, DE, FR = map(Language.parse, ["en", "de", "fr"])


def test_a_full_queue_is_refused_until_its_clients_have_left():
    release = threading.Event()
    engine = ScriptedEngine(lambda request: release.wait(60) and f"{request.text}ö")
    texts = [Segment(f"word {n}") for n in range(1000)]

    async def run(service):
        left = [asyncio.create_task(service.translate((EN, DE), texts)) for _ in range(5)]
        await asyncio.to_thread(eventually, lambda: engine.requests)
        with pytest.raises(RefusalError, match="too much text"):
            await service.translate((EN, DE), texts[:1])
        for task in left:
            task.cancel()
        await asyncio.wait(left)
        release.set()
        return await service.translate((EN, DE), [Segment("last")])

    memory = Memory(**EN_DE)
    with closing(
        Service(memory, lambda _: Translator(memory, model=engine), [(EN, DE)])
    ) as service:
        assert str(*asyncio.run(run(service))) == "lastö"
    assert len(engine.requests) < 1000


def test_a_model_that_is_loading_holds_up_no_other_language(monkeypatch):
    is_loading, release = threading.Event(), threading.Event()

    def load_engine(model, memory, *_):
        if memory.languages[1] == FR:
            is_loading.set()
            release.wait(60)
        return ScriptedEngine(lambda request: f"{request.text}ö")

    async def run(service):
        french = asyncio.create_task(service.translate((EN, FR), [Segment("one")]))
        await asyncio.to_thread(is_loading.wait, 60)
        german = await service.translate((EN, DE), [Segment("two")])
        assert not french.done()
        release.set()
        return list(map(str, german + await french))

    def translator(languages):
        return Translator(source=languages[0], target=languages[1])

    monkeypatch.setattr("sartor.pipeline.route.load_engine", load_engine)
    with closing(Service(Memory(), translator, [(EN, DE), (EN, FR)])) as service:
        assert asyncio.run(run(service)) == ["twoö", "oneö"]
