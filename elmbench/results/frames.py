"""The frames behind `elmbench export`, `table --format csv` and `load_results`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from elmbench.errors import ResultsError
from elmbench.results.columns import MARKS, option_values
from elmbench.results.manifest import CellInfo, DatasetInfo
from elmbench.results.packing import unpack_floats, unpack_rows
from elmbench.results.records import TaskRecord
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
    rows, cells = run.rows, run.manifest.cells
    fixed = [option_values(run.settings(cell)) for cell in cells]
    options = [
        option_values(run.settings(cells[cell], selected)) if isinstance(selected, dict) else fixed[cell]
        for cell, selected in zip(rows["cell"], rows["selected"], strict=True)
    ]
    labels = rows[["dataset", "model", "repetition"]]
    if (folds := max(info.split.folds for info in run.manifest.datasets)) > 1:
        labels = labels.assign(fold=(rows["repetition"] - 1) % folds + 1)
    measures = rows[[*run.measures, *MARKS, "error"]].astype({"active_neurons": "Int64"})
    state = {"converged": (rows["error"] == "") & (rows["warning"] == ""), "warning": rows["warning"]}
    return pd.concat([labels, options_frame(options), measures.assign(**state)], axis=1)


def summarise(run: Run) -> pd.DataFrame:
    """A row for every cell, by its position in `manifest.cells`: counts, and statistics of each measure."""
    cells = pd.RangeIndex(len(run.manifest.cells))
    failed = run.rows["error"] != ""
    grouped = run.rows[~failed].groupby("cell")
    by_stat = {
        stat: run.scores.groupby("cell")[run.measures].agg(stat).reindex(cells)
        for stat in ("median", "mean", "std")
    }
    columns = {"repetitions": grouped.size().reindex(cells, fill_value=0)}
    columns |= {f"{measure}_{stat}": by_stat[stat][measure] for measure in run.measures for stat in by_stat}
    columns["failed"] = run.rows[failed].groupby("cell").size().reindex(cells, fill_value=0)
    columns["missing"] = [run.repetitions(cell.dataset) for cell in run.manifest.cells] - columns[
        "repetitions"
    ]
    columns["looks_at_test"] = pd.Series([cell.looks_at_test for cell in run.manifest.cells], dtype=bool)
    columns["seconds_shared"] = grouped["seconds_shared"].any().reindex(cells, fill_value=False)
    return pd.DataFrame(columns)


def summary_frame(runs: dict[str, Run]) -> pd.DataFrame:
    """A row for every cell that has records, in the runs by name."""
    labels, options, summaries = [], [], []
    for name, run in runs.items():
        summary = summarise(run).query("repetitions + failed > 0")
        cells = [run.manifest.cells[position] for position in summary.index]
        labels += [(name, cell.dataset, cell.model) for cell in cells]
        options += [option_values(run.settings(cell)) for cell in cells]
        summaries.append(summary)
    parts = [pd.DataFrame(labels, columns=["run", "dataset", "model"]), options_frame(options)]
    return pd.concat([*parts, pd.concat(summaries, ignore_index=True)], axis=1)


def _row_numbers(info: DatasetInfo) -> np.ndarray:
    """Each kept row's number among the data rows of the file, from 1."""
    return np.setdiff1d(np.arange(1, (info.rows or 0) + len(info.dropped_rows) + 1), info.dropped_rows)


def split_frames(run: Run) -> Iterator[pd.DataFrame]:
    """The rows of each split, as stored with the records."""
    if not any("test_mask" in task for cell in run.manifest.cells for task in run.tasks(cell)):
        raise ResultsError(f"{run.path} holds no splits, since no task has finished. Run it again.")
    problems: dict[str, tuple[CellInfo, dict[int, TaskRecord]]] = {}
    for cell in run.manifest.cells:
        tasks = problems.setdefault(run.problem(cell), (cell, {}))[1]
        tasks |= {task["repetition"]: task for task in run.tasks(cell) if "test_mask" in task}
    for cell, tasks in problems.values():
        numbers = _row_numbers(run.dataset(cell.dataset))
        for repetition, task in sorted(tasks.items()):
            part = np.full(len(numbers), "train", dtype=object)
            if "train_mask" in task:
                part[np.setdiff1d(np.arange(len(numbers)), unpack_rows(task["train_mask"]))] = "unused"
            part[unpack_rows(task["test_mask"])] = "test"
            labels = {"dataset": cell.dataset, "repetition": repetition} | option_values(cell.scenario)
            yield pd.DataFrame(labels | {"row": numbers, "split": part})


def prediction_frames(run: Run) -> Iterator[pd.DataFrame]:
    """The saved test predictions, in the target's original units."""
    cells = run.manifest.cells
    saved: list[tuple[int, TaskRecord]] = [
        (position, task)
        for position, cell in enumerate(cells)
        for task in run.tasks(cell)
        if "predictions" in task["cells"][cell.key]
    ]
    if not saved:
        raise ResultsError(f"{run.path} holds no predictions. Run it with `save_predictions: true`.")
    entries = [task["cells"][cells[position].key] for position, task in saved]
    chosen = (
        run.settings(cells[p], entry.get("selected")) for (p, _), entry in zip(saved, entries, strict=True)
    )
    settings = options_frame(list(map(option_values, chosen))).astype(object)
    for index, ((position, task), entry) in enumerate(zip(saved, entries, strict=True)):
        cell = cells[position]
        labels = {"dataset": cell.dataset, "model": cell.model, "repetition": task["repetition"]}
        values = {
            "row": _row_numbers(run.dataset(cell.dataset))[unpack_rows(task["test_mask"])],
            "target": unpack_floats(task["targets"]),
            "prediction": unpack_floats(entry["predictions"]),
            "std": unpack_floats(entry["stds"]) if "stds" in entry else np.nan,
        }
        yield pd.DataFrame(labels | {name: settings.at[index, name] for name in settings} | values)
