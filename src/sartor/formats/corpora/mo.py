"""Gettext's compiled catalogues.

polib and the standard library leave out system-dependent messages, such as those with `%<PRIu64>`.
"""

import re
import struct
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import polib

from sartor.errors import SartorError
from sartor.formats.streams import read_bytes

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}  # by the magic number
_LAST_PIECE = 0xFFFFFFFF
_MAX_READS = 10  # of each byte, on average: strings may share bytes, but only a bomb's all do


def read_mo(path: Path) -> polib.MOFile:
    try:
        return _catalogue(dict(_Tables(read_bytes(path)).messages()))
    except (ValueError, LookupError) as error:
        raise SartorError(f"{path}: not a readable MO file ({error})") from error


def _catalogue(messages: dict[bytes, bytes]) -> polib.MOFile:
    header = messages.pop(b"", b"")
    declared = re.search(rb"charset=(?!CHARSET)([\w:.-]+)", header)
    encoding = declared[1].decode() if declared else "utf-8"
    catalogue = polib.MOFile()
    fields = (line.partition(":") for line in header.decode(encoding, "replace").splitlines())
    catalogue.metadata = {name: value.strip() for name, _, value in fields}
    for original, translation in messages.items():
        context, _, text = original.decode(encoding).rpartition("\x04")
        singular, _, plural = text.partition("\0")
        forms = translation.decode(encoding).split("\0")
        entry = polib.MOEntry(msgctxt=context, msgid=singular, msgid_plural=plural, msgstr=forms[0])
        entry.msgstr_plural = dict(enumerate(forms)) if plural else {}
        catalogue.append(entry)
    return catalogue


class _Tables:
    def __init__(self, data: bytes) -> None:
        if data[:4] not in _BYTE_ORDERS:
            raise ValueError("it does not begin as one")
        self._data, self._order = data, _BYTE_ORDERS[data[:4]]
        self._allowance = _MAX_READS * len(data)

    def messages(self) -> Iterator[tuple[bytes, bytes]]:
        revision, size, originals, translations = self._numbers(4, 4)
        major, minor = divmod(revision, 1 << 16)
        if major > 1:
            raise ValueError(f"its revision is {major}")
        yield from zip(
            self._strings(originals, size), self._strings(translations, size), strict=True
        )
        if minor:
            macro_count, macro_table, size, *tables = self._numbers(28, 5)
            names = (name.rstrip(b"\0") for name in self._strings(macro_table, macro_count))
            macros = [name if name == b"I" else b"<%s>" % name for name in names]  # `%Id` is bare
            for starts in zip(*(self._numbers(table, size) for table in tables), strict=True):
                original, translation = (b"".join(self._pieces(at, macros)) for at in starts)
                yield original.removesuffix(b"\0"), translation.removesuffix(b"\0")

    def _strings(self, table: int, size: int) -> list[bytes]:
        numbers = self._numbers(table, 2 * size)
        return list(map(self._bytes, numbers[1::2], numbers[::2]))

    def _pieces(self, start: int, macros: list[bytes]) -> Iterator[bytes]:
        """Of a system-dependent string: text and macros in turn."""
        (offset,) = self._numbers(start, 1)
        for at in count(start + 4, 8):
            length, macro = self._numbers(at, 2)
            yield self._bytes(offset, length)
            if macro == _LAST_PIECE:
                return
            self._spend(len(macros[macro]))
            yield macros[macro]
            offset += length

    def _numbers(self, offset: int, size: int) -> tuple[int, ...]:
        data = self._bytes(offset, 4 * size)
        return struct.unpack(f"{self._order}{size}I", data)

    def _bytes(self, offset: int, length: int) -> bytes:
        if offset + length > len(self._data):
            raise ValueError("it is cut short")
        self._spend(length)
        return self._data[offset : offset + length]

    def _spend(self, length: int) -> None:
        self._allowance -= length
        if self._allowance < 0:
            raise ValueError("its strings overlap")
