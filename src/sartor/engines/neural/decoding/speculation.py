"""Guesses how an output goes on, from texts that it is likely to resemble."""

from collections.abc import Sequence

LONGEST_CONTEXT = 4
START = -1


class Speculator:
    def __init__(self, guesses: Sequence[list[int]]) -> None:
        """`guesses` hold no end token. Of two that fit equally well, the earlier is followed."""
        self._sequels: dict[tuple[int, ...], tuple[list[int], int]] = {}
        for guess in guesses:
            guess = [START, *guess]
            for stop in range(1, len(guess)):
                for start in range(max(0, stop - LONGEST_CONTEXT), stop):
                    self._sequels.setdefault(tuple(guess[start:stop]), (guess, stop))

    def guess(self, output: list[int], affordable: int) -> list[int]:
        """The tokens that may follow: more of them, the more of the output a guess has matched."""
        if looping := _loop(output):
            return looping
        tail = [START, *output][-LONGEST_CONTEXT:]
        for start in range(len(tail)):
            matched = len(tail) - start
            if found := self._sequels.get(tuple(tail[start:])):
                guess, stop = found
                return guess[stop : stop + max(min(affordable, 3 * matched), matched - 1)]
        return []


def _loop(output: list[int]) -> list[int]:
    """More of the same, if the output is going round: it then gets to its limit in a few steps."""
    for period in range(1, len(output) // 3 + 1):
        if output[-period:] * 3 == output[-3 * period :]:
            return output[-period:] * 3
    return []
