"""A file of regular expressions, one a line. A line that starts with `# ` is a comment."""

from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.text_files import read_text
from sartor.text.inline.protection import checked


def read_patterns(path: Path, encoding: str | None = None) -> tuple[str, ...]:
    patterns = []
    for number, line in enumerate(map(str.strip, read_text(path, encoding, ()).lines), 1):
        try:
            patterns += [checked(line)] if line and not f"{line} ".startswith("# ") else []
        except SartorError as error:
            raise SartorError(f"{path}, line {number}: {error}") from None
    return tuple(patterns)
