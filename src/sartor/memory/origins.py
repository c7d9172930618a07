"""An origin is a label, or else the full path of the file that a pair came from."""

from collections.abc import Collection, Sequence
from pathlib import Path, PureWindowsPath

from sartor.cache import digest
from sartor.errors import SartorError
from sartor.memory.criteria import refuse_blank

CORRECTIONS = "corrections"  # their origin, if they are given none


def origin_of(path: Path) -> str:
    """The whole path, since two clients may both send a `memory.tmx`."""
    return path.resolve().as_posix()


def exported_origin(origin: str) -> str:
    """A digest stands for a file's folder, which may name the user and other clients."""
    if not PureWindowsPath(origin).root:  # which reads the paths of any system
        return origin
    return f"{digest(origin)[:8]}/{PureWindowsPath(origin).name}"


def resolve_origins(names: Sequence[str], known: Collection[str]) -> list[str]:
    """A name is a label, a file, a folder, or the end of a file's path if that is unique."""
    resolved: list[str] = []
    for name in names:
        refuse_blank("an origin", name)
        path = origin_of(Path(name))
        found = [name] if name in known else [o for o in known if f"{o}/".startswith(f"{path}/")]
        if not found:
            found = [origin for origin in known if origin.endswith(f"/{Path(name).as_posix()}")]
            if len(found) > 1:
                raise SartorError(f"the origin {name} may be {' or '.join(found)}; give more of it")
        if not found:
            raise SartorError(f"no pairs have the origin {name}; `sartor memory info` lists them")
        resolved += found
    return resolved
