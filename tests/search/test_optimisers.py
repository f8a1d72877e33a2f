import numpy as np
import pytest

from elmbench.search.base import minimise
from elmbench.search.de import DifferentialEvolution
from elmbench.search.pso import ParticleSwarm, ring, whole_swarm

KINDS = ["de-best", "de-rand", "global-pso", "ring-pso"]


def make(kind, seed=0, size=40, **options):
    rng = np.random.default_rng(seed)
    start = rng.uniform(-5, 5, (size, 5))
    if kind.startswith("de"):
        return DifferentialEvolution(start, rng, scale=0.6, crossover=lambda _: 0.7, base=kind[3:], **options)
    neighbourhood = ring if kind == "ring-pso" else whole_swarm
    velocities = rng.uniform(-1, 1, start.shape)
    return ParticleSwarm(
        start,
        velocities,
        rng,
        neighbourhood=neighbourhood,
        constriction=0.72984,
        acceleration=2.05,
        **options,
    )


def sphere(x):
    return np.sum((x - 1) ** 2)


def rastrigin(x):
    return np.sum(10 + x**2 - 10 * np.cos(2 * np.pi * x))


@pytest.mark.parametrize("kind", KINDS)
def test_solves_a_sphere(kind):
    assert minimise(make(kind), sphere, 200).champions[-1] == pytest.approx(np.ones(5), abs=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_makes_progress_on_rastrigin(kind):
    fitness = minimise(make(kind), rastrigin, 200).fitness
    assert fitness[-1] < fitness[0] / 4


@pytest.mark.parametrize("kind", KINDS[:2])
def test_the_best_of_de_never_worsens(kind):
    assert (np.diff(minimise(make(kind), rastrigin, 80).fitness) <= 0).all()


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_the_run(kind):
    first, again, other = (minimise(make(kind, seed), rastrigin, 10).champions for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("kind", KINDS)
def test_nan_never_wins(kind):
    result = minimise(make(kind), lambda x: np.nan if x[0] > 0 else sphere(x), 40)
    assert (result.champions[:, 0] <= 0).all()
    assert np.isfinite(result.fitness).all()


@pytest.mark.parametrize("kind", KINDS)
def test_a_generation_of_nan_leaves_an_earlier_best(kind):
    optimiser = make(kind)
    start = optimiser.ask().copy()
    optimiser.tell(np.arange(40.0))
    optimiser.ask()
    optimiser.tell(np.full(40, np.nan))
    assert optimiser.best[1] == 0
    assert np.array_equal(optimiser.best[0], start[0])


@pytest.mark.parametrize("kind", KINDS)
def test_every_candidate_passes_through_the_repair(kind):
    optimiser = make(kind, repair=np.abs)
    for _ in range(10):
        candidates = optimiser.ask()
        assert (candidates >= 0).all()
        optimiser.tell(candidates.sum(axis=1))


@pytest.mark.parametrize(("kind", "moved"), [("ring-pso", {0, 1, 9}), ("global-pso", set(range(10)))])
def test_news_of_a_good_particle_reaches_only_its_neighbourhood(kind, moved):
    def second_generation(first_fitness):
        swarm = make(kind, size=10)
        swarm.ask()
        swarm.tell(np.r_[first_fitness, np.arange(1.0, 10)])
        return swarm.ask()

    differs = (second_generation(100.0) != second_generation(0.0)).any(axis=1)
    assert set(np.flatnonzero(differs)) == moved


def test_a_mutant_is_the_best_plus_a_difference_of_two_others():
    start = np.eye(6)
    optimiser = DifferentialEvolution(start, np.random.default_rng(0), scale=0.5, crossover=lambda _: 1.0)
    optimiser.ask()
    optimiser.tell(np.array([3.0, 2, 0, 4, 5, 6]))
    for mutant in optimiser.ask():
        assert mutant[2] == 1
        assert sorted(mutant) == [-0.5, 0, 0, 0, 0.5, 1]
