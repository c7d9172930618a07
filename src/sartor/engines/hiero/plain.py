"""Text for the grammar tools: tokenised as in other toolkits, with no class tokens or joiners."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.alignment.aligner import Aligner
from sartor.engines.hiero.extraction.corpus import Bitext
from sartor.engines.hiero.tokens import JOINER, fold, tokenise
from sartor.engines.hiero.vocabulary import Sentences, SymbolTable
from sartor.errors import SartorError
from sartor.formats.text_files import open_text, read_lines

_TOKEN = re.compile(r"[^\0- ]+")
_MARKUP = re.compile(r"\|\|\||\[.+\]|</?s>")  # what a grammar or a language model would misread
_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


class TokenisedPair(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[tuple[int, int]] | None = None


def tokens_of(text: str, *, is_tokenised: bool) -> list[str]:
    """Raw text is cut as the engine cuts it, and put in lower case."""
    if not is_tokenised:
        text = " ".join(fold(token) for token in tokenise(text) if token != JOINER)
    return [
        f"&#{ord(t[0])};{t[1:]}" if t[0] in "|[<" and _MARKUP.fullmatch(t) else t
        for t in _TOKEN.findall(text)
    ]


def read_sentences(path: Path, encoding: str | None, *, is_tokenised: bool) -> Iterator[list[str]]:
    with open_text(path, encoding, ()) as stream:
        for line in read_lines(stream, str(path)):
            yield tokens_of(line, is_tokenised=is_tokenised)


def read_tokenised_pairs(path: Path, encoding: str | None) -> Iterator[TokenisedPair]:
    """One for every line: source, target and optionally links, parted by tabs or ` ||| `."""
    with open_text(path, encoding, ()) as stream:
        for number, line in enumerate(read_lines(stream, str(path)), 1):
            fields = line.split("\t" if "\t" in line else "|||") if line.strip() else ["", ""]
            if len(fields) not in (2, 3):
                raise SartorError(f"{path}, line {number}: not a source, a tab and a target")
            pair = TokenisedPair(*(tokens_of(side, is_tokenised=True) for side in fields[:2]))  # type: ignore[arg-type]
            if len(fields) == 3:
                found = [_LINK.fullmatch(link) for link in fields[2].split()]
                links = [(int(link[1]), int(link[2])) for link in found if link]
                if None in found or any(
                    i >= len(pair.source) or j >= len(pair.target) for i, j in links
                ):
                    raise SartorError(
                        f"{path}, line {number}: the third column is not links between its words"
                    )
                pair = pair._replace(links=sorted(set(links)))
            yield pair


def as_bitext(pairs: Iterable[TokenisedPair], vocabulary: SymbolTable) -> Bitext:
    """The pairs are aligned here, unless they bring links of their own."""
    sources, targets, given, brings_links = [""], [""], [], set()
    for pair in pairs:
        if pair.source and pair.target:
            brings_links.add(pair.links is not None)
        given += [(len(sources) + i, len(targets) + j) for i, j in pair.links or ()]
        sources += [*map(sys.intern, pair.source), ""]
        targets += [*map(sys.intern, pair.target), ""]
    source, target = (Sentences.of(vocabulary.add(side)) for side in (sources, targets))
    if len(brings_links) > 1:
        raise SartorError("some pairs have a column of links and some do not; give all or none")
    if given:
        return Bitext(source, source.words, target, np.array(given, np.int32))
    links = Aligner.train(source, target, vocabulary).align(source, target, vocabulary)
    return Bitext(source, source.words, target, links)
