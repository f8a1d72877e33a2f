"""`forecast --report` and `--plot`: one page, and one picture, of a forecast."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import elmbench
from elmbench.data.wording import counted
from elmbench.files import write_atomically
from elmbench.forecasting.backtest import RIVALS
from elmbench.forecasting.result import Forecast
from elmbench.report.figures.forecasts import Drawn, errors_chart, series_chart
from elmbench.report.figures.gallery import Gallery, make_folder
from elmbench.report.figures.style import Chart
from elmbench.report.page import template
from elmbench.report.tables.table import Entry, Table

_MOST_DRAWN, _MOST_LISTED, _MOST_STEPS = 6, 10, 60
_TITLES = {
    "prediction": "This forecast",
    "naive": "The last value",
    "seasonal_naive": "The last season",
    "mean": "The mean so far",
}


def _largest(found: Forecast) -> list[int]:
    sizes = np.array([np.nanmean(np.abs(series.values)) for series in found.panel.series])
    return np.argsort(-sizes, kind="stable")[:_MOST_DRAWN].tolist()


def _drawn(found: Forecast, position: int, with_backtest: bool) -> Drawn:
    series, steps, judged = found.panel.series[position], found.request.steps, found.judged
    count = len(series.values)
    first = max(count - max(4 * steps, 3 * (found.season or series.spacing.season), 60), 0)
    time = series.times(np.arange(first, count + steps))
    past = np.full(count - first, np.nan)
    if with_backtest:  # of a step's several forecasts, the one from farthest back is drawn
        rows = np.flatnonzero((judged.cases.series == position) & (judged.cases.step >= first))
        own = judged.values["prediction"].iloc[rows].groupby(judged.cases.step[rows] - first).first()
        past[own.index] = own
    coming = found.outcome.coming.values[:, position * steps : (position + 1) * steps]
    return Drawn(
        found.panel.name(series.number), time.local, time.are_dates, series.values[first:], past, coming
    )


def largest_chart(found: Forecast) -> Chart:
    """Draw the only series or the largest ones, each with its forecast."""
    drawn, count = [_drawn(found, at, with_backtest=False) for at in _largest(found)], len(found.panel.series)
    caption = f"The forecast of {found.subject}" + (
        f", for the {len(drawn)} largest series." if count > len(drawn) else "."
    )
    return series_chart("forecast", caption, drawn, found.subject.strip("'"), found.request.level)


def _by_badness(found: Forecast) -> pd.DataFrame:
    """Return the tested series, those that lost most against their own best naive forecast first."""
    scores = found.judged.by_series()
    return scores.assign(loss=scores["mae"] - scores["naive_mae"]).sort_values(
        "loss", ascending=False, kind="stable"
    )


def _rivals(found: Forecast) -> list[str]:
    values = found.judged.values
    return [name for name in RIVALS if name != "seasonal_naive" or not values[name].equals(values["naive"])]


def _charts(found: Forecast) -> Iterator[Chart]:
    yield largest_chart(found)
    if not len(judged := found.judged.cases):
        return
    errors = found.judged.errors.groupby(judged.horizon).mean()
    yield errors_chart(
        errors.index.to_numpy(),
        {_TITLES[name]: errors[name].to_numpy() for name in ("prediction", *_rivals(found))},
    )
    drawn = [_drawn(found, at, with_backtest=True) for at in _by_badness(found).index[:_MOST_DRAWN]]
    caption = "The dots are forecasts of past values, each from as far back as it was tested."
    yield series_chart("worst", caption, drawn, found.subject.strip("'"), found.request.level)


def _number(value: float, digits: int = 4) -> Entry:
    if np.isnan(value):
        return Entry("–")
    return Entry(f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:,.{digits}g}")


def _backtest_table(found: Forecast) -> Table:
    errors, best = found.judged.errors.mean(), found.judged.best_rival
    rows = [
        [
            Entry(_TITLES[name]),
            _number(errors[name]),
            Entry(f"{errors[name] / errors[best]:.2f}" if errors[best] else "–"),
        ]
        for name in ("prediction", *_rivals(found))
    ]
    cases = found.judged.cases
    note = (
        f"The backtest has {counted(len(cases), 'forecast')} of past values. Each was made with weights and "
        "widths that were set on earlier values alone."
    )
    return Table("", ["Forecast", "Mean miss", "Over the best naive one"], rows, notes=[note])


def _worst_table(found: Forecast) -> Table:
    scores, rows = _by_badness(found), []
    for position, own in scores[:_MOST_LISTED].iterrows():
        held = Entry("–" if np.isnan(own["coverage"]) else f"{own['coverage']:.0%}")
        name = Entry(found.panel.name(found.panel.series[position].number))
        rows.append([name, _number(own["mae"]), _number(own["naive_mae"]), held])
    note = (
        "They are ranked by how much more they missed than their own best naive forecast, which is chosen "
        f"with hindsight. The backtest has {len(scores):,} of the {len(found.panel.series):,} series."
    )
    return Table("", ["Series", "Mean miss", "Best naive", "Intervals held"], rows, notes=[note])


def _values_table(found: Forecast) -> Table:
    shown = found.table.iloc[:_MOST_STEPS, -4:]
    rows = [
        [Entry(str(time)), *(_number(value, found.digits - 3) for value in values)]
        for time, *values in shown.to_numpy()
    ]
    notes = [f"These are the first {_MOST_STEPS} steps."] * (len(found.table) > _MOST_STEPS)
    return Table("The values", ["Time", "Forecast", "Low", "High"], rows, notes=notes)


def _left_out_table(found: Forecast) -> Table:
    rows = [[Entry(name), Entry(why)] for name, why in list(found.left_out.items())[:_MOST_STEPS]]
    notes = [f"These are the first {len(rows)} of {len(found.left_out):,}."] * (
        len(found.left_out) > len(rows)
    )
    return Table("", ["Series", "Reason"], rows, label_columns=2, notes=notes)


def write_page(path: Path, found: Forecast, private_as: list[Path]) -> None:
    """Write the page. It shows values, so it is no more readable than the files `private_as`."""
    is_lone = len(found.panel.series) == 1
    pictures = Gallery(path.parent, check=lambda _: None).add(_charts(found))
    html = template("forecast.html").render(
        found=found,
        pictures={picture.stem: picture for picture in pictures},
        values=_values_table(found) if is_lone else None,
        backtest=_backtest_table(found) if len(found.judged.cases) else None,
        worst=None if is_lone else _worst_table(found),
        left_out=_left_out_table(found),
        version=elmbench.__version__,
    )
    make_folder(path.parent)
    write_atomically(path, html.encode(errors="replace"), private_as)
