"""What the kernels have in common: each moves the rows to points, and compares those by distance."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from elmbench.arrays import Matrix, Vector

FARTHEST = 50.0  # exp(-50) is nothing beside the noise, and smaller values would breed slow denormals
Features = Any
"""What a kernel makes of the inputs before its parameters come in. Only that kernel reads them."""
GramGradient = Callable[[Matrix], tuple[Matrix, Vector]]
"""Turns a gradient in the kernel's values, which it may overwrite, into those in the points and profile."""


def loops() -> ModuleType:
    """Import the compiled loops when they are needed. Numba takes longer to load than a few rows do."""
    return import_module("elmbench.models.gp.kernels.loops")


def plain_decay(distances: Matrix) -> Matrix:
    return np.exp(-np.minimum(distances, FARTHEST))


class Prior(NamedTuple):
    """An independent Gaussian prior for each parameter."""

    mean: Vector
    deviation: Vector
    step: Vector
    """The unit in which the optimiser moves each, which evens out their curvature."""

    @classmethod
    def of(cls, *runs: tuple[int, float, float, float]) -> Self:
        """Build a prior from runs of like parameters, each given as its count, mean, deviation and step."""
        return cls(*np.repeat([run[1:] for run in runs], [run[0] for run in runs], axis=0).T)


@dataclass(frozen=True)
class Kernel(ABC):
    """A correlation between rows, computed in three steps: rows to features, to points, to values."""

    parameters: Vector
    """The parameters that place the points, then those of the profile, which turns distances into values."""
    profile_size: ClassVar[int]
    """How many parameters the profile has."""

    @abstractmethod
    def prior(self) -> Prior:
        """Return the prior over the parameters."""

    @abstractmethod
    def features(self, x: Matrix) -> Features:
        """Transform the inputs as far as the parameters play no part, so that tuning does it only once."""

    @abstractmethod
    def points(self, features: Features) -> Matrix:
        """Place each row in the space where the kernel measures distance."""

    @abstractmethod
    def points_gradient(self, features: Features, by_point: Matrix) -> Vector:
        """Turn a gradient in the points into the gradient in the parameters that place them."""

    @abstractmethod
    def between(self, left: Matrix, right: Matrix) -> Matrix:
        """Return the kernel's value for each pair of a left point and a right point."""

    @abstractmethod
    def plain_between(self, left: Matrix, right: Matrix) -> Matrix:
        """Return what `between` does, by NumPy alone. It is slower, but it starts at once."""

    @abstractmethod
    def gram(self, points: Matrix) -> tuple[Matrix, GramGradient]:
        """Return the values among the points, in the upper triangle, and the function for their gradient."""

    @abstractmethod
    def spreads(self, features: Features) -> Vector:
        """Return, for each input, how far it spreads the points."""

    def place(self, x: Matrix) -> Matrix:
        """Return the point of each row of inputs."""
        return self.points(self.features(x))


@dataclass(frozen=True)
class StagedKernel(Kernel):
    """A kernel that is tuned from scratch: first in a coarse form, and then with all of its parameters."""

    noise_restart: ClassVar[float] = 0.0
    """The refined kernel's search starts from the coarse kernel's log noise plus this."""

    @classmethod
    @abstractmethod
    def coarse(cls, x: Matrix) -> Self:
        """Return the kernel for the inputs `x` with few parameters, each at its prior mean."""

    @abstractmethod
    def refined(self, x: Matrix, restart: bool = True) -> Self:
        """Return this kernel with all of its parameters. With `restart`, it may revive dropped inputs."""
