"""The series that `forecast` continues: which columns hold it, and what is amiss in it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from elmbench.arrays import Indices, Vector
from elmbench.data.assemble.spacing import steps_of
from elmbench.data.columns.column_reader import ColumnReader
from elmbench.data.columns.notation import mostly_numbers
from elmbench.data.dataset import Dataset
from elmbench.data.file_names import located
from elmbench.data.raw import renamed
from elmbench.data.readers.detect import read_file
from elmbench.data.sources.data_cards import load_card
from elmbench.data.sources.fetch import card_table
from elmbench.data.spec import DataSpec
from elmbench.data.wording import counted, listed
from elmbench.errors import ConfigError

_MOST_WILD, _GAP = 2, 4.0  # a wild value leaps by this many times the range of all the others


def series_entry(entry: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Name the time and the target in a config entry, and drop the other columns. Also return their names."""
    spec = DataSpec.model_validate(entry)
    if spec.path is None:
        card = load_card(spec.name)
        table = card_table(card)
        spec = spec.model_copy(update={"time": spec.time or card.time, "target": spec.target or card.target})
    else:
        table = read_file(located(spec.path, Path()), spec)
    table = renamed(table, spec.columns)
    everything, reader = range(len(table.names)), ColumnReader(table, spec)
    if isinstance(spec.target, tuple):
        raise ConfigError("a forecast has one target. Run it once for each.")
    if isinstance(spec.time, bool | None):
        if len(dated := [at for at in everything if reader.holds_dates(at) and reader.dates(at)]) != 1:
            found = (
                f"has the columns of dates {listed(repr(table.names[at]) for at in dated)}"
                if dated
                else "has no column of dates"
            )
            raise table.error(f"{found}. Name the column that holds the time with --time COLUMN.")
        time = dated[0]
    else:
        time = table.find(spec.time, "time")
    numeric = [at for at in everything if at != time and mostly_numbers(table.columns[at].cells)]
    if spec.target is None and not numeric:
        raise table.error("has no column of numbers to forecast. Name one with --target COLUMN.")
    target = numeric[-1] if spec.target is None else table.find(spec.target, "target")
    others = [at for at in everything if at not in (time, target)]
    keys = {"time": time + 1, "target": target + 1, "drop": [at + 1 for at in others], "classes": False}
    return dict(entry) | keys, [table.names[at] for at in others]


def _wild_rows(values: Vector) -> Indices:
    """Find the value or two that leap far from their neighbours. A lasting change of level does not."""
    usual = pd.Series(values).rolling(5, center=True, min_periods=1).median().to_numpy()
    order = np.argsort(-(leaps := np.abs(values - usual)), kind="stable")
    for count in range(_MOST_WILD, 0, -1):
        if leaps[order[count - 1]] > _GAP * np.ptp(values[order[count:]]) > 0:
            return np.sort(order[:count])
    return order[:0]


def checked_history(history: Dataset) -> Dataset:
    """Warn of gaps and wild values. Those are left out, unless they end the series and may be a new level."""
    assert history.time
    warnings, gaps = list(history.warnings), np.diff(steps_of(history, history.time)[1]) - 1
    if gaps.any():
        row = int(gaps.argmax()) + 1
        warnings.append(
            f"{history.place(row)}: the series skips {counted(gaps[row - 1], 'step')} before "
            f"{history.time.text(row)}, and {gaps.sum():,} in all. A gap takes the value before it."
        )
    wild = _wild_rows(history.target)
    left_out = [row for row in wild if not np.isin(np.arange(row, history.rows), wild).all()]
    for row in wild:
        outcome = (
            "it is taken as a gap" if row in left_out else "the forecast, which starts from it, is doubtful"
        )
        warnings.append(
            f"{history.place(row)}: {history.target[row]:g} is far from all the other values, so {outcome}. "
            "If it is a typing mistake, mend it."
        )
    return replace(history, warnings=tuple(warnings)).taken(np.delete(np.arange(history.rows), left_out))
