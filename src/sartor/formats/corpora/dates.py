"""The dates in a table's column: ISO 8601, or as a spreadsheet saves them."""

import logging
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from sartor.formats.corpora.units import parse_date

log = logging.getLogger(__name__)

_DAYS = "%d.%m.%Y %d.%m.%y %d/%m/%Y %d/%m/%y %m/%d/%Y %m/%d/%y %d-%m-%Y %m-%d-%Y %Y/%m/%d".split()
_TIMES = ["", " %H:%M", " %H:%M:%S"]  # by the number of colons


class DateColumn:
    def __init__(self, sample: Sequence[str], name: str) -> None:
        """`01/02/2024` is read only if other cells of the sample show which number is the day."""
        fits = Counter({day: sum(_read(cell, day) is not None for cell in sample) for day in _DAYS})
        (best, most), (_, next_most) = fits.most_common(2)
        self._day = best if most > next_most else None
        self._name, self._has_warned = name, False

    def read(self, cell: str, line: int) -> int | None:
        if not cell:
            return None
        date = parse_date(cell) or (_read(cell, self._day) if self._day else None)
        if date is None and not self._has_warned:
            self._has_warned = True
            message = "%s, line %d: pairs with unclear dates are undated; write them as 2024-12-31"
            log.warning(message, self._name, line)
        return date


def _read(cell: str, day: str) -> int | None:
    time = _TIMES[min(cell.count(":"), 2)]
    if cell.upper().endswith(("AM", "PM")):
        time = time.replace("%H", "%I") + " %p"
    try:
        return parse_date(datetime.strptime(cell, day + time).isoformat())
    except ValueError:
        return None
