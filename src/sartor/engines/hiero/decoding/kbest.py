"""The best derivations with different words, found lazily (Huang and Chiang 2005, algorithm 3).

Items with the same LM state are one node. Its best is the head of a list of ever worse derivations,
which grows on demand, and the head's alternatives are the candidates for the next place.
"""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.decoding.chart import ITEM, Options
from sartor.engines.hiero.decoding.problem import Problem
from sartor.engines.hiero.hashing import ABSENT, SEED, mix
from sartor.engines.hiero.kernels import Array, NoRoomError, inner, kernel, with_room
from sartor.engines.hiero.rules.grammar import GAP_1, GAP_2
from sartor.engines.hiero.vocabulary import END, START

_NOT_SOUGHT = -2
_RANK = np.dtype(
    [
        ("spelling", "i8"),  # a hash of its words, or 0 until that is needed
        ("head", "i4"),
        ("following", "i4"),
        ("taken", "i4"),  # of a head: the candidate whose neighbours are still to be added
    ],
    align=True,
)


class Forest(NamedTuple):
    problem: Problem
    options: Options
    items: Array
    path: Array  # work space for a walk: (depth, 2), an item and the place in its target side
    words: Array  # those of the last walk

    @staticmethod
    def of(problem: Problem, options: Options, items: Array) -> "Forest":
        # Every rule but the glue has a word or two gaps, which bounds the size of a derivation.
        rules = 3 * len(problem.lm_words) + 1
        words = np.empty(rules * np.diff(problem.target_starts).max(), np.int32)
        return Forest(problem, options, items, np.empty((rules, 2), np.int32), words)


def best_derivations(forest: Forest, root: int, count: int) -> tuple[Forest, Array]:
    """The forest with the items that these need, and up to `count` items, the best first."""
    if count == 1:
        return forest, np.array([root], np.int32)

    def attempt(room: int) -> tuple[Forest, Array]:
        known = len(forest.items)
        grown = forest._replace(items=np.empty(known + room, ITEM))
        grown.items[:known].view(np.int64)[:] = forest.items.view(np.int64)
        roots = np.full(count, root, np.int32)
        ranks, waiting = np.empty(known + room, _RANK), np.empty(len(forest.path), np.int32)
        return grown, roots[: _enumerate(grown, known, ranks, waiting, roots)]

    return with_room(attempt, 200 * count)


@inner
def walk(forest: Forest, root: int, features: Array) -> int:
    """Writes the derivation's words, returns their number, and adds its rules' to `features`."""
    problem, path = forest.problem, forest.path
    depth = count = 0
    path[0, 0], path[0, 1] = root, 0
    while depth >= 0:
        item = forest.items[path[depth, 0]]
        rule = forest.options.rules[item.option]
        at = problem.target_starts[rule] + path[depth, 1]
        path[depth, 1] += 1
        if at == problem.target_starts[rule + 1]:
            for feature in range(len(features)):
                features[feature] += problem.features[rule, feature]
            depth -= 1
        elif problem.targets[at] in (GAP_1, GAP_2):
            depth += 1
            path[depth, 0] = item.first if problem.targets[at] == GAP_1 else item.second
            path[depth, 1] = 0
        elif problem.targets[at] not in (START, END):
            forest.words[count] = problem.targets[at]
            count += 1
    return count


@kernel
def _enumerate(forest: Forest, count: int, ranks: Array, waiting: Array, roots: Array) -> int:
    for index in range(len(ranks)):
        rank = ranks[index]
        rank.spelling, rank.head, rank.following, rank.taken = 0, index, _NOT_SOUGHT, index
    for place in range(1, len(roots)):
        waiting[0], depth = roots[place - 1], 0
        while depth >= 0:
            last = waiting[depth]
            head = ranks[last].head
            needed = _unsought_filler(forest.items, ranks, ranks[head].taken)
            if needed != ABSENT:
                depth += 1
                waiting[depth] = needed
                continue
            count = _add_neighbours(forest.items, count, ranks, head)
            taken = ranks[head].taken = _take_best_alternative(forest.items, head)
            if taken == ABSENT or _is_new(forest, ranks, head, taken):
                ranks[last].following = taken
                depth -= 1
        roots[place] = ranks[roots[place - 1]].following
        if roots[place] == ABSENT:
            return place
    return len(roots)


@inner
def _movable(items: Array, ranks: Array, index: int) -> tuple[int, int]:
    """The fillers that may move on. The first may only while the second is at its best."""
    first, second = items[index].first, items[index].second
    return first if second == ABSENT or ranks[second].head == second else ABSENT, second


@inner
def _unsought_filler(items: Array, ranks: Array, index: int) -> int:
    first, second = _movable(items, ranks, index)
    if first != ABSENT and ranks[first].following == _NOT_SOUGHT:
        return first
    return second if second != ABSENT and ranks[second].following == _NOT_SOUGHT else ABSENT


@inner
def _add_neighbours(items: Array, count: int, ranks: Array, head: int) -> int:
    if count + 2 > len(items):
        raise NoRoomError
    first, second = _movable(items, ranks, ranks[head].taken)
    for gap in (GAP_1, GAP_2):
        filler = first if gap == GAP_1 else second
        if filler != ABSENT and ranks[filler].following != ABSENT:
            items[count] = items[ranks[head].taken]
            item, worse = items[count], ranks[filler].following
            item.score += items[worse].score - items[filler].score
            if gap == GAP_1:
                item.first = worse
            else:
                item.second = worse
            item.alternative, items[head].alternative = items[head].alternative, count
            count += 1
    return count


@inner
def _take_best_alternative(items: Array, head: int) -> int:
    best = items[head].alternative
    before_best = before = head
    while items[before].alternative != ABSENT:
        alternative = items[before].alternative
        if items[alternative].score > items[best].score:
            best, before_best = alternative, before
        before = alternative
    if best != ABSENT:
        items[before_best].alternative = items[best].alternative
    return best


@inner
def _is_new(forest: Forest, ranks: Array, head: int, taken: int) -> bool:
    """Whether no better derivation of the node has its words."""
    ranks[taken].head = head
    for index in (taken, head):
        if ranks[index].spelling == 0:
            spelling = SEED
            for word in forest.words[: walk(forest, index, forest.problem.features[0, :0])]:
                spelling = mix(spelling, word)
            ranks[index].spelling = spelling
    better = head
    while better != _NOT_SOUGHT and ranks[better].spelling != ranks[taken].spelling:
        better = ranks[better].following
    return better == _NOT_SOUGHT
