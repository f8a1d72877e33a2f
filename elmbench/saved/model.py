"""A fitted model with all that is needed to ask it about new rows."""

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from elmbench.arrays import Matrix
from elmbench.data.assemble.new_rows import NewRows, read_new_rows
from elmbench.data.columns.label_types import with_label_types
from elmbench.data.dataset import Dataset
from elmbench.data.spec import TableSpec
from elmbench.errors import ConfigError
from elmbench.files import check_output
from elmbench.models.base import Fitted
from elmbench.process_state import keeping_warning_filters, printing_to_stderr
from elmbench.protocol.preprocessing.preprocessor import Preprocessor
from elmbench.saved.file import SAVED_MODEL, VALUES, Contents, read_model_file, write_model_file
from elmbench.saved.model_card import ModelCard
from elmbench.saved.notes import row_notes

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
        self, new: Data, level: float = 0.95, keep: str | Sequence[str] = (), **read: Any
    ) -> pd.DataFrame:
        """Predict new rows, and return what `elmbench predict` prints.

        The result has the index of a DataFrame. Labels have their type in the DataFrame given to `fit`.

        Args:
            new: A data file or a DataFrame with the model's input columns.
            level: The share of new values that the intervals should hold.
            keep: Columns of `new` to copy into the result.
            read: Keys that say how to read the file, such as `decimal=","`.
        """
        if not 0 < level < 1:
            raise ConfigError(f"level should lie between 0 and 1, such as 0.9; found {level:g}")
        source = new if isinstance(new, pd.DataFrame) else Path(new).expanduser()
        rows = read_new_rows(source, self.reading, TableSpec(**read))
        frame = self.answers(rows, level, [keep] if isinstance(keep, str) else keep).frame
        if types := self.reading.get("label_types"):
            frame["prediction"] = with_label_types(frame["prediction"], types)
        return frame.set_axis(new.index) if isinstance(new, pd.DataFrame) else frame

    def _predictions(self, new: Dataset) -> list[Any]:
        # With no rows to predict, a made-up one shows which columns the answer has.
        rows = new.inputs if new.rows else np.zeros((1, len(new.input_names)))
        with printing_to_stderr:
            parts = np.array_split(rows, -(-len(rows) // _ROWS_AT_ONCE))
            return [self.preprocessor.predict(self.fitted, inputs) for inputs in parts]

    def answers(self, new: NewRows, level: float, keep: Sequence[str] = ()) -> Answers:
        """Predict rows that have been read, and score the predictions if the rows have their targets."""
        dataset, kept = new.dataset, new.as_spelt(keep)
        for warning in dataset.warnings:
            logger.warning("%s", warning)
        notes = row_notes(dataset, self.ranges, self.reading["inputs"])
        parts = self._predictions(dataset)
        found = pd.concat([pd.DataFrame(self.preprocessor.target.printed(part, level)) for part in parts])
        found = found.iloc[: dataset.rows]
        if taken := [name for name in kept if name in ("row", "note", *found)]:
            raise ConfigError(
                f"--keep {taken[0]}: the output has a column of that name. Rename it in the file."
            )
        frame = pd.concat(
            [pd.DataFrame(kept), found.reset_index(drop=True).assign(note=notes)], axis="columns"
        )
        frame = frame.set_axis(dataset.file_rows).reindex(range(1, new.length + 1)).fillna({"note": ""})
        known = np.flatnonzero(~np.isnan(truth := new.targets(self.reading)))
        whole = type(parts[0]).joined(parts)
        scores = self.preprocessor.target.scores(truth[known], whole.points_of(known))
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
