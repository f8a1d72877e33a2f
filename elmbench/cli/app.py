"""The list of commands."""

from collections.abc import Callable
from typing import Annotated

import typer

import elmbench
from elmbench.cli import (
    analysis,
    bundle,
    catalogue,
    datasets,
    forecast,
    pack,
    plot,
    results,
    run,
    saved,
    verify,
)

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"elmbench {elmbench.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Show a traceback with an error.")] = False,
) -> None:
    """Run Extreme Learning Machine experiments, and turn their records into tables.

    Start with: elmbench run quickstart
    """


_COMMANDS: list[Callable[..., None]] = [
    *(run.run, results.table, results.export, verify.verify, analysis.compare, plot.plot, analysis.report),
    *(
        saved.fit,
        saved.predict,
        forecast.forecast,
        bundle.bundle,
        bundle.rerun,
        pack.pack,
        catalogue.models,
        catalogue.init,
    ),
]
for command in _COMMANDS:
    app.command()(command)
app.add_typer(datasets.app, name="datasets")
