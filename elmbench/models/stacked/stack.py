"""The stacked committee once it is fitted: its members, and the combiner of their answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted, OutOfFold, Refit
from elmbench.models.classifiers import FittedClassifier
from elmbench.models.folds import judging_folds
from elmbench.models.gp.expansion import Expansion
from elmbench.models.out_of_fold import FOLDS, collected, refits
from elmbench.models.stacked.answers import Answers, Pieces, UnseenAnswers
from elmbench.models.stacked.class_combiner import ClassCombiner
from elmbench.models.stacked.number_combiner import NumberCombiner
from elmbench.models.stacked.second_stage import neighbours
from elmbench.models.training import Training
from elmbench.stored import NOT_STORED

Combiner = NumberCombiner | ClassCombiner
_JUDGED_ROWS = 5000


@dataclass(frozen=True)
class Workings:
    """What a fit keeps at hand in order to be judged. A model's file holds none of it."""

    sources: Indices
    """The caller's row that each of the stack's rows is. Wild rows and pasted copies are not among them."""
    unseen: UnseenAnswers
    judged: Indices
    """The stack's rows that those answers are for."""
    fit_combiner: Callable[[UnseenAnswers], Combiner]
    refit_members: Callable[[], Sequence[Refit[Pieces]]]
    """It returns the members without some of the stack's rows, and those rows."""


@dataclass(frozen=True)
class Stack(Fitted):
    columns: Indices
    """The inputs that vary, which are all that the members see."""
    members: Pieces
    combiner: Combiner
    weights: dict[str, float]
    """Each member's share, by name, for reports."""
    relevance: Vector | None = None
    space: Expansion | None = None
    """The member in whose space the second stage finds a row's neighbours."""
    failures: dict[str, str] = field(default_factory=dict)
    wild_rows: tuple[int, ...] = ()
    """The training rows that were left out for their targets."""
    workings: Workings | None = field(default=None, metadata=NOT_STORED)

    def _answers(self, x: Matrix, with_variances: bool) -> Answers:
        inside = self.combiner.inside(x)
        found = self.members.answers(inside, with_variances)
        return replace(found, neighbours=neighbours(self.space, inside)) if self.space else found

    def predict(self, x: Matrix) -> Any:
        x = x[:, self.columns]
        return self.combiner.predict(x, self._answers(x, self.combiner.needs_variances))

    def predict_mean(self, x: Matrix) -> Vector:
        x = x[:, self.columns]
        return self.combiner.points(x, self._answers(x, with_variances=False))

    def out_of_fold(self, training: Training) -> OutOfFold | None:
        """Refit the combiner alone, since the members have already answered for rows that they had not seen.

        So each row is judged with weights and widths that were set on other rows, or on earlier ones.
        """
        if self.workings is None:
            return None
        unseen, sources = self.workings.unseen, self.workings.sources[self.workings.judged]
        divisions = judging_folds(unseen.training, FOLDS, _JUDGED_ROWS)
        return collected(
            [
                (combiner.predict(unseen.training.x[rows], unseen.answers.subset(rows)), sources[rows])
                for combiner, rows in refits(self.workings.fit_combiner, unseen, divisions)
            ]
        )

    def stand_ins(self, training: Training) -> Sequence[Refit[Fitted]]:
        if (workings := self.workings) is None:
            return []
        blend = replace(self, combiner=self.combiner.weights_alone(), space=None, workings=None)
        return [
            Refit(replace(blend, members=own), workings.sources[rows])
            for own, rows in workings.refit_members()
        ]

    def details(self) -> dict[str, Any]:
        weights = {name: round(weight, 3) for name, weight in self.weights.items()}
        return {"member_weights": weights} | ({"failed_members": self.failures} if self.failures else {})

    def learnt(self) -> dict[str, Any]:
        relevance = {} if self.relevance is None else {"relevance": self.relevance.copy()}
        return {"member_weights": dict(self.weights), **relevance}

    def ignored_rows(self) -> tuple[int, ...]:
        return self.wild_rows


@dataclass(frozen=True)
class ClassStack(Stack, FittedClassifier):
    """A stack that `select` judges by the rows that it gets wrong."""
