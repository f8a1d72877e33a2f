"""Random streams that depend on what they are for, never on the order in which they are asked for."""

import hashlib
import json
from dataclasses import dataclass

import numpy as np


def stable_hash(value: object) -> str:
    """The same 128 bits in every process and release, for any JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Streams:
    path: tuple[int | str, ...]

    def child(self, *purpose: int | str) -> "Streams":
        return Streams((*self.path, *purpose))

    def rng(self, *purpose: int | str) -> np.random.Generator:
        return np.random.Generator(np.random.PCG64(int(stable_hash([*self.path, *purpose]), 16)))

    def integer(self, *purpose: int | str) -> int:
        """A seed for code that takes no generator."""
        return int(stable_hash([*self.path, *purpose]), 16) % 2**31
