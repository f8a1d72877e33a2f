"""SaDE, the group search and the swarm with inertia."""

import itertools

import numpy as np
import pytest

from elmbench.search.base import Box, minimise
from elmbench.search.gso import GroupSearch, directions
from elmbench.search.inertia_pso import InertiaSwarm
from elmbench.search.norm_rule import wins
from elmbench.search.pso import ParticleSwarm, whole_swarm
from elmbench.search.sade import SelfAdaptiveDe

KINDS = ["sade", "gso", "pso"]


class Unbounded(Box):
    def repair(self, population):
        return population


def make(kind, seed=0, size=30):
    space = Box(5, np.random.default_rng(seed))
    if kind == "pso":
        start = space.sample(size), space.sample(size) / 2, space.rng
        return InertiaSwarm(*start, inertia=lambda step: 0.9 - step / 300, acceleration=2, tolerance=0)
    return GroupSearch(space, size, 0.8) if kind == "gso" else SelfAdaptiveDe(space, size, learning_period=20)


def sphere(x):
    return np.sum((x - 0.5) ** 2, axis=-1)


@pytest.mark.parametrize("kind", KINDS)
def test_solves_a_sphere_within_bounds_and_the_best_never_rises(kind):
    def fitness(x):
        assert np.abs(x).max() <= 1
        return np.nan if x[0] < -0.5 else sphere(x)

    result = minimise(make(kind), fitness, 150)
    assert result.champions[-1] == pytest.approx(np.full(5, 0.5), abs=0.03)
    assert (np.diff(result.fitness) <= 0).all()
    np.testing.assert_allclose(result.fitness, sphere(result.champions))


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_the_run(kind):
    first, again, other = (minimise(make(kind, seed, 4), sphere, 10).champions for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_the_norm_rule():
    challengers = np.array([[0.97, 9], [0.99, 9], [0.99, 1], [1.01, 1], [1.03, 1]])
    assert list(wins(challengers, np.array([1.0, 5]), 0.02)) == [True, False, True, True, False]


@pytest.mark.parametrize(
    ("strategy", "partners", "mutant"),
    [
        (0, 3, lambda x, best, r: r[0] + 0.5 * (r[1] - r[2])),
        (1, 4, lambda x, best, r: x + 0.5 * (best - x) + 0.5 * (r[0] - r[1] + r[2] - r[3])),
        (2, 5, lambda x, best, r: r[4] + 0.5 * (r[0] - r[1] + r[2] - r[3])),
    ],
)
def test_one_strategy_alone_is_a_step_worked_by_hand(strategy, partners, mutant):
    fixed = {"chances": np.eye(4)[strategy], "scale_spread": 0, "rate_spread": 0}
    search = SelfAdaptiveDe(Unbounded(200, np.random.default_rng(0)), 6, learning_period=50, **fixed)
    parents = search.ask()
    search.tell(sphere(parents))
    best, trials = parents[sphere(parents).argmin()], search.ask()
    for index, (x, trial) in enumerate(zip(parents, trials, strict=True)):
        crossed, others = trial != x, itertools.permutations(np.delete(parents, index, 0), partners)
        assert crossed.mean() == pytest.approx(0.5, abs=0.12)
        assert any(np.allclose(trial[crossed], mutant(x, best, r)[crossed]) for r in others)
    search.tell(sphere(trials))
    assert search.best[1] == min(sphere(parents).min(), sphere(trials).min())


def test_sade_comes_to_favour_the_strategy_that_succeeds():
    search = SelfAdaptiveDe(Unbounded(60, np.random.default_rng(0)), 40, learning_period=5)
    parents = search.ask()
    search.tell(np.zeros(40))
    for generation in range(1, 6):
        assert (search.chances == 0.25).all()
        trials = search.ask()
        uncrossed = (trials != parents).all(axis=1)  # which only the fourth strategy is
        search.tell(np.where(uncrossed, -generation, 1.0))
        parents = np.where(uncrossed[:, None], trials, parents)
    np.testing.assert_allclose(search.chances, np.array([0.01, 0.01, 0.01, 1.01]) / 1.04)


def test_inertia_gives_the_constricted_swarms_step():
    positions, velocities = np.random.default_rng(0).uniform(-0.05, 0.05, (2, 8, 5))
    chi, phi, (first, second) = 0.72984, 2.05, (np.random.default_rng(1) for _ in range(2))
    ours = InertiaSwarm(
        positions, velocities, first, inertia=lambda _: chi, acceleration=chi * phi, tolerance=0
    )
    peer = ParticleSwarm(
        positions, velocities, second, neighbourhood=whole_swarm, constriction=chi, acceleration=phi
    )
    for _ in range(4):
        asked = ours.ask()
        np.testing.assert_allclose(asked, peer.ask(), atol=1e-14)
        for swarm in (ours, peer):
            swarm.tell(np.abs(asked).sum(axis=1))


def test_directions_are_polar_unit_vectors():
    angles = np.random.default_rng(0).uniform(-9, 9, (20, 150))
    np.testing.assert_allclose(np.linalg.norm(directions(angles), axis=1), 1)
    expected = [np.cos(0.3) * np.cos(1.1), np.sin(0.3) * np.cos(1.1), np.sin(1.1)]
    np.testing.assert_allclose(directions(np.array([[0.3, 1.1]]))[0], expected)


def test_a_producer_that_keeps_failing_resumes_its_angles():
    search, headings = GroupSearch(Unbounded(8, np.random.default_rng(0)), 4, 0.8), []
    producer = search.ask()[2]
    search.tell(np.array([1.0, 1, 0, 1]))
    for _ in range(4):  # it has patience for round(√9) = 3 failures
        step = search.ask()[0] - producer
        headings.append(np.abs(step) / np.linalg.norm(step))
        search.tell(np.ones(6))
    assert [np.allclose(heading, headings[0]) for heading in headings] == [True, False, False, True]


def test_sade_replaces_a_member_by_its_error_and_picks_the_best_by_the_norm_rule():
    search = SelfAdaptiveDe(Unbounded(50, np.random.default_rng(0)), 4, learning_period=5, tolerance=0.02)
    parents = search.ask()
    search.tell(np.array([[1.0, 5], [2, 5], [3, 5], [4, 5]]))
    trials = search.ask()
    # The first has the smallest size but loses to its parent. The second is near the best, and smaller.
    search.tell(np.array([[1.001, 1], [1.01, 4], [2.99, 9], [4.01, 1]]))
    np.testing.assert_array_equal(search.best[0], trials[1])
    assert search.best[1] == 1.01
    np.testing.assert_array_equal(search._parents, [parents[0], trials[1], trials[2], parents[3]])
