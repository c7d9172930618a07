"""Times each command and endpoint: first and again, at the usual size and at ten times that.

A file has -n segments, a glossary as many terms, and the store ten times as many pairs. Files are
of exact matches, so the model has little to do. Each command, and the server, starts with an empty
cache. Training, studies and self-tuning are left out, as other scripts time them.

Run it with nothing else running. docs/benchmarks.md has the method and the results.
"""

import argparse
import base64
import json
import re
import shlex
import tempfile
import time
from collections import defaultdict
from contextlib import chdir, contextmanager
from pathlib import Path

import polib
import psutil
from harness import SMALL, Corpus, parse_arguments, row, sartor, serving

EN_FR = {"source": "en", "target": "fr"}
UNTUNED = "import sartor; sartor.Translator.tune = lambda *_: None;"
IN_A_FILE = 10  # segments, in each of a folder's
SITTING = 10  # segments that are corrected

# In order, as some read what others write. `{run}` is 0 and then 1; `<` names the standard input.
COMMANDS = {
    "memory add": "memory add {run}.sartor pairs.tsv",
    "memory info": "memory info store",
    "memory search, a file": "memory search store --json < fuzzy.txt",
    "memory search --concordance": "memory search store --concordance 'the file'",
    "memory export": "memory export store {run}.tmx",
    "memory check": "memory check store",
    "memory align": "memory align en.txt fr.txt {en_fr} -o aligned{run}.tmx",
    "analyze": "analyze fuzzy.txt -m store",
    "check -m --glossary": "check done.po {en_fr} -m store --glossary terms.tsv",
    "translate, a folder": "translate app {en_fr} {engine} --glossary terms.tsv -o out/{{path}}",
    "translate --no-adapt, to XLIFF": "translate en.txt {en_fr} {engine} --no-adapt -o sent.xlf",
    "merge -m": "merge reviewed.xlf -o merged{run}.txt -m {run}.sartor",
    "memory terms": "memory terms {run}.sartor",
    "memory remove --containing": "memory remove {run}.sartor --containing 'the file'",
    "evaluate -n 4": "evaluate {engine} -n 4",
    "grammar tokenize": "grammar tokenize < en.txt",
    "grammar align": "grammar align few.tsv {en_fr} -o links{run}",
    "grammar lm": "grammar lm fr.txt -o lm{run}",
    "grammar extract": "grammar extract -m few.tsv {en_fr} -o rules{run}",
    "grammar roles": "grammar roles rules0",
    "grammar filter": "grammar filter rules0 --min-count 2 -o kept{run}",
    "grammar decode, a line": "grammar decode --grammar kept0 --lm lm0 < line.txt",
    "grammar lookup": "grammar lookup file -m few.tsv {en_fr}",
}


class Bench:
    """It writes its inputs to the current folder."""

    def __init__(self, corpus, count, model, record):
        every = list(dict(zip(*corpus.sides("memory"), strict=True)).items())
        stored, unseen = every[: 10 * count], every[10 * count :]
        self.model, self.record, self.pairs = model, record, stored[::10]
        self.new = [pair for pair in every[::-1] if 40 < len(pair[0]) < 70]
        self.sources, targets = map(list, zip(*self.pairs, strict=True))
        terms = [pair for pair in every if re.fullmatch(r"\w{4,}( \w+){0,2}", pair[0])][:count]
        tables = {"pairs": stored, "few": self.pairs, "terms": terms, "more": unseen[: len(stored)]}
        for name, pairs in tables.items():
            write(f"{name}.tsv", map("\t".join, [("en", "fr"), *pairs]))
        fuzzy, line = (source for source, _ in unseen[:count]), ["open the file ."]
        for name, texts in {
            "en": self.sources,
            "fr": targets,
            "fuzzy": fuzzy,
            "line": line,
        }.items():
            write(f"{name}.txt", texts, "\n\n")
        write("job.po", (str(polib.POEntry(msgid=source)) for source in self.sources))
        write("done.po", (str(polib.POEntry(msgid=s, msgstr=t)) for s, t in self.pairs))
        for start in range(0, count, IN_A_FILE):
            strings = {f"k{n}": text for n, text in enumerate(self.sources[start:][:IN_A_FILE])}
            write(f"app/{start}.json", [json.dumps(strings)])
        sartor("memory", "add", "store", "pairs.tsv")

    def commands(self, is_wanted=lambda line: not line.startswith("grammar")):
        engine = f"-m store --model {shlex.quote(self.model)}"
        for label, line in filter(lambda each: is_wanted(each[1]), COMMANDS.items()):
            line, _, given = line.partition(" < ")
            text = read(given).replace("\n\n", "\n") if given else ""
            if line.startswith("merge"):
                review()
            with tempfile.TemporaryDirectory() as cache:
                options = {"prelude": UNTUNED * ("{engine}" in line), "SARTOR_CACHE": cache}
                for run in (0, 1):
                    words = line.format(run=run, engine=engine, en_fr="--from en --to fr")
                    done = sartor(*shlex.split(words), text=text, **options)
                    self.record(label, done.seconds, done.megabytes)

    def grammar(self):
        self.commands(lambda line: line.startswith("grammar"))

    def endpoints(self):
        options = "-m", "store", "--model", self.model, "--glossary", "terms.tsv"
        with tempfile.TemporaryDirectory() as cache:
            for is_last in (False, True):
                start = time.perf_counter()
                with serving(*options, prelude=UNTUNED, SARTOR_CACHE=cache) as (
                    self.client,
                    server,
                ):
                    self.send("GET health")
                    self.record("serve, until it answers", time.perf_counter() - start)
                    while psutil.Process(server.pid).cpu_percent(0.2) > 20:
                        pass
                    self.record("serve, until it is idle", time.perf_counter() - start)
                    runs = (0, 1) if is_last else ()
                    for run in runs:
                        self.translation_routes(*self.new[run])
                        self.other_routes(run)
                    for _ in runs:  # last, as the store doubles
                        self.ask("files/import", "POST api/files/import", **upload("more.tsv"))

    def translation_routes(self, text, translation):
        ask, some = self.ask, self.sources[: len(self.sources) // 10]
        ask("the page", "GET /")
        ask("openapi.json", "GET openapi.json")
        ask("status", "GET api/status")
        ask("LibreTranslate, languages", "GET languages")
        ask("LibreTranslate, detect", "POST detect", q=some)
        ask("LibreTranslate, a tenth of a file", "POST translate", q=some)
        opus = {"input": some[0], "srcLangCode": "en", "trgLangCode": "fr"}
        ask("OPUS-CAT, a match", "GET mtrestservice/translatejson", **opus)
        ask("translate, a tenth of a file", "POST api/translate", segments=some)
        (new,) = ask("translate, a new sentence", "POST api/translate", segments=[text]).json()
        ask("complete", "POST api/complete", segment=text, prefix=translation[:12])
        ask("alternatives", "POST api/alternatives", segment=text)
        place = {"translation": new["translation"], "place": 0}
        ask("alternatives/words", "POST api/alternatives/words", segment=text, **place)
        ask("compare", "POST api/compare", text=text, translation=translation)
        parts = ask("files/segments", "POST api/files/segments", **upload("en.txt")).json()
        filled = [part | {"translation": part["text"]} for part in parts]
        ask("files/fill", "POST api/files/fill", **upload("en.txt"), segments=filled)

    def other_routes(self, run):
        ask, (text, translation), suggestion = self.ask, self.new[run], self.new[2 + run]
        job = f"api/jobs/{ask('jobs, create', 'POST api/jobs', **upload('job.po')).json()['id']}"
        self.wait_for("jobs, until all is suggested", job)
        ask("jobs, list", "GET api/jobs")
        change = ask("jobs, open", f"GET {job}").json()["change"]
        ask("jobs, poll", f"GET {job}", since=change, position=9)
        confirming = {"version": 0, "confirms": True, "overrides": True}
        edits = [
            confirming | {"number": number, "translation": corrected(self.pairs[number][1])}
            for number in range(run * SITTING, (run + 1) * SITTING)
        ]
        ask(f"jobs, correct {SITTING}", f"POST {job}/edits", edits=edits)
        self.wait_for("jobs, until those are learnt", job)
        ask("jobs, download", f"GET {job}/file")
        pair = {"text": text, "translation": corrected(translation)}
        ask("memory/matches", "GET api/memory/matches", text=text)
        ask("memory/pairs, with no hit", "GET api/memory/pairs", containing="no such words")
        ask("memory/pairs, a correction", "POST api/memory/pairs", **pair)
        ask("LibreTranslate, suggest", "POST suggest", q=suggestion[0], s=suggestion[1])
        terms = [each["source"] for each in ask("memory/terms", "GET api/memory/terms").json()]
        ask("memory/terms/drop", "POST api/memory/terms/drop", term=[*terms, "file"][0])
        entry = {"term": ("file", "macro")[run], "translation": "dossier"}
        ask("memory/glossary, add", "POST api/memory/glossary", new=entry)
        ask("memory/glossary", "GET api/memory/glossary")
        for _ in (0, 1) if run else ():  # with no change in between
            ask("memory/suspects", "GET api/memory/suspects")
        ask("memory/remove", "POST api/memory/remove", **pair)
        ask("jobs, delete", f"DELETE {job}")
        old = [{"unit": n, "text": s, "translation": t} for n, (s, t) in enumerate(self.pairs)]
        kept = upload("job.po") | {"segments": old, "created": "2020-01-01T00:00Z"}
        self.send(
            f"DELETE api/jobs/{ask('jobs, adopt', 'POST api/jobs/adopt', **kept).json()['id']}"
        )

    def send(self, request, **given):
        method, path = request.split()
        carried = {"json" if method == "POST" else "params": given | EN_FR}
        return self.client.request(method, path, **carried).raise_for_status()

    def ask(self, label, request, **given):
        with self.timing(label):
            return self.send(request, **given)

    def wait_for(self, label, job):
        since, busy = 0, {}
        with self.timing(label):
            while not since or any(busy.values()):
                time.sleep(0.05)
                changes = self.send(f"GET {job}", since=since).json()
                since = changes["change"]
                busy |= {s["number"]: s["due"] or s["is_pending"] for s in changes["segments"]}

    @contextmanager
    def timing(self, label):
        start = time.perf_counter()
        yield
        self.record(label, time.perf_counter() - start)


def write(name, lines, between="\n"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(between.join(lines) + "\n", "utf-8")


def upload(name):
    return {"name": name, "content": base64.b64encode(Path(name).read_bytes()).decode()}


def corrected(translation):
    """With another term for its longest word."""
    word = max(re.findall(r"[^\W\d]+", translation), key=len, default="")
    return translation.replace(word, f"néo{word[::-1].lower()}", 1)


def review():
    """Corrects and confirms the first of the XLIFF file's sentences, and no other."""
    text = re.sub(r"<target[^>]*>", '<target state="needs-review-translation">', read("sent.xlf"))

    def confirm(found):
        return f'"final">{corrected(found[1])}'

    write("reviewed.xlf", [re.sub(r'"needs-[^>]*>([^<&]{30,})', confirm, text, count=SITTING)])


def read(name):
    return Path(name).read_text("utf-8")


def main():
    own = argparse.ArgumentParser(add_help=False)
    own.add_argument("--model", default=SMALL)
    own.add_argument("--times", type=int, nargs="+", default=[1, 10], help="the usual size")
    arguments = parse_arguments(__doc__, ["commands", "grammar", "endpoints"], 100, [own])
    corpus = Corpus(arguments.shared.resolve() / "data/mixed.en-fr")
    model = str(path.resolve()) if (path := Path(arguments.model)).exists() else arguments.model
    times, peaks = defaultdict(list), defaultdict(list)

    def record(label, seconds, megabytes=None):
        times[label].append(f"{seconds:.3f}" if seconds < 0.1 else f"{seconds:.2f}")
        peaks[label] += [megabytes] * bool(megabytes)

    for factor in arguments.times:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            bench = Bench(corpus, factor * arguments.n, model, record)
            for section in arguments.only:
                getattr(bench, section)()
    row("s", *(f"{run}, x{n}" for n in arguments.times for run in ("first", "again")), "peak MB")
    for label, cells in times.items():
        by_size = map(max, peaks[label][::2], peaks[label][1::2])
        row(label, *cells, ", ".join(map(str, by_size)))


if __name__ == "__main__":
    main()
