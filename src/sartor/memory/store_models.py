"""The folder beside a store, with the models trained for it. None outlives a pair that it learnt.

A correction takes a pair out of the store, but is no erasure. So a learnt pair that is corrected
is kept here, where it counts as the store's, and where a later erasure finds it.
"""

import json
import os
import secrets
import shutil
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sartor.errors import SartorError
from sartor.formats.corpora.readers import MODELS_SUFFIX
from sartor.formats.output import explain_write_errors, write_atomically
from sartor.memory.criteria import Criteria
from sartor.memory.derived import View
from sartor.memory.splitting import Fingerprints, fingerprints_of
from sartor.memory.store import Record, Store
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language, Languages

_FOLDERS = f"*.{'[0-9a-f]' * 8}"  # one for each run of training
_DESCRIPTION, _PAIRS, _MODEL = "run.json", "run.npz", "model"
_ERASED = ".erased"  # the description of a run that an erasure has deleted
_DAMAGE = OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile

Origins = tuple[str, ...] | None  # sorted; None means all


class Base(NamedTuple):
    """A pretrained model."""

    name: str  # on the hub, or its folder's full path
    fingerprint: str


class RunPairs(NamedTuple):
    """What became of the pairs in a run's scope."""

    learnt: Fingerprints  # by this run, or by the model that it started from
    training: Fingerprints  # this run's, in order
    validation: Fingerprints  # some of the next
    held_out: Fingerprints
    suspects: Fingerprints
    known: Fingerprints  # all that there were


class StoreModel(NamedTuple):
    """One run of training, which may be unfinished or erased."""

    path: Path
    languages: Languages
    origins: Origins
    base: Base
    start: str  # the name of the run that it goes on from, if any
    size: int  # of its scope, in pairs
    date: int  # nanoseconds since 1970

    @property
    def folder(self) -> Path:
        """A model folder like any other, once the run is finished."""
        return self.path / _MODEL

    @property
    def state_file(self) -> Path:
        return state_file_of(self.folder)

    @property
    def is_erased(self) -> bool:
        return self.path.suffix == _ERASED

    @property
    def is_finished(self) -> bool:
        return self.folder.is_dir()

    def serves(self, languages: Languages) -> bool:
        return all(map(Language.serves, self.languages, languages))

    def pairs(self) -> RunPairs:
        try:
            with np.load(self.path / _PAIRS) as stored:
                return RunPairs(**stored)
        except _DAMAGE as error:
            raise SartorError(f"{self.path}: damaged; delete it") from error

    def lies_within(self, pairs: Fingerprints) -> bool:
        """Whether all that it has learnt is among them."""
        with suppress(SartorError):
            return bool(np.isin(self.pairs().learnt, pairs).all())
        return False

    def write(self, pairs: RunPairs) -> None:
        with write_atomically(self.path / _PAIRS, is_private=True) as stream:
            np.savez(stream, **pairs._asdict())
        with write_atomically(self.path / _DESCRIPTION, is_private=True) as stream:
            stream.write(json.dumps([list(map(str, self.languages)), *self[2:]]).encode())

    def delete(self) -> None:
        _delete(self.path)

    @staticmethod
    def read(path: Path) -> "StoreModel | None":
        with suppress(SartorError, *_DAMAGE):
            file = path if path.suffix == _ERASED else path / _DESCRIPTION
            (source, target), origins, base, *rest = json.loads(file.read_bytes())
            languages = Language.parse(source), Language.parse(target)
            return StoreModel(path, languages, origins and tuple(origins), Base(*base), *rest)
        return None


class StoreModels:
    def __init__(self, store: Store, path: Path) -> None:
        """`path` is the store's, resolved."""
        self.store, self.store_name = store, str(store.database.path)
        self.folder = path.with_name(path.name + MODELS_SUFFIX)
        self._superseded_file = self.folder / "superseded.sartor"

    @property
    def revision(self) -> list[Path]:
        """Changes whenever a model is finished or deleted."""
        return sorted(self.folder.glob(f"{_FOLDERS}/{_MODEL}"))

    def listed(self) -> list[StoreModel]:
        """The latest first."""
        paths = (path for end in ("", _ERASED) for path in self.folder.glob(_FOLDERS + end))
        return sorted(filter(None, map(StoreModel.read, paths)), key=lambda each: -each.date)

    def create(self) -> None:
        with explain_write_errors(self.folder):
            self.folder.mkdir(mode=0o700, exist_ok=True)

    def begin(
        self,
        languages: Languages,
        origins: Origins,
        base: Base,
        start: StoreModel | None,
        size: int,
        pairs: RunPairs,
    ) -> StoreModel:
        """From now on, an erasure of one of those pairs deletes the run."""
        path = self.folder / f"{languages[0]}_{languages[1]}.{secrets.token_hex(4)}"
        previous = start.path.name if start else ""
        run = StoreModel(path, languages, origins, base, previous, size, time.time_ns())
        with explain_write_errors(self.folder):
            path.mkdir(mode=0o700)
        run.write(pairs)
        return run

    def superseded(self, languages: Languages, origins: Origins) -> list[Pair]:
        with self._superseded() as store:
            return list(_pairs_in(store, languages, origins))

    def supersede(self, record: Record) -> None:
        """To be called before a correction takes that pair out of the store."""
        is_stored = Criteria(fingerprints=[record.fingerprint])
        if self._learnt_of([record]) and list(self.store.select(is_stored)):
            with self._superseded(creates=True) as store:
                store.add([record])

    def erase(self, criteria: Criteria) -> None:
        """To be called once the store has erased those pairs."""
        if not self.folder.is_dir():
            return
        with self._superseded() as store:
            store.remove(criteria)
            if old := list(store.select(Criteria())):
                # A pair goes with the correction that stood for it.
                records = self.store.select(Criteria(sorted({each.origin for each in old})))
                left = {(r.origin, r.context, text) for r in records for text in r[2:4]}
                _remove(store, [r for r in old if (r.origin, r.context, r.source) not in left])
        self.tidy()
        for path in self.folder.glob(f"{_FOLDERS}*"):
            if not StoreModel.read(path):  # nothing says what it holds
                _delete(path)

    def tidy(self) -> None:
        """Deletes each run that has learnt a pair which its scope no longer has."""

        @cache
        def present(languages: Languages, origins: Origins) -> Fingerprints:
            pairs = list(_pairs_in(self.store, languages, origins))
            return fingerprints_of(pairs + self.superseded(languages, origins))

        for run in self.listed():
            if not len(pairs := present(run.languages, run.origins)):
                run.delete()  # and with it the names of origins that have gone
            elif not (run.is_erased or run.lies_within(pairs)):
                with suppress(FileNotFoundError):  # another process was quicker
                    (run.path / _DESCRIPTION).rename(f"{run.path}{_ERASED}")
                run.delete()
        with self._superseded() as store:
            old = list(store.select(Criteria()))
            _remove(store, list(set(old) - self._learnt_of(old)))

    def _learnt_of(self, records: Sequence[Record]) -> set[Record]:
        found: set[Record] = set()
        for run in self.listed() if records else ():
            with suppress(SartorError):
                own = fingerprints_of(_as_pair(each, run.languages) for each in records)
                found.update(compress(records, np.isin(own, run.pairs().learnt)))
        return found

    @contextmanager
    def _superseded(self, *, creates: bool = False) -> Iterator[Store]:
        file = self._superseded_file
        store = Store(file if creates or os.access(file, os.R_OK) else None)
        with closing(store.database):
            yield store


def state_file_of(folder: Path) -> Path:
    """Holds the state of the run that is to fill a model's folder, until it is finished."""
    return folder.with_name(f"{folder.name}.unfinished")


def _as_pair(record: Record, languages: Languages) -> Pair:
    return Pair(*record.towards(*languages)[2:4])


def _pairs_in(store: Store, languages: Languages, origins: Origins) -> Iterator[Pair]:
    view = View(list(map(str, languages)), None if origins is None else list(origins), 0)
    return (_as_pair(record, languages) for record in store.select(view.criteria))


def _remove(store: Store, records: Sequence[Record]) -> None:
    if records:
        store.remove(Criteria(fingerprints=[each.fingerprint for each in records]))


def _delete(path: Path) -> None:
    """A folder is renamed first, so that a run that is under way can write nothing more there."""
    with explain_write_errors(path), suppress(FileNotFoundError):
        if path.is_dir():
            shutil.rmtree(path.rename(f"{path}.old"))
        else:
            path.unlink()
