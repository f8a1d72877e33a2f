"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

from typer import Option

FormatName = StrEnum("FormatName", ["text", "markdown", "latex", "csv"])

Format = Annotated[FormatName, Option("--format", case_sensitive=False, help="The output format.")]
MetricName = Annotated[
    str | None,
    Option(
        metavar="NAME", help="mae, rmse, r2, seconds, or one of the run's `metrics`. Default: its table's."
    ),
]
Force = Annotated[
    bool, Option("--force", help="Replace files in the way that elmbench did not write, but never an input.")
]
Debug = Annotated[bool, Option("--debug", help="Show a traceback with an error.")]
