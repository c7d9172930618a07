"""The finished runs of a study, so that one that is interrupted goes on where it stopped."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from sartor.formats.output import write_atomically


class Runs(NamedTuple):
    folder: Path
    digest: str  # of all that a run depends on

    def get(self, name: str) -> Any:
        """None if there is no such run for the same data."""
        try:
            stored = json.loads(self._path(name).read_bytes())
            return stored["run"] if stored["digest"] == self.digest else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def keep(self, name: str, run: object) -> None:
        with write_atomically(self._path(name), is_private=True) as stream:
            stream.write(
                json.dumps({"digest": self.digest, "run": run}, ensure_ascii=False).encode()
            )

    def _path(self, name: str) -> Path:
        return self.folder / f"run {name}.json"
