"""Each search's defining rule, seen in the candidates that the model itself scores."""

import numpy as np
import pytest

from elmbench.models.evolved import anhna, weight_search
from elmbench.models.registry import model_class
from elmbench.search.base import minimise
from tests.helpers import curved_trial

BIASES = slice(200, None)  # the genes of a chromosome that no repair touches


@pytest.fixture
def scored(monkeypatch):
    """Fits a model under a made-up fitness, and gives the candidates by generation, member and gene."""

    def fit(name, fitness, **options):
        seen = []

        def watched(candidate):
            seen.append(candidate.copy())
            return fitness(*divmod(len(seen) - 1, options["population"]))

        for module in (anhna, weight_search):
            monkeypatch.setattr(
                module, "minimise", lambda optimiser, _, *rest: minimise(optimiser, watched, *rest)
            )
        model_class(name)(**options).fit(curved_trial().training)
        return np.reshape(seen, (options["generations"] + 1, options["population"], -1))

    return fit


def first_come(generation, member):
    """Member 0 leads, and no later generation improves on the first."""
    return 1000 * generation + member


@pytest.mark.parametrize(
    ("name", "options", "leaders"),
    [
        ("anhna-gpso", {}, [0] * 11),
        ("anhna-lpso", {}, [*range(10), 0]),
        ("anhna", {"optimiser": "lpso"}, [*range(10), 0]),
    ],
)
def test_whom_a_particle_follows(scored, name, options, leaders):
    start, moved = scored(name, first_come, population=12, generations=1, **options)[:, :, BIASES]
    steps = (moved - start)[1:]
    pulls = steps @ (start - start.mean(axis=0)).T
    assert list(pulls.argmax(axis=1)) == leaders


def test_des_crossover_rate_falls_from_one_to_a_half(scored):
    generations = scored("anhna-de", first_come, population=60, generations=5)[:, :, BIASES]
    changed = (generations[1:] != generations[0]).mean(axis=(1, 2))
    assert changed == pytest.approx([0.9, 0.8, 0.7, 0.6, 0.5], abs=0.025)


def explained_by(child, parent, mutants):
    crossed = child != parent
    return np.isclose(mutants[..., crossed], child[crossed]).all(axis=-1)


def test_anhna_de_mutates_the_best_by_half_a_difference(scored):
    parents, children = scored("anhna-de", first_come, population=6, generations=1)[:, :, BIASES]
    mutants = parents[0] + 0.5 * (parents[:, None] - parents)
    assert [explained_by(*pair, mutants).sum() for pair in zip(children, parents, strict=True)] == [1] * 6


def test_e_elm_mutates_a_random_member_by_a_whole_difference_within_bounds(scored):
    parents, children = scored("e-elm", first_come, population=12, generations=1)
    mutants = (parents[:, None, None] + parents[:, None] - parents).clip(-1, 1)
    sources = [np.argwhere(explained_by(*pair, mutants)) for pair in zip(children, parents, strict=True)]
    assert all(map(len, sources))
    assert not all(0 in found[0, :2] for found in sources)
    assert (children != parents).mean() == pytest.approx(0.8, abs=0.04)


class Scripted:
    """Asks for its first population again and again, spoilt."""

    def __init__(self, start, generations):
        self.start, self.asked, self.generations = start, None, generations

    def ask(self):
        self.asked = 5 * self.start - 2
        return self.asked

    def tell(self, fitness):
        assert self.generations == 2 and not np.isnan(fitness).any()
        assert np.abs(self.asked).max() == 1  # repaired in place


class Stubborn(Scripted):
    @property
    def best(self):
        return np.full(self.start.shape[1], 0.25)


def test_a_users_optimiser_gives_its_best_or_else_the_best_ever_scored():
    training, options = curved_trial().training, {"population": 5, "generations": 2, "neurons": 3}
    network = model_class("e-elm")(optimiser=Scripted, **options).fit(training)
    assert network.details()["evaluations"] == 15
    assert len(set(network.details()["curves"]["fitness"])) == 1
    assert (model_class("e-elm")(optimiser=Stubborn, **options).fit(training).layer.weights == 0.25).all()


def test_the_best_ever_scored_outlives_its_generation(scored, monkeypatch):
    layers = []
    monkeypatch.setattr(weight_search.Network, "solve", lambda layer, *_, **__: layers.append(layer))

    class Restless(Scripted):
        def tell(self, fitness):
            self.start = np.random.default_rng(int(fitness[0])).uniform(0.2, 0.6, self.start.shape)

    def fitness(generation, member):
        return {(1, 3): -1, (2, 4): np.nan}.get((generation, member), generation)

    candidates = scored("e-elm", fitness, optimiser=Restless, population=5, generations=2)
    np.testing.assert_array_equal(layers[0].weights.ravel(), candidates[1, 3])
