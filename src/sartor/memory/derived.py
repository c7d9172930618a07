"""The cache's folders for what is derived from memories. None outlives a pair that it has."""

import json
import shutil
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sartor.cache import cache_root, digest
from sartor.errors import SartorError
from sartor.formats.output import write_atomically
from sartor.memory import terms
from sartor.memory.criteria import Criteria
from sartor.memory.file_state import FileState
from sartor.memory.store import Holding, Store
from sartor.text.languages import Language

# One for each source of a folder: a line of JSON that describes it, then its pairs' fingerprints.
_LISTINGS = "*.source"
LOCK = threading.RLock()  # while it is held, no thread erases a folder

States = dict[str, list[int]]  # by path; empty for a file that is gone


def states_of(files: Iterable[Path]) -> States:
    return {str(file.resolve()): list(FileState.of(file) or ()) for file in files}


class View(NamedTuple):
    """Which of its sources' pairs a folder is derived from."""

    languages: list[str]
    origins: list[str] | None
    held_out: int

    @property
    def criteria(self) -> Criteria:
        return Criteria(self.origins, _in_any_region(self.languages))

    def sees(self, holding: Holding) -> bool:
        is_of_origin = self.origins is None or holding.origin in self.origins
        return is_of_origin and {*_in_any_region(holding[:2])} == {*self.criteria.languages}


def _in_any_region(names: Iterable[str]) -> list[Language]:
    return [replace(Language.parse(name), region="") for name in names]


class Source(NamedTuple):
    """A store, or a file or folder of pairs with its copy."""

    path: Path  # resolved
    store: Store
    states: States | None = None  # of the files that a copy was read from, at that time

    def description(self, view: View) -> dict[str, Any]:
        return {
            "path": str(self.path),
            "view": list(view),
            "version": terms.VERSION,
            "is_store": self.states is None,
            "states": self.states or states_of([self.path]),
        }

    def write_listing(self, listing: Path, view: View) -> None:
        with write_atomically(listing, is_private=True) as stream:
            stream.write(f"{json.dumps(self.description(view))}\n".encode())
            stream.write(self.store.fingerprints(view.criteria).tobytes())


def folder_for(sources: Sequence[Source], view: View) -> Path | None:
    """A private folder for one view of these sources. None if there can be none."""
    if not sources:
        return None
    erase_outdated(sources)
    folder = cache_root() / "memories" / digest([[str(each.path) for each in sources], view])
    try:
        with LOCK:
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(exist_ok=True)
            for number, source in enumerate(sources):
                listing = folder / _LISTINGS.replace("*", str(number))
                if not listing.exists() or _description(listing) != source.description(view):
                    source.write_listing(listing, view)
    except (OSError, SartorError):
        return None
    return folder


def erase_outdated(sources: Sequence[Source]) -> None:
    """Of any memory, whatever may have a pair that is gone. `sources` show what they still have."""
    with suppress(OSError):  # nobody can write there
        _erase(lambda listing: not _is_current(listing, sources))


def erase(sources: Sequence[Source], gone: Sequence[Holding] | None) -> None:
    """What comes from any of them, under any name, and may have those pairs. None means any."""

    def is_void(listing: Path) -> bool:
        listed = _description(listing)
        is_theirs = any(Path(listed["path"]).samefile(source.path) for source in sources)
        return is_theirs and (gone is None or any(map(View(*listed["view"]).sees, gone)))

    _erase(is_void)


def delete(entry: Path) -> None:
    if entry.is_dir():
        shutil.rmtree(entry, ignore_errors=True)
    else:
        entry.unlink(missing_ok=True)


def _is_current(listing: Path, sources: Sequence[Source]) -> bool:
    listed = _description(listing)
    view = View(*listed["view"])
    then, now = listed["states"], states_of(map(Path, listed["states"]))
    if listed["version"] != terms.VERSION or now.keys() != then.keys() or not all(now.values()):
        return False
    if now == then:
        return True
    if source := next((each for each in sources if str(each.path) == listed["path"]), None):
        pairs = np.frombuffer(listing.read_bytes().partition(b"\n")[2], np.int64)
        if has_all := bool(np.isin(pairs, source.store.fingerprints(view.criteria)).all()):
            source.write_listing(listing, view)
        return has_all
    # A store changes with each correction, and whoever removes from it erases the folder.
    return listed["is_store"] and all(
        FileState(*now[name]).inode == FileState(*then[name]).inode for name in now
    )


def _description(listing: Path) -> Any:
    with listing.open("rb") as stream:
        return json.loads(stream.readline())


def _erase(is_void: Callable[[Path], bool]) -> None:
    """A folder with no readable listing goes too: nothing says what it holds."""
    with LOCK:
        for folder in cache_root().glob("memories/*"):
            with suppress(OSError, SartorError, ValueError, LookupError, TypeError):
                if (listings := list(folder.glob(_LISTINGS))) and not any(map(is_void, listings)):
                    continue
            with suppress(FileNotFoundError):  # another process was quicker
                shutil.rmtree(folder)
