"""Finding a published table, and checking it against a run or against a config that has yet to run."""

import difflib
import logging
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from elmbench.data.sources.collections import collections
from elmbench.data.sources.data_cards import card_names
from elmbench.data.wording import counted, listed, quoted
from elmbench.errors import ConfigError, suggest
from elmbench.experiment.load import Experiment
from elmbench.protocol.evaluation.metrics import METRICS
from elmbench.protocol.targets import Target
from elmbench.results.cell import Cell
from elmbench.results.columns import option_text
from elmbench.results.manifest import CellInfo, DatasetInfo, Manifest, MetricInfo
from elmbench.results.published.picking import Picker
from elmbench.results.published.printed import raise_problems
from elmbench.results.published.table_file import OPTIONAL, PublishedRow, read_rows
from elmbench.results.records import Records
from elmbench.results.run import Run
from elmbench.shipped import shipped_tables

logger = logging.getLogger(__name__)
STATISTICS = ("median", "mean", "std")
_ALIKE = 0.85  # difflib's ratio, above which a model's name is more likely a slip than another method


def table_path(name: str, base: Path) -> Path:
    """`name` is a file, relative to `base`, or a shipped table's name."""
    path, shipped = base / Path(name).expanduser(), shipped_tables()
    if path.is_file():
        return path
    if name in shipped:
        return shipped[name]
    hint = suggest(path.name, [*shipped, *(other.name for other in path.parent.glob("*.csv"))])
    raise ConfigError(f"{path}: there is no such published table. {hint}")


def _problems(picker: Picker, row: PublishedRow, other_datasets: Collection[str]) -> Iterator[str]:
    if row.dataset not in picker.datasets and row.dataset not in other_datasets:
        hint = suggest(row.dataset, picker.datasets)
        yield f"unknown data set {quoted(row.dataset)}. {hint}"
    measures = [f"{measure}_{stat}" for measure in picker.run.measures for stat in STATISTICS]
    if row.measure not in measures:
        yield f"unknown measure {quoted(row.measure)}. {suggest(row.measure, measures)}"
    shares = [
        column for metric in picker.run.manifest.metrics if metric.factor > 1 for column in metric.columns
    ]
    if row.measure.rpartition("_")[0] in shares and row.value > 1:
        yield f"{row.measure} is a share, so write {row.printed}% if that is meant."
    if cells := picker.cells_of_model(row):
        known = {name for cell in cells for name in picker.settings[cell]}
        known.update(name for cell in cells for name in cell.options.get("select_from", ()))
        for name in sorted(row.options.keys() - known):
            yield f"{row.model} has no option {quoted(name)}. {suggest(name, [*sorted(known), *OPTIONAL])}"
    if len(found := picker.cells(row)) > 1:
        yield f"this could be any of {len(found)} cells. {_way_to_tell_apart(picker, found)}"


def _way_to_tell_apart(picker: Picker, cells: list[Cell]) -> str:
    settings = [picker.settings[cell] for cell in cells]
    for noun, names in (("data set", {c.dataset for c in cells}), ("model", {c.model for c in cells})):
        if len(names) > 1:
            return f"Name the {noun} as one of {listed(sorted(names))}."
    keys = dict.fromkeys(key for own in settings for key in own)
    varying = [key for key in keys if any(own.get(key) != settings[0].get(key) for own in settings)]
    return f"Say which, in a column for each of: {listed(varying)}."


def _likely_slips(picker: Picker, rows: Sequence[PublishedRow]) -> Iterator[str]:
    """Rows that are valid, and yet get no verdict for what may be a slip."""
    ours = {name.casefold(): name for name in picker.models}
    for row in {row.model: row for row in reversed(rows) if row.model not in picker.models}.values():
        for alike in difflib.get_close_matches(row.model.casefold()[:200], ours, 1, _ALIKE):
            yield (
                f"{row.place}: no model is called {quoted(row.model)}, so its rows are only reported. "
                f"Did you mean {ours[alike]!r}?"
            )
    if unmatched := [row for row in rows if picker.cells_of_model(row) and not picker.cells(row)]:
        row, cells = unmatched[0], picker.cells_of_model(unmatched[0])
        name = min((picker.mismatches(row, cell) for cell in cells), key=len)[0]
        values = [option_text(picker.settings[cell][name]) for cell in cells if name in picker.settings[cell]]
        yield (
            f"{row.place}: no cell of {row.model} has {name}={row.options[name]} there. "
            f"{suggest(row.options[name], values)} In all, no cell fits {counted(len(unmatched), 'row')}."
        )


def check_rows(rows: Sequence[PublishedRow], run: Run, declared: Collection[str] = ()) -> None:
    """A card or a `declared` data set that the run lacks is no mistake: its rows are just not run."""
    picker, others = (
        Picker(run),
        {*declared, *card_names(), *(name for one in collections().values() for name in one.sets)},
    )
    raise_problems(f"{row.place}: {problem}" for row in rows for problem in _problems(picker, row, others))
    for slip in _likely_slips(picker, rows):
        logger.warning("%s", slip)


def _outline(experiment: Experiment) -> Run:
    """The run that a config would make, without its data or records."""
    cells = [
        CellInfo(
            key=None,
            dataset=entry.name,
            model=variant.label,
            kind=variant.kind,
            options=variant.options(),
            scenario=scenario.model_dump(mode="json", exclude_unset=True),
        )
        for entry in experiment.datasets
        for scenario in experiment.scenarios
        for variant in experiment.variants_for(entry.name)
    ]
    usual = [
        METRICS[name] for kind in Target.__subclasses__() for name in kind.metrics
    ]  # no target is read yet
    manifest = Manifest(
        name=experiment.settings.name,
        seed=experiment.settings.seed,
        repetitions=0,
        config={},
        tables=[],
        environments=[],
        metrics=list(map(MetricInfo.of, [*usual, *experiment.metrics])),
        datasets=[
            DatasetInfo(name=e.name, card=e.card_name, entry={}, protocol={}) for e in experiment.datasets
        ],
        cells=list({cell.model_dump_json(): cell for cell in cells}.values()),
    )
    return Run(Path(), manifest, Records())


def checked_table(experiment: Experiment) -> list[PublishedRow]:
    """The config's published table. A shipped one is not checked, so that any override of its config runs."""
    if not experiment.settings.published:
        return []
    path = table_path(experiment.settings.published, experiment.base)
    rows = read_rows(path)
    if path not in shipped_tables().values():
        check_rows(rows, _outline(experiment), experiment.declared_datasets)
    return rows
