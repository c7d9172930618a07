"""Takes a model to a machine that shares no disk with this one."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from sartor.engines.model_folder import MANIFEST, PAIRS
from sartor.engines.neural import hub
from sartor.engines.neural.engine import ModelSpec, NeuralEngine
from sartor.engines.neural.loading import load_neural
from sartor.errors import SartorError
from sartor.text.languages import Languages


class PortableModel(NamedTuple):
    """Its pickle holds the model's files, and loads as an engine."""

    model: ModelSpec
    precision: str | None  # or each machine takes its fastest

    def __reduce__(self) -> tuple[Any, ...]:
        name, folder, fingerprint, languages, *_ = self.model
        known = hub.SETTINGS_FILES.union(*hub.VOCABULARY_FILES, [MANIFEST, PAIRS])
        paths = [*hub.weight_files(folder), *folder.glob("*.index.json")]
        paths += (path for path in folder.iterdir() if path.name in known)
        files = {path.name: path.read_bytes() for path in paths}
        if hub.fingerprint(folder) != fingerprint:
            raise SartorError(f"{name}: the model has changed since it was loaded")
        return _loaded, (name, fingerprint, files, languages, self.precision)


def _loaded(
    name: str,
    fingerprint: str,
    files: dict[str, bytes],
    languages: Languages,
    precision: str | None,
) -> NeuralEngine:
    """From links to files that have no name, so that none stays even if the process is killed."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        for own, content in files.items():
            file = stack.enter_context(tempfile.TemporaryFile())
            file.write(content)
            file.seek(0)
            Path(folder, own).symlink_to(f"/dev/fd/{file.fileno()}")
        engine = load_neural(folder, languages, "cpu", precision)
    engine.name, engine.model = name, engine.model._replace(fingerprint=fingerprint)
    return engine
