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

    def guess(self, output: list[int], free: int) -> list[int]:
        """The tokens that may follow: `free` of them, or more if much has matched already."""
        tail = [START, *output][-LONGEST_CONTEXT:]
        for start in range(len(tail)):
            if found := self._sequels.get(tuple(tail[start:])):
                draft, stop = found
                return draft[stop : stop + max(min(free, 10), len(tail) - start)]
        return []
