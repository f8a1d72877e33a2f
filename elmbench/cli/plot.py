"""`elmbench plot`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from elmbench.cli.analysis_options import Datasets, Models, RunsToMerge, Stat, Units, given
from elmbench.cli.options import Debug, Force, MetricName


def plot(
    runs: RunsToMerge,
    x: Annotated[
        str, Option("--x", metavar="KEY", help="An option, a scenario key, `seconds` or `evaluations`.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help="Its suffix picks PDF, PNG or SVG.")],
    y: Annotated[str | None, Option("--y", metavar="KEY", help="A second key, for heat maps.")] = None,
    metric: MetricName = None,
    stat: Stat = None,
    units: Units = None,
    dataset: Datasets = None,
    model: Models = None,
    where: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Only this value of another key. Repeatable.")
    ] = None,
    width: Annotated[
        float, Option(metavar="INCHES", min=2.5, max=20, help="3.3 suits one column of two.")
    ] = 7,
    debug: Debug = False,
    force: Force = False,
) -> None:
    """Draw the error against an option, a scenario or the time taken.

    Example: elmbench plot results/quickstart --x seconds --out times.pdf
    """
    from elmbench.report.compare.merge import merge_runs
    from elmbench.report.criterion import criterion_of
    from elmbench.report.figures.plot import Plot, narrowed
    from elmbench.results.inputs import run_inputs
    from elmbench.results.run import one_run

    opened = [one_run(path) for path in runs]
    run, inputs = merge_runs(opened), [file for one in opened for file in run_inputs(one)]
    criterion = criterion_of(run, metric, **given(stat=stat, units=units))
    Plot(run, criterion, narrowed(run, dataset or (), model or (), where or ()), width).write(
        out, x, y, inputs, force
    )
    print(out)
