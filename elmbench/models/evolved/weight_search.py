"""Networks of a fixed size, whose input weights and biases are the genes."""

import math
from typing import Annotated, Any

from pydantic import Field

from elmbench.arrays import Matrix, Vector
from elmbench.models.evolved.searched import SearchedNetwork, SearchRows, curve
from elmbench.models.networks.network import Network
from elmbench.models.options import Activation, Generations, Neurons, Population
from elmbench.models.training import Training
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.numerics.least_squares import Triangle
from elmbench.search.base import Box, Optimiser, minimise


class WeightSearch(SearchedNetwork):
    neurons: Neurons = 20
    """Hidden neurons."""
    activation: Activation = "tanh"
    """The hidden neurons' function."""
    population: Population = 50
    """Networks in a generation."""
    generations: Generations = 100
    """Generations after the first."""

    def start_search(self, space: Box) -> Optimiser:
        raise NotImplementedError

    def score(self, outputs: Matrix, rows: SearchRows) -> Any:
        return rows.error(outputs)

    def fit(self, training: Training) -> Network:
        rows = self.held_out_rows(training)
        columns = with_ones(rows.x)

        def layer(genes: Vector) -> HiddenLayer:
            return HiddenLayer(genes.reshape(self.neurons, -1), self.activation, self.direct_links)

        def fitness(genes: Vector) -> Any:
            return self.score(layer(genes).outputs(columns), rows)

        optimiser = self.start_search(Box(self.neurons * len(columns), training.streams.rng("search")))
        result = minimise(optimiser, fitness, self.generations, training.context.progress)
        curves = {"fitness": curve(result.fitness)}
        return Network.solve(
            layer(result.champions[-1]), training, curves=curves, evaluations=result.evaluations
        )


class NormRuleSearch(WeightSearch):
    tolerance: Annotated[float, Field(ge=0, lt=1)] = 0.02
    """Of two networks whose errors are within this share, the one with smaller output weights wins."""

    def score(self, outputs: Matrix, rows: SearchRows) -> tuple[float, float]:
        """The held-out error, and the norm of the output weights."""
        from elmbench.numerics.compiled import refined_least_squares, residuals

        if rows.y_fit.ndim > 1:
            return rows.class_score(outputs)
        fitted = len(rows.y_fit)
        weights, trusted = refined_least_squares(outputs, rows.y_fit)
        if not trusted:
            weights = Triangle.of([(slice(None), outputs[:, :fitted])], rows.y_fit).solve(len(outputs))
        errors = residuals(outputs, weights, rows.y_score, fitted)
        return math.sqrt(errors @ errors / len(errors)), math.sqrt(weights @ weights)
