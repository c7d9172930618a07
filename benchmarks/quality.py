"""BLEU and chrF of several systems on whole splits, each tested against the first.

`untuned` keeps the default settings. `trained` runs `train -m` first, so run nothing beside it.
"""

import argparse
import tempfile
import time
from pathlib import Path

from harness import NARROW, SMALL, Corpus, parse_arguments, row
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from sartor import Memory, Translator, train_store

SYSTEMS = ["no-adapt", "untuned", "default", "trained"]


def translator_for(system, corpus, model, folder):
    source, target = corpus.languages
    memory = Memory.create(Path(folder, "memory.sartor"), source=source, target=target)
    memory.add_files(corpus.path("memory"))
    if system == "trained":
        train_store(memory, model=model)
    translator = Translator(memory, model=model, adapt=system != "no-adapt")
    if system == "untuned":
        translator.tune = lambda job=None: None
    translator.prepare()
    return translator


def measure(corpus, arguments):
    sources, references = corpus.sides(arguments.split, arguments.n)
    memory = Corpus(corpus.folder.with_name(arguments.memory)) if arguments.memory else corpus
    outputs, times = [], []
    for system in arguments.systems:
        with tempfile.TemporaryDirectory() as folder:
            translator = translator_for(system, memory, arguments.model, folder)
            start = time.perf_counter()
            outputs.append((system, list(map(str, translator.translate_all(sources)))))
            times.append(1000 * (time.perf_counter() - start) / len(sources))
    _, results = PairedTest(outputs, {"BLEU": BLEU(), "chrF2": CHRF()}, [references], "bs")()
    for (system, texts), (_, bleu, chrf), each in zip(
        outputs, zip(*results.values(), strict=True), times, strict=True
    ):
        scores = (f"{figure:.1f}" for figure in (bleu.score, chrf.score, each))
        # For the very same translations, sacrebleu would give the smallest p that it can.
        p_value = "" if texts == outputs[0][1] else f"{bleu.p_value:.3f}"
        row(f"{corpus.folder.name}, {system}", *scores, p_value)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--model", default=SMALL)
    parser.add_argument("--corpora", nargs="+", default=[*NARROW, "pretix.en-de"])
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=["no-adapt", "default"])
    parser.add_argument("--memory", help="another corpus's, as for unrelated news")
    arguments = parse_arguments(__doc__, count=None, parents=[parser])
    row("", "BLEU", "chrF", "ms a sentence", "p")
    for name in arguments.corpora:
        measure(Corpus(arguments.shared / "data" / name), arguments)
