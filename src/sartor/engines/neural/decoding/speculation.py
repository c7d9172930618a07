"""Proposes speculative tokens, by n-gram lookup in texts that the output is likely to resemble."""

from collections.abc import Sequence

LONGEST_NGRAM = 4
START = -1


class Speculator:
    def __init__(self, likely: Sequence[list[int]]) -> None:
        """`likely` hold no end token. Of two that fit equally well, the earlier is followed."""
        self._continuations: dict[tuple[int, ...], tuple[list[int], int]] = {}
        for text in likely:
            text = [START, *text]
            for stop in range(1, len(text)):
                for start in range(max(0, stop - LONGEST_NGRAM), stop):
                    self._continuations.setdefault(tuple(text[start:stop]), (text, stop))

    def propose(self, output: list[int], affordable: int) -> list[int]:
        """The tokens that may follow: more of them, the more of the output a text has matched."""
        if looping := _loop(output):
            return looping
        tail = [START, *output][-LONGEST_NGRAM:]
        for start in range(len(tail)):
            matched = len(tail) - start
            if found := self._continuations.get(tuple(tail[start:])):
                text, stop = found
                return text[stop : stop + max(min(affordable, 3 * matched), matched - 1)]
        return []


def _loop(output: list[int]) -> list[int]:
    """More of the same, if the output is going round: it then gets to its limit in a few steps."""
    for period in range(1, len(output) // 3 + 1):
        if output[-period:] * 3 == output[-3 * period :]:
            return output[-period:] * 3
    return []
