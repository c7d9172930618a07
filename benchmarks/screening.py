"""What `memory check` finds in spoilt memories. --fit prints the weights of its regressions."""

import argparse
import sys
import tempfile
from itertools import compress
from pathlib import Path
from statistics import fmean

import numpy as np
from harness import Corpus, parse_arguments, row

from sartor import Memory
from sartor.engines.hiero import screening
from sartor.engines.hiero.learning import Tokenised, is_fitting, masked_pairs
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.regression import logistic_regression
from sartor.review import check_memory
from sartor.text.inline.masking import Pair

MEASURED = ["postgres.en-de", "pretix.en-de", "lohelp.en-fr", "emea.en-de", "dgt.en-de"]
FITTED = [*MEASURED, "jrc.en-fr", "mixed.en-zh"]
KINDS = ["misaligned", "untranslated", "cut", ""]
SHARE, FITTED_PAIRS = 0.15, 12_000


def spoilt(corpus, seed, count=None):
    import dirty

    pairs = list(zip(*corpus.sides("memory", count), strict=True))
    return list(dirty.spoil(pairs, SHARE, seed))


def measure(corpus):
    rows, (source, target) = spoilt(corpus, seed=1), corpus.languages
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dirty.tsv")
        path.write_text("".join(f"{s}\t{t}\n" for s, t, _ in rows), "utf-8")
        faulty = check_memory(Memory(path, source=source, target=target))
    listed = {(each.source, each.target) for each in faulty}
    found = [[(s.strip(), t.strip()) in listed for s, t, k in rows if k == kind] for kind in KINDS]
    row(corpus.folder.name, *(f"{fmean(each):.1%}" for each in found))


def labelled(corpus):
    """The features and the kinds of all pairs but copies."""
    rows = [each for each in spoilt(corpus, 2, FITTED_PAIRS) if is_fitting(Pair(*each[:2]))]
    pairs, vocabulary = [Pair(*each[:2]) for each in rows], SymbolTable()
    masked = masked_pairs(pairs)
    *_, aligner, norms = screening.screen(pairs, masked, vocabulary)
    read = [masked.get(pair, pair) for pair in pairs]
    sides = (Tokenised.of(side, vocabulary).folded for side in zip(*read, strict=True))
    features, _ = screening.features_of(read, *sides, vocabulary, aligner, norms)
    differs = [source.lower() != target.lower() for source, target in pairs]
    return features[differs], [kind for *_, kind in compress(rows, differs)]


def fit(corpora):
    features, kinds = map(np.concatenate, zip(*map(labelled, corpora), strict=True))
    ones, weights = np.ones(features.shape[1]), []
    for kind in ("misaligned", "cut"):
        rows = np.isin(kinds, ["", kind])
        labels = (kinds[rows] == kind).astype(float)
        weights.append(logistic_regression(features[rows], labels, 0 * ones, ones, steps=200))
    for name, own in zip(screening.WEIGHTS, zip(*weights, strict=True), strict=True):
        row(name, *(f"{weight:.1f}" for weight in own))


def main():
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--fit", action="store_true")
    arguments = parse_arguments(__doc__, parents=[parser])
    sys.path.insert(0, str(arguments.shared / "bench"))
    if arguments.fit:
        return fit([Corpus(arguments.shared / "data" / name) for name in FITTED])
    row("", *KINDS[:-1], "sound")
    for name in MEASURED:
        measure(Corpus(arguments.shared / "data" / name))


if __name__ == "__main__":
    main()
