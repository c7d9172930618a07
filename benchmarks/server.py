"""Measures `sartor serve` over loopback, with t5-small and a store of the postgres memory.

Run it with nothing else running. docs/benchmarks.md has the method and the results.
"""

import base64
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx
from harness import SMALL, Corpus, parse_arguments, row, sartor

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
    def server(self, *options):
        """A new one has translated none of the sentences. Gives a client, and the process."""
        command = [sys.executable, "-m", "sartor", "serve", *self.options, *options, "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                url = next(url for line in process.stderr for url in re.findall(r"http\S+", line))
                with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                    time.sleep(3)  # for the grammar to load
                    translate(client, "could not finish loading")
                    yield client, process
            finally:
                process.terminate()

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
        eight = throughput(8, "--no-helpers")
        row("--no-helpers", "", f"{eight:.1f}", f"{eight / one:.2f}")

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

    def endpoints(self):
        def upload(name, lines):
            content = base64.b64encode("\n".join(lines).encode()).decode()
            return {"name": name, "content": content, **EN_DE}

        def fill(lines):
            file = upload("a.txt", lines)
            parts = client.post("api/files/segments", json=file).json()
            filled = [{"unit": part["unit"], "translation": part["text"]} for part in parts]
            client.post("api/files/fill", json=file | {"segments": filled}).raise_for_status()

        def get(path, **query):
            client.get(path, params=query | EN_DE).raise_for_status()

        def post(path, body):
            client.post(path, json=body | EN_DE).raise_for_status()

        other = Corpus(self.corpus.folder.with_name("lohelp.en-de"))
        lines = list(map("\t".join, zip(*other.sides("memory"), strict=True)))
        texts, _ = other.sides("memory", 5000)
        pair = {"text": "close the hatch", "translation": "Luke schließen"}
        with self.server() as (client, _):
            for label, work in {
                "matches": lambda: get("api/memory/matches", text=self.sources[0]),
                "concordance": lambda: get("api/memory/pairs", containing="replication slot"),
                "a correction": lambda: post("api/memory/pairs", pair),
                "removing it": lambda: post("api/memory/remove", pair),
                "parting and filling 500 lines": lambda: fill(texts[:500]),
                "parting and filling 5,000 lines": lambda: fill(texts),
                "importing 3,000 pairs": lambda: post(
                    "api/files/import", upload("a.tsv", lines[:3000])
                ),
                "importing 30,000 pairs": lambda: post(
                    "api/files/import", upload("b.tsv", lines[3000:33000])
                ),
            }.items():
                row(label, f"{1000 * seconds(work):,.0f} ms")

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
                samples = [time.sleep(5) or megabytes(process) for _ in range(12)]
                sizes.append(
                    [round(statistics.median(each)) for each in zip(*samples, strict=True)]
                )
            list(running)
        row(f"{CLIENTS} clients for {MINUTES} minutes", f" {dict(outcomes)}")
        for label, own in zip(("server", "helpers"), zip(*sizes, strict=True), strict=True):
            row(f"MB of the {label}, each minute's median", f" {own}")


def translate(client, text):
    response = client.post("translate", json={"q": text, **EN_DE})
    return response.raise_for_status().json()["translatedText"]


def seconds(work, *arguments, pause=0):
    time.sleep(pause)
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def megabytes(process):
    """Of the server, and of its helpers. Mapped files, which they share, are left out."""

    def size(pid):
        return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])

    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    helpers = (pid for each in lists for pid in each.read_text().split())
    return size(process.pid) // 1024, sum(map(size, helpers)) // 1024


if __name__ == "__main__":
    arguments = parse_arguments(__doc__, ["clients", "weblate", "overhead", "endpoints", "soak"])
    for section in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            getattr(Bench(arguments, Path(scratch)), section)()
        print()
