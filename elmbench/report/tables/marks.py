"""How a cell's name and value are printed, and the marks that go with them."""

from collections.abc import Collection

from elmbench.report.tables.table import TEST_MARK, number
from elmbench.results.cell import Cell
from elmbench.results.columns import TIMES
from elmbench.results.run_data import RunData

SHARED_MARK, TUNING_MARK = "‡", "§"
SHARED_NOTE = f"{SHARED_MARK} The time of the whole task, which this cell shares with others."
TUNING_NOTE = f"{TUNING_MARK} Includes the time of tuning."
PARTIAL_NOTE = "[n] Only n of the {} repetitions are in; the others failed or have not run."
UNSCORED_NOTE = "[n] Only n of the {} repetitions have this score."


def marked(name: str, looks_at_test: bool) -> str:
    return f"{name} {TEST_MARK}" if looks_at_test else name


def marked_name(cell: Cell, without: Collection[str] = ()) -> str:
    return marked(cell.shown_name(without), cell.looks_at_test)


def shown_factor(run: RunData, measure: str) -> int:
    """100 for a column that tables show as a percentage, and 1 for the others."""
    return next((metric.factor for metric in run.manifest.metrics if measure in metric.columns), 1)


def error_text(value: float, digits: int, measure: str, cell: Cell) -> str:
    """A scaled error in the thousands is a blow-up, whose decimals would only widen the table."""
    if value >= 1000 and cell.dataset_info.protocol["scale"] != "none":
        scaled = (metric for metric in cell.run.metrics.values() if metric.unit == "scaled")
        if any(measure in metric.columns for metric in scaled):
            return f"{value:.1e}"
    return number(value * shown_factor(cell.run, measure), digits)


def time_marks(measure: str, cell: Cell) -> dict[str, str]:
    """Each mark with its note. Empty for a measure that is not a time."""
    marks = {}
    if measure in ("seconds", *TIMES) and cell.shares_time:
        marks[SHARED_MARK] = SHARED_NOTE
    if measure == "seconds" and "select" in cell.options:
        marks[TUNING_MARK] = TUNING_NOTE
    return marks


def value_marks(measure: str, cell: Cell) -> dict[str, str]:
    """Return the marks of `time_marks`, and one more if the value lacks some of the cell's repetitions."""
    scored = cell.scored(measure)
    note = PARTIAL_NOTE if scored == cell.fits else UNSCORED_NOTE
    partial = {f"[{scored}]": note.format(cell.repetitions)}
    return time_marks(measure, cell) | (partial if scored < cell.repetitions else {})
