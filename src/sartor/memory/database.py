"""The SQLite file of a store: its format, and transactions on it. See docs/memory.md."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sartor.errors import SartorError
from sartor.memory.file_state import FileState

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"SRTR")
WAIT_FOR_WRITER = 600  # seconds

_SCHEMA = f"""
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE origins (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
    CREATE TABLE pairs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        fingerprint INTEGER NOT NULL UNIQUE,
        source_language TEXT NOT NULL,
        target_language TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        origin INTEGER NOT NULL REFERENCES origins,
        context TEXT NOT NULL,
        date INTEGER,
        source_markup TEXT NOT NULL,
        target_markup TEXT NOT NULL
    );
    CREATE TABLE shards (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        source_language TEXT NOT NULL,
        target_language TEXT NOT NULL,
        side TEXT NOT NULL CHECK (side IN ('source', 'target')),
        size INTEGER NOT NULL,
        data BLOB NOT NULL
    )
"""
# Deleted text is overwritten, and none spills into temporary files.
_SETTINGS = "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -65536"


def is_store(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def discard_if_empty(path: Path) -> None:
    """Under the write lock, so that another writer has either finished or will be refused."""
    with (
        suppress(OSError, SartorError),
        closing(Database(path)) as database,
        database.transaction(),
    ):
        if not database.query("SELECT 1 FROM pairs LIMIT 1"):
            path.unlink()


class Database:
    """With no path, it lives in memory. Threads may share it.

    It always works on the file that is at its path now, whatever other programs have done there.
    """

    def __init__(self, path: Path | None, functions: Sequence[Callable[..., bool]] = ()) -> None:
        self.path, self._file = path, path and path.absolute()
        self._functions, self._lock = functions, threading.RLock()
        self._generation, self._is_set_up = 0, False
        if path and not path.exists():
            path.touch(mode=0o600)
        self._state = self._look()
        with self._explained():
            self._connection = self._connect()
        if self._is_blank():
            with self.transaction():
                for statement in _SCHEMA.split(";") if self._is_blank() else []:
                    self.query(statement)
        with self._guarded():
            self._refuse_other_formats()
        self._is_set_up = True

    @property
    def generation(self) -> int:
        """When it changes, a row id may stand for another row than before."""
        with self._guarded():
            return self._generation

    @property
    def revision(self) -> tuple[int, int]:
        """Changes whenever a row may have."""
        with self._guarded():
            return self._generation, self._connection.total_changes

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. Inside another, it is part of that one."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            while write and self._look() != self._state:  # it changed during the wait for the lock
                self._connection.rollback()
                self._follow_file()
                self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            except BaseException:
                self._generation += write
                self._connection.rollback()
                raise
            finally:
                if write:
                    self._note_own_write()

    @contextmanager
    def refilling(self, table: str) -> Iterator[None]:
        """A transaction in which the table starts out empty, even if its pages are damaged."""
        is_sound = False
        with suppress(SartorError):
            is_sound = self.query(f"PRAGMA quick_check({table})") == [("ok",)]
        with self.transaction():
            if is_sound:
                self.query(f"DELETE FROM {table}")
            else:
                self._abandon(table)
            yield
        if not is_sound:
            with suppress(SartorError):  # until the next time, its pages only take up room
                self.vacuum()

    def vacuum(self) -> None:
        with self._guarded():
            self._connection.execute("VACUUM")
            self._note_own_write()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._guarded():
            return self._connection.execute(sql, parameters).fetchall()

    def stream(self, sql: str, *parameters: object) -> Iterator[Any]:
        """Rows one by one. Only for use inside a transaction."""
        return self._connection.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._guarded():
            self._connection.executemany(sql, rows)

    def read_blob(self, table: str, column: str, row: int) -> bytes:
        with self._guarded(), self._connection.blobopen(table, column, row, readonly=True) as blob:
            return blob.read()

    def _connect(self) -> sqlite3.Connection:
        name = f"{self._file.as_uri()}?mode=rw" if self._file else ":memory:"
        connection = sqlite3.connect(
            name, WAIT_FOR_WRITER, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.executescript(_SETTINGS)
        for function in self._functions:
            connection.create_function(function.__name__, -1, function)
        return connection

    def _look(self) -> FileState | None:
        return FileState.of(self._file) if self._file else None

    def _follow_file(self) -> None:
        """SQLite would keep a file that has been replaced, or its pages of one overwritten."""
        state = self._look()
        if self._file and not state:
            raise SartorError(f"{self.path}: the store has been deleted or moved")
        if state != self._state:
            old, self._connection = self._connection, self._connect()
            old.close()
            self._generation += 1
            if self._is_set_up:
                self._refuse_other_formats()
            self._state = state

    def _note_own_write(self) -> None:
        state = self._look()
        if state and self._state and state.inode == self._state.inode:
            self._state = state

    def _refuse_other_formats(self) -> None:
        (application,), (version,) = (
            self._connection.execute(f"PRAGMA {name}").fetchone()
            for name in ("application_id", "user_version")
        )
        if application != APPLICATION_ID:
            raise SartorError(f"{self.path}: a database, but not a Sartor store")
        if version != FORMAT_VERSION:
            raise SartorError(f"{self.path}: store format {version} needs a newer Sartor")

    def _abandon(self, table: str) -> None:
        """To delete rows, SQLite would follow bad pointers, maybe into another table."""
        ((creation,),) = self.query("SELECT sql FROM sqlite_master WHERE name = ?", table)
        self.query("PRAGMA writable_schema = ON")
        try:
            self.query("DELETE FROM sqlite_master WHERE name = ?", table)
        finally:
            self.query("PRAGMA writable_schema = RESET")
        self.query(creation)

    def _is_blank(self) -> bool:
        return not self.query("SELECT 1 FROM sqlite_master")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock, self._explained():
            if not self._connection.in_transaction:
                self._follow_file()
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise SartorError(f"{self.path or 'memory'}: {error}") from error
