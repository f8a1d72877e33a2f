"""`elmbench run`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from elmbench.cli import INTERRUPTED
from elmbench.cli.options import Force, Jobs
from elmbench.cli.reading import (
    Classes,
    Drop,
    Missing,
    Read,
    Target,
    Time,
    data_entry,
    with_flags,
)
from elmbench.errors import ConfigError

if TYPE_CHECKING:
    from elmbench.results.records import Records
    from elmbench.results.run import Run
    from elmbench.runner.plan import Plan

Names = list[str] | None


def run(
    config: Annotated[str, Argument(help="A config file, or a shipped config's name such as quickstart.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The results folder. Default: results/NAME.")
    ] = None,
    repetitions: Annotated[int | None, Option(metavar="N", help="In place of the config's.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="In place of the config's.")] = None,
    settings: Annotated[
        Names,
        Option("--set", metavar="KEY=VALUE", help="Override a key, or an option of every model that has it."),
    ] = None,
    dataset: Annotated[
        Names, Option(metavar="NAME", help="Compute only this data set now. Repeatable.")
    ] = None,
    model: Annotated[Names, Option(metavar="LABEL", help="Compute only this model now. Repeatable.")] = None,
    data: Annotated[
        Names, Option(metavar="FILE", help="A data file in place of the config's data sets. Repeatable.")
    ] = None,
    target: Target = None,
    classes: Classes = False,
    time: Time = None,
    drop: Drop = None,
    missing: Missing = None,
    read: Read = None,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    timeout: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Stop a task that takes longer, and record it as failed."),
    ] = None,
    recompute: Annotated[
        Names, Option(metavar="LABEL", help="Ignore this model's records. Repeatable.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the plan and stop.")] = False,
    debug: Annotated[
        bool, Option("--debug", help="Show tracebacks. With --jobs 1, run in this process.")
    ] = False,
    force: Force = False,
) -> None:
    """Run a config's experiment, and print its tables.

    It computes only what the results folder lacks, so the same command resumes a run that was stopped.

    Example: elmbench run quickstart --data homes.xlsx --target price
    """
    read = with_flags(read, classes, time)
    if not data and (target or drop or missing or read):
        raise ConfigError(
            "--target, --classes, --time, --drop, --missing and --read are for a --data file; give one"
        )
    try:
        from elmbench.experiment.load import load_experiment
        from elmbench.experiment.overrides import parse_settings

        entries = [data_entry(file, target, drop, missing, read) for file in data or []]
        overrides = parse_settings(settings or [])
        experiment = load_experiment(config, overrides, entries, repetitions=repetitions, seed=seed)

        from elmbench.api import prepare_folder, run_experiment
        from elmbench.results.records import Records
        from elmbench.runner.budget import affordable_jobs
        from elmbench.runner.coordinator import RunOptions, default_folder, plan_experiment, stale_keys

        folder = out or default_folder(experiment, own_data=bool(data))
        options = RunOptions(
            dataset or (), model or (), recompute or (), jobs, scheduler, timeout, debug, force=force
        )
        if dry_run:
            prepare_folder(experiment, folder, force)
            plan, records = plan_experiment(experiment, folder, options), Records.read(folder)
            stale = stale_keys(plan, options)
            _print_plan(plan, records, stale, folder)
            if not scheduler:
                affordable_jobs(plan, plan.tasks(records, stale), jobs)
            raise typer.Exit(1 if plan.unavailable else 0)
        finished = run_experiment(experiment, folder, options)
    except KeyboardInterrupt:
        print("Interrupted. What finished is saved; run the same command to go on.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print(finished.tables, end="", flush=True)
    print(f"Records and tables are in {folder}", file=sys.stderr)
    _print_verdicts(finished.run)
    raise typer.Exit(0 if finished.complete else 1)


def _print_verdicts(run: "Run") -> None:
    """End a paper's run with one line that says whether its table reproduces."""
    from elmbench.report.verify.display import headline
    from elmbench.report.verify.verification import verify_runs

    for one in verify_runs({".": run}):
        if one.verdicts is not None and one.is_judged:
            caution = " They come with a caution." if one.cautions else ""
            line = headline(one.verdicts, one.match.paper.table)
            print(f"\n{line}{caution} See `elmbench verify {run.path}`.")


def _print_plan(plan: "Plan", records: "Records", stale: set[str], folder: Path) -> None:
    from elmbench.report.tables.render import render
    from elmbench.report.tables.table import Entry, Table
    from elmbench.runner.rescoring import rescorings

    tasks, due = 0, Counter[str]()
    for task in plan.tasks(records, stale):
        tasks += 1
        due.update(cell.key for cell in task.cells)
    header = ["Data set", "Model", "Cells", "Records held", "To compute"]
    title = f"Plan for {folder}: {plan.repetitions} repetitions, {tasks} tasks to compute"
    table = Table(title, header, [], label_columns=2)
    held, lacking = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    cells = Counter((cell.dataset, cell.label) for cell in plan.cells)
    for cell in plan.cells:
        lacking[cell.dataset, cell.label] += due[cell.key]
        held[cell.dataset, cell.label] += len(cell.repetitions) - due[cell.key]
    table.rows = [
        [Entry(str(value)) for value in (*row, cells[row], held[row], lacking[row])] for row in cells
    ]
    if unscored := sum(1 for _ in rescorings(plan, records)):
        table.notes.append(
            f"Saved predictions are scored by a new metric in {unscored} more, with no fitting."
        )
    print(render([table], "text"), end="")
