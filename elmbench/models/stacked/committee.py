"""The model and its options."""

from functools import cache
from typing import Annotated

import numpy as np
from pydantic import Field

from elmbench.models.base import Fitted
from elmbench.models.classifiers import Classifying
from elmbench.models.memory import FLOAT, Need
from elmbench.models.options import Neurons, RowLimit
from elmbench.models.training import Training
from elmbench.numerics.hidden import FEW_ROWS
from elmbench.seeds import Streams


class StackedCommittee(Classifying):
    """Tanh networks and kernel ELMs, tuned by the evidence and stacked on left-out rows, with intervals."""

    revision = 4

    neurons: Neurons = 400
    """Hidden neurons of a tanh network."""
    iterations: Annotated[int, Field(ge=1, le=10_000)] = 20
    """L-BFGS steps on a Euclidean kernel's full set of parameters. The other searches are in proportion."""
    tuning_rows: RowLimit = 4000
    """A member is tuned on at most this many training rows. It is then solved on all."""

    def warm_up(self) -> None:
        _compile()

    def memory(self, rows: int, inputs: int) -> Need:
        region, tuned = min(rows, 3000), min(rows, self.tuning_rows)
        kernels = max(3 * region**2, 4 * tuned * min(rows, 500))
        networks = 10 * self.neurons**2 + 2000 * rows  # the joint readout has all its features at once
        return Need(FLOAT * (20 * rows * inputs + kernels + networks), "Use fewer rows or neurons.")

    @property
    def informed_encoding(self) -> bool:
        return True

    @property
    def weighs_forecasts(self) -> bool:
        return True

    @property
    def spreads_work(self) -> bool:
        return True

    def fit(self, training: Training) -> Fitted:
        # Planning and tables should not wait for Numba, which these import.
        from elmbench.models.stacked.member_table import Effort
        from elmbench.models.stacked.recipe import fit_stack

        return fit_stack(Effort(self.neurons, self.iterations, self.tuning_rows), training)

    def fit_classes(self, training: Training) -> Fitted:
        return self.fit(self.weighted(training))


@cache
def _compile() -> None:
    x = np.random.default_rng(0).standard_normal((12, 2))
    fitted = StackedCommittee(neurons=2, iterations=1).fit(Training(x, x[:, 0], Streams((0,))))
    fitted.predict(np.resize(x, (FEW_ROWS + 1, 2)))
