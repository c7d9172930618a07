import random
from collections import Counter
from functools import cache

import kenlm
import numpy as np
import pytest

from sartor.engines.hiero.lm.arpa import read_arpa, write_arpa
from sartor.engines.hiero.lm.estimation import estimate
from sartor.engines.hiero.lm.fragments import score_sentence
from sartor.engines.hiero.lm.ngrams import LanguageModel
from sartor.engines.hiero.lm.shapes import ShapeModel
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.errors import SartorError

ARPA = """
\\data\\
ngram 1=4
ngram 2=1
ngram 3=1

\\1-grams:
-99	<s>	-0.5
-1	</s>
-2e0	a	-0.25
-3	b	-0.125

\\2-grams:
-0.75	<s> a	-0.0625

\\3-grams:
-0.5	<s> a b

\\end\\
"""


def random_sentences(seed, count, words=400):
    generator, names = random.Random(seed), [f"w{n}" for n in range(words)]
    weights = [1 / n**1.4 for n in range(1, words + 1)]
    return [generator.choices(names, weights, k=generator.randint(0, 9)) for _ in range(count)]


def slow_kneser_ney(sentences, order):
    seen = Counter(
        tuple(words[at : at + n])
        for words in (["<s>", *sentence, "</s>"] for sentence in sentences)
        for n in range(1, order + 1)
        for at in range(len(words) - n + 1)
    )
    del seen["<s>",]
    before = Counter(gram[1:] for gram in seen)
    counts = {g: seen[g] if len(g) == order or g[0] == "<s>" else before[g] for g in seen}
    followers = {}
    for gram, count in counts.items():
        followers.setdefault(gram[:-1], {})[gram[-1]] = count

    @cache
    def discount(length, count):
        n, k = Counter(c for gram, c in counts.items() if len(gram) == length), min(count, 3)
        return k and k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]

    def posterior(context, word):
        lower = posterior(context[1:], word) if context else 1 / (len(followers[()]) + 1)
        if not (own := followers.get(context)):
            return lower
        spare = sum(discount(len(context) + 1, count) for count in own.values())
        count = own.get(word, 0)
        return (count - discount(len(context) + 1, count) + spare * lower) / sum(own.values())

    def score(sentence):
        words = ("<s>", *sentence, "</s>")
        contexts = (words[max(0, at - order + 1) : at] for at in range(1, len(words)))
        return sum(np.log10(list(map(posterior, contexts, words[1:]))))

    return score


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_estimates_equal_the_textbook_formulas(order):
    sentences, vocabulary = random_sentences(order, 1500), SymbolTable()
    model = LanguageModel.of(estimate(vocabulary.text(sentences), order))
    slow = slow_kneser_ney(sentences, order)
    for sentence in [*sentences[:20], *random_sentences(0, 40, words=900)]:
        found = score_sentence(model, vocabulary.known(sentence))
        assert found == pytest.approx(slow(sentence), abs=1e-4)


@pytest.mark.parametrize("count", [3, 1000])
def test_kenlm_gives_our_file_our_scores_and_they_sum_to_one(count, tmp_path):
    vocabulary, fresh, path = SymbolTable(), SymbolTable(), tmp_path / "lm.arpa"
    ngrams = estimate(vocabulary.text(random_sentences(1, count)))
    with path.open("wb") as stream:
        write_arpa(ngrams, vocabulary, stream)
    oracle, ours, read = kenlm.Model(str(path)), LanguageModel.of(ngrams), read_arpa(path, fresh)
    for sentence in random_sentences(2, 100):
        expected = pytest.approx(oracle.score(" ".join(sentence)), abs=1e-4)
        assert score_sentence(ours, vocabulary.known(sentence)) == expected
        assert score_sentence(read, fresh.known(sentence)) == expected
    words = ["</s>", "<unk>", *(word for word in vocabulary if word.startswith("w"))]
    scores = (list(oracle.full_scores(f"w0 w0 {word}", eos=False))[-1][0] for word in words)
    assert sum(10**score for score in scores) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("saved", [ARPA, "\ufeff" + ARPA.replace("\n", "\r\n").replace("\t", " ")])
def test_a_pruned_model_without_unk(saved, tmp_path):
    (tmp_path / "lm").write_bytes(saved.encode())
    model = read_arpa(tmp_path / "lm", vocabulary := SymbolTable())
    expected = {"a b": -0.75 - 0.5 - 1.125, "b a b": -3.5 - 2.125 - 3.25 - 1.125, "c": -101.5}
    assert {t: score_sentence(model, vocabulary.known(t.split())) for t in expected} == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not an ARPA"),
        (ARPA.replace("\\end\\", ""), "cut short"),
        (ARPA.replace("-3\t", "three\t"), "line 11: not a log probability, 1 words"),
        (ARPA.replace("<s> a b", "<s> a"), "line 17: not a log probability, 3 words"),
        (ARPA.replace("2-grams", "2-gram"), "line 13: a heading that is unknown"),
        (ARPA.replace("3-grams", "1-grams"), "line 16: a heading that is unknown, out of order"),
        ("mmap lm\0\0", "line 1: not UTF-8"),
    ],
)
def test_malformed_files_name_the_place(text, message, tmp_path):
    (tmp_path / "lm").write_text(text)
    with pytest.raises(SartorError, match=message):
        read_arpa(tmp_path / "lm", SymbolTable())


def test_shapes_carry_agreement_over_to_unseen_neighbours():
    vocabulary, stems = SymbolTable(), [f"s{n}" for n in range(100)]
    forms = [("ein", "es"), ("eine", "e")]
    text = vocabulary.text([first, stem + end] for stem in stems for first, end in forms)
    candidates = vocabulary.text(
        [["ein", "neues"], ["ein", "neue"], ["eine", "neue"], ["eine", "neues"]]
    )
    scores = ShapeModel.of(text, vocabulary).scores(candidates)
    assert min(scores[::2]) > max(scores[1::2]) + 1
