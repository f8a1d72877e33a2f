"""What the networks that are found by a search share: which rows score a candidate."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Model, Training
from elmbench.models.held_out import at_most, validation_rows
from elmbench.models.options import RowLimit, Share
from elmbench.numerics.least_squares import load_solver


@dataclass(frozen=True)
class SearchRows:
    x: Matrix
    """The rows to fit, then the rows to score."""
    y_fit: Vector
    y_score: Vector


def curve(values: Vector) -> list[Any]:
    """Five digits are enough to plot, and keep the records small."""
    return [float(f"{value:.5g}") if np.isfinite(value) else None for value in values]


class SearchedNetwork(Model):
    validation: Share = 0.3
    """Share of the training rows held out to score candidates."""
    search_rows: RowLimit | None = None
    """Search on at most this many training rows. The winner is refitted on all."""
    direct_links: bool = False
    """Wire the inputs to the output too, as an RVFL network does."""

    @property
    def note(self) -> str | None:
        if self.search_rows is None:
            return None
        return f"searches on at most {self.search_rows:,} training rows, then refits on all"

    def warm_up(self) -> None:
        from elmbench.numerics.fitness import load_kernels

        load_kernels()
        load_solver()

    def held_out_rows(self, training: Training) -> SearchRows:
        sample = at_most(training, self.search_rows)
        fit, score = validation_rows(sample, self.validation)
        return SearchRows(sample.x[np.r_[fit, score]], sample.y[fit], sample.y[score])
