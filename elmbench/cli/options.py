"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

from typer import Option

from elmbench.errors import ConfigError

FormatName = StrEnum("FormatName", ["text", "markdown", "latex", "csv"])

Format = Annotated[FormatName, Option("--format", case_sensitive=False, help="The output format.")]
MetricName = Annotated[
    str | None,
    Option(metavar="NAME", help="Such as rmse, accuracy or seconds. Default: that of the run's table."),
]
Force = Annotated[
    bool, Option("--force", help="Replace files in the way that elmbench did not write, but never an input.")
]
All = Annotated[bool, Option("--all", help="Print every detail, and not only the conclusion.")]
Jobs = Annotated[
    int | None,
    Option(metavar="N", help="Processes to use. Default: one for each core; for a single fit, at most six."),
]
Debug = Annotated[bool, Option("--debug", help="Show a traceback with an error.")]

Level = Annotated[
    float | None, Option(metavar="SHARE", help="The share that intervals should hold. Default: 0.95.")
]


def checked_level(level: float | None) -> float:
    if level is not None and not 0 < level < 1:
        raise ConfigError(f"--level should lie between 0 and 1, such as 0.9; found {level:g}")
    return level or 0.95
