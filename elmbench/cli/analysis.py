"""`elmbench verify`, `elmbench compare` and `elmbench report`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.options import Debug, Format, FormatName, MetricName
from elmbench.errors import ResultsError

logger = logging.getLogger(__name__)

Runs = Annotated[Path, Argument(help="A results folder, or a folder of them.")]


def verify(path: Runs, output_format: Format = FormatName.text, debug: Debug = False) -> None:
    """Set the values at or under PATH beside the published ones, with verdicts."""
    from elmbench.report.tables.escape import csv_text
    from elmbench.report.tables.render import render
    from elmbench.report.verify.display import verification_tables
    from elmbench.report.verify.verification import all_verdicts, verify_runs
    from elmbench.results.run import named_runs

    verifications = verify_runs(named_runs(path))
    if not verifications:
        raise ResultsError(
            f"{path}: no run here is the experiment of either paper. "
            "`elmbench run bayes_committee` and `elmbench run anhna` make them."
        )
    if output_format != "csv":
        print(render(verification_tables(verifications), output_format), end="")
        return
    for one in verifications:
        for caution in one.cautions if one.verdicts is not None else ():
            logger.warning("%s: %s", one.title, caution)
    print(csv_text(all_verdicts(verifications)), end="")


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
