"""The frames behind `elmbench export`, `table --format csv` and `load_results`."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd

from elmbench.errors import ResultsError
from elmbench.results.cell import Cell
from elmbench.results.columns import MARKS, option_values
from elmbench.results.manifest import DatasetInfo
from elmbench.results.packing import unpack_floats, unpack_rows
from elmbench.results.records import CellEntry, TaskRecord
from elmbench.results.run import Run


def options_frame(options: list[dict[str, Any]]) -> pd.DataFrame:
    """Whole numbers stay whole where another model lacks the option."""
    names = dict.fromkeys(name for values in options for name in values)
    return pd.DataFrame({name: _column([values.get(name) for values in options]) for name in names})


def _column(values: list[Any]) -> pd.Series:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {int} and all(abs(value or 0) < 2**63 for value in values):
        return pd.Series(values, dtype="Int64" if None in values else "int64")
    return pd.Series(values, dtype=float if kinds <= {float} else object)


def export_frame(run: Run) -> pd.DataFrame:
    rows, cells = run.rows, run.cells
    fixed = [option_values(cell.settings()) for cell in cells]
    options = [
        option_values(cells[cell].settings(selected)) if isinstance(selected, dict) else fixed[cell]
        for cell, selected in zip(rows["cell"], rows["selected"], strict=True)
    ]
    labels = rows[["dataset", "model", "repetition"]]
    if (
        folds := rows["dataset"].map({info.name: info.split.folds for info in run.manifest.datasets})
    ).max() > 1:
        labels = labels.assign(fold=(rows["repetition"] - 1) % folds + 1)
    measures = rows[[*run.measures, *MARKS, "error"]].astype({"active_neurons": "Int64"})
    state = {"converged": (rows["error"] == "") & (rows["warning"] == ""), "warning": rows["warning"]}
    return pd.concat([labels, options_frame(options), measures.assign(**state)], axis=1)


def summarise(run: Run) -> pd.DataFrame:
    """A row for every cell, by its position: counts, and statistics of each measure."""
    cells = pd.RangeIndex(len(run.cells))
    failed = run.rows["error"] != ""
    grouped = run.rows[~failed].groupby("cell")
    by_stat = {
        stat: run.scores.groupby("cell")[run.measures].agg(stat).reindex(cells)
        for stat in ("median", "mean", "std")
    }
    columns = {"repetitions": grouped.size().reindex(cells, fill_value=0)}
    columns |= {f"{measure}_{stat}": by_stat[stat][measure] for measure in run.measures for stat in by_stat}
    columns["failed"] = run.rows[failed].groupby("cell").size().reindex(cells, fill_value=0)
    columns["missing"] = [cell.repetitions for cell in run.cells] - columns["repetitions"]
    columns["looks_at_test"] = pd.Series([cell.looks_at_test for cell in run.cells], dtype=bool)
    columns["seconds_shared"] = grouped["seconds_shared"].any().reindex(cells, fill_value=False)
    return pd.DataFrame(columns)


def summary_frame(runs: dict[str, Run], only: Collection[Cell] | None = None) -> pd.DataFrame:
    """A row for every cell that has records, in the runs by name, or for `only` some."""
    labels, options, summaries, kept = [], [], [], []
    for name, run in runs.items():
        cells = [cell for cell in run.cells if cell.tasks]
        labels += [(name, cell.dataset, cell.model) for cell in cells]
        options += [option_values(cell.settings()) for cell in cells]
        summaries.append(summarise(run).loc[[cell.position for cell in cells]])
        kept += [only is None or cell in only for cell in cells]
    parts = [pd.DataFrame(labels, columns=["run", "dataset", "model"]), options_frame(options)]
    return pd.concat([*parts, pd.concat(summaries, ignore_index=True)], axis=1).loc[kept]


def _row_numbers(info: DatasetInfo) -> np.ndarray:
    """Each kept row's number among the data rows of the file, from 1."""
    if info.row_order:
        return np.array(info.row_order)
    return np.setdiff1d(np.arange(1, (info.rows or 0) + len(info.dropped_rows) + 1), info.dropped_rows)


def split_frames(run: Run) -> Iterator[pd.DataFrame]:
    """The rows of each split, as stored with the records."""
    if not any("test_mask" in task for cell in run.cells for task in cell.tasks):
        raise ResultsError(f"{run.path} holds no splits, since no task has finished. Run it again.")
    problems: dict[str, tuple[Cell, dict[int, TaskRecord]]] = {}
    for cell in run.cells:
        tasks = problems.setdefault(cell.problem, (cell, {}))[1]
        tasks |= {task["repetition"]: task for task in cell.tasks if "test_mask" in task}
    for cell, tasks in problems.values():
        numbers = _row_numbers(run.dataset(cell.dataset))
        for repetition, task in sorted(tasks.items()):
            part = np.full(len(numbers), "train", dtype=object)
            if "train_mask" in task:
                part[np.setdiff1d(np.arange(len(numbers)), unpack_rows(task["train_mask"]))] = "unused"
            part[unpack_rows(task["test_mask"])] = "test"
            labels = {"dataset": cell.dataset, "repetition": repetition} | option_values(cell.scenario)
            yield pd.DataFrame(labels | {"row": numbers, "split": part})


def _saved_columns(
    info: DatasetInfo, task: TaskRecord, entry: CellEntry, labels: list[str]
) -> dict[str, Any]:
    """`labels` are those of all the run's data sets, so that every frame has the same columns."""
    values = {"target": unpack_floats(task["targets"]), "prediction": unpack_floats(entry["predictions"])}
    if not info.classes:
        return values | {"std": unpack_floats(entry["stds"]) if "stds" in entry else np.nan}
    own, probabilities = np.array(info.classes, dtype=object), {}
    if "probabilities" in entry:
        probabilities = dict(
            zip(own, unpack_floats(entry["probabilities"]).reshape(-1, len(own)).T, strict=True)
        )
    named = {name: own[codes.astype(np.intp)] for name, codes in values.items()}
    return named | {f"p_{label}": probabilities.get(label, np.nan) for label in labels}


def prediction_frames(run: Run) -> Iterator[pd.DataFrame]:
    """The saved test predictions, in the target's original units."""
    fits = ((cell, *fit) for cell in run.cells for fit in zip(cell.tasks, cell.entries, strict=True))
    saved = [(cell, task, entry) for cell, task, entry in fits if "predictions" in entry]
    if not saved:
        raise ResultsError(f"{run.path} holds no predictions. Run it with `save_predictions: true`.")
    chosen = [option_values(cell.settings(entry.get("selected"))) for cell, _, entry in saved]
    classes = list(dict.fromkeys(label for info in run.manifest.datasets for label in info.classes))
    settings = options_frame(chosen).astype(object)
    for index, (cell, task, entry) in enumerate(saved):
        labels = {"dataset": cell.dataset, "model": cell.model, "repetition": task["repetition"]}
        info = run.dataset(cell.dataset)
        values = {"row": _row_numbers(info)[unpack_rows(task["test_mask"])]} | _saved_columns(
            info, task, entry, classes
        )
        yield pd.DataFrame(labels | {name: settings.at[index, name] for name in settings} | values)
