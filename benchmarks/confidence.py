"""How well the confidence foretells what a reference keeps. --fit finds its default weights."""

import argparse
import json
import tempfile
from pathlib import Path

from harness import SMALL, Corpus, parse_arguments, row

from sartor import Memory, Translator
from sartor.evaluation.reliability import reliability_of
from sartor.pipeline import estimator
from sartor.pipeline.held_out import hold_out, labelled, with_tasks
from sartor.pipeline.translate import best_candidate
from sartor.runtime.jobs import Job, Priority
from sartor.runtime.pool import scheduler_for
from sartor.text.inline.masking import Pair
from sartor.training import train_hiero

MEASURED = ["postgres.en-de", "pretix.en-de", "lohelp.en-fr"]
ALL, SMALL_MEMORY = None, 300  # pairs
FITTED = [  # the engine, a corpus, the pairs of its memory, and the sentences of its dev set
    ("t5", "postgres.en-de", ALL, range(300)),
    ("t5", "pretix.en-de", ALL, range(200)),
    ("t5", "lohelp.en-fr", ALL, range(300)),
    ("t5", "dgt.en-de", ALL, range(60)),
    ("t5", "emea.en-de", ALL, range(120)),
    ("t5", "multi30k.en-de", ALL, range(60)),
    ("t5", "mixed.en-de", 0, range(100)),
    ("t5", "emea.en-fr", 0, range(40)),
    ("t5", "postgres.en-de", SMALL_MEMORY, range(60)),
    ("t5", "dgt.en-fr", SMALL_MEMORY, range(40)),
    ("marian", "lohelp.en-fr", ALL, range(150)),
    ("marian", "emea.en-fr", ALL, range(100)),
    ("marian", "tico.en-fr", ALL, range(60)),
    ("hiero", "postgres.en-de", ALL, range(200)),
    ("hiero", "pretix.en-de", ALL, range(150)),
    ("hiero", "emea.en-fr", ALL, range(150)),
    ("hiero", "tico.en-zh", ALL, range(60)),
]
SHORT = [  # the dev sets have few such labels, so these are held out of the memories
    ("t5", "pretix.en-de", 400),
    ("t5", "lohelp.en-de", 150),
    ("t5", "postgres.en-de", 100),
    ("marian", "emea.en-fr", 60),
    ("hiero", "pretix.en-de", 150),
]
SHORT_WORDS = range(1, 5)
STIFFNESS = 1.0


def translator_for(engine, corpus, size, arguments, folder):
    memory, (source, target) = corpus.memory(), corpus.languages
    if size is not ALL:
        pairs, memory = list(memory.snapshot().pairs()), Memory(source=source, target=target)
        for pair in pairs[:: len(pairs) // size] if size else ():
            memory.add(*pair)
    if engine == "hiero":
        train_hiero(memory, folder, dev=[])
    models = {"t5": SMALL, "marian": arguments.marian, "hiero": folder}
    return Translator(memory, model=models[engine])


def sample_of(engine, name, size, places, arguments):
    corpus = Corpus(arguments.shared / "data" / name)
    pairs = list(map(Pair, *corpus.sides("dev")))
    with tempfile.TemporaryDirectory() as folder:
        route = translator_for(engine, corpus, size, arguments, Path(folder, "model"))._route
        return labelled_sample([pairs[place] for place in places], route)


def short_sample_of(engine, name, count, arguments):
    corpus = Corpus(arguments.shared / "data" / name)
    with tempfile.TemporaryDirectory() as folder:
        route = translator_for(engine, corpus, ALL, arguments, Path(folder, "model"))._route
        return labelled_sample(*hold_out(route, count, SHORT_WORDS))


def labelled_sample(pairs, route):
    sample = with_tasks(pairs, route, run)
    best = run([best_candidate(each.task, route) for each in sample])
    return [labelled(*each, route) for each in zip(sample, best, strict=True)]


def run(ways):
    return scheduler_for(None).run(ways, Job(Priority.BULK))


def fit(arguments):
    sample = [each for setting in FITTED for each in sample_of(*setting, arguments)]
    sample += (each for setting in SHORT for each in short_sample_of(*setting, arguments))
    sentences = [each.observed.sentence for each in sample]
    words = [signals for each in sample for signals in each.observed.words.values()]
    names = ([name for each in rows for name in each] for rows in (words + sentences, sentences))
    blank = estimator.Estimator(*(dict.fromkeys(each, 0.0) for each in names))
    path = Path(estimator.__file__).with_suffix(".json")
    path.write_text(json.dumps(blank.fitted(sample, STIFFNESS), indent=2) + "\n")


def measure(arguments):
    row("", "BLEU", "Pearson", "worst fifth", "marked", "lacking, ratio")
    for name in arguments.corpora:
        corpus = Corpus(arguments.shared / "data" / name)
        sources, references = corpus.sides(arguments.split, arguments.n)
        translator = Translator(corpus.memory(), model=arguments.model)
        translator.tune()
        results = list(translator.translate_all(sources))
        found, bleu = (
            reliability_of(results, references),
            corpus.bleu(list(map(str, results)), references),
        )
        gap = max(abs(each.confidence - each.kept) for each in found.fifths)
        ratio = found.lacking_marked / found.lacking_others
        row(
            name,
            f"{bleu:.2f}",
            f"{found.pearson:.3f}",
            f"{gap:.3f}",
            f"{found.marked:.1%}",
            f"{ratio:.1f}",
        )


def main():
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--model", default=SMALL)
    parser.add_argument("--corpora", nargs="+", default=MEASURED)
    parser.add_argument("--fit", dest="marian", metavar="MARIAN", help="a small en-fr model")
    arguments = parse_arguments(__doc__, count=500, parents=[parser])
    (fit if arguments.marian else measure)(arguments)


if __name__ == "__main__":
    main()
