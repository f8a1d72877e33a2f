"""ANHNA (Freire and Barreto): evolve which neurons exist, and their slopes and biases."""

from collections.abc import Callable
from typing import Any, Literal, Self

import numpy as np
from pydantic import model_validator

from elmbench.arrays import Vector
from elmbench.models.base import NeedsTestRowsError
from elmbench.models.evolved.chromosome import Encoding
from elmbench.models.evolved.searched import SearchedNetwork, SearchRows, curve
from elmbench.models.folds import at_most
from elmbench.models.networks.network import Network
from elmbench.models.options import Generations, Neurons, Population
from elmbench.models.training import Training
from elmbench.search.base import Optimiser, minimise


def chromosome_fitness(encoding: Encoding, rows: SearchRows) -> Callable[[Vector], float]:
    from elmbench.numerics.compiled import fill_active_layer  # planning and tables should not wait for Numba

    stimuli = encoding.input_weights @ rows.x.T
    links = rows.x.shape[1] if encoding.direct_links else 0
    outputs = np.empty((links + len(stimuli), len(rows.x)))
    outputs[:links] = rows.x.T[:links]
    hidden = outputs[links:]

    def fitness(chromosome: Vector) -> float:
        active, slopes, biases = encoding.decode(chromosome)
        fill_active_layer(stimuli, active, slopes, biases, hidden)
        return rows.error(outputs[: links + len(active)])

    return fitness


class AnhnaSearch(SearchedNetwork):
    """All of ANHNA but its optimiser."""

    population: Population
    generations: Generations
    select_on: Literal["validation", "test"] = "validation"
    """The rows that score a chromosome. The paper's is `test`, which looks at the test set."""
    max_neurons: Neurons = 100
    """Neurons that a chromosome can switch on."""
    min_neurons: Neurons = 10
    """Neurons that must stay on."""

    @model_validator(mode="after")
    def _check_neuron_limits(self) -> Self:
        if self.min_neurons > self.max_neurons:
            raise ValueError(f"min_neurons ({self.min_neurons}) is above max_neurons ({self.max_neurons})")
        return self

    def start_search(self, encoding: Encoding) -> Optimiser:
        raise NotImplementedError

    @property
    def looks_at_test(self) -> bool:
        return self.select_on == "test"

    def encoding(self, training: Training) -> Encoding:
        shape = (self.max_neurons, training.x.shape[1])
        weights = training.streams.rng("input weights").uniform(-1, 1, shape)
        return Encoding(weights, self.min_neurons, training.streams.rng("search"), self.direct_links)

    def fitness(self, encoding: Encoding, rows: SearchRows) -> Callable[[Vector], float]:
        return chromosome_fitness(encoding, rows)

    def refit(self, encoding: Encoding, chromosome: Vector, training: Training, **details: Any) -> Network:
        return Network.solve(encoding.layer(chromosome), training, **details)

    def fit(self, training: Training) -> Network:
        if not self.looks_at_test:
            return self._search(training, self.held_out_rows(training))
        if training.context.test is None:
            raise NeedsTestRowsError("select_on: test")
        sample, (x_test, y_test) = at_most(training, self.search_rows), training.context.test
        return self._search(training, SearchRows(np.vstack([sample.x, x_test]), sample.y, y_test))

    def _search(self, training: Training, rows: SearchRows) -> Network:
        encoding = self.encoding(training)
        fitness = self.fitness(encoding, rows)
        result = minimise(self.start_search(encoding), fitness, self.generations, training.context.progress)
        curves = {
            "fitness": curve(result.fitness),
            "active_neurons": [len(encoding.decode(champion)[0]) for champion in result.champions],
        }
        return self.refit(
            encoding, result.champions[-1], training, curves=curves, evaluations=result.evaluations
        )
