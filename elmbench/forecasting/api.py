"""`forecast`, for Python."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias

import pandas as pd

from elmbench.data.spec import ColumnRef
from elmbench.files import check_output
from elmbench.fitting.choice import source_entry
from elmbench.forecasting.job import Data, Job
from elmbench.forecasting.request import Period
from elmbench.forecasting.result import Forecast

Columns: TypeAlias = ColumnRef | Sequence[ColumnRef] | None


def forecast(
    data: Data,
    steps: int,
    *,
    time: Columns = None,
    target: Columns = None,
    id: Columns = None,
    across: bool = False,
    every: Period | None = None,
    combine: Literal["sum", "mean"] | None = None,
    gaps: Literal["unknown", "zero"] | None = None,
    season: int | None = None,
    future: Data | None = None,
    holidays: str | None = None,
    level: float = 0.95,
    model: Any = None,
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    report: str | PathLike[str] | None = None,
    jobs: int | None = None,
    progress: bool = True,
    **keys: Any,
) -> Forecast:
    """Do what `elmbench forecast` does. The result has `table`, `backtest`, `scores` and `left_out`.

    Args:
        data: A data file, a card's name or a DataFrame.
        steps: How many steps to forecast.
        time: The column of times, or several that make them up. Default: the column of dates.
        target: The column to forecast, or several. Default: the only column of numbers.
        id: The column, or columns, whose values tell the series of a long table apart.
        across: Whether each row is a series, and the columns are named by times.
        every: The period whose rows are combined.
        combine: How they are combined. Default: by their sum.
        gaps: What an absent time means. Default: that its value is unknown.
        season: The steps to a season. Default: from the spacing of the times.
        future: A file or a DataFrame of times, ids and the inputs that are known ahead.
        holidays: A country's code, such as "US" or "DE-BY". Its public holidays are a known input.
        level: The share of the values that the intervals should hold.
        model: A model's name, `file.py:Class`, or a class itself. Default: "auto".
        options: The model's options, as for `--set`.
        seed: The seed of all random numbers.
        report: An HTML file to write a page on the forecast to.
        jobs: The number of processes. Default: one for each usable core.
        progress: Whether to show progress on standard error.
        keys: Any other keys of a data set, such as `date_format="%d/%m/%Y"`.

    Raises:
        ElmbenchError: The data or an option is wrong, or the model failed.
    """
    frame, entry = source_entry(data)
    columns = {"time": time, "target": target, "id": id}
    if frame is not None:  # a label 1 is not the first column
        columns = {key: _as_labels(value, frame) for key, value in columns.items()}
    asked = {"across": across, "every": every, "combine": combine, "gaps": gaps, "holidays": holidays}
    entry |= keys | ({} if season is None else {"season": season})
    job = Job.of(
        entry, columns | asked | {"steps": steps, "level": level}, model, {**(options or {}), "seed": seed}
    )
    if report is None:
        return job.run(frame, future, jobs, progress)
    from elmbench.forecasting.page import write_page
    from elmbench.report.page import REPORT

    check_output(page := Path(report).expanduser(), REPORT, job.inputs(future))
    write_page(page, found := job.run(frame, future, jobs, progress), job.inputs(future))
    return found


def _as_labels(columns: Columns, frame: pd.DataFrame) -> list[ColumnRef] | None:
    each = [columns] if isinstance(columns, str | int) else columns
    return None if each is None else [str(one) if one in frame.columns else one for one in each]
