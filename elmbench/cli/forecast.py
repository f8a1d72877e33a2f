"""`elmbench forecast`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.options import Debug, Force, Jobs, Level, checked_level
from elmbench.cli.reading import Read, Time, card_or_file_entry, with_flags
from elmbench.errors import ConfigError

logger = logging.getLogger(__name__)


def forecast(
    data: Annotated[str, Argument(help="A file with a column of times and one of values, or a card's name.")],
    steps: Annotated[int, Option(metavar="H", help="How many steps to forecast.")],
    time: Time = None,
    target: Annotated[
        str | None,
        Option(metavar="COL", help="The column to forecast. Default: the last that holds numbers."),
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="A model, or file.py:Class. Default: stacked-committee.")
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="An option of the model. Repeatable.")
    ] = None,
    level: Level = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the CSV here, and not to the terminal.")
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the forecast as .png, .pdf or .svg.")
    ] = None,
    read: Read = None,
    jobs: Jobs = None,
    debug: Debug = False,
    force: Force = False,
) -> None:
    """Forecast the next values of a series, with intervals and a backtest.

    Example: elmbench forecast sales.csv --steps 12 --plot sales.png
    """
    import numpy as np

    from elmbench.data.wording import listed
    from elmbench.experiment.overrides import parse_settings
    from elmbench.files import check_output, write_atomically
    from elmbench.fitting.choice import named_model
    from elmbench.forecasting import horizons as forecasting
    from elmbench.forecasting.history import series_entry
    from elmbench.report.tables.escape import csv_text
    from elmbench.results.inputs import experiment_inputs
    from elmbench.runner.progress import share_bar

    level = checked_level(level)
    if not 1 <= steps <= forecasting.MOST_STEPS:
        raise ConfigError(f"--steps should be from 1 to {forecasting.MOST_STEPS:,}; found {steps}")
    entry, others = series_entry(card_or_file_entry(data, target, None, None, with_flags(read, time=time)))
    experiment, variant = named_model(model, entry, parse_settings(settings or []))
    inputs = experiment_inputs(experiment)
    if out and plot and out.resolve() == plot.resolve():
        raise ConfigError(f"--plot and --out are both {out}. Give the picture another name.")
    if out:
        check_output(out, None, inputs, force)
    if plot:
        from elmbench.report.figures.forecasts import future_chart
        from elmbench.report.figures.gallery import check_figure_path, write_figure

        check_figure_path("--plot", plot, inputs, force)
    if others:
        logger.info("Left out, since their future values are not known: %s.", listed(map(repr, others)))
    with share_bar() as progress:
        found = forecasting.forecast(experiment, variant, steps, level, jobs, progress)
    for warning in found.history.warnings:
        logger.warning("%s", warning)
    for sentence in found.account(variant.label, level):
        logger.info("%s", sentence)
    text = csv_text(found.frame(), digits=7)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, text.encode())
    else:
        print(text, end="")
    if plot and (timeline := found.history.time):
        past, name = np.array([timeline.local, found.history.target]), found.history.target_name
        write_figure(plot, lambda: future_chart(name, past, found.future, timeline.are_dates, level))
