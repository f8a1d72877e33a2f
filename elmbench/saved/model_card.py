"""What `fit` says of its model: how good it is on rows that it did not see, and which inputs matter."""

from dataclasses import dataclass, field
from typing import Any

from elmbench.data.wording import counted, listed

_MOST_NAMED, _LEAST_SHARE = 6, 0.02


def plain_number(value: float) -> str:
    """Write three significant digits, or all of a longer whole part."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"


@dataclass(frozen=True)
class ModelCard:
    """All its fields are of JSON's types, since a model's file keeps them."""

    target: str
    rows: int
    judged_on: str
    """Which rows the scores are of, in words."""
    scores: dict[str, float]
    baseline: dict[str, float]
    is_useful: bool
    importance: dict[str, float]
    alike: list[list[str]] = field(default_factory=list)
    """The sets of inputs that stand in for one another."""
    usual_width: float | None = None
    confusion: list[Any] | None = None
    """The commonest mistake: the true class, the predicted one, and how many rows it was made on."""

    def as_json(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "scores": self.scores,
            "baseline": self.baseline,
            "importance": self.importance,
        }

    def _of_numbers(self) -> list[str]:
        own, guess = (
            {name: plain_number(value) for name, value in one.items()} for one in (self.scores, self.baseline)
        )
        lines = [
            f"On {self.judged_on}, it misses {self.target!r} by {own['mae']} on average "
            f"(RMSE {own['rmse']}).",
            f"Always guessing the mean misses by {guess['mae']} (RMSE {guess['rmse']}).",
        ]
        if self.is_useful and self.scores.get("r2", 0) > 0:
            lines[-1] += f" The model explains {min(self.scores['r2'], 0.999):.1%} of the variance."
        if self.usual_width is not None:
            held, width = self.scores["coverage"], plain_number(self.usual_width)
            lines.append(f"Its 95% intervals held {held:.0%} of those rows, and are usually {width} wide.")
        return lines

    def _of_classes(self) -> list[str]:
        lines = [
            f"On {self.judged_on}, it gets {self.target!r} right {self.scores['accuracy']:.1%} of the time "
            f"({self.scores['balanced_accuracy']:.1%} if each class counts alike).",
            f"Always guessing the commonest class is right {self.baseline['accuracy']:.1%} of the time.",
        ]
        if self.confusion:
            true, taken, count = self.confusion
            lines.append(
                f"Its commonest mistake is to take {true!r} for {taken!r}, on {counted(count, 'row')}."
            )
        return lines

    def leading_inputs(self) -> list[str]:
        """Return the inputs that matter, most first. None does for a model that is of no use."""
        ranked = sorted(self.importance, key=lambda name: -self.importance[name])
        return [name for name in ranked if self.is_useful and self.importance[name] >= _LEAST_SHARE] or (
            ranked[:1] if self.is_useful and any(self.importance.values()) else []
        )

    def sentences(self) -> list[str]:
        if not self.scores:
            return ["There are too few rows, or groups of rows, to tell how good the model is."]
        lines = [] if self.is_useful else ["This model is of no use: it is no better than a guess."]
        lines += self._of_classes() if "accuracy" in self.scores else self._of_numbers()
        if leading := self.leading_inputs():
            shares = listed((f"{name!r} ({self.importance[name]:.0%})" for name in leading), _MOST_NAMED)
            lines.append(f"The inputs that matter: {shares}.")
        for names in (names for names in self.alike if set(names) & set(leading)):
            lines.append(
                f"These stand in for one another, and share their part equally: {listed(map(repr, names))}."
            )
        return lines
