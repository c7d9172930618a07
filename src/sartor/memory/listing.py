"""A list of a memory's faulty pairs, which its user thins out and hands back to be removed."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.corpora import table
from sartor.formats.text_files import read_text
from sartor.memory.importing import ImportReport, to_records
from sartor.memory.matches import as_match
from sartor.memory.memory import Memory

Key = tuple[str, ...]


def remove_listed(memory: Memory, path: Path) -> tuple[int, int]:
    """Says how many pairs have gone, and how many of the list's the memory did not have."""
    listed = set(_read(path, memory))
    found = {
        record: key
        for record in memory.snapshot().records()
        if (key := _key([record.source, record.target, record.context])) in listed
    }
    removed = memory.remove_match(*(as_match(record, 1) for record in found)) if found else 0
    return removed, len(listed - set(found.values()))


def _read(path: Path, memory: Memory) -> Iterator[Key]:
    """A table, or what `--json` has written."""
    source, target = memory.languages
    options = replace(memory.read_options, source=source, target=target)
    lines = read_text(path, options.encoding, options.languages).lines
    if not "".join(lines).lstrip().startswith('{"'):
        records = to_records(table.read(path, options), "", options, ImportReport(str(path)))
        yield from (_key([each.source, each.target, each.context]) for each in records)
        return
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                pair = json.loads(line)
                yield _key([pair["source"], pair["target"], pair.get("context", "")])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise SartorError(f"{path}, line {number}: not a source with its target") from None


def _key(texts: Iterable[str]) -> Key:
    """An editor may have changed the line ends. A space may be all that sets a sound pair apart."""
    return tuple(text.replace("\r\n", "\n") for text in texts)
