"""`elmbench table` and `elmbench export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.analysis_options import Datasets, Digits, LatexLabel, Models, Stat, Units, given
from elmbench.cli.options import Debug, Format, FormatName, MetricName
from elmbench.errors import ConfigError


def table(
    path: Annotated[Path, Argument(help="A results folder, or a folder of them.")],
    metric: MetricName = None,
    stat: Stat = None,
    units: Units = None,
    output_format: Format = FormatName.text,
    dataset: Datasets = None,
    model: Models = None,
    digits: Digits = None,
    bold_best: Annotated[
        bool, Option("--bold-best", help="Mark the best value of each data set and scenario.")
    ] = False,
    debug: Debug = False,
    spread: Annotated[bool, Option("--spread", help="Add ± the standard deviation.")] = False,
    reported: Annotated[
        bool, Option("--reported", help="Quote the published rows of models that the run lacks.")
    ] = False,
    times: Annotated[
        bool, Option("--times", help="Give the times to fit, predict and tune instead.")
    ] = False,
    chosen: Annotated[bool, Option("--chosen", help="Give what `select` chose instead.")] = False,
    everything: Annotated[
        bool, Option("--all", help="With --chosen, count the choices of every value.")
    ] = False,
    latex_label: LatexLabel = None,
    others: Annotated[
        list[Path] | None, Argument(metavar="[RUN]...", help="Runs with the same splits, to merge with it.")
    ] = None,
) -> None:
    """Print a run's tables as text, Markdown, LaTeX or CSV.

    Example: elmbench table results/quickstart --units original --format latex
    """
    if times and (chosen or metric):
        raise ConfigError(f"give --times or {'--chosen' if chosen else '--metric'}, not both")
    from elmbench.report.compare.merge import merge_runs
    from elmbench.report.tables.request import TableRequest
    from elmbench.results.run import named_runs, one_run

    runs = {".": merge_runs([one_run(one) for one in (path, *others)])} if others else named_runs(path)
    changes = given(metric=metric, stat=stat, units=units, digits=digits)
    changes |= {
        key: True for key, on in [("bold_best", bold_best), ("spread", spread), ("reported", reported)] if on
    }
    request = TableRequest(runs, changes, dataset or (), model or ())
    if chosen:
        print(request.choices(output_format, latex_label, everything), end="")
    else:
        print(request.results(output_format, latex_label, times), end="")


def export(
    run: Annotated[Path, Argument(help="A results folder.")],
    splits: Annotated[bool, Option("--splits", help="Give the rows of each split instead.")] = False,
    predictions: Annotated[bool, Option("--predictions", help="Give the saved predictions instead.")] = False,
    debug: Debug = False,
) -> None:
    """Print the scores of every single fit as CSV.

    Example: elmbench export results/quickstart > scores.csv
    """
    if splits and predictions:
        raise ConfigError("give --splits or --predictions, not both")
    from elmbench.report.tables.escape import csv_text
    from elmbench.results.frames import export_frame, prediction_frames, split_frames
    from elmbench.results.run import one_run

    opened = one_run(run)
    frames = split_frames(opened) if splits else prediction_frames(opened) if predictions else None
    for position, frame in enumerate(frames or [export_frame(opened)]):
        print(csv_text(frame, header=position == 0), end="")
