"""Turns pairs of masked text into what rules are extracted from.

Source words are folded to lower case. A target keeps its case, but for the capital that only
starts a sentence. Codes, numbers and rare names that a pair carries over become class tokens,
so that what is learnt around one holds for all of its kind.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.alignment.aligner import Aligner
from sartor.engines.hiero.extraction.corpus import Bitext
from sartor.engines.hiero.hashing import ABSENT, HashTable, number_keys
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.tokens import TokenKind, find_reserved, fold, kind_of, tokenise
from sartor.engines.hiero.vocabulary import (
    CODE_CLASS,
    NAME_CLASS,
    NUMBER_CLASS,
    Sentences,
    SymbolTable,
)
from sartor.text.inline.masking import Pair, mask, mask_pair
from sartor.text.segmentation import Sentence

MAX_BYTES = 3000  # on one side of a pair: about 500 words
CLASS_TOKENS = {
    TokenKind.CODE: CODE_CLASS,
    TokenKind.NUMBER: NUMBER_CLASS,
    TokenKind.WORD: NAME_CLASS,
}
_CONTRACTED = re.compile(r"\b([A-Za-z]+)n['’]t\b")
_IRREGULAR = {
    "ca": "cannot",
    "Ca": "Cannot",
    "wo": "will not",
    "Wo": "Will not",
    "sha": "shall not",
}
RARE = 2  # a name that the sources have more often is a word like any other


def is_fitting(pair: Pair) -> bool:
    return max(len(side.encode()) for side in pair) <= MAX_BYTES


def masked_pairs(pairs: Iterable[Pair]) -> dict[Pair, Pair]:
    """Those that can be learnt from, each with its masked form."""
    masked = {pair: mask_pair(pair, [find_reserved]) for pair in pairs if is_fitting(pair)}
    return {
        raw: pair._replace(source=spell_out(pair.source))
        for raw, pair in masked.items()
        if pair and all(map(str.strip, pair))
    }


def spell_out(source: str) -> str:
    """`doesn't` is `does not`, so that a memory with one teaches the other."""
    return _CONTRACTED.sub(lambda found: _IRREGULAR.get(found[1], f"{found[1]} not"), source)


class Tokenised(NamedTuple):
    forms: Sentences
    folded: Sentences

    @staticmethod
    def of(texts: Sequence[str], vocabulary: SymbolTable) -> "Tokenised":
        forms = vocabulary.text(map(tokenise, texts))
        folded = vocabulary.converted(forms.words, lambda word: vocabulary[fold(word)])
        return Tokenised(forms, forms._replace(words=folded))

    def only(self, sentences: Array) -> "Tokenised":
        return Tokenised(self.forms.only(sentences), self.folded.only(sentences))


def learn(
    source: Tokenised,
    target: Tokenised,
    aligner: Aligner,
    vocabulary: SymbolTable,
    known: Bitext | None = None,
) -> Bitext:
    """`known` is what has been learnt so far."""
    earlier = [known.source.words] if known else []
    counts = np.bincount(np.concatenate([source.folded.words, *earlier]))
    classes = vocabulary.converted(
        source.forms.words, lambda word: CLASS_TOKENS.get(kind_of(word), 0)
    )
    classes[(classes == NAME_CLASS) & (counts[source.folded.words] > RARE)] = 0
    here, there = _copied_tokens(source.forms, np.flatnonzero(classes), target.forms, vocabulary)

    links = aligner.align(source.folded, target.folded, vocabulary)
    links = links[~np.isin(links[:, 0], here) & ~np.isin(links[:, 1], there)]
    links = np.concatenate([links, np.stack([here, there], axis=1)], dtype=np.int32)

    words, translation = source.folded.words.copy(), target.forms.words.copy()
    words[here] = translation[there] = classes[here]
    firsts = source.forms.words[source.forms.starts[:-1]]
    has_capital = vocabulary.converted(firsts, starts_sentence).astype(bool)
    written = _lower_first_words(
        Sentences.of(translation), has_capital, vocabulary, known.target if known else None
    )
    return Bitext(
        Sentences.of(words),
        source.forms.words,
        written,
        links[np.argsort(links[:, 0], kind="stable")],
    )


def as_learnt(lines: Iterable[str], known: Sentences, vocabulary: SymbolTable) -> Sentences:
    """Raw text in the target language, made to look like the `known` targets."""
    sentences = (mask(Sentence.whole(line).trimmed()[1], [find_reserved]).text for line in lines)
    text = vocabulary.text(filter(None, map(tokenise, sentences)))
    classes = vocabulary.converted(text.words, lambda word: CLASS_TOKENS.get(kind_of(word), 0))
    text = Sentences.of(np.where(np.isin(classes, [CODE_CLASS, NUMBER_CLASS]), classes, text.words))
    return _lower_first_words(text, np.ones(len(text.lengths), bool), vocabulary, known)


def starts_sentence(first_word: str) -> bool:
    """Whether a source that starts with this word has a translation that starts with a capital."""
    return not first_word[:1].islower()


def _lower_first_words(
    text: Sentences, chosen: Array, vocabulary: SymbolTable, more: Sentences | None
) -> Sentences:
    """In the chosen sentences, if the word is mostly in lower case elsewhere or in `more`."""
    places = text.starts[:-1][chosen]
    firsts = text.words[places]
    lowered = vocabulary.converted(firsts, lambda word: vocabulary[word[:1].lower() + word[1:]])
    whole = more.followed_by(text) if more else text
    counts = np.bincount(np.delete(whole.words, whole.starts[:-1]), minlength=len(vocabulary))
    words = text.words.copy()
    words[places] = np.where(counts[lowered] > counts[firsts], lowered, firsts)
    return text._replace(words=words)


def _copied_tokens(
    source: Sentences, places: Array, target: Sentences, vocabulary: SymbolTable
) -> tuple[Array, Array]:
    """Those of the places whose token the target has too, and where it does."""
    spellings = SymbolTable()

    def spelling(word: str) -> int:
        is_number = kind_of(word) is TokenKind.NUMBER  # `1,500` may be written `1.500`
        return spellings[word.replace(",", ".") if is_number else word]

    def groups(text: Sentences, positions: Array) -> Array:
        return text.owners(positions) << 32 | vocabulary.converted(text.words[positions], spelling)

    def keys(numbers: Array) -> Array:
        """Tells apart the repeats of a token within a sentence, by their order."""
        order = np.argsort(numbers, kind="stable")
        repeats = np.empty(len(numbers), np.int64)
        repeats[order] = np.arange(len(order)) - np.searchsorted(numbers[order], numbers[order])
        return repeats << 32 | numbers

    others = np.flatnonzero(target.words)
    numbers, _ = number_keys(np.concatenate([groups(source, places), groups(target, others)]))
    found = HashTable.of(keys(numbers[len(places) :])).find(keys(numbers[: len(places)]))
    return places[found != ABSENT], others[found[found != ABSENT]]
