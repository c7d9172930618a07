"""Guesses how an output goes on, from texts that it is likely to resemble."""

from collections.abc import Sequence

LONGEST_CONTEXT = 4
START = -1


class Drafter:
    def __init__(self, drafts: Sequence[list[int]]) -> None:
        """`drafts` hold no end token. Of two that fit equally well, the earlier is followed."""
        self._sequels: dict[tuple[int, ...], tuple[list[int], int]] = {}
        for draft in drafts:
            draft = [START, *draft]
            for stop in range(1, len(draft)):
                for start in range(max(0, stop - LONGEST_CONTEXT), stop):
                    self._sequels.setdefault(tuple(draft[start:stop]), (draft, stop))

    def guess(self, output: list[int], affordable: int) -> list[int]:
        """The tokens that may follow: more of them, the more of the output a draft has matched."""
        if looping := _loop(output):
            return looping
        tail = [START, *output][-LONGEST_CONTEXT:]
        for start in range(len(tail)):
            matched = len(tail) - start
            if found := self._sequels.get(tuple(tail[start:])):
                draft, stop = found
                return draft[stop : stop + max(min(affordable, 3 * matched), matched - 1)]
        return []


def _loop(output: list[int]) -> list[int]:
    """More of the same, if the output is going round: it then gets to its limit in a few steps."""
    for period in range(1, len(output) // 3 + 1):
        if output[-period:] * 3 == output[-3 * period :]:
            return output[-period:] * 3
    return []
