"""Finds the words of a source that its translation may not follow. All text here is masked.

Each suspect comes with another source, which lacks it. If a model finds no word of the translation
likelier for the true source than for that one, then nothing translates the suspect. This is
contrastive conditioning (Vamvas and Sennrich 2022).
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from sartor.text.inline.masking import Pair
from sartor.text.qa.evidence import PairEvidence, Word, accounted_words, lacking_words
from sartor.text.words import Span, is_within, overlap, size, word_spans

NEAR = 0.5  # the similarity from which a match's wording may come through unchanged
MAX_CHANGE = 3  # words of a difference that a model may overlook as a whole
MAX_CONTRASTS = 3  # of a sentence


class Contrast(NamedTuple):
    source: str  # the other one
    new: str  # the words that it lacks
    old: str = ""  # and those that it has instead, from a match
    is_change: bool = False  # from a match; otherwise it is the source, less a word


def contrasts(
    pair: Pair, examples: Sequence[Pair], evidence: PairEvidence | None, settled: Sequence[Span]
) -> list[Contrast]:
    """The likeliest first. Words in `settled` spans get their translation later."""
    source, target = accounted_words(pair, examples, evidence)
    source = [word for word in source if not any(overlap(word.span, span) for span in settled)]
    changes = list(_changes(pair, examples[0], source)) if examples else []
    changes = [each for each in changes if not any(overlap(each[0], span) for span in settled)]
    tried = [span for span, _ in changes]
    found = [contrast for _, contrast in changes]
    found += (
        Contrast(_replaced(pair.source, word.span, ""), word.text)
        for word in lacking_words(source, target)
        if not any(is_within(word.span, span) for span in tried)
    )
    return found[:MAX_CONTRASTS]


def _changes(pair: Pair, match: Pair, words: list[Word]) -> Iterator[tuple[Span, Contrast]]:
    """Where the source differs from the match's, and the translation shows no sign of it."""
    text, kept = pair.source, set(_folded(match.target)) <= set(_folded(pair.target))
    old_words, new_words = _folded(match.source), _folded(text)
    if Levenshtein.normalized_similarity(old_words, new_words) < NEAR:
        return
    olds, news = word_spans(match.source), [*word_spans(text), (len(text), len(text))]
    edits = Levenshtein.opcodes(old_words, new_words)
    for is_equal, group in groupby(edits, lambda edit: edit.tag == "equal"):
        first, last = (run := list(group))[0], run[-1]
        old, new = olds[first.src_start : last.src_end], news[first.dest_start : last.dest_end]
        span = (new[0][0], new[-1][1]) if new else (news[first.dest_start][0],) * 2
        before = match.source[old[0][0] : old[-1][1]] if old else ""
        own = [word for word in words if is_within(word.span, span)]
        if is_equal or len(own) > MAX_CHANGE:
            continue
        # A copy accounts for a word only where the match has one too.
        is_translated = not set(_folded(before)) & set(_folded(match.target))
        open_ = [w for w in own if not w.is_accounted or (w.is_bare_copy and old and is_translated)]
        unseen = [word for word in open_ if word.text.lower() not in old_words]
        is_gone = any(w.isalpha() and size(w) > 2 and w not in new_words for w in _folded(before))
        needed = [word for word in unseen if not word.is_optional]
        if ((needed or (unseen and old)) and open_ == own) or (is_gone and kept and not new):
            yield span, Contrast(_replaced(text, span, before), text[slice(*span)], before, True)
        else:
            for word in needed:
                yield word.span, Contrast(_replaced(text, word.span, ""), word.text, "", True)


def _folded(text: str) -> list[str]:
    return [text[slice(*span)].lower() for span in word_spans(text)]


def _replaced(text: str, span: Span, other: str) -> str:
    other = f" {other} " if span[0] == span[1] else other
    return " ".join(f"{text[: span[0]]}{other}{text[span[1] :]}".split())
