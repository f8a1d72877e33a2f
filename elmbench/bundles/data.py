"""A bundle's data files: the user's data and splits, written again as CSV from the values that were read.

The user's own file is never copied, since it may have columns, sheets and notes that the study leaves out.
"""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from elmbench.bundles.configs import Config
from elmbench.data.columns.dates import iso_texts
from elmbench.data.columns.notation import ALWAYS_MISSING
from elmbench.data.dataset import Dataset
from elmbench.data.load import load_dataset
from elmbench.data.raw import find_name
from elmbench.data.spec import FILE_KEYS, ColumnRef, TableSpec
from elmbench.errors import ResultsError
from elmbench.experiment.config import DatasetEntry, as_list
from elmbench.experiment.load import Experiment
from elmbench.files import safe_name
from elmbench.protocol.split_file import splits_text

# With these keys the reader has nothing to guess.
_CSV_KEYS = {
    "format": "text",
    "encoding": "utf-8",
    "separator": ",",
    "decimal": ".",
    "header": True,
    "skip_rows": 0,
    "skip_footer": 0,
}
_KEPT_KEYS = {"positive", "lags", "horizon", "other_horizons", "season", "calendar"}
_FOLD_PARTS = {"path": "train", "test_path": "test"}
_MISSING = "?"


def _spelt(level: str) -> str:
    """Spell a category so that it is not read as a gap. An ARFF file may declare ? as one."""
    return f"{level} (a category)" if level and level in ALWAYS_MISSING else level


def _frame(entry: DatasetEntry, dataset: Dataset) -> pd.DataFrame:
    """The group, the inputs and the target, indexed by each row's position in the user's files."""
    columns: list[pd.Series] = []
    if dataset.groups is not None:
        names = dataset.reading["layout"]["names"]
        name = names[find_name(entry.group or "", names, entry.name, "column")]
        columns.append(pd.Series([f"group {code + 1}" for code in dataset.groups], name=name))
    for position, name in enumerate(dataset.input_names):
        values = pd.Series(dataset.inputs[:, position], name=name)
        if position in dataset.dates:
            offsets = dataset.time.offsets if dataset.time and dataset.time.name == name else None
            texts = iso_texts(np.nan_to_num(dataset.inputs[:, position]), offsets)
            values = pd.Series(texts, name=name).where(values.notna())
        if position in dataset.levels:
            values = values.map(dict(enumerate(map(_spelt, dataset.levels[position]))))
        columns.append(values)
    target = pd.Series(dataset.target, name=dataset.target_name)
    if dataset.classes:
        target = target.map(dict(enumerate(map(_spelt, dataset.classes))))
    frame = pd.concat([*columns, target], axis="columns")
    return frame.set_axis(dataset.file_rows - 1).sort_index()


def _csv_texts(frame: pd.DataFrame, dataset: Dataset) -> dict[str, str]:
    """The texts for `path` and `test_path`. A dropped row stays as gaps, so that none is renumbered."""
    whole = frame.reindex(range(dataset.rows + len(dataset.dropped_rows)))
    test_start = frame.index[-dataset.fixed_test_rows] if dataset.fixed_test_rows else len(whole)
    parts = {"path": whole.iloc[:test_start], "test_path": whole.iloc[test_start:]}
    return {key: _csv_text(rows) for key, rows in parts.items()}


def _csv_text(rows: pd.DataFrame) -> str:
    return rows.to_csv(index=False, na_rep=_MISSING, lineterminator="\n")


def _role_keys(names: list[str], dataset: Dataset) -> dict[str, Any]:
    """The keys that give each column of `_frame` its role."""

    def reference(position: int) -> ColumnRef:
        return names[position] if names.count(names[position]) == 1 else position + 1

    first_input = 0 if dataset.groups is None else 1
    keys: dict[str, Any] = {"target": reference(len(names) - 1)}
    if dataset.groups is not None:
        keys["group"] = reference(0)
    if dataset.time:
        keys["time"] = reference(names.index(dataset.time.name))
    text = [first_input + position for position in dataset.levels]
    if dataset.classes:
        keys["classes"] = True
        text.append(len(names) - 1)
    if text:
        keys["text"] = list(map(reference, text))
    if np.isnan(dataset.inputs).any():
        keys["missing"] = "impute"
    return keys


def _write_once(folder: Path, source: str, text: str) -> str:
    """Write the text under the name of its source, numbered if that is taken, and return the name."""
    stem, content = safe_name(Path(source).stem), text.encode()
    taken = {path.name.casefold(): path for path in folder.iterdir()}
    for number in count(1):
        name = f"{stem}.csv" if number == 1 else f"{stem}-{number}.csv"
        path = taken.get(name.casefold(), folder / name)
        if not path.exists():
            path.write_bytes(content)
            break
        if path.read_bytes() == content:
            break
    return path.name


def _write_folds(frame: pd.DataFrame, dataset: Dataset, folder: Path) -> dict[str, str]:
    """Write a pair of files for each fold, and return the patterns for `path` and `test_path`."""
    patterns = {key: f"{dataset.fingerprint[:8]}-*-{part}.csv" for key, part in _FOLD_PARTS.items()}
    for number, division in enumerate(dataset.folds, start=1):
        for pattern, rows in zip(patterns.values(), division, strict=True):
            (folder / pattern.replace("*", str(number))).write_bytes(_csv_text(frame.iloc[rows]).encode())
    return patterns


def _write_dataset(entry: DatasetEntry, base: Path, folder: Path) -> dict[str, Any]:
    """Write the user's part of one data set, and return the config entry that reads it."""
    keys = entry.model_dump(mode="json", exclude_none=True)
    if not (entry.path or entry.test_path):
        return keys
    studied = dataset = load_dataset(entry, base)
    if studied.series:  # the lags are made again from the values themselves
        dataset = load_dataset(
            entry.model_copy(update={"lags": None, "horizon": None, "missing": "impute", "classes": False}),
            base,
        )
    frame = _frame(entry, dataset)
    # Beside a card, only the test file is the user's, and the card's columns keep their roles.
    replaced = TableSpec.model_fields.keys() - _KEPT_KEYS if entry.path else FILE_KEYS
    keys = {key: value for key, value in keys.items() if key not in replaced}
    if dataset.folds:
        keys |= _write_folds(frame, dataset, folder)
    else:
        texts = _csv_texts(frame, dataset)
        keys |= {key: _write_once(folder, keys[key], text) for key, text in texts.items() if key in keys}
    keys |= (_role_keys(list(frame.columns), dataset) if entry.path else {}) | _CSV_KEYS
    if entry.path and studied.series:
        keys = {key: value for key, value in (keys | {"missing": entry.missing}).items() if value is not None}
    if load_dataset(DatasetEntry.model_validate(keys), folder).fingerprint != studied.fingerprint:
        raise ResultsError(
            f"{entry.name} would not be read back the same from a bundle. Save its rows as plain CSV, "
            "without any column that has no values, and run the config again."
        )
    return keys


def write_datasets(experiment: Experiment, config: Config, folder: Path) -> Config:
    """Write the user's data into `folder`, and return `config` as it must be to read it from there.

    Each target of a list gets an entry of its own, since each may have dropped other rows.
    """

    def with_full_names(model: Config) -> Config:
        if model.get("datasets") is None:
            return model
        given = set(map(str, as_list(model["datasets"])))
        names = (entry.name for entry in experiment.datasets)
        return model | {"datasets": [name for name in names if given & experiment.names_of(name)]}

    entries = [_write_dataset(entry, experiment.base, folder) for entry in experiment.datasets]
    return config | {"datasets": entries, "models": list(map(with_full_names, config["models"]))}


def write_splits(experiment: Experiment, folder: Path) -> dict[str, str]:
    """Write the user's file of splits, if there is one, into `folder`. Returns its new name by its old."""
    if not (name := experiment.own_splits):
        return {}
    text = splits_text(experiment.data_files[name], [entry.name for entry in experiment.datasets])
    return {name: _write_once(folder, name, text)}
