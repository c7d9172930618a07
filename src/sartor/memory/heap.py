"""Gives freed memory back to the system. glibc would keep hundreds of megabytes."""

import ctypes
import sys

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def trim_heap() -> None:
    if _LIBC and hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)


def keep_heap_small() -> None:
    """For a long-lived process of Sartor's own: threads share one heap, without large blocks."""
    if _LIBC and hasattr(_LIBC, "mallopt"):
        _LIBC.mallopt(_M_ARENA_MAX, 1)
        _LIBC.mallopt(_M_MMAP_THRESHOLD, 4_000_000)
        _LIBC.mallopt(_M_TRIM_THRESHOLD, 32_000_000)
