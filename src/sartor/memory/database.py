"""An SQLite file of Sartor's, and transactions on it."""

import sqlite3
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from sartor.errors import SartorError
from sartor.memory.file_state import FileState
from sartor.memory.heap import trim_heap

WAIT_FOR_WRITER = 600  # seconds

# Deleted text is overwritten, and none spills into temporary files.
_SETTINGS = "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -65536"


def is_store(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


class Schema(NamedTuple):
    noun: str  # for such a file, in messages
    application: bytes
    version: int
    tables: str

    @property
    def statements(self) -> list[str]:
        return [
            f"PRAGMA application_id = {int.from_bytes(self.application)}",
            f"PRAGMA user_version = {self.version}",
            *self.tables.split(";"),
        ]


@dataclass
class _Session:
    """A connection, and what it has seen of the file."""

    state: FileState | None
    connection: sqlite3.Connection
    generation: int = 0
    writes: int = 0
    is_copy: bool = False
    lock: threading.RLock = field(default_factory=threading.RLock)


class Database:
    """With no path, it lives in memory. Threads may share it.

    It always works on the file that is at its path now, whatever other programs have done there.
    """

    def __init__(
        self, path: Path | None, schema: Schema, functions: Sequence[Callable[..., bool]] = ()
    ) -> None:
        self.path, self._file, self._schema = path, path and path.absolute(), schema
        self._functions, self._is_set_up = functions, False
        self._writing, self._writer = threading.RLock(), threading.local()
        if path and not path.exists():
            path.touch(mode=0o600)
        with self._explained():
            self._shared = _Session(self._look(), self._connect(self._file))
        if self._is_blank():
            with self.transaction():
                for statement in schema.statements if self._is_blank() else []:
                    self.query(statement)
        with self._session() as session:
            self._refuse_other_formats(session.connection)
        self._is_set_up = True

    @property
    def generation(self) -> int:
        """When it changes, a row id may stand for another row than before."""
        return self.revision[0]

    @property
    def revision(self) -> tuple[int, int]:
        """Changes whenever a row may have."""
        with self._session() as session:
            return session.generation, session.writes

    def close(self) -> None:
        with self._writing, self._shared.lock:
            self._shared.connection.close()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. Inside another, it is part of that one."""
        with self._writing if write else nullcontext(), self._session() as session:
            if session.connection.in_transaction:
                yield
                return
            session.connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            while write and self._look() != session.state:  # it changed during the wait
                session.connection.rollback()
                self._follow_file(session)
                session.connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                session.connection.commit()
            except BaseException:
                session.generation += write
                session.connection.rollback()
                raise
            finally:
                if write:
                    self._record_own_write(session)

    @contextmanager
    def isolated(self) -> Iterator[None]:
        """For a long write. Until it ends, other threads read a copy in memory, and do not wait.

        WAL mode would do that too, but a store could then not be copied or replaced as one file.
        """
        with self._writing:
            shared = self._shared
            if shared.is_copy or threading.active_count() == 1:
                yield
                return
            generation, copy = self.generation, self._connect(None)
            with self._scanning() as connection:
                connection.backup(copy)
            with shared.lock:
                own = self._writer.session = replace(shared, lock=threading.RLock())
                shared.connection, shared.generation, shared.is_copy = copy, generation, True
            try:
                yield
            finally:
                with shared.lock:
                    vars(shared).update(vars(own), lock=shared.lock)
                del self._writer.session
                copy.close()
                trim_heap()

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

    def serialized(self) -> bytes:
        with self._session() as session:
            return session.connection.serialize()

    def restore(self, serialized: bytes) -> None:
        """For one that lives in memory."""
        with self._session() as session:
            session.connection.deserialize(serialized)
            session.generation += 1

    def vacuum(self) -> None:
        with self._writing, self._session() as session:
            session.connection.execute("VACUUM")
            self._record_own_write(session)

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._session() as session:
            return session.connection.execute(sql, parameters).fetchall()

    def has(self, table: str) -> bool:
        """Some are made only when they are needed."""
        return bool(self.query("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def stream(self, sql: str, *parameters: object) -> Generator[Any, None, None]:
        """Rows one by one, for a query that may take long."""
        with self._scanning() as connection, closing(connection.execute(sql, parameters)) as rows:
            yield from rows

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._session() as session:
            session.connection.executemany(sql, rows)

    def read_blob(self, table: str, column: str, row: int) -> bytes:
        with (
            self._session() as session,
            session.connection.blobopen(table, column, row, readonly=True) as blob,
        ):
            return blob.read()

    def _connect(self, file: Path | None) -> sqlite3.Connection:
        name = f"{file.as_uri()}?mode=rw" if file else ":memory:"
        connection = sqlite3.connect(
            name, WAIT_FOR_WRITER, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.executescript(_SETTINGS)
        for function in self._functions:
            connection.create_function(function.__name__, -1, function)
        return connection

    def _look(self) -> FileState | None:
        return FileState.of(self._file) if self._file else None

    def _follow_file(self, session: _Session) -> None:
        """SQLite would keep a file that has been replaced, or its pages of one overwritten."""
        state = self._look()
        if self._file and not state:
            raise SartorError(f"{self.path}: the {self._schema.noun} has been deleted or moved")
        if state != session.state:
            old, session.connection = session.connection, self._connect(self._file)
            old.close()
            session.generation += 1
            if self._is_set_up:
                self._refuse_other_formats(session.connection)
            session.state = state

    def _record_own_write(self, session: _Session) -> None:
        session.writes += 1
        state = self._look()
        if state and session.state and state.inode == session.state.inode:
            session.state = state

    def _refuse_other_formats(self, connection: sqlite3.Connection) -> None:
        (application,), (version,) = (
            connection.execute(f"PRAGMA {name}").fetchone()
            for name in ("application_id", "user_version")
        )
        noun = self._schema.noun
        if application != int.from_bytes(self._schema.application):
            raise SartorError(f"{self.path}: a database, but not a Sartor {noun}")
        if version != self._schema.version:
            raise SartorError(f"{self.path}: {noun} format {version} needs a newer Sartor")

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
    def _session(self) -> Iterator[_Session]:
        session = getattr(self._writer, "session", self._shared)
        with session.lock, self._explained():
            if not (session.is_copy or session.connection.in_transaction):
                self._follow_file(session)
            yield session

    @contextmanager
    def _scanning(self) -> Iterator[sqlite3.Connection]:
        """If it can be, a connection of its own, so that other threads go on reading."""
        with self._session() as session:
            if not self._file or session.is_copy or session.connection.in_transaction:
                yield session.connection
                return
        with self._explained(), closing(self._connect(self._file)) as connection:
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise SartorError(f"{self.path or 'memory'}: {error}") from error
