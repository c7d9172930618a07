"""The cache's folders for what is derived from memories. None outlives a pair that it has."""

import json
import shutil
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sartor.cache import cache_root, digest
from sartor.errors import SartorError
from sartor.formats.output import write_atomically
from sartor.memory import terms
from sartor.memory.file_state import FileState
from sartor.memory.store import Store

# One for each source of a folder: a line of JSON that describes it, then its pairs' fingerprints.
_LISTINGS = "*.source"
_LOCK = threading.RLock()  # or a folder would be erased before it has its listings

States = dict[str, list[int]]  # by path; empty for a file that is gone


def states_of(files: Iterable[Path]) -> States:
    return {str(file.resolve()): list(FileState.of(file) or ()) for file in files}


class Source(NamedTuple):
    """A store, or a file or folder of pairs with its copy."""

    path: Path  # resolved
    store: Store
    states: States | None = None  # of the files that a copy was read from, at that time

    def description(self) -> dict[str, Any]:
        return {
            "path": str(self.path),
            "version": terms.VERSION,
            "is_store": self.states is None,
            "states": self.states or states_of([self.path]),
        }

    def write_listing(self, listing: Path) -> None:
        with write_atomically(listing, is_private=True) as stream:
            stream.write(f"{json.dumps(self.description())}\n".encode())
            stream.write(self.store.fingerprints().tobytes())


def derived_folder(sources: Sequence[Source], view: object) -> Path | None:
    """A private folder for one view of these sources. None if there can be none."""
    if not sources:
        return None
    erase_outdated(sources)
    folder = cache_root() / "memories" / digest([[str(each.path) for each in sources], view])
    try:
        with _LOCK:
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(exist_ok=True)
            for number, source in enumerate(sources):
                listing = folder / _LISTINGS.replace("*", str(number))
                if not listing.exists() or _description(listing) != source.description():
                    source.write_listing(listing)
    except (OSError, SartorError):
        return None
    return folder


def erase_outdated(sources: Sequence[Source]) -> None:
    """Of any memory, whatever may have a pair that is gone. `sources` show what they still have."""
    with suppress(OSError):  # nobody can write there
        _erase(lambda listing: not _is_current(listing, sources))


def erase_derived(sources: Sequence[Source]) -> None:
    """All that comes from any of them, under any name."""

    def is_theirs(listing: Path) -> bool:
        path = Path(_description(listing)["path"])
        return any(path.samefile(source.path) for source in sources)

    _erase(is_theirs)


def _is_current(listing: Path, sources: Sequence[Source]) -> bool:
    listed = _description(listing)
    then, now = listed["states"], states_of(map(Path, listed["states"]))
    if listed["version"] != terms.VERSION or now.keys() != then.keys() or not all(now.values()):
        return False
    if now == then:
        return True
    if source := next((each for each in sources if str(each.path) == listed["path"]), None):
        pairs = np.frombuffer(listing.read_bytes().partition(b"\n")[2], np.int64)
        if has_all := bool(np.isin(pairs, source.store.fingerprints()).all()):
            source.write_listing(listing)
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
    with _LOCK:
        for folder in cache_root().glob("memories/*"):
            with suppress(OSError, SartorError, ValueError, LookupError, TypeError):
                if (listings := list(folder.glob(_LISTINGS))) and not any(map(is_void, listings)):
                    continue
            with suppress(FileNotFoundError):  # another process was quicker
                shutil.rmtree(folder)
