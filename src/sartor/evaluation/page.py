"""Reports as HTML that needs no other file. lxml's builder keeps all text as text."""

import re
from collections.abc import Iterable, Sequence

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
.case { margin: 1.2rem 0; border-top: 2px solid var(--line) }
.case th { width: 9.5rem; font-weight: 400; color: var(--faint); vertical-align: top }
.case th, .case td { text-align: start; border: 0; padding-block: .12rem; overflow-wrap: anywhere }
mark { color: inherit; background: #d9730d38; border-radius: 3px }
svg { width: 100%; font-size: 12px } svg text { fill: var(--ink) }
svg .axis line { stroke: var(--line) } svg .axis text { fill: var(--faint) }
"""
_CONTROL = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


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


def printable(text: str) -> str:
    """A page cannot hold control characters."""
    return _CONTROL.sub(" ", text)
