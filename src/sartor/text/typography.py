"""Gives a translation the typography of its memory, which a model's vocabulary flattens."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import regex

from sartor.text.folding import DASHES
from sartor.text.inline.codes import replace_codes
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language
from sartor.text.quotations import INCHES, find_quotations, usual_marks, with_unpaired_marks
from sartor.text.segmentation import Sentence
from sartor.text.words import UNSPACED, Span, is_unspaced

Form = tuple[str, ...]  # one text, or a quotation's opener and closer
# For a kind of place, and the form that the source has there (or ANY), the target's form.
Style = dict[tuple[str, Form | None], Form]
ANY = None

# Each finds a kind of place where house styles differ, and captures the form that it has there.
# They start with the mark and look back from it, which is several times as fast.
_PLACES = {
    "apostrophe": regex.compile(r"""(['’])(?<=\p{L}.)(?=\p{L}|["«“]\s?\w)"""),
    "ellipsis": regex.compile(r"(\.\.\.|…)"),
    "dash": regex.compile(r"[-–—](?|\p{Zs}(?<=\S(\p{Zs}..))|(?=\p{L})(?<=\p{L}(—)))"),
    "first dash": regex.compile(r"^([-–—]\p{Zs})"),
    "last dash": regex.compile(r"[-–—]$(?<=(\p{Zs}.))"),
    **{
        f"space before {mark}": regex.compile(rf"[{mark}](?!\S)(?<=[^\s:;?!](\p{{Zs}}?.))")
        for mark in ":;?!"
    },
}
_QUOTATION, _NESTED = "quotation", "nested quotation"
# These may be a minus or a string's quotes, so only pairs that have the same say what they become.
_AMBIGUOUS = {(" - ",), ("- ",), ("'", "'"), (" :",), (" ;",), (" ?",), (" !",)}
_STRAIGHT = {('"', '"'), ("'", "'")}
STRAIGHT_WEIGHT = 3  # of a pair that keeps straight quotes: where they matter, others do harm
_IN_CODE = regex.compile(rf"""(?:(?<!["'])=\s?|[\w--[{UNSPACED}]][(\[{{])["']""", regex.VERSION1)
_TYPOGRAPHIC = regex.compile("[‘’‚“”„«»‹›「」『』]")
_JOINED = regex.compile(rf"(?<!\w)(\w*)([{DASHES}])(?=(\w+))")
_WRITES_EM_DASHES = frozenset("be en es kk pt ru uk".split())

_NARROW = regex.compile(r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}])([,;:?!]) ?")
_ODD_BRACKETS = regex.compile(r"(?|（([^()（）]*)\)| ?\(([^()（）]*)）)")
_TO_NARROW = str.maketrans(
    {"（": " (", **{w: f"{n} " for w, n in zip("，、。；：？！）", ",,.;:?!)", strict=True)}}
)
_WIDE = regex.compile(f"[{''.join(map(chr, _TO_NARROW))}]")
_TO_WIDE = 0xFEE0  # from an ASCII mark to its full-width form


class _Place(NamedTuple):
    kind: str
    spans: tuple[Span | None, ...]
    form: Form  # with an empty text for a mark that is in another segment


def style_of(pairs: Iterable[Pair]) -> Style:
    """What these stored pairs mostly do."""
    counts: Counter[tuple[str, Form | None, Form]] = Counter()
    for pair in pairs:
        source, target = (_prose(Sentence.whole(side)) for side in pair)
        for place, source_form in _with_source_forms(target, source):
            if all(place.form):
                is_kept = place.form == source_form and source_form in _STRAIGHT
                counts[place.kind, source_form, place.form] += STRAIGHT_WEIGHT if is_kept else 1
                if source_form not in _AMBIGUOUS:
                    counts[place.kind, ANY, place.form] += 1
    return {
        (kind, source_form): form for (kind, source_form, form), _ in reversed(counts.most_common())
    }


def with_dashes_of(source: str, translation: str) -> str:
    """What is carried over gets its own dash back: `5–10`, `−5`, `Paris–Lyon`.

    A model may also take a fragment for the end of a compound, and start it with a hyphen.
    """
    if source[:1].isalpha() and "-" not in source:
        translation = regex.sub(r"^-(?=\p{L})", "", translation)
    for left, dash, right in () if source.isascii() else _JOINED.findall(source):
        translation = regex.sub(rf"(?<!\w){left}-(?={right}(?!\w))", left + dash, translation)
    return translation


@dataclass
class Typography:
    """For one sentence: that of its close matches, or else the memory's, or its other matches'.

    Where none shows it, a source with typographic marks gets those of the target language.
    """

    source: Sentence
    language: Language
    matches: Sequence[Pair]
    overall: Style
    distant: Sequence[Pair] = ()  # one that strays from the memory's style must not pass that on

    def restore(self, translation: str) -> str:
        source = _prose(self.source)
        translation = with_unpaired_marks(source, translation)
        edits = [
            (span, text)
            for place, source_form in _with_source_forms(translation, source)
            for span, text in zip(place.spans, self._form(place, source_form, source), strict=True)
            if span
        ]
        limit = len(translation)
        for (start, end), text in sorted(edits, reverse=True):
            if end <= limit:  # two places may claim one space
                translation, limit = translation[:start] + text + translation[end:], start
        return _with_widths(translation, self.language)

    def _form(self, place: _Place, source_form: Form, source: str) -> Form:
        if place.form == ("", '"') and INCHES.search(source):
            return place.form
        keys = [source_form] if source_form in _AMBIGUOUS else [source_form, ANY]
        for key in [ANY] if place.kind == "apostrophe" else keys:
            for style in self._styles:
                if form := style.get((place.kind, key)):
                    return form
        return self._unprompted(place, source_form, source)

    def _unprompted(self, place: _Place, source_form: Form, source: str) -> Form:
        written, wanted = "".join(place.form), "".join(source_form)
        if place.kind == "apostrophe":
            return ("’",) if _TYPOGRAPHIC.search(source) else place.form
        if place.kind in (_QUOTATION, _NESTED):
            is_flat = written.isascii() and bool(_TYPOGRAPHIC.search(wanted or source))
            is_copied = place.form == source_form and not written.isascii()
            usual = usual_marks(self.language, is_nested=place.kind == _NESTED)
            return usual if is_flat or is_copied else place.form
        if wanted.strip().isascii() or not written.isascii():
            return place.form
        if place.kind != "dash":
            return source_form
        return (" — " if "—" in wanted and self.language.code in _WRITES_EM_DASHES else " – ",)

    @cached_property
    def _styles(self) -> list[Style]:
        return [style_of(self.matches), self.overall, style_of(self.distant)]


def _prose(sentence: Sentence) -> str:
    """With a letter for each code, whose own marks say nothing of style."""
    letters = ((code, "" if code.is_paired else code.character or "X") for code in sentence.codes)
    return replace_codes(sentence.text, letters)


def _with_source_forms(target: str, source: str) -> Iterator[tuple[_Place, Form]]:
    """Each place in the target, with the source's form there, which is empty if it has none."""
    places = list(_places(target, has_code=bool(_IN_CODE.search(source))))
    source_places = list(_places(source, has_code=False)) if places else []
    for kind in dict.fromkeys(place.kind for place in places):
        own = [place for place in places if place.kind == kind]
        forms = [place.form for place in source_places if place.kind == kind]
        if len(forms) != len(own):
            forms = (forms[:1] or [()]) * len(own)
        yield from zip(own, forms, strict=True)


def _places(text: str, *, has_code: bool) -> Iterator[_Place]:
    """Beside code such as `f("a", "b")`, straight quotes are no matter of style."""
    for kind, pattern in _PLACES.items():
        yield from (_Place(kind, (each.span(1),), (each[1],)) for each in pattern.finditer(text))
    for quotation in find_quotations(text):
        spans = quotation.opener, quotation.closer
        form = tuple(text[slice(*span)] if span else "" for span in spans)
        if not (has_code and "".join(form).isascii()):
            yield _Place(_NESTED if quotation.is_nested else _QUOTATION, spans, form)


def _with_widths(text: str, language: Language) -> str:
    if not language.uses_spaces:
        text = _ODD_BRACKETS.sub(lambda found: f"（{found[1]}）", text)
        return _NARROW.sub(lambda mark: chr(ord(mark[1]) + _TO_WIDE), text)
    if is_unspaced(text) or not _WIDE.search(text):
        return text
    return regex.sub(r"(?<=\)) (?=[.,;:?!)])", "", " ".join(text.translate(_TO_NARROW).split()))
