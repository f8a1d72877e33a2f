"""Options that `table`, `compare`, `plot` and `report` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

StatName = StrEnum("StatName", ["median", "mean"])
UnitsName = StrEnum("UnitsName", ["scaled", "original"])

RunsToMerge = Annotated[list[Path], Argument(metavar="RUN...", help="Results folders with the same splits.")]
Stat = Annotated[StatName | None, Option(case_sensitive=False, help="Default: the run's table's.")]
Units = Annotated[UnitsName | None, Option(case_sensitive=False, help="Default: the run's table's.")]
Digits = Annotated[int | None, Option(metavar="N", min=0, max=17, help="Decimals to print.")]
Datasets = Annotated[list[str] | None, Option(metavar="NAME", help="Only this data set. Repeatable.")]
Models = Annotated[list[str] | None, Option(metavar="LABEL", help="Only this model. Repeatable.")]
LatexLabel = Annotated[
    str | None,
    Option(metavar="NAME", help="A \\label for the LaTeX table, which is then set for one or two columns."),
]


def _checked_alpha(alpha: float) -> float:
    if not 1e-9 <= alpha < 1:
        raise BadParameter("it must be at least 1e-9 and under 1. For 10%, give 0.1.")
    return alpha


Alpha = Annotated[float, Option(metavar="LEVEL", callback=_checked_alpha, help="The level of every test.")]


def given(**options: Any) -> dict[str, Any]:
    """Those that the user gave, as plain values."""
    values = {name: value for name, value in options.items() if value is not None}
    return {name: str(value) if isinstance(value, StrEnum) else value for name, value in values.items()}
