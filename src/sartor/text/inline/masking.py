"""What a model sees of a sentence: plain words, with a mask token such as `X1` for each code.

Paired tags are taken out altogether and put back by `projection`, so that they cannot disturb
the translation. Capitals and accelerators are taken off and put back too.
"""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from sartor.text.inline import accelerators
from sartor.text.inline.codes import Code, Kind, closers, counterparts, fill_codes, replace_codes
from sartor.text.inline.escapes import Escapes, escape
from sartor.text.inline.names import with_names_of
from sartor.text.inline.projection import Links, Tag, project
from sartor.text.inline.superscripts import (
    Ordinal,
    fold_superscripts,
    restore_ordinals,
    take_ordinals,
)
from sartor.text.segmentation import Sentence
from sartor.text.words import Span, with_plain_apostrophes

MASK_TOKEN = regex.compile(r"(?<![A-Z])X(\d+)")
Finder = Callable[[str], Iterable[Span]]  # finds further text to hide behind mask tokens

_COUNT = regex.compile(
    r"(?i)%[^a-z]*(?:\(\w+\))?[lzj]*[diu]|\W+(?:#|n|num\w*|\w*count|total)\W+s?|\{\w+, ?number.*"
)
_WIDE_NUMBER = regex.compile(r"[０-９]+(?:[．，][０-９]+)*％?")
_QUOTED_SYMBOL = regex.compile(
    r"""(?<=(?:^|[\s(])(?:["'“‘„‚»「]|«\p{Zs}?))(?:(?!["'])[[:punct:]]){1,3}(?=\p{Zs}?»|["'”’“‘«」])"""
)
_AFTER_A_CAPITAL = regex.compile(r"[A-Z]X\d")
_GLUE = regex.compile(r"[/.:_=,x-]?")  # codes joined like this, as in `%s.%s`, share one mask token


class Pair(NamedTuple):
    source: str
    target: str


class Hidden(NamedTuple):
    """The text behind one mask token."""

    text: str
    start: int
    codes: list[Code]  # but for paired tags
    bare: str  # the text inside any of those

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def keeps_order(self) -> bool:
        return any(code.is_positional or code.is_tag for code in self.codes)


@dataclass(frozen=True)
class Masked:
    text: str
    hidden: list[Hidden]
    tags: list[Tag]
    is_all_caps: bool
    escapes: Escapes = ()
    ordinals: Sequence[Ordinal] = ()

    def unmask(self, translation: str, links: Links = ()) -> str:
        """`links` join this text to the translation; they are needed only if there are tags."""
        pieces = project(self.tags, self.text, self._with_counts_apart(translation), links)
        return "".join(
            piece.text if isinstance(piece, Tag) else self._reveal(piece)
            for piece in restore_ordinals(pieces, self.ordinals)
        )

    def _with_counts_apart(self, translation: str) -> str:
        """A model cannot see that the X1 of `X1 files` counts, and writes `X1-Dateien`."""
        for number, part in enumerate(self.hidden, 1):
            if (
                _COUNT.fullmatch("".join(code.text for code in part.codes))
                and f"X{number} " in self.text
            ):
                translation = regex.sub(rf"(?<=X{number})-(?=\p{{L}}++(?!-))", " ", translation)
        return translation

    def _reveal(self, text: str) -> str:
        pieces = MASK_TOKEN.split(text)
        pieces[::2] = [
            escape(piece.upper() if self.is_all_caps else piece, self.escapes)
            for piece in pieces[::2]
        ]
        pieces[1::2] = [self._behind(int(number)) for number in pieces[1::2]]
        return "".join(pieces)

    def _behind(self, number: int) -> str:
        return self.hidden[number - 1].text if 0 < number <= len(self.hidden) else ""


def mask(sentence: Sentence, finders: Sequence[Finder] = ()) -> Masked:
    sentence, ordinals = _as_read(sentence)
    hidden = _hidden_parts(sentence, finders)
    mask_tokens = {part.start: f"X{number}" for number, part in enumerate(hidden, 1)}
    text, tags = _rewrite(sentence, hidden, mask_tokens)
    text = _WIDE_NUMBER.sub(lambda number: unicodedata.normalize("NFKC", number[0]), text)
    is_all_caps = _is_all_caps(text)
    text = _sentence_case(text) if is_all_caps else text
    return Masked(text, hidden, tags, is_all_caps, sentence.escapes, ordinals)


def mask_pair(pair: Pair, finders: Sequence[Finder] = ()) -> Pair | None:
    """A stored pair as a model should learn it, or None if its two sides' codes disagree."""
    source, target = (
        Sentence.whole(side).trimmed()[1] for side in accelerators.remove_from_pair(*pair)
    )
    # Of a list's markers and the like, a translator may choose others.
    kept = [code for code in source.codes if code.role != "edge" or code.text in target.text]
    source = _as_read(with_names_of(source._replace(codes=kept), target))[0]
    target = _as_read(target, folds_apostrophes=False)[0]
    masked = mask(source, finders)
    numbered = list(enumerate(masked.hidden, 1))
    mask_token_of = {part.bare: f"X{n}" for n, part in reversed(numbered)}
    mask_token_at = {c.start: f"X{n}" for n, part in numbered for c in part.codes}
    counterpart_of = dict(zip(target.codes, counterparts(source.codes, target.codes), strict=True))

    # A quoted comma is no ground for hiding the sentence's own commas.
    sought = mask_token_of.keys() - set(_QUOTED_SYMBOL.findall(source.text))
    hidden, mask_tokens = [], {}
    for part in _hidden_parts(target, [lambda text: _occurrences(sought, text)]):
        index = counterpart_of[part.codes[0]] if part.codes else None
        if index is not None and source.codes[index].start in mask_token_at:
            mask_tokens[part.start] = mask_token_at[source.codes[index].start]
        elif part.bare in mask_token_of:
            mask_tokens[part.start] = mask_token_of[part.bare]
        elif all(code.kind is Kind.LITERAL for code in part.codes):
            continue
        else:
            return None
        hidden.append(part)
    if not set(mask_token_at.values()) <= set(mask_tokens.values()):
        return None
    text, _ = _rewrite(target, hidden, mask_tokens)
    is_all_caps = masked.is_all_caps and _is_all_caps(text)
    return Pair(masked.text, _sentence_case(text) if is_all_caps else text)


def _as_read(
    sentence: Sentence, *, folds_apostrophes: bool = True
) -> tuple[Sentence, list[Ordinal]]:
    """With its escapes as characters, and its raised text out of the way."""
    if characters := {code: code.character for code in sentence.codes if code.character}:
        sentence = sentence.with_text_of(characters, as_prose=True)
    if folds_apostrophes and (text := with_plain_apostrophes(sentence.text)) != sentence.text:
        sentence = sentence._replace(
            text=replace_codes(text, ((c, c.text) for c in sentence.codes))
        )
    sentence, ordinals = take_ordinals(sentence)
    return fold_superscripts(sentence), ordinals


def _hidden_parts(sentence: Sentence, finders: Sequence[Finder]) -> list[Hidden]:
    text = sentence.text
    plain = fill_codes(text, sentence.codes, "\0")
    found = [Hidden(c.text, c.start, [c], c.text) for c in sentence.codes if not c.is_paired]
    spans = [each.span() for kind in (MASK_TOKEN, _QUOTED_SYMBOL) for each in kind.finditer(plain)]
    spans += (span for finder in finders for span in finder(plain.replace("\0", " ")))
    found += (
        Hidden(text[start:end], start, [], text[start:end])
        for start, end in spans
        if "\0" not in plain[start:end]
    )

    # Tags around nothing but hidden text go with it, which is surer than projecting them.
    pairs = {
        (sentence.codes[opener].end, sentence.codes[closer].start): (opener, closer)
        for opener, closer in closers(sentence.codes).items()
    }
    parts: list[Hidden] = []
    for part in sorted(found, key=lambda part: part.start):
        while True:
            if parts and _GLUE.fullmatch(text[parts[-1].end : part.start]):
                last = parts.pop()
                joined = text[last.start : max(last.end, part.end)]
                part = Hidden(joined, last.start, last.codes + part.codes, joined)
            elif pair := pairs.get((part.start, part.end)):
                start, end = sentence.codes[pair[0]].start, sentence.codes[pair[1]].end
                part = part._replace(text=text[start:end], start=start)
            else:
                break
        parts.append(part)
    return parts


def _rewrite(
    sentence: Sentence, hidden: list[Hidden], mask_tokens: dict[int, str]
) -> tuple[str, list[Tag]]:
    """Put the mask tokens in and take the paired tags out, noting where they were."""
    covered = {at for part in hidden for at in range(part.start, part.end)}
    paired = [code for code in sentence.codes if code.is_paired and code.start not in covered]
    text, tags, done = "", [], 0
    parts: list[Code | Hidden] = [*hidden, *paired]
    for part in sorted(parts, key=lambda part: part.start):
        text = join_masked(text, sentence.text[done : part.start])
        done = part.end
        if isinstance(part, Code):
            tags.append(Tag(part.text, part.kind is Kind.OPEN, len(text)))
        else:
            text = join_masked(text, mask_tokens[part.start])
    return join_masked(text, sentence.text[done:]), tags


def join_masked(first: str, second: str) -> str:
    """With a space where a capital or a digit would otherwise run into a mask token."""
    blurs = _AFTER_A_CAPITAL.match(first[-1:] + second[:2]) or (
        second[:1].isdigit() and regex.search(r"X\d+$", first[-9:])
    )
    return f"{first} {second}" if blurs else first + second


def _occurrences(texts: Iterable[str], within: str) -> list[Span]:
    patterns = (rf"(?<![A-Za-z0-9]){regex.escape(text)}(?![0-9])" for text in texts)
    return [found.span() for pattern in patterns for found in regex.finditer(pattern, within)]


def _is_all_caps(text: str) -> bool:
    words = MASK_TOKEN.sub("", text).replace("ß", "")
    if not words.isupper() or regex.search(r"\p{Lo}", words):  # as with an acronym in Chinese
        return False
    return bool(regex.search(r"\p{Lu}{4}|\p{Lu}{2} \p{Lu}{2}", words))


def _sentence_case(text: str) -> str:
    """Sentence case, at the same length."""
    return regex.sub(r"(?<=\p{L}.*)(?!X\d)[^İ]", lambda letter: letter[0].lower(), text)
