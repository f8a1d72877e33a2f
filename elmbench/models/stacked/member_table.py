"""What an entry in a table of members is, and how such a table is fitted to a sample."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import Any, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.kernels.city_block import CityBlockKernel
from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.gp.sample import Sample
from elmbench.models.stacked.pieces import Blend, Piece
from elmbench.models.training import Context
from elmbench.numerics.partitions import Division
from elmbench.seeds import Streams

_FEWEST_ROWS, _MOST_RAMP_COLUMNS = 3, 1000


@dataclass(frozen=True)
class Effort:
    """The options of the stacked committee."""

    neurons: int
    iterations: int
    tuning_rows: int


@dataclass(frozen=True)
class Problem:
    """What all the members are fitted to."""

    sample: Sample
    divisions: list[Division]
    """The folds that members are tuned without, in turn. With none, they are tuned on all the rows."""
    effort: Effort
    streams: Streams
    euclidean: EuclideanKernel
    city_block: CityBlockKernel
    """These two are untuned, and hold what a kernel learns from the inputs alone."""

    @classmethod
    def of(cls, sample: Sample, divisions: list[Division], effort: Effort, streams: Streams) -> Self:
        kernels = EuclideanKernel.coarse(sample.x), CityBlockKernel.coarse(sample.x)
        return cls(sample, divisions, effort, streams, *kernels)

    @property
    def has_something_to_learn(self) -> bool:
        x, y = self.sample.x, self.sample.y
        return bool(len(y) >= _FEWEST_ROWS and np.ptp(y) > 1e-12 and np.ptp(x, axis=0).any())


@dataclass(frozen=True)
class Turn:
    """One tuning of one member."""

    problem: Problem
    rows: Indices
    """The rows to tune on. The member is then solved on all."""
    rng: np.random.Generator
    streams: Streams
    starts: Sequence[Any]
    """The tunings, on the same rows, of the members that this one starts from."""
    tuning: Any = None
    """A tuning from an earlier fit, which is used as it is."""


@dataclass(frozen=True)
class Candidate:
    """A fitted member, with what it would have said of each row had that row, or its group, been absent."""

    piece: Piece
    means: Matrix
    variances: Vector | None = None
    relevance: Vector | float = 0.0
    """The share of the member's attention that each input has."""
    tunings: list[Any] = field(default_factory=list)


Found = Mapping[str, Candidate]


def always(problem: Problem, found: Found) -> bool:
    return True


def suits_ramps(problem: Problem, found: Found) -> bool:
    """A readout of ramps has a few weights for each column, and costs the cube of their number."""
    return problem.sample.x.shape[1] <= min(len(problem.sample.y), _MOST_RAMP_COLUMNS)


@dataclass(frozen=True)
class Member:
    """An entry in a table of members."""

    name: str
    fit: Callable[[Turn], Candidate]
    wave: int = 0
    """The members of a wave are fitted side by side, and may depend on those of earlier waves."""
    starts_from: tuple[str, ...] = ()
    is_wanted: Callable[[Problem, Found], bool] = always
    finish: Callable[[Candidate, Problem, Found], Candidate] | None = None
    is_tuned: bool = True
    """It has enough parameters to overfit few rows, and so is tuned in the problem's folds."""
    draws: int = 1
    """How many times it is tuned where there are no folds."""
    is_plain: bool = False
    """It can be fitted to any rows, however few or alike."""


@dataclass(frozen=True)
class FittedMembers:
    candidates: dict[str, Candidate]
    """They are in the table's order."""
    failures: dict[str, str]
    """The reason why each member that is absent failed."""


def shares(sizes: Vector) -> Vector:
    return sizes / (sizes.sum() or 1.0)


def _averaged(turns: Sequence[Candidate], unseen: Sequence[Indices]) -> Candidate:
    """Average several tunings of a member. The rows `unseen` by a tuning are judged by that tuning alone."""
    if len(turns) == 1:
        return turns[0]

    def judged(each: list[Any]) -> Matrix:
        mean = np.mean(each, axis=0)
        for own, rows in zip(each, unseen, strict=False):
            mean[rows] = own[rows]
        return mean

    return Candidate(
        Blend([one.piece for one in turns], first_variance=True),
        judged([one.means for one in turns]),
        None if turns[0].variances is None else judged([one.variances for one in turns]),
        np.mean([np.asarray(one.relevance) for one in turns], axis=0),
        [tuning for one in turns for tuning in one.tunings],
    )


def _fit_member(problem: Problem, member: Member, tunings: Mapping[str, list[Any]]) -> Candidate | str:
    """Return the fitted member, or the reason why it failed."""
    divisions = problem.divisions if member.is_tuned else []
    known = tunings.get(member.name)
    each = [rows for rows, _ in divisions] or [np.arange(len(problem.sample.y))] * member.draws
    rng, turns = problem.streams.rng(member.name), []
    if not known and (lost := [name for name in member.starts_from if name not in tunings]):
        return f"it starts from {lost[0]!r}, which failed"
    try:
        for at, rows in enumerate(each[: len(known)] if known else each):
            starts = [] if known else [tunings[name][at] for name in member.starts_from]
            streams = problem.streams.child(member.name, at)
            turns.append(member.fit(Turn(problem, rows, rng, streams, starts, known[at] if known else None)))
    except (ArithmeticError, ValueError) as error:  # LinAlgError is a ValueError
        return f"{type(error).__name__}: {error}"
    found = _averaged(turns, [unseen for _, unseen in divisions])
    is_finite = all(np.isfinite(own).all() for own in (found.means, found.variances) if own is not None)
    return found if is_finite else "its predictions are NaN or infinite"


def fit_members(
    table: Iterable[Member],
    problem: Problem,
    context: Context,
    tunings: dict[str, list[Any]],
    only: Collection[str] | None = None,
) -> FittedMembers:
    """Fit the members that the problem calls for. One that fails is named, and the others go on.

    Args:
        table: The members, in the order of their waves.
        problem: What they are fitted to.
        context: It gives the processes to use, and hears of the progress.
        tunings: Each member's tunings. Those that are there are used, and the others are added.
        only: The names of the members to fit, in place of those that the problem calls for.
    """
    found, failures = dict[str, Candidate](), dict[str, str]()
    waves = [list(wave) for _, wave in groupby(table, lambda member: member.wave)]
    for passed, wave in enumerate(waves):
        possible = (one for one in wave if one.is_plain or problem.has_something_to_learn)
        due = [
            one for one in possible if (one.is_wanted(problem, found) if only is None else one.name in only)
        ]
        outcomes = context.map(partial(_fit_member, problem, tunings=dict(tunings)), due)
        for done, (member, outcome) in enumerate(zip(due, outcomes, strict=True), start=1):
            if isinstance(outcome, str):
                failures[member.name] = outcome
            else:
                tunings[member.name] = outcome.tunings
                finished = member.finish(outcome, problem, found) if member.finish else outcome
                found[member.name] = replace(finished, tunings=outcome.tunings)
            context.progress((passed + done / len(due)) / len(waves))
    return FittedMembers(found, failures)
