"""Measures Sartor beside its peers, on the corpora and peers of a folder such as ../shared.

Run it with nothing else running. docs/benchmarks.md has the method and the results.
"""

import importlib.util
import json
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import BASE, NARROW, SMALL, Corpus, parse_arguments, prepared, row, sartor, timed
from store import splices

from sartor import Recipe, Translator

# Written apart from Sartor's own pattern, so that the two cannot share a mistake.
PRINTF = re.compile(r"%(?:\d+\$)?[-+#0]*[\d*]*(?:\.[\d*]+)?(?:ll|[lhz])?[a-zA-Z%]")
SYSTEMS = {
    "--no-adapt": {"adapt": False},
    "--effort fast": {"effort": "fast"},
    "--no-grammar": {"recipe": Recipe(grammar=False)},
    "default": {},
    "--effort best": {"effort": "best"},
}
TIMED = {
    "a long file, --effort fast": {"effort": "fast"},
    "a long file": {},
    "a long file, --precision float32": {"precision": "float32"},
    "a short file, --effort fast": {"effort": "fast"},
    "a short file": {},
    "one at a time": {},
}
WITHOUT_AND_WITH = ["--no-adapt", "default"]


class Bench:
    def __init__(self, arguments):
        self.shared, self.split, self.count = arguments.shared, arguments.split, arguments.n
        self.narrow = list(map(self.corpus, NARROW))
        self.postgres = self.narrow[0]

    def corpus(self, name):
        return Corpus(self.shared / "data" / name)

    def peer(self, peer, corpus):
        options = corpus.folder, "--split", self.split, "-n", self.count
        return json.loads(
            timed(sys.executable, self.shared / "bench/peers.py", peer, *options).output
        )

    def bleu(self, corpus, count, memory=None, model=SMALL, **options):
        translator = Translator((memory or corpus).memory(), model=model, **options)
        return corpus.score(translator, *corpus.sides(self.split, count))

    def narrow_row(self, label, scores):
        scores = list(scores)
        row(label, *(f"{each:.1f}" for each in [*scores, statistics.mean(scores)]))

    def quality(self, model=SMALL, systems=SYSTEMS):
        row(f"BLEU, {model}", *NARROW, "mean")
        for name in systems:
            scores = (self.bleu(c, self.count, model=model, **SYSTEMS[name]) for c in self.narrow)
            self.narrow_row(name, scores)

    def base(self):
        self.quality(BASE, WITHOUT_AND_WITH)

    def marian(self):
        """A small model with OPUS-MT's layout and vocabularies."""
        with tempfile.TemporaryDirectory() as model:
            timed(sys.executable, self.shared / "models/small-marian-en-fr/unpack.py", model)
            row("Small Marian", *WITHOUT_AND_WITH, "in pieces", "with ’", "other words")
            for corpus in map(self.corpus, ["lohelp.en-fr", "dgt.en-fr"]):
                sources, references = corpus.sides(self.split, self.count)
                translator = Translator(corpus.memory(), model=model)
                results = list(translator.translate_all(sources))
                unadapted = self.bleu(corpus, self.count, model=model, adapt=False)
                adapted = corpus.bleu(list(map(str, results)), references)
                pieces = sum("in pieces" in "".join(result.warnings) for result in results)
                everything = (*corpus.sides("dev")[0], *corpus.sides("test")[0])
                plain = [
                    text.replace("’", "'") for text in everything if re.search(r"\w['’]\w", text)
                ]
                curly = [re.sub(r"(?<=\w)'(?=\w)", "’", text) for text in plain]
                words = [
                    [re.findall(r"\w+", str(each)) for each in translator.translate_all(texts)]
                    for texts in (plain, curly)
                ]
                others = sum(first != second for first, second in zip(*words, strict=True))
                row(
                    corpus.folder.name,
                    f"{unadapted:.1f}",
                    f"{adapted:.1f}",
                    pieces,
                    len(plain),
                    others,
                )

    def peers(self):
        row(f"BLEU, {SMALL}", *NARROW, "mean")
        for peer in ("copy", "modernmt"):
            self.narrow_row(peer, (self.peer(peer, corpus)["bleu"] for corpus in self.narrow))

    def sets(self):
        """The narrow ones are taken whole."""
        row("BLEU", "sentences", *WITHOUT_AND_WITH)
        for folder in sorted(self.shared.glob("data/*.en-[df][er]")):
            if any(folder.glob("memory.*")):
                corpus, count = Corpus(folder), None if folder.name in NARROW else self.count
                scores = (self.bleu(corpus, count, **SYSTEMS[name]) for name in WITHOUT_AND_WITH)
                sentences = len(corpus.sides(self.split, count)[0])
                row(folder.name, sentences, *(f"{score:.1f}" for score in scores))

    def harm(self):
        row("BLEU, news with another field's memory", *SYSTEMS)
        for news, memory in zip(["ntrex.en-de", "ntrex.en-fr"], self.narrow, strict=False):
            scores = (
                self.bleu(self.corpus(news), self.count, memory, **o) for o in SYSTEMS.values()
            )
            row(f"{news}, {memory.folder.stem}", *(f"{score:.1f}" for score in scores))

    def placeholders(self):
        sources, _ = self.postgres.sides(self.split)
        results = list(Translator(self.postgres.memory(), model=SMALL).translate_all(sources))
        coded = [result for result in results if PRINTF.search(result.source)]

        def arguments(text):  # %m and %% take no argument, so they may move
            found = PRINTF.findall(text)
            return sorted(found), [code for code in found if code not in ("%m", "%%")]

        intact = sum(arguments(result.source) == arguments(result.translation) for result in coded)
        row(f"All of {NARROW[0]}", "sentences", "with codes", "intact", "flagged")
        row("", len(results), len(coded), intact, sum(bool(each.warnings) for each in results))

    def speed(self):
        for corpus in (self.postgres, self.corpus("pretix.en-de")):
            self.speed_on(corpus)

    def speed_on(self, corpus):
        sources, references = corpus.sides(self.split, self.count)
        row(f"Speed, {corpus.folder.name}", "ms a sentence", "times faster", "BLEU")
        has_ct2 = importlib.util.find_spec("ctranslate2")
        peers = {peer: self.peer(peer, corpus) for peer in ["modernmt", "ct2"][: 1 + bool(has_ct2)]}

        def report(label, milliseconds, bleu):
            ratio = peers["modernmt"]["ms_per_sentence"] / milliseconds
            row(label, f"{milliseconds:.1f}", f"{ratio:.1f}", f"{bleu:.1f}")

        for peer, measured in peers.items():
            report(peer, measured["ms_per_sentence"], measured["bleu"])
        for label, options in TIMED.items():
            translator = Translator(corpus.memory(), model=SMALL, **options)
            prepared(translator, corpus.sides("dev", 32)[0], is_long_file="long" in label)
            start = time.perf_counter()
            if "file" in label:
                translations = list(map(str, translator.translate_all(sources)))
            else:
                translations = [str(translator.translate(each)) for each in sources]
            milliseconds = 1000 * (time.perf_counter() - start) / len(sources)
            report(label, milliseconds, corpus.bleu(translations, references))

    def commands(self):
        """From a cache that has nothing, but for the model and the compiled kernels."""
        row("sartor translate", "s", "MB")
        other, mixed = self.corpus("lohelp.en-de"), self.corpus("mixed.en-de")
        line, usual = (self.postgres.sides(self.split, n)[0] for n in (1, self.count))
        with tempfile.TemporaryDirectory() as scratch:
            table, store = Path(scratch, "pairs.tsv"), Path(scratch, "pairs.sartor")
            pairs = splices(list(zip(*mixed.sides("memory"), strict=True)), 200_000)
            table.write_text("".join(f"{s}\t{t}\n" for s, t in pairs.items()), "utf-8")
            sartor("memory", "add", store, table, *mixed.options)
            for label, memory, lines in (
                ("one line, nothing cached", self.postgres.path("memory"), line),
                ("one line", self.postgres.path("memory"), line),
                (f"{len(usual)} lines", self.postgres.path("memory"), usual),
                ("2,000 lines", self.postgres.path("memory"), other.sides("memory", 2000)[0]),
                ("one line, 200,000 pairs, no grammar yet", store, line),
                ("one line, 200,000 pairs", store, line),
            ):
                options = "-m", memory, *mixed.options, "--model", SMALL
                run = sartor("translate", *options, text="\n".join(lines), SARTOR_CACHE=scratch)
                row(label, f"{run.seconds:.1f}", run.megabytes)


if __name__ == "__main__":
    sections = "quality peers base marian sets harm placeholders speed commands".split()
    arguments = parse_arguments(__doc__, sections)
    for section in arguments.only:
        getattr(Bench(arguments), section)()
        print()
