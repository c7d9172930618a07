"""Tells whether a file has been written to or replaced, without reading it."""

from pathlib import Path
from typing import NamedTuple


class FileState(NamedTuple):
    inode: int
    size: int
    modified: int
    changed: int  # which a copy that keeps its dates cannot keep

    @staticmethod
    def of(path: Path) -> "FileState | None":
        """None if it is gone."""
        try:
            status = path.stat()
        except OSError:
            return None
        return FileState(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
