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
    def joined(cls, parts: Sequence[Self]) -> Self:
        variances = [part.variances for part in parts if part.variances is not None]
        return cls(np.hstack([part.means for part in parts]), np.hstack(variances) if variances else None)

    def subset(self, rows: Indices) -> Self:
        more = (None if own is None else own[:, rows] for own in (self.variances, self.neighbours))
        return type(self)(self.means[:, rows], *more)


@dataclass(frozen=True)
class Pieces:
    """The members of one fit, in the order of the combiner's weights. One that has no weight is None."""

    pieces: list[Piece | None]
    edge: Extrapolation | None = None
    """For rows in order it acts inside the answers, so that the errors on later rows include what it does."""

    def answers(self, x: Matrix, with_variances: bool) -> Answers:
        """Ask the members. With an `edge`, all but the linear ones answer at that edge, plus a trend."""
        edge = self.edge
        inside, beyond = (
            (x, np.zeros(0)) if edge is None else (edge.nearest_inside(x), np.array(edge.beyond(x)))
        )

        def answer(piece: Piece) -> Matrix:
            is_straight = edge is None or (isinstance(piece, Readout) and piece.layer is None)
            rows = x if is_straight else inside
            own = np.array(piece.moments(rows)) if with_variances else piece.mean(rows)[None]
            return own if is_straight else own + beyond[: len(own)]

        given = {at: answer(piece) for at, piece in enumerate(self.pieces) if piece}
        silence = np.zeros_like(next(iter(given.values())))
        return Answers(*np.stack([given.get(at, silence) for at in range(len(self.pieces))], axis=1))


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
