"""How a cell's value is printed, and the marks that go with it."""

from elmbench.report.tables.table import number
from elmbench.results.columns import TIMES
from elmbench.results.manifest import CellInfo, DatasetInfo
from elmbench.results.records import ERRORS

SHARED_MARK, TUNING_MARK = "‡", "§"
SHARED_NOTE = f"{SHARED_MARK} The time of the whole task, which this cell shares with others."
TUNING_NOTE = f"{TUNING_MARK} Includes the time of tuning."
PARTIAL_NOTE = "[n] Only n of the {} repetitions are in; the others failed or have not run."


def error_text(value: float, digits: int, measure: str, dataset: DatasetInfo) -> str:
    """A scaled error in the thousands is a blow-up, whose decimals would only widen the table."""
    scaled = measure in ERRORS and dataset.protocol["scale"] != "none"
    return f"{value:.1e}" if scaled and value >= 1000 else number(value, digits)


def time_marks(measure: str, cell: CellInfo, shared: bool) -> dict[str, str]:
    """Each mark with its note. Empty for a measure that is not a time."""
    marks = {}
    if shared and measure in ("seconds", *TIMES):
        marks[SHARED_MARK] = SHARED_NOTE
    if measure == "seconds" and "select" in cell.options:
        marks[TUNING_MARK] = TUNING_NOTE
    return marks
