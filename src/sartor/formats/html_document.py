"""Translates the text of an HTML page in place, leaving its markup byte for byte."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import accumulate, groupby
from pathlib import Path

from sartor.formats.document import Filling, OpenOptions, Slot
from sartor.formats.inline import Inline
from sartor.formats.markup import Markup
from sartor.formats.text_files import read_text
from sartor.text.languages import Language

_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd mark q s samp small span"
    " strike strong sub sup time tt u var wbr".split()
)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_VERBATIM = frozenset("code kbd math pre samp script style svg textarea tt var".split())
_ATTRIBUTE = re.compile(r"""(?<=[\s"'])([^\s"'>/=]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")
_FOR_READERS = frozenset(["alt", "title", "placeholder", "aria-label", "label"])
_SUMMARIES = frozenset(
    ["description", "og:title", "og:description", "twitter:title", "twitter:description"]
)
_TEMPLATE = re.compile(r"(\{\{[^{}]*\}\}|\{%[^{}]*%\})")  # code, which must not be escaped
_SPACES = re.compile(r"[ \t\r\n\f]+")


@dataclass
class _Token:
    kind: str  # "text", "start", "end", or "other": a comment, or a whole element that stays
    line: int
    start: int
    name: str = ""
    attributes: dict[str, str | None] = field(default_factory=dict)
    raw: str = ""

    @property
    def is_inline(self) -> bool:
        return self.kind == "text" or self.name in _INLINE

    @property
    def is_verbatim(self) -> bool:
        choice = (self.attributes.get("translate") or "").lower()
        is_refused = choice == "no" or "notranslate" in (self.attributes.get("class") or "").split()
        # On the root, such a mark is addressed to browsers, and not to the page's own translator.
        return self.kind == "start" and (
            self.name in _VERBATIM or (is_refused and self.name != "html")
        )

    def readable_attributes(self) -> list["re.Match[str]"]:
        names = set(_FOR_READERS)
        if self.name == "input" and (self.attributes.get("type") or "").lower() in (
            "button",
            "submit",
            "reset",
        ):
            names.add("value")
        if (
            self.name == "meta"
            and (self.attributes.get("name") or self.attributes.get("property")) in _SUMMARIES
        ):
            names.add("content")
        found = _ATTRIBUTE.finditer(self.raw) if self.kind == "start" else ()
        return [each for each in found if each[1].lower() in names and each[2].strip("\"' ")]


class _Scanner(HTMLParser):
    """Notes where each token starts. It ends where the next one does."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.tokens: list[_Token] = []
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.feed(text)
        self.close()

    def _note(self, kind: str, name: str = "") -> _Token:
        line, column = self.getpos()
        self.tokens.append(_Token(kind, line, self._line_starts[line - 1] + column, name))
        return self.tokens[-1]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note("start", tag).attributes = dict(attrs)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note("start" if tag in _VOID else "other", tag).attributes = dict(attrs)

    def handle_endtag(self, tag: str) -> None:
        self._note("end", tag)

    def handle_data(self, data: str) -> None:
        self._note("text")

    def handle_comment(self, data: str) -> None:
        self._note("other")

    def parse_marked_section(self, start: int, report: int = 1) -> int:
        """The inherited method asserts on `<![other[`, which browsers take for a comment."""
        return self.parse_bogus_comment(start)

    handle_decl = handle_pi = handle_comment  # type: ignore[assignment]


class HtmlDocument:
    def __init__(self, path: Path, options: OpenOptions) -> None:
        self._file = read_text(path, options.encoding, options.languages, may_declare=True)
        text = "".join(self._file.lines)
        self._tokens = list(_with_verbatim_folded(_Scanner(text).tokens))
        starts = [0, *(token.start for token in self._tokens[1:]), len(text)]
        for token, start, end in zip(self._tokens, starts, starts[1:], strict=False):
            token.raw = text[start:end]
        self._root = next((token for token in self._tokens if token.name == "html"), None)
        self.languages: tuple[Language | None, Language | None] = (
            None,
            None,
        )  # `lang` is too often wrong
        self._runs = [run for run in _inline_runs(self._tokens) if any(map(_has_words, run))]

    def slots(self, target: Language) -> list[Slot]:
        values = [
            Slot(
                _plain(found[2][1:-1] if found[2][0] in "\"'" else found[2]),
                f"line {token.line}",
                is_prose=True,
            )
            for token in self._tokens
            for found in token.readable_attributes()
        ]
        return values + [
            Slot(_markup(run).text, f"line {run[0].line}", is_prose=True) for run in self._runs
        ]

    def render(self, target: Language, fillings: Sequence[Filling]) -> bytes:
        remaining = iter(fillings)
        for token in self._tokens:
            translated = [(found, next(remaining)) for found in token.readable_attributes()]
            for found, filling in reversed(translated):
                value = html.escape(filling.text).replace("&#x27;", "'")
                token.raw = f'{token.raw[: found.start(2)]}"{value}"{token.raw[found.end(2) :]}'
        for run, filling in zip(self._runs, remaining, strict=True):
            _write(run, _markup(run).read(filling))
        if self._root:
            self._root.raw = re.sub(
                r"""(?i)(?<=[\s:])(lang\s*=\s*["']?)[\w-]*""", rf"\g<1>{target}", self._root.raw
            )
        text = "".join(token.raw for token in self._tokens)
        if self._file.encoding == "ascii" and re.search(r"""(?i)charset\s*=\s*["']?utf-8""", text):
            return text.encode()
        return self._file.encode(text)  # with character references for what the encoding lacks


def _with_verbatim_folded(tokens: list[_Token]) -> Iterator[_Token]:
    """An element that is not to be translated becomes one token."""
    ends: dict[int, int] = {}
    unclosed: dict[str, list[int]] = {}
    for index, token in enumerate(tokens):
        if token.kind == "start":
            unclosed.setdefault(token.name, []).append(index)
        elif token.kind == "end" and unclosed.get(token.name):
            ends[unclosed[token.name].pop()] = index
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if token.is_verbatim:
            token.kind = "other"
            if index in ends:
                index = ends[index]
            elif token.name not in _VOID:  # as in `<p translate=no>`, whose end tag is optional
                while index + 1 < len(tokens) and tokens[index + 1].is_inline:
                    index += 1
        yield token
        index += 1


def _inline_runs(tokens: list[_Token]) -> Iterator[list[_Token]]:
    for is_inline, run in groupby(tokens, key=lambda token: token.is_inline):
        if is_inline:
            yield list(run)


def _has_words(token: _Token) -> bool:
    return token.kind == "text" and any(map(str.isalnum, html.unescape(token.raw)))


def _plain(raw: str) -> str:
    return html.unescape(_SPACES.sub(" ", raw))


def _markup(run: list[_Token]) -> Markup:
    parts: list[str | Inline] = []
    unclosed: list[tuple[str, str]] = []
    for index, token in enumerate(run):
        if token.kind == "text":
            for place, piece in enumerate(_TEMPLATE.split(token.raw)):
                parts.append(
                    Inline("alone", f"{index}.{place}", piece) if place % 2 else _plain(piece)
                )
        elif token.kind == "end" and unclosed and unclosed[-1][0] == token.name:
            parts.append(Inline("close", unclosed.pop()[1], token.raw))
        elif token.kind == "start" and token.name not in _VOID:
            unclosed.append((token.name, str(index)))
            parts.append(Inline("open", str(index), token.raw))
        else:
            parts.append(Inline("alone", str(index), token.raw))
    return Markup(parts)


def _write(run: list[_Token], parts: list[str | Inline]) -> None:
    """The space around the run stays as it was, since it is the page's indentation."""
    raw = "".join(token.raw for token in run)
    written = (
        p.native if isinstance(p, Inline) else html.escape(p, quote=False).replace("\xa0", "&nbsp;")
        for p in parts
    )
    text = raw.replace(raw.strip(" \t\r\n\f"), "".join(written).strip(" "), 1)
    for token in run:
        token.raw, text = text, ""
