"""The list of commands, and the help that groups them."""

from collections.abc import Callable
from inspect import cleandoc
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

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

_JOBS: dict[str, list[Callable[..., None] | typer.Typer]] = {
    "Predict from your own table": [saved.fit, saved.predict, forecast.forecast],
    "Run a study": [run.run, catalogue.init, catalogue.models, datasets.app],
    "Read its results": [
        results.table,
        analysis.compare,
        verify.verify,
        plot.plot,
        analysis.report,
        results.export,
    ],
    "Share it": [bundle.bundle, bundle.rerun, pack.pack],
}


def _name(command: Callable[..., None] | typer.Typer) -> str:
    return str(command.info.name) if isinstance(command, typer.Typer) else command.__name__


class _GroupedByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Give each command's whole first sentence, which the usual list cuts short."""
        for job, commands in _JOBS.items():
            helps = {name: cleandoc(self.commands[name].help or "") for name in map(_name, commands)}
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(8), text.partition("\n\n")[0]) for name, text in helps.items()]
                )


app = typer.Typer(
    cls=_GroupedByJob,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="`elmbench COMMAND -h` gives a command's options and an example.",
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
    """Run experiments with Extreme Learning Machines, or fit one to a table.

    Example: elmbench run quickstart
    """


for commands in _JOBS.values():
    for command in commands:
        if isinstance(command, typer.Typer):
            app.add_typer(command)
        else:
            app.command()(command)
