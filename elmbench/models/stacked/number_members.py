"""The table of members for a numeric target."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from elmbench.arrays import Vector
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.gp.covariance import Covariance
from elmbench.models.gp.kernels.joined import with_city_block, with_second_metric
from elmbench.models.gp.regression import solve_kernel
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.tuning import Tuner
from elmbench.models.gp.warps import AsinhWarp
from elmbench.models.joint.network import RampNetwork
from elmbench.models.joint.readout import solve_readout, tune_readout
from elmbench.models.stacked.member_table import Candidate, Found, Member, Problem, Turn, shares, suits_ramps
from elmbench.models.stacked.pieces import Blend, Readout, Transform
from elmbench.models.stacked.tanh_network import solve_network, tune_network
from elmbench.numerics.evidence_ridge import EvidenceRidge
from elmbench.numerics.partitions import Division, folds

EUCLIDEAN, CITY_BLOCK = "euclidean", "city-block"
_SMALL_SAMPLE, _ROWS_FOR_AN_INPUT = 1000, 30
_TARGET_WIDTHS = (30.0, 3.0, 1.0, 0.3, 0.1)
_STRAIGHT = 0.98  # a warp that correlates better than this with the target is not worth more members
_REACH = 0.3  # how far a warped prediction may pass the training targets, in their deviations
_ERROR_QUANTILES = 64
_NO_NOISE = 1e-6  # of a kernel's amplitude
_EXACT = 1e-6  # an error that needs no further member
_TUNING_NEURONS = 150
_LINEAR_PENALTIES = np.logspace(-3, 4, 29)

Search = Callable[[Tuner, Turn], Covariance]


def tuning_folds(sample: Sample, rng: np.random.Generator) -> list[Division]:
    """Return folds to tune without, or none where the rows are too many for the tuning to overfit them."""
    rows, inputs = sample.x.shape
    if not 1 < sample.independent_rows <= max(_SMALL_SAMPLE, _ROWS_FOR_AN_INPUT * inputs):
        return []
    return folds(rows, 5 if rows <= _SMALL_SAMPLE else 3, sample.groups, rng)


def _steps(turn: Turn, share: float) -> int:
    return math.ceil(share * turn.problem.effort.iterations)


def _tanh(turn: Turn) -> Candidate:
    sample, effort, warp = turn.problem.sample, turn.problem.effort, turn.problem.euclidean.warp
    if (weights := turn.tuning) is None:
        committee = TunedCommittee(
            neurons=effort.neurons,
            members=1,
            iterations=_steps(turn, 0.8),
            tuning_neurons=_TUNING_NEURONS,
            tuning_rows=effort.tuning_rows,
        )
        weights = tune_network(committee, sample.subset(turn.rows), warp, turn.streams)
    relevance = shares(np.abs(weights[:, :-1]).mean(axis=0, dtype=np.float64))
    piece, means = solve_network(weights, sample, warp)
    return Candidate(piece, means, np.full(len(means), piece.variance), relevance, [weights])


def _additive(turn: Turn) -> Candidate:
    sample = turn.problem.sample
    design = turn.tuning or tune_readout(sample.x, sample.subset(turn.rows), [], turn.rng)[0]
    (piece,), means = solve_readout(design, sample)
    assert isinstance(piece, RampNetwork)
    return Candidate(
        piece, means, np.full(len(means), piece.variance), shares(piece.spreads(sample.x)), [design]
    )


def _target_warp(problem: Problem) -> AsinhWarp:
    return AsinhWarp.towards_normal(problem.sample.y[:, None], _TARGET_WIDTHS)


def _kernel(search: Search, is_warped: bool, turn: Turn) -> Candidate:
    sample = turn.problem.sample
    if is_warped:
        sample = replace(sample, y=_target_warp(turn.problem).apply(sample.y))
    tuner = Tuner(sample.subset(turn.rows), turn.problem.effort.tuning_rows, turn.rng)
    tuned = turn.tuning or search(tuner, turn)
    relevance = shares(tuned.kernel.spreads(tuned.kernel.features(sample.x)))
    return Candidate(*solve_kernel(tuned, sample, with_trend=not is_warped), relevance, [tuned])


def _euclidean(tuner: Tuner, turn: Turn) -> Covariance:
    return tuner.tune(turn.problem.euclidean, _steps(turn, 1.0))


def _city_block(tuner: Tuner, turn: Turn) -> Covariance:
    return tuner.tune(turn.problem.city_block, _steps(turn, 0.8))


def _joined(tuner: Tuner, turn: Turn) -> Covariance:
    euclidean, city_block = turn.starts
    kernel, noise = with_city_block(euclidean.kernel, city_block.kernel), euclidean.noise * city_block.noise
    return tuner.retune(Covariance(kernel, euclidean.group_effect, math.sqrt(noise)), _steps(turn, 0.75))


def _two_metrics(tuner: Tuner, turn: Turn) -> Covariance:
    start = turn.starts[0]
    return tuner.retune(replace(start, kernel=with_second_metric(start.kernel)), _steps(turn, 1.0))


def _smooth(tuner: Tuner, turn: Turn) -> Covariance:
    return tuner.tune(turn.problem.euclidean.smooth(), _steps(turn, 3.0))


def _unwarped(candidate: Candidate, problem: Problem, found: Found) -> Candidate:
    warp, variances = _target_warp(problem), np.asarray(candidate.variances)
    warped = warp.apply(problem.sample.y)
    errors = np.quantile(warped - candidate.means, (np.arange(_ERROR_QUANTILES) + 0.5) / _ERROR_QUANTILES)
    limits = float(warped.min() - _REACH), float(warped.max() + _REACH)
    piece = Transform(candidate.piece, warp, errors, float(variances.mean()), limits)
    return Candidate(piece, *piece.unwarp(candidate.means, variances), candidate.relevance)


def _beside_the_best(smooth: Candidate, problem: Problem, found: Found) -> Candidate:
    """The smooth kernel is nearly exact on most rows and knows where it is not. There another helps."""
    best = min(found.values(), key=lambda one: np.sum((one.means - problem.sample.y) ** 2), default=smooth)
    piece = Blend([smooth.piece, best.piece], by_precision=True)
    moments = piece.blended(
        np.array([smooth.means, best.means]), np.array([smooth.variances, best.variances])
    )
    return Candidate(piece, *moments, smooth.relevance)


def _is_skewed(problem: Problem, found: Found) -> bool:
    y = problem.sample.y
    return bool(np.corrcoef(y, _target_warp(problem).apply(y))[0, 1] < _STRAIGHT)


def _is_large(problem: Problem, found: Found) -> bool:
    return not problem.divisions


def _has_no_noise(problem: Problem, found: Found) -> bool:
    """Without noise the evidence has two peaks, and a search that starts rough can miss the smooth one."""
    if (own := found.get(EUCLIDEAN)) is None:
        return False
    return own.tunings[0].noise < _NO_NOISE and float(np.std(own.means - problem.sample.y)) > _EXACT


def _constant(turn: Turn) -> Candidate:
    y = turn.problem.sample.y
    others = (y.sum() - y) / (len(y) - 1) if len(y) > 1 else y
    return Candidate(Readout(None, float(y.mean())), others, np.ones(len(y)))


def _has_no_member(problem: Problem, found: Found) -> bool:
    return not found


def _line(weights: Vector, bias: float, turn: Turn) -> Candidate:
    """Such a member is only judged forwards, so it needs no left-out predictions."""
    x, y = turn.problem.sample.x, turn.problem.sample.y
    piece = Readout(weights, bias, float(np.mean((x @ weights + bias - y) ** 2)) + 1e-30)
    return Candidate(piece, *piece.moments(x))


def straight_line(sample: Sample) -> Candidate:
    x, y, centre = sample.x, sample.y, sample.x.mean(axis=0)
    ridge = EvidenceRidge.fit(x - centre, y - y.mean(), _LINEAR_PENALTIES)
    piece = Readout(ridge.weights, float(y.mean() - centre @ ridge.weights), ridge.noise_variance)
    errors = (y - piece.mean(x)) / np.maximum(1 - 1 / len(y) - ridge.leverage(x - centre), 1e-9)
    return Candidate(piece, y - errors, np.full(len(y), piece.variance))


def _linear(turn: Turn) -> Candidate:
    return straight_line(turn.problem.sample)


def _plain(name: str, search: Search, *more: Any) -> Member:
    return Member(name, partial(_kernel, search, False), *more)


def _warped(name: str, search: Search, *more: Any) -> Member:
    return replace(Member(name, partial(_kernel, search, True), *more), finish=_unwarped)


_FIRST = (
    Member("tanh", _tanh, draws=2),
    _plain(EUCLIDEAN, _euclidean),
    _plain(CITY_BLOCK, _city_block),
    _plain("joined", _joined, 1, (EUCLIDEAN, CITY_BLOCK)),
    _warped("joined, warped target", _joined, 1, (EUCLIDEAN, CITY_BLOCK), _is_skewed),
)
MEMBERS = (
    *_FIRST,
    Member("additive", _additive, 1, is_wanted=suits_ramps),
    _plain("two metrics", _two_metrics, 1, (EUCLIDEAN,), _is_large),
    _plain("smooth", _smooth, 2, (), _has_no_noise, _beside_the_best),
    Member("mean", _constant, 3, is_wanted=_has_no_member, is_tuned=False, is_plain=True),
)


def members_in_order(forecasts: Mapping[str, tuple[Vector, float]]) -> tuple[Member, ...]:
    """Return the table for rows in order, which is shorter since it is fitted four times.

    `forecasts` are further members that are straight lines in the inputs, each as its weights and bias.
    """
    lines = {"linear": _linear} | {name: partial(_line, *line) for name, line in forecasts.items()}
    return (
        *_FIRST,
        *(Member(name, fit, 1, is_tuned=False, is_plain=True) for name, fit in lines.items()),
    )
