"""Small corpora and grammars for the Hiero engine's tests, and slow, obvious versions of it."""

import random
from itertools import combinations, product

from sartor.engines.hiero.extraction.corpus import Corpus
from sartor.engines.hiero.plain import TokenisedPair, as_bitext
from sartor.engines.hiero.rules.writing import Writer
from sartor.engines.hiero.vocabulary import SymbolTable

NOUNS = {
    "valve": "Ventil",
    "bearing": "Lager",
    "housing": "Gehäuse",
    "pipe": "Rohr",
    "wheel": "Rad",
}
ADJECTIVES = {"new": "neue", "old": "alte", "red": "rote", "small": "kleine"}
VERBS = {"open": "öffnen", "clean": "reinigen", "check": "prüfen", "replace": "ersetzen"}
FRAMES = [
    ("Please {v} the {a} {n}.", "Bitte das {a} {n} {v}."),
    ("You must {v} the {n} every {k} hours.", "Sie müssen das {n} alle {k} Stunden {v}."),
    ('The {a} {n} "%s" is ready.', "Das {a} {n} „%s“ ist bereit."),
    ("Could not {v} the {n}: %s", "Konnte das {n} nicht {v}: %s"),
]


def toy_pairs(without=""):
    """English and German, with the verb last in German. No source contains `without`."""
    generator, pairs = random.Random(1), {}
    for frame, *words in product(FRAMES, NOUNS.items(), ADJECTIVES.items(), VERBS.items()):
        k = generator.randrange(2, 900)
        source, target = (
            text.format(n=n, a=a, v=v, k=k) for text, n, a, v in zip(frame, *words, strict=True)
        )
        if not without or without not in source:
            pairs[source] = target
    return list(pairs.items())


def random_pairs(seed, count=6):
    """With few different words, and links that mostly follow the diagonal."""
    generator, pairs = random.Random(seed), []
    for _ in range(count):
        source = generator.choices("abc", k=generator.randint(1, 9))
        target = generator.choices("xyz", k=max(1, len(source) + generator.randint(-1, 2)))
        links = {(0, 0)} | {
            (i, min(max(i + generator.choice([-2, -1, 0, 0, 0, 0, 1]), 0), len(target) - 1))
            for i in range(len(source))
            for _ in range(generator.choice([0, 1, 1, 1, 1, 2]))
        }
        pairs.append(TokenisedPair(source, target, sorted(links)))
    return pairs


def corpus_of(pairs, limits):
    vocabulary = SymbolTable()
    return Corpus.of(as_bitext(pairs, vocabulary), limits), vocabulary


def as_text(grammars, vocabulary, names):
    writer = Writer.of(vocabulary.words, names)
    return b"".join(chunk for grammar in grammars for chunk in writer.chunks(grammar)).decode()


def parse_rules(text):
    """By source and target side: the features, and the links."""
    rules = {}
    for line in text.splitlines():
        _, source, target, features, links = (field.strip() for field in line.split("|||"))
        assert (source, target) not in rules
        values = {name: float(value) for name, value in (f.split("=") for f in features.split())}
        rules[source, target] = values, {tuple(map(int, x.split("-"))) for x in links.split()}
    return rules


def chiang_rules(pair, limits):
    """Chiang's definition, read literally: each rule's sides, its words' places, and its links."""
    source, target, links = pair
    linked, phrases = {i for i, _ in links}, []
    for start, stop in combinations(range(len(source) + 1), 2):
        span, reached = range(start, stop), [j for i, j in links if start <= i < stop]
        image = range(min(reached, default=0), max(reached, default=-1) + 1)
        fits = 0 < len(image) <= limits.target_span and len(span) <= limits.span
        if fits and all((i in span) == (j in image) for i, j in links):
            phrases.append((span, image))
    tight = [each for each in phrases if {each[0][0], each[0][-1]} <= linked]

    rules = {}
    for whole in tight if limits.is_tight else phrases:
        inside = [each for each in tight if set(each[0]) < set(whole[0])]
        apart = [(a, b) for a in inside for b in inside if a[0].stop < b[0].start]
        for gaps in [(), *zip(inside), *apart]:
            here, there = (_with_gaps(whole[side], [gap[side] for gap in gaps]) for side in (0, 1))
            own = {(here.index(i), there.index(j)) for i, j in links if i in here}
            places = tuple(i for i in here if isinstance(i, int))
            runs = sum(i - 1 not in places for i in places)
            if own and len(here) <= limits.symbols[runs - 1]:
                sides = (
                    " ".join(words[i] if isinstance(i, int) else i for i in symbols)
                    for words, symbols in ((source, here), (target, there))
                )
                rules[*sides, places] = own, [j for j in there if isinstance(j, int)]
    return rules


def _with_gaps(span, gaps):
    starts = {gap.start: f"[X,{number}]" for number, gap in enumerate(gaps, 1)}
    return [starts.get(i, i) for i in span if i in starts or not any(i in gap for gap in gaps)]
