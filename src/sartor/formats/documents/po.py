"""Fills in a PO or POT file line by line, so that nothing else in it is rewrapped."""

import codecs
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import polib
from babel.messages.plurals import get_plural

from sartor.errors import SartorError
from sartor.formats.corpora.po import (
    languages_of,
    parse_po,
    plural_context,
    plural_counts,
)
from sartor.formats.documents.document import OpenOptions, Target, Unit
from sartor.formats.plurals import as_form, choose, plural_source
from sartor.formats.text_files import read_text
from sartor.text.languages import Language

NOTE = "# Sartor: "

_RARE_ESCAPE = re.compile(r"(?<!\\)\\(?:[0-7]{1,3}|x[0-9a-fA-F]+|a)")


class _EntryLines(NamedTuple):
    """Where an entry lies, in lines."""

    start: int  # its first comment
    keywords: int  # its msgctxt or msgid
    strings: int  # its first msgstr
    end: int


class PoDocument:
    def __init__(self, path: Path, options: OpenOptions) -> None:
        self._file = read_text(path, options.encoding, options.languages, may_declare=True)
        catalogue = parse_po(self._file, path)
        self.languages, self._metadata = languages_of(catalogue), dict(catalogue.metadata)
        entries = [entry for entry in catalogue if not entry.obsolete]
        blocks = list(_blocks(self._file.lines))
        self._header = (
            blocks.pop(0)
            if len(blocks) == len(entries) + 1 and _is_header(self._file.lines, blocks[0])
            else None
        )
        if len(blocks) != len(entries):
            raise SartorError(f"{path}: an entry has no msgstr, or the header is not the first")
        form_count = len(plural_counts(self._metadata.get("Plural-Forms", "")))
        self._open = [
            (entry, block)
            for entry, block in zip(entries, blocks, strict=True)
            if not _is_translated(entry, form_count) or (options.redo_fuzzy and entry.fuzzy)
        ]
        self._redo_fuzzy = options.redo_fuzzy
        self._is_template = not self.languages[1] and not any(_is_translated(e, 0) for e in entries)

    def units(self, language: Language) -> list[Unit]:
        return [unit for forms in self._forms(language) for form in forms for unit in form]

    def render(self, language: Language, targets: Sequence[Target]) -> bytes:
        if not self._open:
            return self._file.encode("".join(self._file.lines))
        remaining = iter(targets)
        edits, confirmed, notes = [], set(), {}
        for (entry, block), forms in zip(self._open, self._forms(language), strict=True):
            own = list(islice(remaining, sum(map(len, forms))))
            if (_is_for_credits(entry) and not own[0].text) or any(t.is_withheld for t in own):
                continue
            notes[block] = _notes(own)
            if all(target.is_confirmed for target in own):
                confirmed.add(block)
                notes[block] = []
            unused = iter(own)
            texts = [
                choose(form, unused).text if form else entry.msgstr_plural[i]
                for i, form in enumerate(forms)
            ]
            keywords = (
                [f"msgstr[{i}]" for i in range(len(texts))] if entry.msgid_plural else ["msgstr"]
            )
            fields = zip(keywords, texts, strict=True)
            edits.append((block, [line for field in fields for line in _field(*field)]))

        keeps_encoding = self._declared_encoding == self._file.encoding and self._file.can_encode(
            "".join(chain((each.text for each in targets), *notes.values()))
        )
        metadata = self._completed_metadata(language, keeps_encoding)
        header = _field("msgstr", "".join(f"{key}: {value}\n" for key, value in metadata.items()))
        lines = [line.rstrip("\r\n") for line in self._file.lines]
        for block, strings in reversed(edits):
            # polib leaves rarer escapes such as `\033` as text, and would double the backslash.
            for escape in _RARE_ESCAPE.findall("".join(lines[block.keywords : block.strings])):
                strings = [line.replace(f"\\{escape}", escape) for line in strings]
            lines[block.strings : block.end] = strings
            mark = _without_fuzzy if block in confirmed else _marked_fuzzy
            comments = _with_notes(lines[block.start : block.keywords], notes[block])
            lines[block.start : block.keywords] = mark(comments)
        if self._header is None:
            lines[:0] = ['msgid ""', *header, ""]
        elif metadata != self._metadata:
            lines[self._header.strings : self._header.end] = header
        text = "".join(line + self._file.newline for line in lines)
        return self._file.encode(text) if keeps_encoding else text.encode()

    @property
    def _declared_encoding(self) -> str | None:
        try:
            return codecs.lookup(
                self._metadata.get("Content-Type", "").partition("charset=")[2]
            ).name
        except LookupError:
            return None

    def _plural_forms(self, language: Language) -> str:
        stated = self._metadata.get("Plural-Forms", "")
        # A template's own rule, if it has one, is that of its source language.
        if plural_counts(stated) and not self._is_template:
            return stated
        return str(get_plural(language.locale).plural_forms)

    def _forms(self, language: Language) -> Iterator[list[list[Unit]]]:
        """For each open entry, the units of each form; none for one that is there already."""
        counts = plural_counts(self._plural_forms(language))
        for entry, block in self._open:
            flags = tuple(flag for flag in entry.flags if flag != "fuzzy")
            place, context = f"line {block.keywords + 1}", entry.msgctxt or ""
            notes = _notes_in(entry)
            unit = Unit(entry.msgid, place, context, flags=flags, notes=notes, draft=entry.msgstr)
            if not entry.msgid_plural:
                yield [[unit._replace(text="") if _is_for_credits(entry) else unit]]
                continue
            kept = {} if self._redo_fuzzy and entry.fuzzy else entry.msgstr_plural
            yield [
                [] if kept.get(form) else _plural_form(entry, form, counts, unit) for form in counts
            ]

    def _completed_metadata(self, language: Language, keeps_encoding: bool) -> dict[str, str]:
        metadata = dict(self._metadata)
        if not self.languages[1]:
            metadata["Language"] = str(language).replace("-", "_")
        if "Plural-Forms" in metadata or any(entry.msgid_plural for entry, _ in self._open):
            metadata["Plural-Forms"] = self._plural_forms(language)
        if not keeps_encoding and self._declared_encoding != "utf-8":
            metadata["Content-Type"] = "text/plain; charset=UTF-8"
        return metadata


def _notes_in(entry: polib.POEntry) -> tuple[str, ...]:
    own = NOTE.removeprefix("# ")
    comments = [line for line in entry.tcomment.split("\n") if not line.startswith(own)]
    places = ", ".join(":".join(filter(None, each)) for each in entry.occurrences)
    earlier = entry.previous_msgid and f"The source was: {entry.previous_msgid}"
    return tuple(filter(None, [entry.comment, "\n".join(comments), earlier, places]))


def _plural_form(
    entry: polib.POEntry, form: int, counts: dict[int, list[int]], unit: Unit
) -> list[Unit]:
    numbers = counts[form]
    text = plural_source(entry.msgid, entry.msgid_plural, numbers)
    context, draft = plural_context(entry.msgctxt, numbers), entry.msgstr_plural.get(form, "")
    unit = unit._replace(text=text, context=context, draft=draft)
    return as_form(unit, numbers, len(counts) > 2 and text != entry.msgid)


def _is_for_credits(entry: polib.POEntry) -> bool:
    """GNOME's and KDE's places for translators to write their own names."""
    is_gnome = re.fullmatch(r"translator[-_]credits", entry.msgid, re.IGNORECASE)
    return bool(is_gnome or re.fullmatch(r"\w+ OF TRANSLATORS", entry.msgctxt or ""))


def _is_translated(entry: polib.POEntry, form_count: int) -> bool:
    forms = entry.msgstr_plural
    return bool(entry.msgstr or (len(forms) >= max(form_count, 1) and all(forms.values())))


def _blocks(lines: list[str]) -> Iterator[_EntryLines]:
    """By a pattern over one letter a line: comment, id, string, more of the same, or other."""
    kinds = {"#~": "o", "#": "c", "msgstr": "s", "msg": "i", '"': "m"}
    outline = "".join(
        next((kind for start, kind in kinds.items() if line.lstrip().startswith(start)), " ")
        for line in lines
    )
    for found in re.finditer(r"(?<![c ])[c ]*+(i[im ]*+)(s(?: *+[sm])*)", outline):
        yield _EntryLines(found.start(), found.start(1), found.start(2), found.end())


def _is_header(lines: list[str], block: _EntryLines) -> bool:
    return "".join(lines[block.keywords : block.strings]).split() == ["msgid", '""']


def _field(keyword: str, text: str) -> list[str]:
    parts = [f'"{polib.escape(part)}"' for part in re.findall(r"[^\n]*\n|[^\n]+", text)] or ['""']
    return [f"{keyword} {parts[0]}"] if len(parts) == 1 else [f'{keyword} ""', *parts]


def _notes(targets: Sequence[Target]) -> list[str]:
    """Translator's comments, as `msgmerge` keeps those. Their own marks are ASCII."""
    confidences = [each.confidence for each in targets if each.confidence is not None]
    if not confidences:
        return []
    warnings = dict.fromkeys(warning for each in targets for warning in each.warnings)
    lines = (" ".join(line.split()) for line in [f"confidence {min(confidences):.2f}", *warnings])
    return [NOTE + re.sub("[“”]", '"', line) for line in lines]


def _with_notes(comments: list[str], notes: list[str]) -> list[str]:
    """In place of earlier ones, after a person's comments and before the program's."""
    kept = [line for line in comments if not line.startswith(NOTE)]
    at = next((n for n, line in enumerate(kept) if re.match("#[.:,|]", line)), len(kept))
    return [*kept[:at], *notes, *kept[at:]]


def _without_fuzzy(comments: list[str]) -> list[str]:
    """The previous source goes too, as in gettext."""
    kept = (re.sub(r",\s*fuzzy\b", "", line) if line[:2] == "#," else line for line in comments)
    return [
        new
        for old, new in zip(comments, kept, strict=True)
        if old[:2] != "#|" and (new != "#" or new == old)
    ]


def _marked_fuzzy(comments: list[str]) -> list[str]:
    flags = [index for index, line in enumerate(comments) if line.startswith("#,")]
    if any(re.search(r",\s*fuzzy\b", comments[index]) for index in flags):
        return comments
    if flags:
        return [
            f"#, fuzzy{line[1:]}" if index == flags[-1] else line
            for index, line in enumerate(comments)
        ]
    at = next(
        (index for index, line in enumerate(comments) if line.startswith("#|")), len(comments)
    )
    return [*comments[:at], "#, fuzzy", *comments[at:]]
