"""`rerun`: computing a folder or a bundle afresh, and saying what differs."""

import importlib.metadata
import logging
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from elmbench.bundles.agreement import Difference, differences
from elmbench.bundles.configs import with_at_most
from elmbench.bundles.original import Original
from elmbench.data.wording import counted, listed
from elmbench.errors import ConfigError, ResultsError
from elmbench.experiment.load import Experiment
from elmbench.report.tables.files import table_files
from elmbench.report.tables.render import render
from elmbench.report.tables.table import Entry, Table
from elmbench.results.folder import ALWAYS_WRITTEN, check_results_folder
from elmbench.results.inputs import experiment_inputs, run_inputs
from elmbench.results.run import Run
from elmbench.runner.coordinator import RunOptions, fill_folder

_TITLES = {"python": "Python", "blas": "BLAS", "cpu": "The processor", "system": "The system"}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rerun:
    """Whether a rerun's numbers agree with the original's, and the text that reports on it."""

    agrees: bool
    text: str


def _flat(environment: Mapping[str, Any]) -> dict[str, str]:
    facts = {key: value for key, value in environment.items() if key != "libraries"}
    facts |= environment.get("libraries", {})
    return {key: ", ".join(value) if isinstance(value, list) else str(value) for key, value in facts.items()}


def _installed(library: str) -> str:
    try:
        return importlib.metadata.version(library)
    except importlib.metadata.PackageNotFoundError:
        return "not installed"


def _environment_changes(original: Original, fresh: Run) -> Iterator[str]:
    libraries = original.own.libraries
    earlier = [libraries | _flat(one) for one in original.run.manifest.environments] or [libraries]
    now = {library: _installed(library) for library in libraries}
    for environment in fresh.manifest.environments:
        now |= _flat(environment)
    for key, value in now.items():
        if (then := dict.fromkeys(one[key] for one in earlier if key in one)) and list(then) != [value]:
            yield f"{_TITLES.get(key, key)} was {' and '.join(then)}, and is {value}."


def _options(original: Run, experiment: Experiment, options: RunOptions) -> RunOptions:
    """The options that compute afresh just those data sets and models that the original has records of."""
    held = [cell for cell in original.cells if cell.tasks]
    if not held:
        raise ResultsError(f"{original.manifest.name} has no records to compare with. Run it first.")
    unrun = {cell.model for cell in original.cells} - {cell.model for cell in held}
    labels = [variant.label for variant in experiment.variants if variant.label not in unrun]
    return replace(options, datasets={cell.dataset for cell in held}, models=labels, afresh=True)


def _table(found: list[Difference]) -> str:
    rows = []
    for difference in found:
        cell = difference.cell
        fits = f"{difference.differing} of {difference.fits}"
        rows.append(list(map(Entry, [cell.problem, cell.name(), fits, difference.worst])))
    table = Table("Cells that differ", ["Data set", "Model", "Fits", "Largest difference"], rows, 4)
    return render([table], "text")


def _revised(fresh: Run, found: list[Difference]) -> list[str]:
    pairs = ((one.cell, fresh.cells[one.cell.position]) for one in found)
    models = dict.fromkeys(old.model for old, new in pairs if new.key not in (None, old.key))
    return [f"elmbench or a library has revised {listed(models)} since the run."] if models else []


def _compare(original: Original, experiment: Experiment, fresh: Run, tolerance: float) -> Rerun:
    changed = original.changed_files(experiment, fresh.manifest)
    errors, found = differences(original.run, fresh, tolerance)
    notes = (changed or _revised(fresh, found)) if found else []
    cells, failed = counted(errors.index.unique("cell").size, "cell"), (errors != "").sum()
    within = f"a relative tolerance of {tolerance:g}"
    if found:
        lines = [
            f"The numbers differ in {len(found)} of {cells}, at {within}.",
            "",
            _table(found),
        ]
    elif failed == len(errors):
        lines = ["Every fit failed, then and now, so there are no numbers to compare."]
    else:
        lines = [f"The numbers agree, in {counted(len(errors), 'fit')} of {cells}, at {within}."]
        lines += [f"Of those fits, {failed} failed both times."] if failed else []
    if changes := list(_environment_changes(original, fresh)):
        notes += changes
    else:
        notes.append("The library versions and the processor are the same.")
    return Rerun(not found and failed < len(errors), "\n".join([*lines, *notes]))


def _check_arguments(path: Path, repetitions: int | None, tolerance: float, out: Path | None) -> None:
    if not path.exists():
        raise ResultsError(f"{path}: there is no such results folder or bundle.")
    if repetitions is not None and repetitions < 1:
        raise ConfigError(f"--repetitions must be 1 or more, not {repetitions}")
    if not 0 <= tolerance < 1:
        raise ConfigError(f"--tolerance must be from 0 to below 1, not {tolerance:g}")
    if out and out.resolve().is_relative_to(path.resolve()):
        raise ConfigError(f"--out {out}: give a folder outside the original.")


def rerun(
    path: Path,
    options: RunOptions,
    tolerance: float,
    repetitions: int | None = None,
    out: Path | None = None,
    config_folder: Path | None = None,
) -> Rerun:
    """Compute a study afresh, and compare its numbers with the original's.

    Args:
        path: A results folder or a bundle.
        options: The jobs to use, and whether to replace other files in `out`.
        tolerance: The largest relative difference that agrees.
        repetitions: Compute only this many. Default: all.
        out: A results folder for the new records. Without one, they are thrown away.
        config_folder: Where the config was, if a results folder cannot tell.
    """
    _check_arguments(path, repetitions, tolerance, out)
    with tempfile.TemporaryDirectory(prefix="elmbench-", ignore_cleanup_errors=True) as scratch:
        if path.is_dir():
            original = Original.of_folder(path, config_folder)
        else:
            original = Original.of_bundle(path, Path(scratch, "bundle"))
        if repetitions and any(cell.options.get("select") == "test" for cell in original.run.cells):
            logger.warning("select: test chooses over all the repetitions, so all are computed.")
            repetitions = None
        experiment = original.experiment(with_at_most(original.config, repetitions) if repetitions else None)
        options = _options(original.run, experiment, options)
        if out:
            inputs = [path, *run_inputs(original.run), *experiment_inputs(experiment)]
            check_results_folder(out, ALWAYS_WRITTEN, inputs, options.force)
        fresh = fill_folder(experiment, out or Path(scratch, "rerun"), options, table_files).run
        return _compare(original, experiment, fresh, tolerance)
