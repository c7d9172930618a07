"""What a correction and a typed prefix are worth, and how long they take."""

import argparse
import re
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from harness import SMALL, Corpus, parse_arguments, row

from sartor import Memory, Translator

SECTIONS = ["uptake", "others", "ordinary", "typing", "latency"]
TYPED = 30  # sentences


def uptake_module(arguments):
    sys.path.insert(0, str(arguments.shared / "bench"))
    import uptake

    uptake.Translator = lambda memory, model, **options: Translator(
        memory, model=arguments.model, **options
    )
    return uptake


def stored(corpus, folder):
    source, target = corpus.languages
    memory = Memory.create(
        Path(folder, f"{corpus.folder.name}.sartor"), source=source, target=target
    )
    memory.add_files(corpus.path("memory"))
    return memory


def uptake(corpus, arguments, _):
    module = uptake_module(arguments)
    for glossary in (False, True):
        terms = module.TERMS[corpus.folder.name]
        found = module.summary(module.measure(corpus.folder, terms, arguments.split, glossary))
        label = f"{corpus.folder.name}, {'glossary' if glossary else 'correction'}"
        row(label, f"{found['follow']} of {found['sentences']}", f"BLEU {found['bleu']}")


def others(corpus, arguments, folder):
    """Sentences that lack all the corrected terms, before and after the corrections."""
    module, memory = uptake_module(arguments), stored(corpus, folder)
    terms, pairs = module.TERMS[corpus.folder.name], module.read(corpus.folder, arguments.split)
    corrections = [pair for term in terms for pair in list(module.sentences_with(pairs, *term))[:1]]
    stems = "|".join(english[:-1] for english, *_ in terms)
    sources = [source for source, _ in pairs if not re.search(stems, source, re.IGNORECASE)]
    translator = Translator(memory, model=arguments.model)
    before = list(map(str, translator.translate_all(sources[: arguments.n])))
    for pair in corrections:
        memory.add(*pair)
    after = map(str, translator.translate_all(sources[: arguments.n]))
    changed = sum(map(str.__ne__, before, after))
    row(
        f"{corpus.folder.name}, {len(corrections)} corrections",
        f"{changed} of {len(before)}",
        "changed",
    )


def ordinary(corpus, arguments, folder):
    """References as they are, each confirmed by itself."""
    memory, taught = stored(corpus, folder), 0
    pairs = list(zip(*corpus.sides(arguments.split, arguments.n), strict=True))
    for pair in pairs:
        memory.add(*pair)
        choices = memory.term_choices()
        taught += bool(choices)
        for choice in choices:
            memory.drop_term_choice(choice.source)
    row(corpus.folder.name, f"{taught} of {len(pairs)}", "teach a term")


def typing(corpus, arguments, folder):
    """Each reference is typed word by word. Times are of all later calls, and of searches."""
    memory = stored(corpus, folder)
    for adapt in (False, True):
        translator = Translator(memory, model=arguments.model, adapt=adapt)
        translator.prepare()
        right, times, searches = [], [], []
        for source, reference in zip(*corpus.sides(arguments.split, TYPED), strict=True):
            shown = None
            for word in re.finditer(r"\S+", reference):
                prefix, start = reference[: word.start()], time.perf_counter()
                text = translator.complete(source, prefix).translation
                spent = 1000 * (time.perf_counter() - start)
                right.append(text[len(prefix) :].split()[:1] == [word[0]])
                times += [spent] * (shown is not None)
                searches += [spent] * (shown is not None and not shown.startswith(prefix))
                shown = text
        medians = (f"{statistics.median(each):.1f} ms" for each in (times, searches))
        label = f"{corpus.folder.name}, {'adapted' if adapt else '--no-adapt'}"
        row(label, f"{statistics.mean(right):.1%} right", *medians)


def latency(corpus, arguments, folder):
    """A correction and the next sentence, less that sentence a second time."""
    translator = Translator(stored(corpus, folder), model=arguments.model)
    translator.prepare()
    pairs, adding, more = list(zip(*corpus.sides(arguments.split, 61), strict=True)), [], []
    for pair, (following, _) in pairwise(pairs):
        times = [time.perf_counter()]
        for step in (translator.memory.add, translator.translate, translator.translate):
            step(*(pair if len(times) == 1 else [following]))
            times.append(time.perf_counter())
        adding.append(1000 * (times[1] - times[0]))
        more.append(1000 * (2 * times[2] - times[0] - times[3]))
    figures = statistics.median(adding), statistics.median(more), statistics.mean(more), max(more)
    names = "add", "median", "mean", "max"
    row(f"{corpus.folder.name}, ms", *map("{} {:.0f}".format, names, figures))


def main():
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--model", default=SMALL)
    parser.add_argument(
        "--corpora", nargs="+", default=["postgres.en-de", "lohelp.en-fr", "emea.en-de"]
    )
    arguments = parse_arguments(__doc__, SECTIONS, parents=[parser])
    for section in arguments.only:
        print(f"\n{section}", flush=True)
        for name in arguments.corpora:
            with tempfile.TemporaryDirectory() as folder:
                globals()[section](Corpus(arguments.shared / "data" / name), arguments, folder)


if __name__ == "__main__":
    main()
