"""CKY with cube pruning (Chiang 2007; Huang and Chiang 2007)."""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.decoding.heap import ENTRY, pop, push
from sartor.engines.hiero.decoding.problem import Problem
from sartor.engines.hiero.hashing import ABSENT, empty_slots, intern, pair_key
from sartor.engines.hiero.kernels import Array, NoRoomError, Record, inner, kernel, wide, with_room
from sartor.engines.hiero.lm.fragments import LmState, join
from sartor.engines.hiero.lm.ngrams import LanguageModel

ITEM = np.dtype(  # a rule with its gaps filled
    [
        ("score", "f8"),
        ("left", "i4"),
        ("right", "i4"),
        ("match", "i4"),
        ("option", "i4"),
        ("first", "i4"),  # the item in gap 1, or ABSENT
        ("second", "i4"),
        ("alternative", "i4"),  # the next worse item with the same LM state, in no order
    ],
    align=True,
)


class Options(NamedTuple):
    """The rules of each source side, the most promising first."""

    rules: Array
    scores: Array
    firsts: Array  # of each side


class CkyChart(NamedTuple):
    items: Array
    cells: Array  # (cell, 2): the range of its items, which are the best first


class _Cube(NamedTuple):
    """Work space for one cell."""

    candidates: Array
    queue: Array
    slots: Array
    keys: Array  # the different LM states so far
    winners: Array  # the best candidate for each


def fill_chart(
    problem: Problem, options: Options, model: LanguageModel, weight: float, pops: int
) -> tuple[CkyChart, int]:
    """Also gives the number of items. `weight` is the language model's, and `pops` a cell's."""
    matches = np.diff(problem.match_starts)
    room = matches.max() + 3 * pops
    cube = _Cube(
        np.empty(room, ITEM),
        np.empty(room, ENTRY),
        empty_slots(pops),
        np.empty(pops, np.int64),
        np.empty(pops, np.int32),
    )

    def attempt(items: int) -> tuple[CkyChart, int]:
        chart = CkyChart(np.empty(items, ITEM), np.zeros((len(matches), 2), np.int32))
        return chart, _fill(problem, options, model, weight, pops, cube, chart)

    return with_room(attempt, min(len(matches) * pops, 1 << 22))


@kernel
def _fill(
    problem: Problem,
    options: Options,
    model: LanguageModel,
    weight: float,
    pops: int,
    cube: _Cube,
    chart: CkyChart,
) -> int:
    count = 0
    for cell in range(len(chart.cells)):
        made = _corners(problem, options, cell, chart, cube.candidates)
        if made == 0:
            continue
        if count + pops > len(chart.items):
            raise NoRoomError
        cube.slots[:] = ABSENT
        queued = scored = kinds = 0
        for _ in range(pops):
            for index in range(scored, made):
                candidate = cube.candidates[index]
                _score(candidate, problem, options, model, weight, chart.items)
                push(cube.queue, queued, candidate.score, index)
                queued += 1
            if queued == 0:
                break
            index, queued, scored = pop(cube.queue, queued), queued - 1, made
            made = _neighbours(problem, options, chart, cube.candidates, index, made)
            kinds = _recombine(cube, kinds, index, cell == len(chart.cells) - 1)
        chart.cells[cell, 0], chart.cells[cell, 1] = count, count + kinds
        count = _keep(cube, kinds, chart.items, count)
    return count


@inner
def _corners(
    problem: Problem, options: Options, cell: int, chart: CkyChart, candidates: Array
) -> int:
    """For each match, its best rule with the best item in each gap."""
    made = 0
    for index in range(problem.match_starts[cell], problem.match_starts[cell + 1]):
        match, corner = problem.matches[index], candidates[made]
        corner.match, corner.option = index, options.firsts[match.side]
        corner.first = ABSENT if match.gap_1 == ABSENT else chart.cells[match.gap_1, 0]
        corner.second = ABSENT if match.gap_2 == ABSENT else chart.cells[match.gap_2, 0]
        made += (
            corner.option < options.firsts[match.side + 1]
            and (match.gap_1 == ABSENT or corner.first < chart.cells[match.gap_1, 1])
            and (match.gap_2 == ABSENT or corner.second < chart.cells[match.gap_2, 1])
        )
    return made


@inner
def _neighbours(
    problem: Problem, options: Options, chart: CkyChart, candidates: Array, index: int, made: int
) -> int:
    """A dimension moves only while the later ones are at their start, so none is made twice."""
    candidate = candidates[index]
    match = problem.matches[candidate.match]
    if match.gap_2 != ABSENT:
        candidates[made] = candidate
        candidates[made].second += 1
        made += candidate.second + 1 < chart.cells[match.gap_2, 1]
        if candidate.second > chart.cells[match.gap_2, 0]:
            return made
    if match.gap_1 != ABSENT:
        candidates[made] = candidate
        candidates[made].first += 1
        made += candidate.first + 1 < chart.cells[match.gap_1, 1]
        if candidate.first > chart.cells[match.gap_1, 0]:
            return made
    candidates[made] = candidate
    candidates[made].option += 1
    return made + (candidate.option + 1 < options.firsts[match.side + 1])


@inner
def _score(
    item: Record,
    problem: Problem,
    options: Options,
    model: LanguageModel,
    weight: float,
    items: Array,
) -> None:
    outline = problem.outlines[options.rules[item.option]]
    state = LmState(wide(outline.left[0]), wide(outline.right[0]))
    score = np.float64(options.scores[item.option])
    for piece in range(2 * outline.gaps):
        if piece & 1:
            left, right = outline.left[piece // 2 + 1], outline.right[piece // 2 + 1]
        else:
            filler = items[item.first if (piece > 0) == outline.swaps else item.second]
            left, right = filler.left, filler.right
            score += filler.score
        state, change = join(model, state, LmState(wide(left), wide(right)))
        score += weight * change
    item.score, item.left, item.right = score, state.left, state.right


@inner
def _recombine(cube: _Cube, kinds: int, index: int, is_whole: bool) -> int:
    """Files a candidate with those of the same LM state, and returns the number of kinds."""
    candidate = cube.candidates[index]
    key = 0 if is_whole else pair_key(candidate.left, candidate.right)
    kind = intern(cube.slots, cube.keys, kinds, key)
    if kind == kinds:
        cube.winners[kind], candidate.alternative = index, ABSENT
        return kinds + 1
    winner = cube.candidates[cube.winners[kind]]
    if candidate.score > winner.score:
        cube.winners[kind], candidate.alternative = index, cube.winners[kind]
    else:
        winner.alternative, candidate.alternative = index, winner.alternative
    return kinds


@inner
def _keep(cube: _Cube, kinds: int, items: Array, start: int) -> int:
    """Copies the winners into the chart in order, and their alternatives after them."""
    for kind in range(kinds):
        push(cube.queue, kind, cube.candidates[cube.winners[kind]].score, cube.winners[kind])
    count = start + kinds
    for rank in range(kinds):
        at = start + rank
        items[at] = cube.candidates[pop(cube.queue, kinds - rank)]
        while items[at].alternative != ABSENT:
            items[count] = cube.candidates[items[at].alternative]
            items[at].alternative = count
            at, count = count, count + 1
    return count
