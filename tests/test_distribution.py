"""On a real Ray. The nodes take long to start, so the tests that need them are few and long."""

import io
import math
import pickle
import shutil
import socket
from contextlib import suppress
from ipaddress import ip_address
from itertools import count, islice, product
from pathlib import Path

import psutil
import pytest
from ray_nodes import ray_nodes
from scripted import ScriptedEngine
from tiny_models import PLAIN_PAIRS, save_plain_marian

from sartor import Memory, SartorError, Translator
from sartor.cli.main import main
from sartor.distribution import distributor, job
from sartor.memory.extract import Extract
from sartor.pipeline.result_cache import ResultCache
from sartor.runtime import cluster as clusters
from sartor.runtime import executors, pool
from sartor.runtime.executors import LocalExecutor
from sartor.runtime.scheduler import Scheduler
from sartor.training import train_hiero

SECRET = "Zanzibar"
LINES = [f"Wait {n}-10 days - or more." for n in range(40)]
LINES += [*PLAIN_PAIRS, f"Don't move {SECRET}.", "", *LINES[:3]]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_plain_marian(tmp_path_factory.mktemp("marian"))


@pytest.fixture
def memory(tmp_path):
    memory = Memory.create(tmp_path / "client.sartor", source="en", target="fr")
    for pair in (*PLAIN_PAIRS.items(), (f"Move {SECRET}.", f"Ôtez {SECRET}.")):
        memory.add(*pair, origin="ours")
    return memory


def translator_of(memory, model, **options):
    return Translator(memory, model=model, precision="float32", device="cpu", **options)


class Elsewhere(LocalExecutor):
    """Works from a pickle, as a node does."""

    def __init__(self):
        super().__init__(1.0)
        self.segments, self._loaded = [], {}

    def step(self, batch, call, new):
        self.segments += (segment.text for window in new.values() for segment in window)
        if call.operation not in self._loaded:
            self._loaded[call.operation] = pickle.loads(pickle.dumps(call.operation))
        return super().step(batch, call._replace(operation=self._loaded[call.operation]), new)


@pytest.fixture
def elsewhere(monkeypatch):
    scheduler = Scheduler([executor := Elsewhere()], LocalExecutor(1.0))
    monkeypatch.setattr(clusters, "_connected", [clusters.Cluster("local", scheduler)])
    monkeypatch.setattr(job, "WINDOW", 8)
    monkeypatch.setattr(job, "LEAST_WINDOW", 1)
    yield executor
    scheduler.close()


def descendants():
    return psutil.Process().children(recursive=True)


def loaded_workers():
    for each in descendants():
        with suppress(psutil.Error):
            if each.name().startswith("ray::") and "libtorch" in repr(each.memory_maps()):
                yield each


def test_two_nodes_give_the_same_survive_losses_and_keep_nothing(
    memory, model, tmp_path, monkeypatch
):
    monkeypatch.setattr(job, "WINDOW", 4)
    monkeypatch.setattr(job, "LEAST_WINDOW", 1)
    expected = list(translator_of(memory, model).translate_all(LINES))
    own = shutil.copytree(model, tmp_path / "model")
    with ray_nodes(2) as (cluster, folder):
        from sartor.runtime.ray_executor import RayExecutor

        sent, step = [], RayExecutor.step

        def recording(executor, batch, call, new):
            sent.append((executor, new))
            return step(executor, batch, call, new)

        monkeypatch.setattr(RayExecutor, "step", recording)
        translator = translator_of(memory, own, cluster=cluster.address)
        results = translator.translate_all(LINES)
        found = list(islice(results, 4))
        shutil.rmtree(own)  # no node can have relied on it
        next(loaded_workers()).kill()
        cluster.remove_node(next(iter(cluster.worker_nodes)), allow_graceful=False)
        assert [*found, *results] == expected
        assert len(dict(sent)) == 2 and all(new for _, new in sent)
        workers = list(loaded_workers())
        clusters.disconnect()
        assert workers and not psutil.wait_procs(workers, timeout=30)[1]
        written = [path for path in Path(folder).rglob("*") if path.is_file()]
        assert written and not any(SECRET.encode() in path.read_bytes() for path in written)


def test_local_listens_on_loopback_alone_and_leaves_nothing():
    before = set(descendants())
    try:
        assert clusters.scheduler_at("local", 1).workers == 1
        started = set(descendants()) - before
        sockets = [own for each in started for own in each.net_connections()]
        hosts = [ip_address(each.laddr.ip) for each in sockets]
        assert hosts and all((getattr(e, "ipv4_mapped", None) or e).is_loopback for e in hosts)
        words = [word for each in started for word in each.cmdline()]
        assert not any(word.endswith("dashboard.py") for word in words)  # which reports usage
        (raylet,) = (each for each in started if each.name() == "raylet")
        assert raylet.environ()["RAY_USAGE_STATS_ENABLED"] == "0"
        folder = next(word for word in words if word.startswith("--temp_dir=")).partition("=")[2]
        assert Path(folder).exists()
        with pytest.raises(SartorError, match="connected to the cluster local"):
            clusters.scheduler_at("127.0.0.1:1", None)
    finally:
        clusters.disconnect()
    assert not Path(folder).exists() and not raylet.is_running()


def test_a_long_job_goes_to_this_machines_processes_which_may_be_lost(memory, model, monkeypatch):
    expected = list(translator_of(memory, model).translate_all(LINES))
    monkeypatch.setattr("sartor.translator.WINDOW", 4)
    monkeypatch.setattr(executors, "WORTH_A_PROCESS", math.inf)
    windows, send = [], executors.ProcessExecutor._send

    def send_and_kill(executor, process, method, *message):
        if method == "step" and message[-1]:
            windows.extend(message[-1].values())
            if len(windows) == 2:
                process.kill()
        return send(executor, process, method, *message)

    monkeypatch.setattr(executors.ProcessExecutor, "_send", send_and_kill)
    translator = translator_of(memory, model, workers=2)
    try:
        assert list(translator.translate_all(LINES[:12])) == expected[:12] and not windows
        monkeypatch.setattr(distributor, "LONG_JOB", 12)
        assert list(translator.translate_all(LINES)) == expected
    finally:
        pool.close_schedulers()
    assert {each.text for window in windows for each in window} == set(LINES[4:]) | set(LINES[:3])


def test_a_sentence_is_the_same_in_all_windows_even_if_workers_differ(
    memory, elsewhere, monkeypatch
):
    numbers = count()
    engine = ScriptedEngine(lambda request: f"{request.text[:-1]} {'la' * next(numbers)}.")
    monkeypatch.setattr(Elsewhere, "step", LocalExecutor.step)
    lines = [f"Open it. Close {word}." for word in map("".join, product("abcde", repeat=2))]
    results = Translator(memory, model=engine, cluster="local").translate_all(lines)
    assert len({str(each).partition(".")[0] for each in results}) == 1


def test_a_repeat_is_sent_once_and_a_second_run_resumes(memory, model, elsewhere):
    expected, stream = list(translator_of(memory, model).translate_all(LINES)), io.BytesIO()

    def run():
        translator = translator_of(memory, model, cluster="local")
        return translator.translate_all(LINES, ResultCache(stream))

    first = run()
    assert list(islice(first, 16)) == expected[:16]
    first.close()
    elsewhere.segments.clear()
    assert list(run()) == expected
    assert set(elsewhere.segments).isdisjoint(LINES[:16])
    assert elsewhere.segments.count(LINES[-5]) == 1


def test_a_pair_that_is_erased_during_a_job_leaves_its_later_results(memory, model, elsewhere):
    lines = [*LINES[:8], f"Move {SECRET}.", "Move Oslo."]
    results = translator_of(memory, model, cluster="local").translate_all(lines)
    next(results)
    assert memory.remove(containing=SECRET) == 1
    *_, own, other = results
    assert own.origin != "memory" and SECRET not in repr(other)


def test_a_pair_that_is_added_during_a_job_costs_no_work_that_is_done(memory, model, elsewhere):
    lines = [*LINES[:40], "Move Oslo."]
    results = translator_of(memory, model, cluster="local").translate_all(lines)
    next(results)
    memory.add("Move Oslo.", "Ôtez Oslo.")
    assert list(results)[-1].origin == "memory"
    assert sorted(elsewhere.segments) == sorted(lines)


def test_the_grammar_goes_along_or_alone(memory, model, elsewhere, tmp_path, monkeypatch):
    monkeypatch.setattr("sartor.engines.memory_grammar.MIN_PAIRS", 1)
    train_hiero(memory, tmp_path / "hiero", dev=[])
    for each in (model, tmp_path / "hiero"):
        expected = list(translator_of(memory, each).translate_all(LINES[-10:]))
        with monkeypatch.context() as patch:
            translator = translator_of(memory, each, cluster="local")
            translator.prepare()
            translator.translate(f"Move {SECRET} now.")  # so that it has made its lazy parts
            patch.setattr("sartor.engines.hiero.cached.follower_of", None)  # none is built there
            assert list(translator.translate_all(LINES[-10:])) == expected


def test_an_extract_has_nothing_of_another_origin(memory):
    memory.add("Their Oslo plan", "Leur plan", origin="theirs")
    ours = memory.with_origins(["ours"])
    extract = Extract.of(ours)
    assert SECRET.encode() in extract.databases[0] and b"Oslo" not in extract.databases[0]
    assert extract.open().search("Move it.") == ours.search("Move it.")
    assert extract.fingerprint == Extract.of(ours).fingerprint != Extract.of(memory).fingerprint
    backwards = memory.between("fr", "en")
    assert Extract.of(backwards).open().search("Leur plan") == backwards.search("Leur plan")


@pytest.mark.parametrize("address", ["", "auto", "host", "http://host:80", "host:99999"])
def test_a_vague_address_is_refused(memory, address):
    with pytest.raises(SartorError, match="a cluster is local, HOST:PORT or"):
        Translator(memory, cluster=address)


def test_an_address_that_does_not_answer_gets_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(SartorError, match="no connection to the cluster"):
            clusters.scheduler_at(f"127.0.0.1:{closed.getsockname()[1]}", None)


@pytest.mark.parametrize("name", ["cluster", "clus"])
def test_a_settings_file_cannot_name_a_cluster(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    Path("sartor.toml").write_text(f'{name} = "local"')
    assert main(["translate", "--from", "en", "--to", "fr"]) == 1
    assert "only the command line can name a cluster" in capsys.readouterr().err
