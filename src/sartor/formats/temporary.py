"""Private files that last only while an output is written, or an upload is read."""

import glob
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sartor.errors import SartorError

_NEW = os.O_WRONLY | os.O_CREAT | os.O_EXCL


@contextmanager
def temporary_beside(path: Path) -> Iterator[Path]:
    """Also clears away those that killed runs left for the same path."""
    for left in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError), held(left):
            left.unlink()
    with ExitStack() as stack:
        while True:  # another run may clear it away before it is held
            temporary = _name_beside(path)
            temporary.touch(0o600, exist_ok=False)
            stack.callback(temporary.unlink, missing_ok=True)
            try:
                stack.enter_context(held(temporary))
            except (BlockingIOError, FileNotFoundError):
                continue
            except OSError:  # a file system without locks, where nothing is cleared either
                break
            if temporary.exists():
                break
        yield temporary


@contextmanager
def on_disk(name: str, content: bytes) -> Iterator[Path]:
    """In a private folder, for as long as it is read. Errors name just the file."""
    name = re.sub(r"[^\w.@+ -]", "_", re.split(r"[/\\]", name)[-1])[-60:].strip(". ")
    with TemporaryDirectory(prefix="sartor-") as folder:
        path = Path(folder, name or "text.txt")
        path.write_bytes(content)
        try:
            yield path
        except SartorError as error:
            raise SartorError(error.problem.replace(str(path), path.name), error.remedy) from None


def usual_mode(path: Path) -> int:
    """Its own, or that of a new file in its folder. The umask cannot be read in threads."""
    with suppress(FileNotFoundError):
        return stat.S_IMODE(path.stat().st_mode)
    probe = _name_beside(path)
    descriptor = os.open(probe, _NEW, 0o666)
    try:
        return stat.S_IMODE(os.fstat(descriptor).st_mode)
    finally:
        os.close(descriptor)
        probe.unlink(missing_ok=True)


def _name_beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")


@contextmanager
def held(path: Path) -> Iterator[None]:
    """Raises `BlockingIOError` if a living process holds it."""
    if sys.platform == "win32":  # where a file that is being written cannot be deleted anyway
        yield
    else:
        import fcntl

        with path.open("r+b") as stream:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield
