"""`elmbench forecast`."""

import json
import logging
from itertools import combinations
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.options import Debug, Force, Jobs, Level, checked_level
from elmbench.cli.reading import Read, card_or_file_entry
from elmbench.errors import ConfigError

logger = logging.getLogger(__name__)


def forecast(
    data: Annotated[str, Argument(help="A file of times and values, or a card's name.")],
    steps: Annotated[int, Option(metavar="H", help="How many steps to forecast.")],
    time: Annotated[
        list[str] | None,
        Option(
            metavar="COL",
            help="The column of times. Repeat it to join a date and a time, or a year and a month.",
        ),
    ] = None,
    target: Annotated[
        list[str] | None,
        Option(metavar="COL", help="The column to forecast. Default: the only one of numbers. Repeatable."),
    ] = None,
    ids: Annotated[
        list[str] | None, Option("--id", metavar="COL", help="A column that tells series apart. Repeatable.")
    ] = None,
    across: Annotated[
        bool, Option("--across", help="Each row is a series, and times name the columns.")
    ] = False,
    every: Annotated[
        str | None,
        Option(metavar="PERIOD", help="Combine the rows of each hour, day, week, month, quarter or year."),
    ] = None,
    combine: Annotated[
        str | None, Option(metavar="sum|mean", help="How --every does so. Default: sum.")
    ] = None,
    gaps: Annotated[
        str | None, Option(metavar="unknown|zero", help="What an absent time means. Default: unknown.")
    ] = None,
    season: Annotated[
        int | None, Option(metavar="N", help="The steps to a season. Default: from the spacing.")
    ] = None,
    future: Annotated[
        Path | None,
        Option(metavar="FILE", help="Times, ids and inputs that are known ahead, such as promotions."),
    ] = None,
    holidays: Annotated[
        str | None, Option(metavar="CODE", help="Allow for a country's public holidays, such as US or DE-BY.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="A model, or file.py:Class. Default: auto.")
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
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a page with pictures.")
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print the backtest's scores as JSON. It needs --out.")
    ] = False,
    read: Read = None,
    jobs: Jobs = None,
    debug: Debug = False,
    force: Force = False,
) -> None:
    """Forecast the next values of one series or of many, with intervals and a backtest.

    Example: elmbench forecast sales.csv --steps 12 --id shop --report sales.html
    """
    from elmbench.experiment.overrides import parse_settings
    from elmbench.files import check_output, write_atomically
    from elmbench.forecasting.job import Job
    from elmbench.report.tables.escape import csv_text, one_line

    if as_json and not out:
        raise ConfigError("--json prints the scores, so give --out FILE for the forecasts.")
    columns = {"time": time, "target": target, "id": ids, "across": across}
    asked = {"steps": steps, "every": every, "combine": combine, "gaps": gaps, "holidays": holidays}
    entry = card_or_file_entry(
        data, None, None, None, [*(read or []), *[f"season={season}"] * (season is not None)]
    )
    job = Job.of(
        entry, columns | asked | {"level": checked_level(level)}, model, parse_settings(settings or [])
    )
    inputs = job.inputs(future)
    _check_names_differ({"--out": out, "--plot": plot, "--report": report})
    if out:
        check_output(out, None, inputs, force)
    if plot or report:
        from elmbench.forecasting.page import largest_chart, write_page
        from elmbench.report.figures.gallery import check_figure_path, write_figure
        from elmbench.report.page import REPORT
    if plot:
        check_figure_path("--plot", plot, inputs, force)
    if report:
        check_output(report, REPORT, inputs, force)
    found = job.run(None, future, jobs, progress=True)
    for sentence in found.account():
        logger.info("%s", one_line(sentence))
    text = csv_text(found.table, digits=found.digits)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, text.encode(), inputs)
    if as_json or not out:
        print(json.dumps(found.scores) + "\n" if as_json else text, end="")
    if plot:
        write_figure(plot, lambda: largest_chart(found))
    if report:
        write_page(report, found, inputs)


def _check_names_differ(outputs: dict[str, Path | None]) -> None:
    for (option, path), (other_option, other) in combinations(outputs.items(), 2):
        if path and other and path.resolve() == other.resolve():
            raise ConfigError(f"{other_option} and {option} are both {path}. Give one another name.")
