"""What the members say of some rows, which is all that a combiner sees of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from elmbench.arrays import Indices, Matrix
from elmbench.models.stacked.extrapolation import Extrapolation
from elmbench.models.stacked.pieces import Piece, Readout
from elmbench.models.training import Training
from elmbench.numerics.repeats import row_codes


@dataclass(frozen=True)
class Answers:
    means: Matrix
    """A row for each member and a column for each data row. Classes have a third axis, for their scores."""
    variances: Matrix | None = None
    neighbours: Matrix | None = None
    """For the second stage: the targets of each row's nearest training rows, and their distances."""

    @classmethod
    def of(
        cls, members: Sequence[Piece | None], edge: Extrapolation | None, x: Matrix, with_variances: bool
    ) -> Self:
        """Ask the members. One that is None has no weight, and answers 0.

        With an `edge`, all but the linear members answer at the edge of the training range, plus a trend.
        """
        inside, beyond = (
            (x, np.zeros(0)) if edge is None else (edge.nearest_inside(x), np.array(edge.beyond(x)))
        )

        def answer(member: Piece) -> Matrix:
            is_straight = edge is None or isinstance(member, Readout)
            rows = x if is_straight else inside
            own = np.array(member.moments(rows)) if with_variances else member.mean(rows)[None]
            return own if is_straight else own + beyond[: len(own)]

        given = {at: answer(member) for at, member in enumerate(members) if member}
        silence = np.zeros_like(next(iter(given.values())))
        return cls(*np.stack([given.get(at, silence) for at in range(len(members))], axis=1))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        variances = [part.variances for part in parts if part.variances is not None]
        return cls(np.hstack([part.means for part in parts]), np.hstack(variances) if variances else None)

    def subset(self, rows: Indices) -> Self:
        more = (None if own is None else own[:, rows] for own in (self.variances, self.neighbours))
        return type(self)(self.means[:, rows], *more)


@dataclass(frozen=True)
class UnseenAnswers:
    """Training rows, and what the members said of each without having seen it. A combiner learns these."""

    training: Training
    answers: Answers
    specimens: Indices
    """Rows that the members got as one share a code. The codes count from 0."""

    def subset(self, rows: Indices) -> Self:
        return type(self)(
            self.training.subset(rows), self.answers.subset(rows), row_codes(self.specimens[rows])
        )
