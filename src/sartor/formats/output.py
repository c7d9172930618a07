"""Writes a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sartor.errors import SartorError


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """Until the block ends without an error, `path` stays as it was."""
    if path.is_dir():
        raise SartorError(f"{path}: a folder, where a file name is needed")
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except PermissionError as error:
        raise SartorError(
            f"{path}: cannot be written; is it open in another program, or read-only?"
        ) from error
    except OSError as error:
        if error.filename not in (None, str(draft)):
            raise
        raise SartorError(f"{path}: cannot be written ({error.strerror})") from error
    finally:
        draft.unlink(missing_ok=True)
