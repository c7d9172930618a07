"""SRT and WebVTT. A unit is a sentence, however many cues it runs through."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.documents.document import OpenOptions, Target, Unit
from sartor.formats.documents.source_text import SourceText
from sartor.formats.documents.subtitle_layout import MAX_LINES, into_lines, share_out, untagged
from sartor.text.languages import Language
from sartor.text.words import Span, is_unspaced, replace_spans

MAX_PAUSE = 3.0  # seconds between the cues of one sentence
MAX_CUES = 6  # of one unit, for captions that have no full stops

_TIME = r"((?:\d+:)?\d+:\d+[,.]\d+)"
_CUE = re.compile(rf"(?m)^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*((?:\n(?!.*-->).*\S.*)*)")
_SPEAKER = r"(?:\{\\[^{}]*\}|<v[ .][^<>]*>|[-–—] ?|>> ?|&gt;&gt; ?|♪ ?)"
_NEW_SPEAKER = re.compile(r"\n(?=(?:<[ibu]>)?(?:[-–—]|<v[ .]))")
_WRAPPER = re.compile(r"(?s)(<(\w+)[^<>]*>)((?:(?!</\2>).)*)(</\2>)")
_END = re.compile(r"[.!?。！？؟\])][\"'”’»」]*$")


@dataclass
class _Part:
    """What one speaker says in one cue."""

    key: str
    span: Span
    times: tuple[float, float]
    lines: int  # that it may take
    opening: str
    text: str
    closing: str


class SubtitleDocument:
    languages: tuple[Language | None, Language | None] = (None, None)

    def __init__(self, path: Path, options: OpenOptions) -> None:
        self._file, self._options = SourceText(path, options), options
        text = self._file.text
        self._is_vtt = text.startswith("WEBVTT")
        self._parts = [part for cue in _CUE.finditer(text) for part in _parts_of(cue)]
        if text.strip() and not (self._is_vtt or _CUE.search(text)):
            raise SartorError(
                f"{path}: no subtitles; a cue has a line such as 00:01,200 --> 00:03,900"
            )
        self.notices = [
            (self._file.place(line.start()), "a cue with broken times is not translated")
            for line in re.finditer(r"(?m)^.*-->", text)
            if not _CUE.match(text, line.start())
        ]
        self._sentences = list(_sentences(self._parts))
        self._existing: SubtitleDocument | None = None

    def units(self, language: Language) -> list[Unit]:
        return [
            Unit(
                _joined(parts), self._file.place(parts[0].span[0]), is_prose=True, key=parts[0].key
            )
            for parts in self._sentences
        ]

    def render(self, language: Language, targets: Sequence[Target]) -> bytes:
        return self.merge(language, targets, lambda _: True, lambda _: True)[0]

    def contents(self) -> dict[str, str]:
        return {parts[0].key: _joined(parts) for parts in self._sentences}

    def translations_in(self, output: Path) -> dict[str, str]:
        """By the times of their cues. All else that `merge` could not keep comes by its own key."""
        self._existing = other = SubtitleDocument(output, self._options.for_target())
        rest = {part.key: part for part in other._parts}
        found = {
            parts[0].key: _joined([rest.pop(part.key) for part in parts])
            for parts in self._sentences
            if all(part.key in rest for part in parts)
        }
        own = {part.key for part in self._parts if not _has_words(part)}
        if self._has_cues_of(other):
            return found
        lost = [part.text for key, part in rest.items() if key not in own]
        return found | {each: each for each in (*lost, *sorted(other._extras() - self._extras()))}

    def merge(
        self,
        language: Language,
        targets: Sequence[Target],
        is_renewed: Callable[[str], bool],
        is_gone: Callable[[str], bool],
    ) -> tuple[bytes, dict[str, str]]:
        old, edits, contents = self._existing or self, [], {}
        base = old if self._has_cues_of(old) else self
        kept = {part.key: part.span for part in old._parts}
        spans = {} if base is self else kept
        for parts, target in zip(self._sentences, targets, strict=True):
            contents[key := parts[0].key] = target.text
            if not is_renewed(key):
                edits += [
                    (spans.get(part.key, part.span), old._file.text[slice(*kept[part.key])])
                    for part in parts
                ]
            elif base is not self or target.text != _joined(parts):
                texts = share_out(self._spelt(target.text), [len(part.text) for part in parts])
                contents[key] = _join(texts)
                edits += (
                    (spans.get(part.key, part.span), _laid_out(part, text, target))
                    for part, text in zip(parts, texts, strict=True)
                )
        return base._file.to_bytes(replace_spans(base._file.text, edits)), contents

    def _has_cues_of(self, other: "SubtitleDocument") -> bool:
        keys = [part.key for part in self._parts]
        return keys == [part.key for part in other._parts] and len(set(keys)) == len(keys)

    def _extras(self) -> set[str]:
        """Its header, notes and cue settings."""
        rest = replace_spans(self._file.text, ((part.span, "") for part in self._parts))
        lines = re.sub(rf"{_TIME}[ \t]*-->[ \t]*{_TIME}", "", rest).split("\n")
        return {line.strip() for line in lines if not line.strip().isdecimal()}

    def _spelt(self, text: str) -> str:
        text = re.sub(r"[ \t\r\n]+", " ", text).strip().replace("-->", "→")
        if self._is_vtt:
            text = re.sub(r"&(?!#?\w+;)", "&amp;", re.sub(r"<(?![^<>\s][^<>]*>)", "&lt;", text))
        return text


def _parts_of(cue: re.Match[str]) -> Iterator[_Part]:
    times, start = (_seconds(cue[1]), _seconds(cue[2])), cue.start(3) + 1
    raws = _NEW_SPEAKER.split(cue[3][1:]) if cue[3] else []
    for number, raw in enumerate(raws):
        span, start = (start, start + len(raw.rstrip())), start + len(raw) + 1
        # Each line may have its own pair of the same tags.
        text = _join(re.sub(r"</(\w+)>\s*\n<\1>", "\n", raw).split("\n"))
        opening = closing = ""
        while found := re.match(f"{_SPEAKER}+", text) or _WRAPPER.fullmatch(text):
            if found.re is _WRAPPER:
                opening, text, closing = opening + found[1], found[3], found[4] + closing
            else:
                opening, text = opening + found[0], text[found.end() :]
        if ending := re.search(r"(?: ?♪|</v>)+$", text):
            text, closing = text[: ending.start()], ending[0] + closing
        lines = max(1, MAX_LINES // len(raws))
        yield _Part(
            f"{times[0]:.3f} {times[1]:.3f} {number}", span, times, lines, opening, text, closing
        )


def _sentences(parts: list[_Part]) -> Iterator[list[_Part]]:
    sentence: list[_Part] = []
    for part in filter(_has_words, parts):
        if sentence and (len(sentence) == MAX_CUES or not _goes_on(sentence[-1], part)):
            yield sentence
            sentence = []
        sentence.append(part)
    yield from [sentence] * bool(sentence)


def _goes_on(last: _Part, part: _Part) -> bool:
    is_ended = _END.search(untagged(last.text)) or "♪" in last.opening
    is_new_voice = re.search(r"[-–—]|>>|&gt;|♪", part.opening) or (
        "<v" in part.opening and part.opening != last.opening
    )
    is_apart = part.times[0] - last.times[1] > MAX_PAUSE or part.text[0] in "[("
    return not (is_ended or is_new_voice or is_apart or last.text.isupper() != part.text.isupper())


def _laid_out(part: _Part, text: str, target: Target) -> str:
    lines = into_lines(text, part.lines)
    if len(lines) > MAX_LINES:
        target.warnings.append(f"a cue has {len(lines)} lines; shorten it")
    return part.opening + "\n".join(lines) + part.closing


def _has_words(part: _Part) -> bool:
    return any(map(str.isalpha, untagged(part.text)))


def _joined(parts: list[_Part]) -> str:
    return _join([part.text for part in parts])


def _join(texts: list[str]) -> str:
    return ("" if is_unspaced("".join(texts)) else " ").join(map(str.strip, texts))


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return float(sum(float(part) * 60**place for place, part in enumerate(parts)))
