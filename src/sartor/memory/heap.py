"""Gives freed memory back to the system."""

import ctypes
import sys


def trim_heap() -> None:
    """glibc would keep hundreds of megabytes after a large job."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
