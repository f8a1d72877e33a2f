"""`elmbench table` and `elmbench export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.options import Debug, Format, FormatName, MetricName
from elmbench.errors import ConfigError, check_names

StatName = StrEnum("StatName", ["median", "mean"])
UnitsName = StrEnum("UnitsName", ["scaled", "original"])


def table(
    path: Annotated[Path, Argument(help="A results folder, or a folder of them.")],
    metric: MetricName = None,
    stat: Annotated[StatName | None, Option(case_sensitive=False, help="Default: the layout's.")] = None,
    units: Annotated[UnitsName | None, Option(case_sensitive=False, help="Default: the layout's.")] = None,
    output_format: Format = FormatName.text,
    dataset: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this data set. Repeatable.")
    ] = None,
    model: Annotated[list[str] | None, Option(metavar="LABEL", help="Only this model. Repeatable.")] = None,
    digits: Annotated[int | None, Option(metavar="N", min=0, max=17, help="Decimals to print.")] = None,
    bold_best: Annotated[bool, Option("--bold-best", help="Mark the best value of each comparison.")] = False,
    debug: Debug = False,
) -> None:
    """Print the tables of every run at or under PATH, from records alone."""
    from elmbench.report.tables.escape import csv_text
    from elmbench.report.tables.layouts import run_tables
    from elmbench.report.tables.render import render
    from elmbench.results.frames import summary_frame
    from elmbench.results.run import named_runs

    runs = named_runs(path)
    cells = [cell for run in runs.values() for cell in run.manifest.cells]
    check_names("--dataset", dataset or (), [cell.dataset for cell in cells])
    check_names("--model", model or (), [cell.model for cell in cells])
    if metric:  # of several runs, those that have it
        having = {name: run for name, run in runs.items() if {metric, metric.lower()} & run.metrics.keys()}
        metric = next(iter((having or runs).values())).metric(metric).name
        runs = having
    if output_format == "csv":
        frame = summary_frame(runs)
        for column, names in (("dataset", dataset), ("model", model)):
            frame = frame[frame[column].isin(names)] if names else frame
        print(csv_text(frame), end="")
        return
    changes = {key: str(v) for key, v in {"metric": metric, "stat": stat, "units": units}.items() if v}
    asked = (
        changes | ({} if digits is None else {"digits": digits}) | ({"bold_best": True} if bold_best else {})
    )
    tables = []
    for name, run in runs.items():
        for one in run_tables(run, asked, dataset or (), model or ()):
            one.title = f"[{name}] {one.title}" if one.title and len(runs) > 1 else one.title
            tables.append(one)
    if not tables:
        raise ConfigError("no cell has both that data set and that model")
    print(render(tables, output_format), end="")


def export(
    run: Annotated[Path, Argument(help="A results folder.")],
    splits: Annotated[bool, Option("--splits", help="Give the rows of each split instead.")] = False,
    predictions: Annotated[bool, Option("--predictions", help="Give the saved predictions instead.")] = False,
    debug: Debug = False,
) -> None:
    """Print a run as CSV: a row for each cell and repetition."""
    if splits and predictions:
        raise ConfigError("give --splits or --predictions, not both")
    from elmbench.report.tables.escape import csv_text
    from elmbench.results.frames import export_frame, prediction_frames, split_frames
    from elmbench.results.run import one_run

    opened = one_run(run)
    frames = split_frames(opened) if splits else prediction_frames(opened) if predictions else None
    for position, frame in enumerate(frames or [export_frame(opened)]):
        print(csv_text(frame, header=position == 0), end="")
