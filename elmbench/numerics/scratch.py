"""Working arrays that start on a cache line, and whose memory is used again once they are let go.

A fresh array of a few megabytes costs more in page faults than the arithmetic that fills it.
"""

import weakref
from collections import deque

import numpy as np

from elmbench.arrays import Vector

_LINE_BYTES = 64
_KEPT_BYTES = 2**24
_spare: deque[np.ndarray] = deque(maxlen=4)


def _take(size: int) -> np.ndarray:
    for _ in range(len(_spare)):
        try:
            memory = _spare.popleft()
        except IndexError:  # another thread took it
            break
        if size <= len(memory) <= 2 * size:
            return memory
        _spare.append(memory)
    return np.empty(size, np.uint8)


def scratch(values: int) -> Vector:
    memory = _take(8 * values + _LINE_BYTES)
    # Through a memoryview, so that every view of the result keeps the result alive, and not just `memory`.
    array = np.frombuffer(memory.data, np.float64, values, -memory.ctypes.data % _LINE_BYTES)
    if len(memory) <= _KEPT_BYTES:
        weakref.finalize(array, _spare.append, memory)
    return array
