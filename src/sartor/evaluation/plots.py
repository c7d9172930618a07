"""Plots as SVG elements of a page."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from lxml.builder import E
from lxml.etree import _Element as Element

_COLOURS = ("#2f6fde", "#d9730d", "#1a9e6f", "#a347ba", "#c2344d", "#667085")
_WIDTH, _HEIGHT, _MARGIN = 800, 400, 60
_LETTER_WIDTH, _LINE_HEIGHT = 7, 13


class Point(NamedTuple):
    label: str
    x: float
    y: float
    spread: tuple[float, float]  # the lowest and highest y


class _Chart:
    """Axes, to which series are added."""

    def __init__(
        self, xs: dict[float, str], ys: Sequence[float], x_title: str, y_title: str
    ) -> None:
        self._xs, self._ys = list(xs), _ticks(ys)
        left, right = self.across(self._xs[0]), self.across(self._xs[-1])
        top, bottom = self.down(self._ys[-1]), self.down(self._ys[0])
        axis = [
            _text(x_title, (left + right) / 2, bottom + 42, "middle"),
            _text(y_title, left - 8, top - 18, "end"),
        ]
        for x, label in xs.items():
            at = self.across(x)
            axis += (
                _shape("line", x1=at, x2=at, y1=top, y2=bottom),
                _text(label, at, bottom + 18, "middle"),
            )
        for y in self._ys:
            at = self.down(y)
            axis += (
                _shape("line", x1=left, x2=right, y1=at, y2=at),
                _text(f"{y:g}", left - 8, at + 4, "end"),
            )
        self.svg = E.svg(
            E.g(*axis, {"class": "axis"}), viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img"
        )
        self.svg.set("aria-label", f"{y_title} against {x_title}")
        self._colours, self._key = iter(_COLOURS), left + 20

    def across(self, x: float) -> float:
        return float(np.interp(x, [self._xs[0], self._xs[-1]], [_MARGIN, _WIDTH - 2 * _MARGIN]))

    def down(self, y: float) -> float:
        return float(np.interp(y, [self._ys[0], self._ys[-1]], [_HEIGHT - _MARGIN, _MARGIN / 1.5]))

    def add(self, name: str, marks: list[Element]) -> None:
        colour, height = next(self._colours), self.down(self._ys[-1]) - 22
        for mark in (_dot(self._key, height), _text(name, self._key + 9, height + 4), *marks):
            mark.set("style", f"{'stroke' if mark.tag == 'line' else 'fill'}: {colour}")
            self.svg.append(mark)
        self._key += _LETTER_WIDTH * len(name) + 35


def scatter(series: dict[str, list[Point]], x_title: str, y_title: str) -> Element:
    points = [point for each in series.values() for point in each]
    xs = {x: f"{x:g}" for x in _ticks([0, *(point.x for point in points)])}
    chart = _Chart(xs, [y for point in points for y in point.spread], x_title, y_title)
    taken: list[tuple[float, float, float]] = []
    for name, own in series.items():
        marks: list[Element] = []
        for label, x, y, (low, high) in own:
            x, y = chart.across(x), chart.down(y)
            height = _free_line(taken, x, x + _LETTER_WIDTH * len(label) + 8, y + 4)
            spread = _shape("line", x1=x, x2=x, y1=chart.down(low), y2=chart.down(high))
            marks += spread, _dot(x, y), _text(label, x + 8, height)
        chart.add(name, marks)
    return chart.svg


def lines(series: dict[str, dict[str, float]], x_title: str, y_title: str) -> Element:
    """Each series gives a value for some of the labels, which stand at even steps."""
    labels = list(dict.fromkeys(label for own in series.values() for label in own))
    values = [value for own in series.values() for value in own.values()]
    chart = _Chart(dict(enumerate(labels)), values, x_title, y_title)
    for name, own in series.items():
        places = [(chart.across(labels.index(x)), chart.down(y)) for x, y in own.items()]
        joins = [_shape("line", x1=a[0], y1=a[1], x2=b[0], y2=b[1]) for a, b in pairwise(places)]
        chart.add(name, [*joins, *(_dot(*place) for place in places)])
    return chart.svg


def _dot(x: float, y: float) -> Element:
    return _shape("circle", cx=x, cy=y, r=4)


def _free_line(
    taken: list[tuple[float, float, float]], start: float, stop: float, y: float
) -> float:
    """The nearest height at which a label covers no earlier one."""
    nearby = [height for first, last, height in taken if first < stop and start < last]
    heights = (y + shift * sign for shift in range(_HEIGHT) for sign in (1, -1))
    free = next(h for h in heights if all(abs(h - other) >= _LINE_HEIGHT for other in nearby))
    taken.append((start, stop, free))
    return free


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that enclose the values."""
    rough = (max(values) - min(values) or 1) / 6
    unit = 10 ** np.floor(np.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    first = np.floor(min(values) / step)
    return list(step * np.arange(first, max(np.ceil(max(values) / step), first + 1) + 1))


def _shape(tag: str, **numbers: float) -> Element:
    return E(tag, {name: f"{number:.1f}" for name, number in numbers.items()})


def _text(text: str, x: float, y: float, anchor: str = "start") -> Element:
    element = _shape("text", x=x, y=y)
    element.text = text
    element.set("text-anchor", anchor)
    return element
