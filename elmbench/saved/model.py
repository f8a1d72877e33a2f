"""A fitted model with all that is needed to ask it about new rows."""

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from elmbench.arrays import Matrix, Vector
from elmbench.data.assemble.new_rows import NewRows, read_new_rows
from elmbench.data.columns.label_types import with_label_types
from elmbench.data.spec import TableSpec
from elmbench.errors import ConfigError
from elmbench.files import check_output
from elmbench.models.base import Fitted
from elmbench.numerics.probabilities import AnyPrediction, ClassPrediction
from elmbench.process_state import keeping_warning_filters, printing_to_stderr
from elmbench.protocol.evaluation.metrics import METRICS
from elmbench.protocol.evaluation.threshold import at_threshold
from elmbench.protocol.preprocessing.preprocessor import Preprocessor
from elmbench.protocol.targets import ClassTarget
from elmbench.saved.earlier import usual_row, with_positive
from elmbench.saved.file import SAVED_MODEL, VALUES, Contents, read_model_file, write_model_file
from elmbench.saved.model_card import ModelCard
from elmbench.saved.notes import row_notes
from elmbench.saved.profile import Profile
from elmbench.saved.why import Explanation, explain

logger = logging.getLogger(__name__)
_ROWS_AT_ONCE, _LEAST_DIGITS = 20_000, 6
Data: TypeAlias = str | PathLike[str] | pd.DataFrame


@dataclass(frozen=True)
class Answers:
    """A model's predictions for one table of new rows, and their scores."""

    frame: pd.DataFrame
    """The predictions, with a line for each row of the table. An empty row's line is NaN."""
    scores: dict[str, float]
    """The scores on the rows that have a target. There are none if the table lacks that column."""
    scored_rows: int

    @property
    def digits(self) -> int:
        """The significant digits to print: six, or enough to show a thousandth of the predictions' spread."""
        values = (
            self.frame.filter(regex="^(prediction|low|high)$").select_dtypes("number").dropna().to_numpy()
        )
        if not values.size or not 0 < (spread := np.ptp(values)) < math.inf:
            return 2 * _LEAST_DIGITS if values.size else _LEAST_DIGITS
        return min(max(_LEAST_DIGITS, math.ceil(math.log10(np.abs(values).max() / spread)) + 4), 17)


@dataclass(frozen=True)
class SavedModel:
    """A fitted model that predicts new rows. `elmbench.fit` and `elmbench.load_model` return one."""

    about: dict[str, Any]
    """The model's name and options, the columns, the card, and the versions that made it."""
    reading: dict[str, Any] = field(repr=False)
    """A description of how the training file was read, so that new rows are read alike."""
    ranges: Matrix = field(repr=False)
    """The least and the greatest training value of each input; NaN for text and dates."""
    preprocessor: Preprocessor = field(repr=False)
    fitted: Fitted = field(repr=False)
    profile: Profile | None = field(default=None, repr=False)
    """How the inputs were spread. Models that versions up to 0.3.0 saved have none."""
    sources: Sequence[Path] = field(default=(), repr=False)
    """The files that the model was fitted from, which `save` must not replace. A loaded model has none."""

    @property
    def card(self) -> ModelCard | None:
        """What `fit` found out about the model. A model that version 0.2.0 saved has no card."""
        return ModelCard(**self.about["card"]) if "card" in self.about else None

    @property
    def scores(self) -> dict[str, float]:
        """The model's scores on rows that it did not see, in the target's units."""
        return dict(self.card.scores) if self.card else {}

    @property
    def importance(self) -> dict[str, float]:
        """Each input column's share of the rise in error that shuffling the columns brings."""
        return dict(self.card.importance) if self.card else {}

    @property
    def useful(self) -> bool | None:
        """Whether the model beats the plain guess by more than chance. Without a card it is None."""
        return self.card.is_useful if self.card else None

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that `fit` left out by itself, each with its reason."""
        return dict(self.card.left_out) if self.card else {}

    @property
    def gives_away(self) -> list[str]:
        """The inputs that alone remove over 90% of the plain guess's squared error or mistakes."""
        return list(self.card.gives_away) if self.card else []

    @property
    def unseen(self) -> dict[str, dict[str, float]]:
        """For an input by which the model recognises rows, the scores on values that it had not seen."""
        return {name: dict(scores) for name, scores in self.card.unseen.items()} if self.card else {}

    def __str__(self) -> str:
        return "\n".join(self.card.sentences()) if self.card else repr(self)

    def save(self, path: str | PathLike[str], force: bool = False) -> None:
        """Write the file that `elmbench predict` and `elmbench.load_model` open.

        Args:
            path: Where to write it. An earlier saved model there is replaced.
            force: Replace any other file too, but never the data that it was fitted to.
        """
        check_output(path := Path(path).expanduser(), SAVED_MODEL, self.sources, force)
        path.parent.mkdir(parents=True, exist_ok=True)
        save_model(self, path, self.sources)

    @keeping_warning_filters
    def predict(
        self,
        new: Data,
        level: float = 0.95,
        threshold: float | None = None,
        why: bool = False,
        keep: str | Sequence[str] = (),
        **read: Any,
    ) -> pd.DataFrame:
        """Predict new rows, and return what `elmbench predict` prints.

        The result has the index of a DataFrame. Labels have their type in the DataFrame given to `fit`.

        Args:
            new: A data file or a DataFrame with the model's input columns.
            level: The share of new values that the intervals should hold.
            threshold: The probability from which the positive class is predicted.
            why: Add `usual` and a `why_INPUT` for each input, which add up to the prediction.
            keep: Columns of `new` to copy into the result.
            read: Keys that say how to read the file, such as `decimal=","`.
        """
        if not 0 < level < 1:
            raise ConfigError(f"level should lie between 0 and 1, such as 0.9; found {level:g}")
        source = new if isinstance(new, pd.DataFrame) else Path(new).expanduser()
        rows = read_new_rows(source, self.reading, TableSpec(**read))
        frame = self.answers(rows, level, [keep] if isinstance(keep, str) else keep, threshold, why).frame
        if types := self.reading.get("label_types"):
            frame["prediction"] = with_label_types(frame["prediction"], types)
        return frame.set_axis(new.index) if isinstance(new, pd.DataFrame) else frame

    def _predictions(self, inputs: Matrix) -> list[Any]:
        with printing_to_stderr:
            parts = np.array_split(inputs, -(-len(inputs) // _ROWS_AT_ONCE))
            return [self.preprocessor.predict(self.fitted, own) for own in parts]

    def _check_probabilities(self, option: str, found: AnyPrediction) -> None:
        if isinstance(found, ClassPrediction) and found.probabilities is None:
            raise ConfigError(
                f"{option} needs probabilities, and {self.about['model']} gives none. "
                "Fit a model that does, such as the default one."
            )

    def _positive(self, threshold: Any) -> int:
        """Return the code of the class that a threshold is for, or raise ConfigError if it cannot be used."""
        if isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
            raise ConfigError(f"--threshold should be a probability, such as 0.2; found {threshold!r}")
        if not isinstance(target := self.preprocessor.target, ClassTarget):
            raise ConfigError(f"--threshold is for classes, and {self.about['target']!r} holds numbers.")
        if target.positive is None:
            raise ConfigError(
                f"--threshold is for the positive class, and {self.about['target']!r} has "
                f"{len(target.labels)} classes. Name one when you fit: --read positive=LABEL."
            )
        return target.positive

    def explanation(self, inputs: Matrix, predicted: AnyPrediction) -> Explanation:
        """Explain what the model has predicted for rows that are coded as its training rows were."""
        self._check_probabilities("--why", predicted)
        if (usual := self.profile.usual if self.profile else usual_row(self.preprocessor)) is None:
            raise ConfigError(
                f"--why explains a row by its own inputs, and {self.about['model']} also reads earlier rows."
            )
        with printing_to_stderr:
            return explain(self.preprocessor, self.fitted, inputs, predicted, usual, self.about["seed"])

    def _reasons(self, inputs: Matrix, predicted: AnyPrediction) -> dict[str, Vector]:
        found = self.explanation(inputs, predicted)
        parts = found.by_input([each["name"] for each in self.reading["inputs"]])
        return {"usual": found.usual} | {f"why_{name}": own for name, own in parts.items()}

    def _scores(self, truth: Vector, found: AnyPrediction, positive: int | None) -> dict[str, float]:
        scores = self.preprocessor.target.scores(truth, found)
        for name in ("precision", "recall") if positive is not None and len(truth) else ():
            if (score := METRICS[name].with_positive(positive).score(truth, found)) is not None:
                scores[name] = score
        return scores

    def answers(
        self,
        new: NewRows,
        level: float,
        keep: Sequence[str] = (),
        threshold: float | None = None,
        why: bool = False,
    ) -> Answers:
        """Predict rows that have been read, and score the predictions if the rows have their targets."""
        if why or threshold is not None:
            self = replace(self, preprocessor=with_positive(self.preprocessor))
        positive = None if threshold is None else self._positive(threshold)
        dataset, kept = new.dataset, new.as_spelt(keep)
        for warning in dataset.warnings:
            logger.warning("%s", warning)
        notes = row_notes(dataset, self.ranges, self.reading["inputs"])
        if self.profile:
            self.profile.warn_of_drift(dataset)
        # With no rows to predict, a made-up one shows which columns the answer has.
        parts = self._predictions(
            inputs := dataset.inputs if dataset.rows else np.zeros((1, len(dataset.input_names)))
        )
        if threshold is not None and positive is not None:
            self._check_probabilities("--threshold", parts[0])
            parts = [at_threshold(part, positive, threshold) for part in parts]
        whole = type(parts[0]).joined(parts)
        found = pd.concat([pd.DataFrame(self.preprocessor.target.printed(part, level)) for part in parts])
        found = found.iloc[: dataset.rows].reset_index(drop=True).assign(note=pd.Series(notes, dtype=str))
        if why:
            found = found.join(pd.DataFrame(self._reasons(inputs, whole)))
        if taken := [name for name in kept if name in ("row", *found)]:
            raise ConfigError(
                f"--keep {taken[0]}: the output has a column of that name. Rename it in the file."
            )
        frame = pd.concat([pd.DataFrame(kept), found], axis="columns")
        frame = frame.set_axis(dataset.file_rows).reindex(range(1, new.length + 1)).fillna({"note": ""})
        known = np.flatnonzero(~np.isnan(truth := new.targets(self.reading)))
        scores = self._scores(truth[known], whole.points_of(known), positive)
        if known.size and "low" in found:
            scores["coverage"] = float(
                np.mean(((found["low"] <= truth) & (truth <= found["high"])).to_numpy()[known])
            )
        return Answers(frame.rename_axis("row").reset_index(), scores, len(known))


def save_model(model: SavedModel, path: Path, private_as: Iterable[Path] = ()) -> bool:
    """Write a model's file, and return whether opening it will need trust. See `write_model_file`."""
    values = {name: getattr(model, name) for name in VALUES}
    return write_model_file(path, Contents(model.about, model.reading, values), private_as)


def load_model(path: str | PathLike[str], trust: bool = False) -> SavedModel:
    """Open a model that `elmbench fit` or `save` wrote.

    Args:
        path: The model's file.
        trust: Open a file that holds a pickle or a user's code, and so run that.
    """
    about, reading, values = read_model_file(Path(path).expanduser(), trust)
    return SavedModel(about, reading, **values)
