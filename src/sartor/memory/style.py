"""How a whole memory writes, for what a sentence's matches do not show."""

from dataclasses import dataclass, field

from sartor.memory.matches import Match
from sartor.memory.memory import Memory
from sartor.text.typography import Style, style_of

SAMPLE = 1000  # pairs
MAX_LENGTH = 2000  # characters on one side of a pair in it
STALE = 0.02  # the share by which the memory must grow or shrink for a new sample to be drawn
RELATED = 50  # pairs


@dataclass
class MemoryStyle:
    memory: Memory | None = None
    _size: int = field(default=0, init=False)
    _revision: object = field(default=None, init=False)
    _typography: Style = field(default_factory=dict, init=False)

    def typography(self) -> Style:
        if self.memory is not None and (revision := self.memory.revision) != self._revision:
            size = len(self.memory)
            if abs(size - self._size) >= int(STALE * self._size):
                now, step = self.memory.snapshot(), 1 + size // SAMPLE
                sample = now._replace(ids={store: ids[::step] for store, ids in now.ids.items()})
                short = (pair for pair in sample.pairs() if max(map(len, pair)) <= MAX_LENGTH)
                self._size, self._typography = size, style_of(short)
            self._revision = revision  # last, or another thread would take the old style
        return self._typography

    def related(self, source: str) -> list[Match]:
        """Pairs that are likely to have the words of this one."""
        if self.memory is None:
            return []
        return self.memory.neighbours(source, broad=True).best(RELATED)
