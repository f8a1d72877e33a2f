"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

from typer import Option

FormatName = StrEnum("FormatName", ["text", "markdown", "latex", "csv"])
MetricName = StrEnum("MetricName", ["mae", "rmse", "r2", "seconds"])

Format = Annotated[FormatName, Option("--format", case_sensitive=False, help="The output format.")]
Debug = Annotated[bool, Option("--debug", help="Show a traceback with an error.")]
