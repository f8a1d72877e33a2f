"""`elmbench compare` and `elmbench report`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.options import Debug, Format, FormatName, MetricName

logger = logging.getLogger(__name__)

Runs = Annotated[Path, Argument(help="A results folder, or a folder of them.")]


def compare(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Results folders with the same splits.")],
    baseline: Annotated[
        str | None, Option(metavar="LABEL", help="Set each model against this one. Default: all pairs.")
    ] = None,
    metric: MetricName = None,
    output_format: Format = FormatName.text,
    dataset: Annotated[
        list[str] | None, Option(metavar="NAME", help="Keep this data set. Repeatable.")
    ] = None,
    model: Annotated[list[str] | None, Option(metavar="LABEL", help="Keep this model. Repeatable.")] = None,
    debug: Debug = False,
) -> None:
    """Test the differences between models on the same splits, and rank them over data sets."""
    from elmbench.report.compare.comparison import compare_models
    from elmbench.report.compare.display import comparison_tables
    from elmbench.report.compare.merge import merge_runs
    from elmbench.report.tables.escape import csv_text
    from elmbench.report.tables.render import render
    from elmbench.results.run import one_run

    merged = merge_runs([one_run(path) for path in runs])
    comparison = compare_models(merged, metric, baseline, dataset or (), model or ())
    if output_format != "csv":
        print(render(comparison_tables(comparison), output_format), end="")
        return
    for caution in comparison.cautions:
        logger.warning("%s", caution)
    print(csv_text(comparison.pairs), end="")


def report(
    path: Runs,
    out: Annotated[Path, Option(metavar="DIR", help="Where index.html and the figures go.")] = Path("report"),
    debug: Debug = False,
) -> None:
    """Write one self-contained HTML page on the runs at or under PATH, and its figures as PDF and PNG."""
    from elmbench.report.page import write_report

    print(write_report(path, out))
