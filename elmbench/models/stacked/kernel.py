"""What the two kernels have in common: each moves the rows to points, and compares those by distance."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from elmbench.arrays import Matrix, Vector

GramGradient = Callable[[Matrix], tuple[Matrix, Vector]]
"""From the gradient in each pair's value, which it may overwrite, to those in the points and the profile."""


@dataclass(frozen=True)
class Prior:
    """Independent Gaussians over parameters."""

    mean: Vector
    deviation: Vector
    step: Vector
    """The unit in which the optimiser moves each, which evens out their curvature."""

    @classmethod
    def of(cls, *runs: tuple[int, float, float, float]) -> Self:
        """From runs of like parameters: how many, and their mean, deviation and step."""
        return cls(*np.repeat([run[1:] for run in runs], [run[0] for run in runs], axis=0).T)


@dataclass(frozen=True)
class Kernel(ABC):
    """A correlation between rows: 1 from a row to itself."""

    parameters: Vector
    """Those of the points, then those of the profile, which turns a distance into a value."""
    noise_restart: ClassVar[float] = 0.0
    """Added to the coarse kernel's log noise, to start the refined one's search."""

    @classmethod
    @abstractmethod
    def coarse(cls, x: Matrix) -> Self:
        """At its prior mean, with few parameters."""

    @abstractmethod
    def refined(self, x: Matrix) -> Self:
        """With all of its parameters, where their search should start."""

    @abstractmethod
    def prior(self) -> Prior: ...

    @abstractmethod
    def features(self, x: Matrix) -> Matrix:
        """As much of the way to the points as does not depend on the parameters."""

    @abstractmethod
    def points(self, features: Matrix) -> Matrix: ...

    @abstractmethod
    def points_gradient(self, features: Matrix, by_point: Matrix) -> Vector:
        """The gradient in the parameters of the points."""

    @abstractmethod
    def between(self, left: Matrix, right: Matrix) -> Matrix: ...

    @abstractmethod
    def gram(self, points: Matrix) -> tuple[Matrix, GramGradient]:
        """The values among the points, in the upper triangle."""

    @abstractmethod
    def spreads(self, features: Matrix) -> Vector:
        """How far each input moves the points."""
