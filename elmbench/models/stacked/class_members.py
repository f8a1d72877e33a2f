"""The table of members for classes. Each gives a row a score for every class."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from elmbench.arrays import Matrix
from elmbench.models.gp.classification import Sites, SoftmaxTuner, shared_curvature, solve_softmax
from elmbench.models.gp.covariance import Covariance
from elmbench.models.gp.expansion import Expansion
from elmbench.models.gp.kernels.base import StagedKernel
from elmbench.models.gp.regression import SOLVED_WHOLE, solve_columns
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.tuning import ColumnTuner
from elmbench.models.gp.warps import soft_clip
from elmbench.models.joint.readout import solve_readout, tune_readout
from elmbench.models.networks.readout import layer_features
from elmbench.models.stacked.class_combiner import log_loss
from elmbench.models.stacked.member_table import Candidate, Found, Member, Problem, Turn, suits_ramps
from elmbench.models.stacked.pieces import Piece, Readout, Sum
from elmbench.numerics.hidden import HiddenLayer
from elmbench.numerics.partitions import Division, folds
from elmbench.numerics.probabilities import softmax
from elmbench.numerics.ridge import RidgeProblem

_ROWS_FOR_AN_INPUT, _FOLDS = 5, 3
_FEWEST_FOR_RAMPS = 1000  # on fewer rows the joint readout only dilutes the other members
_LEAST_CURVATURE, _STEP_LENGTHS = 0.05, (0.0, 0.25, 0.5, 0.75, 1.0, 1.25)
_PENALTIES = 4.0 ** np.arange(-4, 6)
# These are the steps of each search's second stage, as a share of the option `iterations`.
_SOFTMAX_STEPS, _ROUND_STEPS, _LEAST_SQUARES_STEPS = 0.8, 0.4, 0.7


def tuning_folds(sample: Sample, rng: np.random.Generator) -> list[Division]:
    """Return folds to tune without, where the rows are so few for their inputs that tuning overfits them."""
    if not 3 * _FOLDS <= sample.independent_rows <= _ROWS_FOR_AN_INPUT * sample.x.shape[1]:
        return []
    return folds(len(sample.y), _FOLDS, sample.groups, rng, sample.y.argmax(axis=1))


def _untuned(turn: Turn, is_city_block: bool) -> StagedKernel:
    return turn.problem.city_block if is_city_block else turn.problem.euclidean


def _softmax(turn: Turn, is_city_block: bool = False, is_round: bool = False) -> Candidate:
    sample, effort = turn.problem.sample, turn.problem.effort
    sites = Sites.first(sample.y)
    tuner = SoftmaxTuner(sample, turn.rows, sites, effort.tuning_rows, turn.rng, is_round)
    steps = math.ceil((_ROUND_STEPS if is_round else _SOFTMAX_STEPS) * effort.iterations)
    tuned = turn.tuning or tuner.tune(_untuned(turn, is_city_block), steps)
    return Candidate(*solve_softmax(tuned, sample, sites), tunings=[tuned])


def _least_squares(turn: Turn, is_city_block: bool = False) -> Candidate:
    sample, effort = turn.problem.sample, turn.problem.effort
    centre = sample.y.mean(axis=0)
    tuner = ColumnTuner(replace(sample, y=sample.y - centre).subset(turn.rows), effort.tuning_rows, turn.rng)
    steps = math.ceil(_LEAST_SQUARES_STEPS * effort.iterations)
    tuned = turn.tuning or tuner.tune(_untuned(turn, is_city_block), steps)
    return Candidate(*solve_columns(tuned, sample, centre), tunings=[tuned])


def _tanh(turn: Turn) -> Candidate:
    sample, warp = turn.problem.sample, turn.problem.euclidean.warp
    inputs, centre = sample.x.shape[1], sample.y.mean(axis=0)
    drawn = turn.rng.standard_normal((turn.problem.effort.neurons, inputs + 1))
    layer = HiddenLayer(drawn / np.r_[np.full(inputs, inputs**0.5), 1])
    ridge = RidgeProblem(layer_features(layer, soft_clip(warp.apply(sample.x))), list(_PENALTIES))
    errors = ridge.left_out_errors(sample.y - centre, sample.groups)
    best = int(np.sum(errors**2, axis=(1, 2)).argmin())
    weights = ridge.solve(sample.y - centre, slice(best, best + 1))[0][0]
    return Candidate(Readout(weights, centre, warp=warp, layer=layer), sample.y - errors[best].T)


def _local(turn: Turn, scores: Matrix, tuned: Covariance | None) -> tuple[Covariance, Expansion, Matrix]:
    """Fit a kernel to what the left-out `scores` miss, as one Newton step whose length the left-out rows set.

    Its regions are cut by the inputs that are left to explain, so it finds rows that share, say, a customer.
    """
    sample, effort, probabilities = turn.problem.sample, turn.problem.effort, softmax(scores)
    weights = np.maximum(shared_curvature(probabilities), _LEAST_CURVATURE)
    missed = replace(
        sample, y=(sample.y - probabilities) / weights[:, None], weights=weights / weights.mean()
    )
    tuner = ColumnTuner(missed.subset(turn.rows), effort.tuning_rows, turn.rng)
    tuned = tuned or tuner.tune(turn.problem.euclidean, math.ceil(_LEAST_SQUARES_STEPS * effort.iterations))
    piece, step = solve_columns(tuned, missed, np.zeros(sample.y.shape[1]))
    length = min(_STEP_LENGTHS, key=lambda length: log_loss(scores + length * step, sample.y))
    return tuned, replace(piece, coefficients=[length * own for own in piece.coefficients]), length * step


def _joint(turn: Turn) -> Candidate:
    sample, ridge = turn.problem.sample, None
    design, local = turn.tuning or (None, None)
    if design is None:
        kernels = [start.kernel for start in turn.starts]
        design, ridge = tune_readout(sample.x, sample.subset(turn.rows), kernels, turn.rng)
    parts, scores = solve_readout(design, sample, ridge if len(turn.rows) == len(sample.y) else None)
    pieces = list[Piece](parts)
    if local or len(sample.y) > SOLVED_WHOLE:
        local, piece, step = _local(turn, scores, local)
        pieces, scores = pieces + [piece] * bool(step.any()), scores + step
    return Candidate(Sum(pieces), scores, tunings=[(design, local)])


def _needs_all_classifiers(problem: Problem, found: Found) -> bool:
    """On more rows, the joint readout gives what further Gaussian process classifiers would, for less."""
    return len(problem.sample.y) <= SOLVED_WHOLE or not suits_ramps(problem, found)


def _has_rows_for_ramps(problem: Problem, found: Found) -> bool:
    return len(problem.sample.y) > _FEWEST_FOR_RAMPS and suits_ramps(problem, found)


MEMBERS = (
    Member("euclidean, softmax", _softmax),
    Member("city-block, softmax", partial(_softmax, is_city_block=True), is_wanted=_needs_all_classifiers),
    Member(
        "round, softmax", partial(_softmax, is_round=True), is_wanted=_needs_all_classifiers, is_tuned=False
    ),
    Member("euclidean", _least_squares),
    Member("city-block", partial(_least_squares, is_city_block=True)),
    Member("tanh", _tanh, is_tuned=False),
    Member("joint readout", _joint, 1, ("euclidean", "city-block"), _has_rows_for_ramps),
)
