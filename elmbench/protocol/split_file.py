"""Reading splits from a table of `repetition`, `row`, `split` and perhaps `dataset`."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from elmbench.data.dataset import Dataset
from elmbench.data.file_names import located
from elmbench.data.raw import RawTable, folded, label, mapped, positions_of
from elmbench.data.readers.detect import read_file
from elmbench.data.spec import TableSpec
from elmbench.errors import DataError, suggest
from elmbench.numerics.partitions import Division
from elmbench.shipped import shipped_splits

SIDES = ("train", "test", "unused")


def splits_file(name: str, base: Path) -> Path:
    """The file that the key `splits` names: a shipped one, or a path from the folder `base`."""
    return shipped_splits().get(name) or located(name, base)


@lru_cache(maxsize=1)  # one file serves all the data sets of a config
def _lines(path: Path, modified: int) -> tuple[RawTable, pd.DataFrame]:
    table = read_file(path, TableSpec(header=True))
    lines = pd.DataFrame()
    for key in ("repetition", "row", "split"):
        column = table.columns[table.find(key, "splits")]
        if key == "split":
            lines[key] = mapped(column.cells, lambda cell: folded(label(cell)), object)
            valid, expected = lines[key].isin(SIDES), "test, train or unused"
        else:
            lines[key] = mapped(column.cells, lambda cell: pd.to_numeric(cell, errors="coerce"))
            valid, expected = (lines[key] >= 1) & (lines[key] % 1 == 0), "a whole number, counted from 1"
        if not valid.all():
            raise DataError(f"{table.cell(column, int(valid.argmin()))} should be {expected}.")
    if positions_of("dataset", table.names):
        lines["dataset"] = mapped(table.columns[table.find("dataset", "splits")].cells, label, object)
    return table, lines


def _lines_of(name: str, table: RawTable, lines: pd.DataFrame) -> pd.DataFrame:
    if "dataset" not in lines:
        return lines
    names = list(lines["dataset"].unique())
    for known_as in (name, name.rpartition(":")[0]):  # one of several targets also goes by the file's name
        if len(found := positions_of(known_as, names)) == 1:
            return lines[lines["dataset"] == names[found[0]]]
    raise DataError(
        f"{table.place(0)}: this line is for {names[0]!r}, and no line is for the data set {name!r}. "
        f"{suggest(name, names)}"
    )


def _read(path: Path) -> tuple[RawTable, pd.DataFrame]:
    return _lines(path, path.stat().st_mtime_ns if path.exists() else 0)


def splits_text(path: Path, datasets: Collection[str]) -> str:
    """The lines that these data sets read, as CSV, without any other column of the file."""
    table, lines = _read(path)
    used = pd.concat(_lines_of(name, table, lines) for name in datasets).drop_duplicates()
    return used.astype({"repetition": int, "row": int}).to_csv(index=False, lineterminator="\n")


def read_splits(path: Path, name: str, dataset: Dataset) -> list[Division]:
    """The training and test rows of each repetition that the file at `path` has for the data set `name`."""
    table, lines = _read(path)
    lines = _lines_of(name, table, lines).drop_duplicates(["repetition", "row", "split"])
    last_row = dataset.rows + len(dataset.dropped_rows)
    if (beyond := lines[lines["row"] > last_row]).size:
        row = beyond["row"].iloc[0]
        raise DataError(f"{table.place(beyond.index[0])}: there is no row {row:.0f}; {name} has {last_row}.")
    if (again := lines[lines.duplicated(["repetition", "row"])]).size:
        row = again["row"].iloc[0]
        raise DataError(
            f"{table.place(again.index[0])}: an earlier line gives row {row:.0f} another side "
            "in this repetition. Keep one line for a row, and so the lines of one scenario."
        )
    kept = dataset.file_rows
    divisions = []
    for number, (_, listed) in enumerate(lines.groupby("repetition"), start=1):
        listed, where = listed[listed["repetition"] == number], table.place(listed.index[0])
        test = np.flatnonzero(np.isin(kept, listed.loc[listed["split"] == "test", "row"]))
        train = np.flatnonzero(~np.isin(kept, listed.loc[listed["split"] != "train", "row"]))
        if not len(test) or len(train) < 2:
            lacks = "fewer than 2 training rows" if len(test) else "no test row"
            raise DataError(f"{where}: repetition {number} of {name} has {lacks}.")
        divisions.append((train, test))
    return divisions
