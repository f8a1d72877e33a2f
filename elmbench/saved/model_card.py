"""What `fit` says of its model: how good it is on rows that it did not see, and which inputs matter."""

import shlex
from dataclasses import dataclass, field
from typing import Any

from elmbench.data.wording import counted, listed, setting

_MOST_NAMED, _LEAST_SHARE = 6, 0.02


def plain_number(value: float) -> str:
    """Write three significant digits, or all of a longer whole part."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"


def _in_short(scores: dict[str, float]) -> str:
    """Say what a model with these scores does, in words that follow its name."""
    if "accuracy" in scores:
        auc = f" (AUC {scores['auc']:.2f})" if "auc" in scores else ""
        return f"is right {scores['accuracy']:.1%} of the time{auc}"
    return f"misses by {plain_number(scores['mae'])} on average (RMSE {plain_number(scores['rmse'])})"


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
    alarms: list[Any] | None = None
    """The positive class, its judged rows, and the hits and the false alarms at the best threshold."""
    left_out: dict[str, str] = field(default_factory=dict)
    gives_away: list[str] = field(default_factory=list)
    scores_without: dict[str, float] = field(default_factory=dict)
    """The scores of the same model without the inputs that give the target away, if any input is left."""
    unseen: dict[str, dict[str, float]] = field(default_factory=dict)
    """For an input by which the model recognises rows: the scores on values of it that it had not seen."""

    def as_json(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "scores": self.scores,
            "baseline": self.baseline,
            "importance": self.importance,
            "useful": self.is_useful,
            "left_out": self.left_out,
            "gives_away": self.gives_away,
            "unseen": self.unseen,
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
        if "auc" in self.scores:
            lines.append(
                f"Its AUC is {self.scores['auc']:.2f}, where a guess has 0.5 and a perfect ranking 1."
            )
        if self.alarms and self.is_useful:
            label, rows, hits, false_alarms = self.alarms
            lines.append(
                f"With predict --threshold {self.scores['threshold']}, it finds {hits:,} of the "
                f"{counted(rows, 'row')} that are {label!r} ({hits / rows:.0%}), and raises "
                f"{counted(false_alarms, 'false alarm')}."
            )
        return lines

    def _of_giving_away(self) -> str:
        names, several = listed(map(repr, self.gives_away), _MOST_NAMED), len(self.gives_away) > 1
        which, them = (f"Each of {names}", "them") if several else (names, "it")
        text = f"{which} alone gives {self.target!r} away."
        if self.scores_without:
            text += f" Without {them}, the model {_in_short(self.scores_without)}."
        text += f" If {'one' if several else names} is not known beforehand, that is a leak"
        if len(self.gives_away) == len(self.importance):  # no input would be left
            return f"{text}."
        drops = " ".join(f"--drop {shlex.quote(name)}" for name in self.gives_away[:_MOST_NAMED])
        return f"{text}: drop it ({drops})."

    def doubts(self) -> list[str]:
        """Return the sentences on columns that may flatter the scores."""
        lines = [
            f"But it recognises rows by {name!r}. On values of {name!r} that it had not seen, it "
            f"{_in_short(scores)}. If new rows will have new values, fit it with {setting('group', name)}."
            for name, scores in self.unseen.items()
        ]
        return [*lines, self._of_giving_away()] if self.gives_away else lines

    def leading_inputs(self) -> list[str]:
        """Return the inputs that matter, most first. None does for a model that is of no use."""
        ranked = sorted(self.importance, key=lambda name: -self.importance[name])
        return [name for name in ranked if self.is_useful and self.importance[name] >= _LEAST_SHARE] or (
            ranked[:1] if self.is_useful and any(self.importance.values()) else []
        )

    def sentences(self) -> list[str]:
        left_out = [f"{name!r} is left out: {reason.rstrip('.')}." for name, reason in self.left_out.items()]
        if not self.scores:
            return ["There are too few rows, or groups of rows, to tell how good the model is.", *left_out]
        lines = [] if self.is_useful else ["This model is of no use: it is no better than a guess."]
        first, *others = self._of_classes() if "accuracy" in self.scores else self._of_numbers()
        lines += [first, *self.doubts(), *others]
        if leading := self.leading_inputs():
            shares = listed((f"{name!r} ({self.importance[name]:.0%})" for name in leading), _MOST_NAMED)
            lines.append(f"The inputs that matter: {shares}.")
        for names in (names for names in self.alike if set(names) & set(leading)):
            is_even = len({self.importance[name] for name in names}) == 1
            how = "and share their part equally" if is_even else "so another fit may favour another"
            lines.append(f"These stand in for one another, {how}: {listed(map(repr, names))}.")
        return lines + left_out
