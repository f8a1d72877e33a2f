from typing import Annotated, ClassVar, cast

from elmbench.models.committees.committee import Combination, Committee
from elmbench.models.committees.members import Votes
from elmbench.models.external import fit_own
from elmbench.models.options import BY_NAME, built_in_or_own
from elmbench.models.registry import model_class
from elmbench.models.training import Training
from elmbench.models.with_part import ModelWithPart
from elmbench.parts import Part

RULES = ("bayes", "ls", "mean", "ridge", "lasso", "elastic-net")


class AnyRuleCommittee(ModelWithPart, Committee):
    """Members combined by a built-in rule or your own, such as any scikit-learn regressor."""

    part_option: ClassVar[str] = "rule"

    rule: Annotated[str | Part, built_in_or_own(RULES), BY_NAME] = "bayes"
    """bayes, ls, mean, ridge, lasso or elastic-net, or your own as file.py:Class or module:Class."""

    @classmethod
    def built_in_params(cls, name: str) -> list[str]:
        options = model_class(f"{name}-committee").model_fields if name in RULES else {}
        return [option for option in options if option not in Committee.model_fields]

    def built_in(self, name: str) -> Committee:
        shared = {option: getattr(self, option) for option in Committee.model_fields}
        return cast(Committee, model_class(f"{name}-committee")(**shared | self.params))

    @property
    def uses_leave_one_out(self) -> bool:
        return isinstance(self.rule, str) and self.built_in(self.rule).uses_leave_one_out

    @property
    def calibrates(self) -> bool:
        return isinstance(self.rule, str) and self.built_in(self.rule).calibrates

    def combine(self, votes: Votes, training: Training) -> Combination:
        if isinstance(self.rule, str):
            return self.built_in(self.rule).combine(votes, training)
        predictions = votes.predictions[: self.members].T
        return fit_own(self.rule, self.params, predictions, votes.target, training.streams.integer("model"))
