"""The typography of a whole memory, for sentences whose matches do not show it."""

from dataclasses import dataclass, field

from sartor.memory.memory import Memory
from sartor.text.typography import Style, style_of

SAMPLE = 1000  # pairs
STALE = 0.02  # the share by which the memory must grow or shrink for a new sample to be drawn


@dataclass
class MemoryStyle:
    memory: Memory
    _size: int = field(default=0, init=False)
    _revision: object = field(default=None, init=False)
    _style: Style = field(default_factory=dict, init=False)

    def current(self) -> Style:
        if (revision := self.memory.revision) != self._revision:
            self._revision, size = revision, len(self.memory)
            if abs(size - self._size) >= int(STALE * self._size):
                now, step = self.memory.snapshot(), 1 + size // SAMPLE
                sample = now._replace(ids={store: ids[::step] for store, ids in now.ids.items()})
                self._size, self._style = size, style_of(sample.pairs())
        return self._style
