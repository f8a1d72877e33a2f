"""A pass is one fit of the table of members. The recipe makes one on all rows, and more on folds."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from elmbench.arrays import Matrix
from elmbench.models.base import Refit
from elmbench.models.folds import at_most, judging_folds
from elmbench.models.gp.expansion import Expansion
from elmbench.models.gp.sample import Sample
from elmbench.models.out_of_fold import refits
from elmbench.models.stacked import second_stage
from elmbench.models.stacked.answers import Answers, Pieces
from elmbench.models.stacked.extrapolation import Extrapolation
from elmbench.models.stacked.member_table import Effort, Found, Member, Problem, fit_members
from elmbench.models.stacked.number_members import EUCLIDEAN
from elmbench.models.stacked.pieces import Blend
from elmbench.models.stacked.tidy_rows import TidyRows
from elmbench.models.training import Training
from elmbench.numerics.partitions import Division
from elmbench.numerics.repeats import row_codes

_STAND_IN_FOLDS, _STAND_IN_ROWS, _STAND_IN_JUDGED = 4, 1200, 400


@dataclass(frozen=True)
class Pass:
    tidy: TidyRows
    candidates: Found
    failures: dict[str, str]
    is_tuned_in_folds: bool

    def edge(self) -> Extrapolation | None:
        if (trend := self.candidates.get(EUCLIDEAN)) is None or trend.variances is None:
            return None
        return Extrapolation.of(self.tidy.sample.x, trend.piece, np.asarray(trend.relevance))

    def pieces(self, names: Sequence[str], used: Collection[str], with_edge: bool) -> Pieces:
        pieces = [self.candidates[name].piece if name in used else None for name in names]
        return Pieces(pieces, self.edge() if with_edge else None)

    def relevances(self, names: Sequence[str]) -> Matrix:
        return np.array(
            [np.zeros(self.tidy.sample.x.shape[1]) + self.candidates[name].relevance for name in names]
        )

    def space(self) -> Expansion | None:
        """Return the member that finds the second stage's neighbours, if the rows call for that stage."""
        sample, found = self.tidy.sample, self.candidates.get(EUCLIDEAN)
        if not found or found.variances is None or sample.groups is not None:
            return None
        piece: Any = found.piece.pieces[0] if isinstance(found.piece, Blend) else found.piece
        # Among few distinct inputs, a row's left-out mean gives its own target away to that stage.
        return piece if row_codes(sample.x).max() >= second_stage.FEWEST_ROWS else None

    def left_out_answers(self) -> Answers:
        """Return what the members say of each training row with it, its specimen or its group left out."""
        variances = [one.variances for one in self.candidates.values() if one.variances is not None]
        return Answers(
            np.array([one.means for one in self.candidates.values()]),
            np.array(variances) if variances else None,
            second_stage.neighbours(space, None) if (space := self.space()) else None,
        ).subset(self.tidy.places)


@dataclass(frozen=True)
class Passes:
    effort: Effort
    table: Sequence[Member]
    tuning_folds: Callable[[Sample, np.random.Generator], list[Division]] | None
    """It is None for rows in order, whose tuning never sees the rows that judge it."""

    def fit(self, training: Training, tunings: dict[str, Any], only: Collection[str] | None = None) -> Pass:
        """The last two arguments are those of `fit_members`."""
        tidy, streams = TidyRows.of(training), training.streams
        in_folds = self.tuning_folds if only is None else None
        divisions = in_folds(tidy.sample, streams.rng("folds")) if in_folds else []
        problem = Problem.of(tidy.sample, divisions, self.effort, streams)
        found = fit_members(self.table, problem, training.context, tunings, only)
        return Pass(tidy, found.candidates, found.failures, bool(divisions))

    def stand_ins(self, training: Training, whole: Pass, used: list[str]) -> list[Refit[Pieces]]:
        """Solve the members that are `used` again without some rows, under each of their tunings in turn."""
        turns = count()

        def solved(rows: Training) -> Pass:
            turn, every = next(turns), {name: whole.candidates[name].tunings for name in used}
            tunings = {name: [own[turn % len(own)]] if own else [] for name, own in every.items()}
            return self.fit(at_most(rows, _STAND_IN_ROWS), tunings, used)

        divisions = judging_folds(training, _STAND_IN_FOLDS, _STAND_IN_JUDGED)
        return [
            Refit(own.pieces(list(whole.candidates), used, with_edge=False), rows)
            for own, rows in refits(solved, training, divisions)
            if own.candidates.keys() == set(used)
        ]
