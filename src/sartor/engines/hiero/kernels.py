"""How hot loops are compiled, cached and spread over the cores.

A kernel allocates nothing: its caller hands it arrays to fill. That frees it from numba's
reference counts, which otherwise cost more than the work wherever tuples of arrays are passed.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from sartor.cache import cache_root
from sartor.resources import usable_cores

Array = NDArray[Any]
Record = Any  # a row of a structured array, whose fields a kernel reads as attributes

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

config: Any = numba.config
_CORES = usable_cores()

# numba will not let a variable hold both 32-bit and 64-bit numbers in a tuple.
wide = cast(Callable[[int], int], np.int64)


class NoRoomError(Exception):
    """A kernel has filled an array that it was given."""


def kernel(function: Function) -> Function:
    """For a function that Python calls."""
    # numba notices a change to the function's own file, but not to the kernels that it calls.
    function.__qualname__ += f"-{_fingerprint(function.__module__)}"
    own = config.CACHE_DIR  # if that is not set, numba tries beside the source and then the home
    for folder in (own, str(cache_root() / "kernels")):
        config.CACHE_DIR = folder
        try:
            with suppress(RuntimeError):  # it can write nowhere
                return _compile(function, cache=True)
        finally:
            config.CACHE_DIR = own
    return _compile(function)


def inner(function: Function) -> Function:
    """For a function that only kernels call. It is inlined, and cached as a part of them."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


def with_room(attempt: Callable[[int], Result], room: int) -> Result:
    """Call `attempt(room)`, with more room each time, until that is enough."""
    while True:
        try:
            return attempt(room)
        except NoRoomError:
            room *= 4


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """Like `map`, on all cores unless `threads` says otherwise, and never far ahead."""
    threads = threads or _CORES
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 3 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def share_of_cores(share: float, items: int) -> int:
    return max(1, min(items, int(share * _CORES)))


def _compile(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(function, **options))


@cache
def _fingerprint(module: str) -> str:
    """A digest of the module's source, and of the modules of this package that it imports."""
    path = Path(__file__).parent.joinpath(*module.split(".")[3:]).with_suffix(".py")
    source = path.read_bytes()
    imported = re.findall(rb"(?m)^from (sartor\.engines\.hiero\.\S+) import", source)
    fingerprints = "".join(_fingerprint(name.decode()) for name in imported)
    return blake2b(source + fingerprints.encode(), digest_size=4).hexdigest()
