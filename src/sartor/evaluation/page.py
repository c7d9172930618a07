"""Reports as HTML that needs no other file. lxml's builder keeps all text as text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from lxml import etree
from lxml.builder import E
from lxml.etree import _Element as Element

_STYLE = """
:root { color-scheme: light dark; --ink: #1c2430; --faint: #667085; --line: #dde2ea; --paper: #fff }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6e9ef; --faint: #98a2b3; --line: #344054; --paper: #14181f }
}
body { font: 15px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2.5rem auto; padding: 0 1rem;
       color: var(--ink); background: var(--paper) }
h1 { font-size: 1.5rem } h2 { font-size: 1.1rem; margin-top: 2.2rem }
p { color: var(--faint) }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem; text-align: right; border-bottom: 1px solid var(--line) }
th:first-child, td:first-child { text-align: left }
svg { width: 100%; font-size: 12px } svg text { fill: var(--ink) }
svg .axis line { stroke: var(--line) } svg .axis text { fill: var(--faint) }
"""
_COLOURS = ("#2f6fde", "#d9730d", "#1a9e6f")
_WIDTH, _HEIGHT, _MARGIN = 800, 460, 60
_LETTER_WIDTH, _LINE_HEIGHT = 7, 13


class Point(NamedTuple):
    label: str
    x: float
    y: float
    spread: tuple[float, float]  # the lowest and highest y


def page(title: str, *parts: Element) -> bytes:
    head = E.head(
        E.meta(charset="utf-8"),
        E.meta(name="viewport", content="width=device-width"),
        E.title(title),
        E.style(_STYLE),
    )
    document = E.html(head, E.body(E.h1(title), *parts), lang="en")
    return etree.tostring(document, method="html", doctype="<!DOCTYPE html>", encoding="utf-8")


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Element:
    body = (E.tr(*map(E.td, row)) for row in rows)
    return E.table(E.thead(E.tr(*map(E.th, headers))), E.tbody(*body))


def scatter(series: dict[str, list[Point]], x_title: str, y_title: str) -> Element:
    points = [point for each in series.values() for point in each]
    xs = _ticks([0, *(point.x for point in points)])
    ys = _ticks([y for point in points for y in point.spread])

    def across(x: float) -> float:
        return float(np.interp(x, [xs[0], xs[-1]], [_MARGIN, _WIDTH - 2 * _MARGIN]))

    def down(y: float) -> float:
        return float(np.interp(y, [ys[0], ys[-1]], [_HEIGHT - _MARGIN, _MARGIN / 1.5]))

    left, right, top, bottom = across(xs[0]), across(xs[-1]), down(ys[-1]), down(ys[0])
    axis = [
        _text(x_title, (left + right) / 2, bottom + 42, "middle"),
        _text(y_title, left - 8, top - 18, "end"),
    ]
    for x in xs:
        axis += (
            _shape("line", x1=across(x), x2=across(x), y1=top, y2=bottom),
            _text(f"{x:g}", across(x), bottom + 18, "middle"),
        )
    for y in ys:
        axis += (
            _shape("line", x1=left, x2=right, y1=down(y), y2=down(y)),
            _text(f"{y:g}", left - 8, down(y) + 4, "end"),
        )
    drawing = E.svg(E.g(*axis, {"class": "axis"}), viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img")
    drawing.set("aria-label", f"{y_title} against {x_title}")

    taken: list[tuple[float, float, float]] = []
    for number, (name, own) in enumerate(series.items()):
        key = left + 20 + 140 * number
        marks = [_shape("circle", cx=key, cy=top - 22, r=4), _text(name, key + 9, top - 18)]
        for label, x, y, (low, high) in own:
            x, y = across(x), down(y)
            marks += (
                _shape("line", x1=x, x2=x, y1=down(low), y2=down(high)),
                _shape("circle", cx=x, cy=y, r=4),
            )
            marks.append(
                _text(label, x + 8, _free_line(taken, x, x + _LETTER_WIDTH * len(label) + 8, y + 4))
            )
        colour = _COLOURS[number % len(_COLOURS)]
        for mark in marks:
            mark.set("style", f"{'stroke' if mark.tag == 'line' else 'fill'}: {colour}")
        drawing.extend(marks)
    return drawing


def _free_line(
    taken: list[tuple[float, float, float]], start: float, stop: float, y: float
) -> float:
    """The nearest height at which a label covers no earlier one."""
    rivals = [height for first, last, height in taken if first < stop and start < last]
    heights = (y + shift * sign for shift in range(_HEIGHT) for sign in (1, -1))
    free = next(h for h in heights if all(abs(h - other) >= _LINE_HEIGHT for other in rivals))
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
