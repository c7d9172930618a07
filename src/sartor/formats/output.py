"""Writes a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sartor.errors import SartorError
from sartor.formats.streams import packing
from sartor.formats.temporary import temporary_beside, usual_mode


def refuse_to_replace(output: Path, inputs: Iterable[Path]) -> None:
    """Everything in a folder that is read counts as an input."""
    places = [output, *output.resolve().parents] if output.exists() else []
    if any(path.exists() and place.samefile(path) for path in inputs for place in places):
        raise SartorError(f"{output}: the output would replace an input")


@contextmanager
def explain_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise SartorError(
            f"{path}: cannot be written; is it open in another program, or read-only?"
        ) from error
    except OSError as error:
        raise SartorError(f"{path}: cannot be written ({error.strerror})") from error


@contextmanager
def write_atomically(path: Path, *, is_private: bool = False) -> Iterator[BinaryIO]:
    """Packed, if its name says so. Until the block ends without an error, `path` is as it was."""
    with explain_write_errors(path):
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as device, packing(device, path) as stream:
                yield stream
            return
        real = path.resolve()
        with temporary_beside(real) as temporary:
            with temporary.open("r+b") as file:
                with packing(file, path) as stream:
                    yield stream
                file.flush()
                os.fsync(file.fileno())
            if not is_private:
                temporary.chmod(usual_mode(real))
            temporary.replace(real)
