"""`elmbench compare` and `elmbench report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.analysis_options import (
    Alpha,
    Datasets,
    Digits,
    LatexLabel,
    Models,
    Stat,
    Units,
    given,
)
from elmbench.cli.options import All, Debug, Force, Format, FormatName, MetricName
from elmbench.errors import ConfigError

Better = StrEnum("Better", ["higher", "lower"])
Runs = Annotated[Path, Argument(help="A results folder, or a folder of them.")]
Baseline = Annotated[
    str | None,
    Option(
        metavar="LABEL",
        help="Set each model against this one. Default: all pairs, and the best that keeps off the test set.",
    ),
]


def compare(
    runs: Annotated[
        list[Path],
        Argument(metavar="RUN...", help="Results folders with the same splits, or one CSV or xlsx table."),
    ],
    baseline: Baseline = None,
    metric: MetricName = None,
    output_format: Format = FormatName.text,
    dataset: Datasets = None,
    model: Models = None,
    everything: All = False,
    debug: Debug = False,
    summary: Annotated[bool, Option("--summary", help="Give one table for a paper instead.")] = False,
    stat: Stat = None,
    units: Units = None,
    digits: Digits = None,
    reported: Annotated[
        bool | None,
        Option(
            "--reported/--no-reported",
            help="Quote published rows in the summary. Default: if they have its metric and statistic.",
        ),
    ] = None,
    latex_label: LatexLabel = None,
    alpha: Alpha = 0.05,
    better: Annotated[
        Better | None,
        Option(case_sensitive=False, help="For a table of data sets by models: which figures are better."),
    ] = None,
) -> None:
    """Say which model wins, and whether that could be chance.

    Example: elmbench compare results/quickstart --baseline elm
    """
    if not summary and (reported or latex_label or digits is not None):
        raise ConfigError("--digits, --reported and --latex-label are for the table of --summary")
    from elmbench.report.compare.comparison import Comparison
    from elmbench.report.compare.merge import merge_runs
    from elmbench.report.compare.output import full_text, summary_text, typed_text
    from elmbench.report.compare.typed import TypedTable
    from elmbench.report.criterion import criterion_of
    from elmbench.report.tables.quotes import criterion_for_quotes
    from elmbench.results.run import one_run

    # The only file that stands for a run is a manifest.
    if better or any(path.is_file() and path.suffix != ".json" for path in runs):
        _check_typed(runs, better, given(metric=metric, stat=stat, units=units, reported=reported))
        typed = TypedTable(runs[0], better == "higher", alpha, baseline, dataset or (), model or (), digits)
        print(typed_text(typed, output_format, everything, summary, latex_label), end="")
        return
    merged = merge_runs([one_run(path) for path in runs])
    asked = given(metric=metric and merged.metric(metric).name, stat=stat, units=units, digits=digits)
    if summary and reported is not False:
        criterion = criterion_for_quotes(merged, asked, insist=bool(reported))
    else:
        criterion = criterion_of(merged, **asked)
    comparison = Comparison(merged, criterion, baseline, dataset or (), model or (), alpha)
    if summary:
        print(summary_text(comparison, output_format, reported, latex_label), end="")
    else:
        print(full_text(comparison, output_format, everything), end="")


def _check_typed(paths: list[Path], better: Better | None, for_runs: dict[str, object]) -> None:
    if len(paths) > 1:
        raise ConfigError("give one table with --better, or only results folders without it")
    if paths[0].is_dir():
        raise ConfigError(
            f"--better is for a typed table. The run {paths[0]} knows which way its metrics go."
        )
    if not better:
        raise ConfigError(f"{paths[0]}: for a typed table, give --better higher or --better lower")
    if for_runs:
        raise ConfigError(
            f"--{next(iter(for_runs))} is for a results folder, and {paths[0]} is a typed table"
        )


def report(
    path: Runs,
    out: Annotated[Path, Option(metavar="DIR", help="Where index.html and the figures go.")] = Path("report"),
    debug: Debug = False,
    baseline: Baseline = None,
    metric: MetricName = None,
    stat: Stat = None,
    force: Force = False,
    alpha: Alpha = 0.05,
) -> None:
    """Write one HTML page with all findings, tables and figures.

    Each figure is also written beside the page, as PDF and PNG.

    Example: elmbench report results/quickstart --out report
    """
    from elmbench.report.page import write_report

    print(write_report(path, out, baseline, force, alpha, **given(metric=metric, stat=stat)))
