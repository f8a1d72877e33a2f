"""Networks found by a search."""

from typing import Any

import numpy as np

from elmbench.estimators.base import Given, RandomState, Regressor


class AnhnaRegressor(Regressor):
    """ANHNA, scored on held-out training rows, by a built-in `optimiser`, or a class built with `params`.

    `population` and `generations` default to the paper's for that optimiser. Fitting sets `coef_`,
    `hidden_weights_`, `hidden_biases_`, `active_neurons_`, the generations `n_iter_`,
    and `fitness_curve_`, the best held-out RMSE of each generation.
    """

    def __init__(
        self,
        optimiser: Given = "de",
        *,
        params: dict[str, Any] | None = None,
        population: int | None = None,
        generations: int | None = None,
        max_neurons: int = 100,
        min_neurons: int = 10,
        validation: float = 0.3,
        search_rows: int | None = None,
        direct_links: bool = False,
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.optimiser = optimiser
        self.params = params
        self.population = population
        self.generations = generations
        self.max_neurons = max_neurons
        self.min_neurons = min_neurons
        self.validation = validation
        self.search_rows = search_rows
        self.direct_links = direct_links
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return "anhna"

    def _learnt(self) -> dict[str, Any]:
        details = self.fitted_.details()
        curve = np.array(details["curves"]["fitness"], dtype=float)
        return super()._learnt() | {"active_neurons": details["active_neurons"], "fitness_curve": curve}
