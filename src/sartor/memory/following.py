"""Keeps a memory's copy of its files of pairs current while other programs rewrite them."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.readers import PairFile, find_files
from sartor.memory.criteria import Criteria
from sartor.memory.importing import ImportReport, OtherLanguagesError, to_records
from sartor.memory.memory import Memory
from sartor.memory.origins import origin_of
from sartor.memory.store import Record, Store

log = logging.getLogger(__name__)

PAUSE = 0.5  # seconds between looks, at least
Stamp = tuple[int, int]  # when a file was changed, and its size


class FileFollower:
    def __init__(self, memory: Memory) -> None:
        self._memory, self.pause = memory, PAUSE
        self._seen: dict[Path, dict[Path, Stamp]] = {path: {} for path in memory.copies}
        self._taken: dict[Path, dict[Path, Stamp]] = {path: {} for path in memory.copies}

    def changes(self) -> Iterator[Callable[[], None]]:
        """Reads the files that have changed, and then lain still since the last call.

        Each function that it gives takes one of them into the memory.
        """
        start = time.monotonic()
        listings = {path: _listing(path) for path in self._memory.copies}
        self.pause = max(PAUSE, 20 * (time.monotonic() - start))
        for path, listing in listings.items():
            store, taken, seen = self._memory.copies[path], self._taken[path], self._seen[path]
            self._seen[path] = {name: stamp for name, (_, stamp) in listing.items()}
            for name in taken.keys() - listing.keys() - seen.keys():
                del taken[name]
                yield partial(self._take, store, name, name == path, [])
            for name, (file, stamp) in listing.items():
                if name not in taken and stamp[0] < self._memory.opened_at and not seen:
                    taken[name] = stamp
                if taken.get(name) != stamp == seen.get(name):
                    taken[name] = stamp
                    if (records := self._read(file)) is not None:
                        yield partial(self._take, store, name, name == path, records)

    def _take(self, store: Store, path: Path, is_whole_store: bool, records: list[Record]) -> None:
        """Pairs that stay are left alone, so that what was derived from them still holds."""
        wanted = {record[:6] for record in records}
        old = store.select(Criteria(None if is_whole_store else [origin_of(path)]))
        store.delete([record.id for record in old if record[:6] not in wanted])
        store.add(records)
        self._memory.drop_replaced()

    def _read(self, file: PairFile) -> list[Record] | None:
        options, report = self._memory.read_options, ImportReport(str(file.path))
        try:
            return list(to_records(file.read(options), origin_of(file.path), options, report))
        except OtherLanguagesError:
            return []
        except (SartorError, OSError):  # its message may quote the file
            log.warning("%s: cannot be read just now; its earlier pairs stay", file.path)
            return None


def _listing(path: Path) -> dict[Path, tuple[PairFile, Stamp]]:
    listing = {}
    with suppress(SartorError, OSError):
        for file in find_files([path])[path]:
            with suppress(OSError):
                status = file.path.stat()
                listing[file.path] = file, (status.st_ctime_ns, status.st_size)
    return listing
