"""All that the search needs of one sentence, and that does not depend on the weights."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sartor.engines.hiero.decoding.matching import MATCH, find_matches
from sartor.engines.hiero.hashing import ABSENT, HashTable
from sartor.engines.hiero.kernels import Array, kernel
from sartor.engines.hiero.lm.fragments import EMPTY, LmState, append_word, opening
from sartor.engines.hiero.lm.ngrams import ROOT, LanguageModel, unigram
from sartor.engines.hiero.rules.grammar import COPY, GAP_1, GAP_2, Grammar
from sartor.engines.hiero.rules.sides import index_sides
from sartor.engines.hiero.vocabulary import END, START, UNKNOWN, ranges

# The decoder's own features come first, and the grammar's after them.
FEATURES = ("Glue", "PassThrough", "WordPenalty", "LanguageModel", "LanguageModel_OOV")
GLUE, PASS_THROUGH, WORD_PENALTY, LANGUAGE_MODEL, OOV = range(len(FEATURES))
WORD_COST = -1 / np.log(10)

# A target side as the language model sees it: the words before, between and after its gaps.
OUTLINE = np.dtype(
    [("left", "i4", 3), ("right", "i4", 3), ("gaps", "i2"), ("swaps", "?")], align=True
)
# By whether they go on from an earlier piece, and whether they end the sentence.
_GLUE_RULES = [[START, GAP_1], [START, GAP_1, END], [GAP_1, GAP_2], [GAP_1, GAP_2, END]]


class Input(NamedTuple):
    words: Array  # as source sides have them
    copies: Array  # the symbol that stands for each in a translation
    lm_words: Array  # what the language model takes that symbol for


class GrammarIndex(NamedTuple):
    """A grammar, indexed by source side."""

    grammar: Grammar
    sides: HashTable
    by_side: Array  # rules
    firsts: Array  # where each side's start in `by_side`

    @staticmethod
    def of(grammar: Grammar) -> "GrammarIndex":
        table, sides = index_sides(grammar)
        firsts = np.cumsum(np.bincount(sides + 1, minlength=len(table.keys) + 1))
        return GrammarIndex(grammar, table, np.argsort(sides, kind="stable"), firsts)


class Problem(NamedTuple):
    """Its rules are those of the grammar that match, then a copy rule a word, then the glue.

    Cells that hold an X come first, as `cell_of` numbers them; then an S for each stop.
    """

    rule_ids: Array  # the first rules' numbers in the grammar
    sides: Array  # of each rule, in ascending order
    targets: Array  # symbols
    target_starts: Array
    outlines: Array
    features: Array  # (rule, feature); the language model's is for the rule's words alone
    matches: Array  # by cell
    match_starts: Array
    lm_words: Array


def build_problem(
    index: GrammarIndex, sentence: Input, model: LanguageModel, max_span: int
) -> Problem:
    """The sentence has at least one word."""
    length, max_span = len(sentence.words), min(max_span, len(sentence.words))
    matches = find_matches(index.sides, sentence.words, max_span)
    matches = np.compress(
        index.firsts[matches["side"] + 1] > index.firsts[matches["side"]], matches
    )
    used = np.unique(matches["side"])
    matches["side"] = np.searchsorted(used, matches["side"])
    rule_ids = index.by_side[ranges(index.firsts[used], index.firsts[used + 1])]
    built_in = length + len(_GLUE_RULES)
    counts = np.pad(index.firsts[used + 1] - index.firsts[used], (0, built_in), constant_values=1)

    starts, stops = (index.grammar.rules[field][rule_ids] for field in ("target", "stop"))
    symbols: list[ArrayLike] = [
        index.grammar.symbols[ranges(starts, stops)],
        sentence.copies,
        *_GLUE_RULES,
    ]
    sizes: list[ArrayLike] = [[0], stops - starts, [1] * length, list(map(len, _GLUE_RULES))]
    features = np.zeros((counts.sum(), len(FEATURES) + index.grammar.features.shape[1]), np.float32)
    features[: len(rule_ids), len(FEATURES) :] = index.grammar.features[rule_ids]
    features[len(rule_ids) : len(rule_ids) + length, PASS_THROUGH] = features[-2:, GLUE] = 1
    problem = Problem(
        rule_ids,
        np.repeat(np.arange(len(counts), dtype=np.int32), counts),
        np.concatenate(symbols, dtype=np.int32),
        np.cumsum(np.concatenate(sizes), dtype=np.int32),
        np.zeros(len(features), OUTLINE),
        features,
        *_by_cell(matches, len(used), length, max_span),
        sentence.lm_words,
    )
    _outline(problem, model)
    return problem


def _by_cell(matches: Array, sides: int, length: int, max_span: int) -> tuple[Array, Array]:
    """Adds the matches of the copy and glue rules, whose sides follow the grammar's `sides`."""
    copies = np.full(length, ABSENT, MATCH)
    copies["start"] = np.arange(length)
    copies["side"], copies["stop"] = sides + copies["start"], copies["start"] + 1
    xs = np.concatenate([matches, copies])
    x_cells = (xs["stop"] - 1) * max_span + xs["stop"] - xs["start"] - 1

    lasts, widths = np.tril_indices(length, m=max_span)  # of the X that is glued on, less one
    pieces, first_s = lasts * max_span + widths, length * max_span
    goes_on = widths < lasts
    glue = np.zeros(len(lasts), MATCH)
    glue["side"], glue["stop"] = sides + length + 2 * goes_on + (lasts == length - 1), lasts + 1
    glue["gap_1"] = np.where(goes_on, first_s + lasts - widths - 1, pieces)
    glue["gap_2"] = np.where(goes_on, pieces, ABSENT)

    cells = np.concatenate([x_cells, first_s + lasts])
    starts = np.cumsum(np.bincount(cells + 1))
    return np.concatenate([xs, glue]).take(np.argsort(cells, kind="stable")), starts


@kernel
def _outline(problem: Problem, model: LanguageModel) -> None:
    unknown = unigram(model, UNKNOWN)
    for rule in range(len(problem.outlines)):
        outline, features = problem.outlines[rule], problem.features[rule]
        state = LmState(EMPTY, ROOT)
        for at in range(problem.target_starts[rule], problem.target_starts[rule + 1]):
            symbol = problem.targets[at]
            if symbol in (GAP_1, GAP_2):
                outline.swaps = outline.gaps > 0 and symbol == GAP_1
                outline.gaps += 1
                state = LmState(EMPTY, ROOT)
            elif symbol == START:
                state = opening(model)
            else:
                word = symbol if symbol >= 0 else problem.lm_words[COPY - symbol]
                state, score = append_word(model, state, word)
                features[LANGUAGE_MODEL] += score
                features[WORD_PENALTY] += WORD_COST * (word != END)
                features[OOV] += word != END and unigram(model, word) == unknown
            outline.left[outline.gaps], outline.right[outline.gaps] = state
