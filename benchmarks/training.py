"""Measures trained neural models, and the recipes of Li, Zhang and Zong.

Run it with nothing else running. docs/benchmarks.md has the method and the results.
"""

import tempfile
import time
from pathlib import Path

from harness import SMALL, Corpus, parse_arguments, row, sartor

from sartor import Recipe, Translator

FAR_SETS = ["emea.en-de", "jrc.en-de", "tico.en-fr", "lohelp.en-fr"]


class Bench:
    def __init__(self, arguments, scratch):
        self.data, self.split, self.count = arguments.shared / "data", arguments.split, arguments.n
        self.model = scratch / "model"

    def tuned(self):
        corpus, news = Corpus(self.data / "postgres.en-de"), Corpus(self.data / "ntrex.en-de")
        run = sartor("train", *corpus.memory_options, "--model", SMALL, "-o", self.model)
        row("Training on postgres", f"{run.seconds:.0f} s", f"{run.megabytes} MB")
        row("BLEU", "no memory", "with it", "ms a sentence", "news")
        for name, model in (("stock", SMALL), ("tuned", self.model)):
            adapted = Translator(corpus.memory(), model=model)
            alone, own = adapted.with_memory(None), corpus.sides(self.split, self.count)
            adapted.prepare()
            without, start = corpus.score(alone, *own), time.perf_counter()
            scores = without, corpus.score(adapted, *own)
            each = 1000 * (time.perf_counter() - start) / len(own[0])
            general = news.score(alone, *news.sides("test", self.count))
            row(name, *(f"{score:.1f}" for score in (*scores, each, general)))

    def rnnsearch(self):
        corpus, options = Corpus(self.data / "multi30k.en-de"), ("--kind", "rnnsearch")
        run = sartor("train", *options, *corpus.memory_options, "--minutes", 6, "-o", self.model)
        adapted, test = Translator(corpus.memory(), model=self.model), corpus.sides(self.split)
        scores = (corpus.score(each, *test) for each in (adapted.with_memory(None), adapted))
        row("RNNsearch", "train, s", "no memory", "with it")
        row(str(corpus), f"{run.seconds:.0f}", *(f"{score:.1f}" for score in scores))

    def coverage(self):
        """On each set's first sentences with no match of 0.4: up to 60."""
        far = {}
        for corpus in (Corpus(self.data / name) for name in FAR_SETS):
            general = Translator(corpus.memory(), model=SMALL)
            general.prepare()
            pairs = [
                pair
                for pair in zip(*corpus.sides(self.split), strict=True)
                if all(match.similarity < 0.4 for match in general.memory.search(pair[0], 1))
            ]
            far[corpus] = general, list(zip(*pairs[:60], strict=True))
        row("BLEU, far sentences", *FAR_SETS, "mean", "ms a sentence")
        row("sentences", *(len(sources) for _, (sources, _) in far.values()))
        for name, recipe in {
            "no adaptation": None,
            "default": Recipe(),
            "--coverage rules": Recipe(coverage="rules"),
            "--coverage phrases": Recipe(coverage="phrases"),
        }.items():
            start = time.perf_counter()
            scores = [
                corpus.score(general.with_memory(recipe and general.memory, recipe), *sides)
                for corpus, (general, sides) in far.items()
            ]
            each = (time.perf_counter() - start) / sum(len(sides[0]) for _, sides in far.values())
            cells = (f"{score:.1f}" for score in [*scores, sum(scores) / len(scores)])
            row(name, *cells, f"{1000 * each:.0f}")


if __name__ == "__main__":
    arguments = parse_arguments(__doc__, ["tuned", "rnnsearch", "coverage"])
    for section in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            getattr(Bench(arguments, Path(scratch)), section)()
        print()
