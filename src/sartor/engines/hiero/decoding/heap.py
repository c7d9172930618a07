"""A binary heap in an array, with the highest score on top. Its user keeps its size."""

import numpy as np

from sartor.engines.hiero.kernels import Array, inner

ENTRY = np.dtype([("score", "f4"), ("index", "i4")])


@inner
def push(heap: Array, size: int, score: float, index: int) -> None:
    at = size
    while at > 0 and heap[(at - 1) >> 1].score < score:
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at].score, heap[at].index = score, index


@inner
def pop(heap: Array, size: int) -> int:
    """Removes the top entry, and returns its index."""
    top, last, at = heap[0].index, size - 1, 0
    while 2 * at + 1 < last:
        child = 2 * at + 1
        child += heap[child + 1].score > heap[child].score
        if heap[child].score <= heap[last].score:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = heap[last]
    return top
