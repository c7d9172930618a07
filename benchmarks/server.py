"""Measures `sartor serve` over loopback, with t5-small and a store of the postgres memory.

Run it with nothing else running. docs/benchmarks.md has the method and the results.
"""

import re
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx
import psutil
from harness import SMALL, Corpus, parse_arguments, row, sartor, serving

from sartor import Translator

EN_DE = {"source": "en", "target": "de"}
CLIENTS, MINUTES = 32, 10


class Bench:
    def __init__(self, arguments, scratch):
        self.corpus, self.store = (
            Corpus(arguments.shared / "data/postgres.en-de"),
            scratch / "pairs",
        )
        self.sources, self.references = self.corpus.sides(arguments.split)
        self.count = arguments.n
        sartor("memory", "add", self.store, self.corpus.path("memory"), *self.corpus.options)
        self.options = "-m", str(self.store), "--from", "en", "--to", "de", "--model", SMALL
        sartor("translate", *self.options, text=self.sources[0])  # caches the grammar

    @contextmanager
    def server(self, *options, languages=EN_DE):
        """A new one has translated none of the sentences. Gives a client, and the process."""
        with serving(*self.options, *options) as (client, process):
            time.sleep(3)  # for the grammar to load
            translate(client, "could not finish loading", languages)
            yield client, process

    def clients(self):
        """Three times in turn, since a shared machine's speed drifts."""

        def throughput(number, *options):
            with self.server(*options) as (client, _), ThreadPoolExecutor(number) as pool:
                texts, start = self.sources[: self.count], time.perf_counter()
                list(pool.map(lambda text: translate(client, text), texts))
                return len(texts) / (time.perf_counter() - start)

        row("Sentences a second, one a request", "1 client", "8 clients", "ratio")
        for _ in range(3):
            one, eight = throughput(1), throughput(8)
            row("", f"{one:.1f}", f"{eight:.1f}", f"{eight / one:.2f}")
        eight = throughput(8, "--workers", "2")
        row("--workers 2", "", f"{eight:.1f}", f"{eight / one:.2f}")

    def priority(self):
        """The same sentences go to an idle server, and to one with a file of 2,000 segments."""
        file = [f"{text} ({n})" for n, text in enumerate(self.sources * 4)]

        def times(parts):
            with self.server() as (client, process), ThreadPoolExecutor(2) as pool:
                running = [pool.submit(translate, client, part) for part in parts]
                texts, _ = self.corpus.sides("dev", 40)
                found = [1000 * seconds(translate, client, text, pause=0.5) for text in texts]
                assert not any(each.done() for each in running)
                process.kill()
            return found

        idle, busy = times([]), times([file[:1000], file[1000:2000]])
        row("One sentence, ms", "idle", "beside a file", "ratio")
        for label, figure in (
            ("median", statistics.median),
            ("mean", statistics.mean),
            ("longest", max),
        ):
            row(
                label,
                f"{figure(idle):.0f}",
                f"{figure(busy):.0f}",
                f"{figure(busy) / figure(idle):.2f}",
            )

    def memory(self):
        """With 40,000 pairs, from before its grammar is built."""
        corpus, store = (
            Corpus(self.corpus.folder.with_name("lohelp.en-fr")),
            self.store.with_name("large"),
        )
        sartor("memory", "add", store, corpus.path("memory"), *corpus.options)
        self.options = "-m", str(store), "--model", SMALL
        languages, texts = (
            {"source": "en", "target": "fr"},
            corpus.sides("test")[0] + corpus.sides("dev")[0],
        )
        with (
            self.server(languages=languages) as (client, process),
            ThreadPoolExecutor(CLIENTS) as pool,
        ):
            list(pool.map(lambda text: translate(client, text, languages), texts))
            row(f"MB, {CLIENTS} clients, {len(texts)} sentences", "own", "mapped files", "peak")
            row("", *(megabytes(process, each) for each in ("RssAnon", "RssFile", "VmHWM")))

    def weblate(self):
        def masked(text):
            return re.sub(r"%[a-z]+", lambda found: f"[X{found.start()}X]", text)

        texts = list(map(masked, self.sources[: self.count]))
        with self.server() as (client, _):
            batches = (texts[start : start + 20] for start in range(0, len(texts), 20))
            times = [seconds(translate, client, batch) for batch in batches]
        row("20 strings, s", "median", "longest")
        row("", f"{statistics.median(times):.2f}", f"{max(times):.2f}")

    def overhead(self):
        """Each sentence goes to both in turn, after a pause in which the other's threads idle."""
        translator = Translator(self.store, **EN_DE, model=SMALL)
        translator.translate("could not finish loading")
        row("ms a request, medians", "library", "server", "difference")
        stored, _ = self.corpus.sides("memory", self.count)
        with self.server() as (client, _):
            for label, texts in (("in the memory", stored), ("new", self.sources[: self.count])):
                times = [
                    [
                        1000 * seconds(translator.translate, text, pause=0.03),
                        1000 * seconds(translate, client, text, pause=0.03),
                    ]
                    for text in texts
                ]
                columns = *zip(*times, strict=True), [served - own for own, served in times]
                row(label, *(f"{statistics.median(column):.1f}" for column in columns))

    def soak(self):
        """Every text has a number of its own, by which a result is known for the right one."""
        numbers, outcomes = count(100_000), Counter()

        def work(_):
            with httpx.Client(base_url=client.base_url, trust_env=False, timeout=120) as own:
                while time.monotonic() < end:
                    try:
                        outcomes[step(own, next(numbers))] += 1
                    except httpx.HTTPError as error:
                        outcomes[type(error).__name__] += 1

        def step(own, number):
            index = number % len(self.sources)
            text, wanted = (f"{side[index]} ({number})" for side in (self.sources, self.references))
            if re.findall(r"\b1\d{5}\b", translate(own, text)) != [str(number)]:
                return "without just its own number"
            if number % 3:
                return "translated"
            own.post("suggest", json={"q": text, "s": wanted, **EN_DE}).raise_for_status()
            return "corrected" if translate(own, text) == wanted else "correction not returned"

        with self.server() as (client, process), ThreadPoolExecutor(CLIENTS) as pool:
            end, sizes = time.monotonic() + 60 * MINUTES, []
            running = pool.map(work, range(CLIENTS))
            for _ in range(MINUTES):
                samples = [time.sleep(5) or megabytes(process, "RssAnon") for _ in range(12)]
                sizes.append(round(statistics.median(samples)))
            list(running)
        row(f"{CLIENTS} clients for {MINUTES} minutes", f" {dict(outcomes)}")
        row("MB, each minute's median", f" {sizes}")


def translate(client, text, languages=EN_DE):
    response = client.post("translate", json={"q": text, **languages})
    return response.raise_for_status().json()["translatedText"]


def seconds(work, *arguments, pause=0):
    time.sleep(pause)
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def megabytes(process, measure):
    """Of the server and any workers."""
    family = process, *psutil.Process(process.pid).children()
    statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in family)
    return sum(int(re.search(rf"{measure}:\s*(\d+)", each)[1]) for each in statuses) // 1024


if __name__ == "__main__":
    sections = ["clients", "priority", "memory", "weblate", "overhead", "soak"]
    arguments = parse_arguments(__doc__, sections)
    for section in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            getattr(Bench(arguments, Path(scratch)), section)()
        print()
