"""Measures a store of a million pairs: import, opening, search, recall and edits.

The pairs are seeded splices: the first half of one pair of mixed.en-fr, then the second half of
another. Run it with nothing else running. docs/benchmarks.md has the results.
"""

import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice, pairwise
from pathlib import Path

from harness import Corpus, parse_arguments, row, sartor
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from sartor import Memory
from sartor.memory.terms import index_words

QUERIES, IMPORTED = 500, 20_000


def splices(pairs, count):
    generator, made = random.Random(1), {}
    while len(made) < count:
        first, second = ([side.split() for side in pair] for pair in generator.sample(pairs, 2))
        source, target = (
            " ".join(a[: (len(a) + 1) // 2] + b[len(b) // 2 :])
            for a, b in zip(first, second, strict=True)
        )
        made.setdefault(source, target)
    return made


def command(label, *arguments, text=""):
    run = sartor(*arguments, text=text)
    row(label, f"{run.seconds:.2f} s", f"{run.megabytes} MB")


def timed(work, queries):
    results, seconds = [], []
    for query in queries:
        start = time.perf_counter()
        results.append(work(query))
        seconds.append(time.perf_counter() - start)
    return results, 1000 * statistics.median(seconds)


def edits(memory, queries, table):
    """How long each takes, and the slowest search that another thread makes meanwhile."""
    first, second = memory.search(queries[0], 2)
    for label, edit in {
        "no edit": lambda: time.sleep(3),
        "correct one pair": lambda: memory.correct(first, f"{first.target} !"),
        "erase one pair": lambda: memory.remove_match(second),
        f"import {IMPORTED:,} pairs": lambda: memory.add_files(table, origin="more"),
    }.items():
        with ThreadPoolExecutor(1) as pool:
            running, moments = pool.submit(edit), [time.perf_counter()]
            for query in cycle(queries):
                is_last = running.done()  # that search loads what has changed of the index
                memory.search(query)
                moments.append(time.perf_counter())
                if is_last:
                    break
            running.result()
        slowest = max(after - before for before, after in pairwise(moments))
        row(label, f"{moments[-1] - moments[0]:.2f} s", f"slowest search {1000 * slowest:.0f} ms")


def main(corpus, count, split, scratch):
    pairs = splices(list(zip(*corpus.sides("memory"), strict=True)), count)
    queries, _ = corpus.sides(split, QUERIES)
    table, store = scratch / "pairs.tsv", scratch / "pairs.sartor"
    table.write_text("".join(f"{source}\t{target}\n" for source, target in pairs.items()), "utf-8")

    command(f"memory add, {count:,} pairs", "memory", "add", store, table, "--from=en", "--to=fr")
    row("the store", "", f"{store.stat().st_size >> 20} MB")
    command("memory search, one sentence", "memory", "search", store, queries[0])
    command(
        f"memory search, {len(queries)} sentences",
        "memory",
        "search",
        store,
        text="\n".join(queries),
    )
    command(
        "memory search --concordance, no hit",
        "memory",
        "search",
        store,
        "--concordance",
        "--json",
        "zzyzx",
    )
    with Memory(store) as memory:
        found, ours = timed(memory.search, queries)

    # One character a word is the fastest that rapidfuzz can be asked to compare words.
    letters = {}

    def spell(text):
        return "".join(
            letters.setdefault(word, chr(0x10000 + len(letters))) for word in index_words(text)
        )

    spelt = [spell(source) for source in pairs]
    best, theirs = timed(
        lambda query: process.extractOne(
            spell(query), spelt, scorer=Levenshtein.normalized_similarity
        )[1],
        queries,
    )
    print(
        f"median search {ours:.2f} ms, exhaustive scan {theirs:.0f} ms:",
        f"{theirs / ours:.0f} times faster",
    )
    lists = [index_words(source) for source in pairs]
    _, plain = timed(
        lambda query: process.extractOne(
            index_words(query), lists, scorer=Levenshtein.normalized_similarity
        ),
        queries[:20],
    )
    print(f"the scan over lists of words, 20 sentences: {plain:.0f} ms, {plain / ours:.0f} times")
    # A match of the same words scores 0.99 unless it is exact.
    hits = [
        bool(m) and m[0].similarity >= min(score, 0.99) - 1e-6
        for m, score in zip(found, best, strict=True)
        if score >= 0.5
    ]
    print(
        f"as good as the scan for {sum(hits)} of the {len(hits)} with a match of 0.5 or more",
        flush=True,
    )
    command("memory remove, one pair", "memory", "remove", store, "--", next(iter(pairs)))
    table.write_text("".join(f"{s}\t{t}\n" for s, t in islice(pairs.items(), IMPORTED)), "utf-8")
    with Memory(store, source="en", target="fr") as memory:
        edits(memory, queries, table)


if __name__ == "__main__":
    arguments = parse_arguments(__doc__, count=1_000_000)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Corpus(arguments.shared / "data/mixed.en-fr")
        main(corpus, arguments.n, arguments.split, Path(scratch))
