"""Arrays inside JSON records: base64 of little-endian float64, or of a bit for each row."""

import base64

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector


def pack_floats(values: Vector | Matrix) -> str:
    return base64.b64encode(np.asarray(values, "<f8").tobytes()).decode()


def unpack_floats(text: str) -> Vector:
    return np.frombuffer(base64.b64decode(text), "<f8")


def pack_rows(rows: Indices, total: int) -> str:
    chosen = np.zeros(total, bool)
    chosen[rows] = True
    return base64.b64encode(np.packbits(chosen).tobytes()).decode()


def unpack_rows(text: str) -> Indices:
    return np.flatnonzero(np.unpackbits(np.frombuffer(base64.b64decode(text), np.uint8)))
