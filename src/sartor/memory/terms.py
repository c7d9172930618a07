"""Texts as the index sees them: lower-cased words, each hashed to 32 bits."""

import unicodedata
from array import array
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sartor.text.inline import accelerators
from sartor.text.inline.codes import MAY_HOLD_CODES, Kind, find_codes, replace_codes
from sartor.text.words import with_plain_apostrophes, words

VERSION = 2  # of the rules for words; what was derived under others is built again

_ANY_PLACEHOLDER = "\ufffc"


def index_words(text: str) -> list[str]:
    """Paired tags do not count, and every placeholder is the same word."""
    if MAY_HOLD_CODES.search(text):
        text, _ = accelerators.remove(text)
        codes = [
            code for code in find_codes(text) if code.character or code.kind is not Kind.LITERAL
        ]
        blanks = ("" if code.is_paired else code.character or _ANY_PLACEHOLDER for code in codes)
        text = replace_codes(text, zip(codes, blanks, strict=True))
    return words(with_plain_apostrophes(unicodedata.normalize("NFC", text).lower()))


def bare_words(text: str) -> tuple[str, ...]:
    """Without punctuation too: texts that agree in these are duplicates."""
    return tuple(word for word in index_words(text) if word[0].isalnum())


class Texts(NamedTuple):
    """Many texts end to end."""

    terms: NDArray[np.uint32]
    lengths: NDArray[np.int32]


def hash_words(words: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([crc32(word.encode()) for word in words], np.uint32)


def hash_texts(texts: Iterable[str]) -> Texts:
    terms, lengths = array("I"), array("i")
    for text in texts:
        found = index_words(text)
        terms.extend(map(crc32, map(str.encode, found)))
        lengths.append(len(found))
    return Texts(np.array(terms, dtype=np.uint32), np.array(lengths, dtype=np.int32))
