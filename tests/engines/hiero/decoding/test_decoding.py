import random
from collections import Counter
from functools import cache
from itertools import product
from math import log

import kenlm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.engines.hiero.decoding.consensus import expected_bleu
from sartor.engines.hiero.decoding.decoder import Decoder, SearchOptions, read_weights
from sartor.engines.hiero.lm.arpa import write_arpa
from sartor.engines.hiero.lm.estimation import estimate
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.errors import SartorError

WEIGHTS = {
    "F": 1,
    "Glue": -0.2,
    "PassThrough": -1,
    "WordPenalty": -0.7,
    "LanguageModel": 0.6,
    "LanguageModel_OOV": -0.3,
}
SHAPES = ["u", "u", "u", "uu", "u1", "1u", "u1u", "1u2", "u1u2", "12u"]


def random_rules(generator):
    rules = {}
    for shape in SHAPES * 2:
        source = [generator.choice("ab") if e == "u" else f"[X,{e}]" for e in shape]
        target = [s for s in source if "[" in s] + generator.choices(
            "xyza", k=generator.randint(0, 3)
        )
        generator.shuffle(target)
        rules[tuple(source), tuple(target)] = round(generator.uniform(-1, 1), 3)
    return rules


def slow_translations(sentence, rules, span, language_model):
    """Every translation, with the score of its best derivation."""

    def best_of(scored):
        return dict(sorted(scored, key=lambda each: each[1]))

    def placings(symbols, start, stop):
        if not symbols or start == stop:
            yield from [[]] if not symbols and start == stop else []
        elif "[" in symbols[0]:
            for end in range(start + 1, stop + 1):
                yield from ([(start, end), *rest] for rest in placings(symbols[1:], end, stop))
        elif sentence[start] == symbols[0]:
            yield from placings(symbols[1:], start + 1, stop)

    @cache
    def x(start, stop):
        scored = [((sentence[start],), WEIGHTS["PassThrough"])] * (stop - start == 1)
        for (source, target), value in rules.items() if stop - start <= span else ():
            for gaps in placings(source, start, stop):
                for fillers in product(*(x(*gap).items() for gap in gaps)):
                    words = (
                        w for s in target for w in (fillers[int(s[3]) - 1][0] if "[" in s else [s])
                    )
                    scored.append((tuple(words), value + sum(score for _, score in fillers)))
        return best_of(scored)

    def s(stop):
        glued = (
            (before + words, first + second + WEIGHTS["Glue"])
            for cut in range(1, stop)
            for (before, first), (words, second) in product(s(cut).items(), x(cut, stop).items())
        )
        return best_of([*x(0, stop).items(), *glued])

    return {
        " ".join(words): score
        - WEIGHTS["WordPenalty"] * len(words) / log(10)
        + WEIGHTS["LanguageModel"] * language_model.score(" ".join(words))
        + WEIGHTS["LanguageModel_OOV"] * sum(word not in language_model for word in words)
        for words, score in s(len(sentence)).items()
    }


@pytest.fixture
def files(tmp_path):
    (tmp_path / "w").write_text("".join(f"{name} {value}\n" for name, value in WEIGHTS.items()))
    return tmp_path / "g", tmp_path / "w", tmp_path / "lm"


@pytest.mark.parametrize("seed", range(24))
def test_unpruned_search_gives_the_best_of_all_derivations(seed, files):
    generator, vocabulary = random.Random(seed), SymbolTable()
    rules = random_rules(generator)
    lines = (f"[X] ||| {' '.join(s)} ||| {' '.join(t)} ||| F={v}\n" for (s, t), v in rules.items())
    files[0].write_text("".join(lines))
    text = vocabulary.text(generator.choices("xyza", k=7) for _ in range(25))
    with files[2].open("wb") as stream:
        write_arpa(estimate(text, 2 + seed % 4), vocabulary, stream)
    sentence, span = generator.choices("aabbq", k=4), 3 + seed % 2
    expected = slow_translations(sentence, rules, span, kenlm.Model(str(files[2])))

    found = Decoder(*files).decode(sentence, SearchOptions(pops=100_000, span=span, k_best=30))
    best = sorted(expected.values(), reverse=True)[:30]
    assert [each.total for each in found] == pytest.approx(best, abs=1e-4)
    assert [expected[each.translation] for each in found] == pytest.approx(best, abs=1e-4)
    assert max(Counter(each.translation for each in found).values()) == 1


def test_the_derivation_shows_each_rule_with_its_span(files):
    files[0].write_text("[X] ||| a [X,1] ||| [X,1] x ||| F=1\n[X] ||| b ||| y ||| F=0.5\n")
    (best,) = Decoder(*files[:2]).decode(["q", "a", "b"], SearchOptions(derivations=True))
    assert str(best) == (
        "q y x ||| Glue=1 PassThrough=1 WordPenalty=-1.30288 F=1.5 ||| 1.212018"
        " ||| (S{0-3} (S{0-1} (X{0-1} q ) ) (X{1-3} (X{2-3} y ) x ) )"
    )


def test_an_empty_grammar_an_empty_line_and_long_ones(files):
    files[0].write_text("")
    decoder = Decoder(*files[:2])
    assert str(*decoder.decode([], SearchOptions())) == " |||  ||| 0.000000"
    assert decoder.decode(["w"] * 2000, SearchOptions(k_best=2))[0].translation == " ".join(
        "w" * 2000
    )
    with pytest.raises(SartorError, match="over 2,000 words"):
        decoder.decode(["w"] * 2001, SearchOptions())


def test_weights_as_people_write_them(tmp_path):
    (tmp_path / "w").write_text("# tuned\r\nA\t1\r\n\r\nB=-2e-1  # why\r\n", encoding="utf-16")
    assert read_weights(tmp_path / "w") == {"A": 1, "B": -0.2}
    for line in ("A", "A one", "A 1 2", "A nan"):
        (tmp_path / "w").write_text(f"B 1\n{line}")
        with pytest.raises(SartorError, match="line 2: not a feature's name and its weight"):
            read_weights(tmp_path / "w")


def test_against_cdec(shared_data):
    folder = shared_data / "hiero-oracle"
    files = folder / "grammar.txt.xz", folder / "weights.txt", folder / "lm.arpa.xz"
    sentences = [line.split() for line in (folder / "source.en").read_text("utf-8").splitlines()]

    def totals(decoder):
        return [decoder.decode(sentence, SearchOptions())[0].total for sentence in sentences]

    lines = (folder / "best.nolm.txt").read_text("utf-8").splitlines()
    exact = [float(line.rpartition("|||")[2]) for line in lines]
    assert totals(Decoder(*files[:2])) == pytest.approx(exact, abs=1e-3)
    assert sum(totals(Decoder(*files))) >= -964.1


@given(st.lists(st.text("ab", min_size=1, max_size=7), min_size=1, max_size=4))
def test_consensus_is_bleu_against_the_expected_counts(candidates):
    def ngrams(text, order):
        found = [text[at : at + order] for at in range(len(text) - order + 1)]
        return {(ngram, found[:at].count(ngram)) for at, ngram in enumerate(found)}

    posteriors = np.arange(1.0, len(candidates) + 1) / sum(range(len(candidates) + 1))
    mean_length = posteriors @ list(map(len, candidates))
    for text, score in zip(
        candidates, expected_bleu(SymbolTable().text(candidates), posteriors), strict=True
    ):
        precisions = [
            (1 + posteriors @ [len(ngrams(text, n) & ngrams(other, n)) for other in candidates])
            / (1 + len(ngrams(text, n)))
            for n in (1, 2, 3, 4)
        ]
        assert score == pytest.approx(
            np.log(precisions).mean() + min(1 - mean_length / len(text), 0)
        )
