"""Several targets, each with a fit of its own."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted
from elmbench.numerics.prediction import Prediction


@dataclass(frozen=True)
class EachTarget(Fitted):
    """Fits to the columns of a 2-D y, all from the same random streams."""

    fits: list[Fitted]

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(np.column_stack([fit.predict_mean(x) for fit in self.fits]))

    def learnt(self) -> dict[str, Any]:
        return self.fits[0].learnt() | {"coef": np.array([fit.learnt()["coef"] for fit in self.fits])}
