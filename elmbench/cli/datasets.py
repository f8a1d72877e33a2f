"""`elmbench datasets`: list the cards, fetch their files, and show how data is read."""

import json
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from elmbench.cli.reading import (
    Classes,
    Drop,
    Missing,
    Read,
    Target,
    Time,
    checked_entry,
    data_entry,
    with_flags,
)
from elmbench.errors import ConfigError, DataError, DataUnavailableError, suggest

if TYPE_CHECKING:
    from elmbench.data.sources.data_cards import DataCard

app = typer.Typer(
    name="datasets",
    help="List or fetch the shipped data sets, or show how a file is read.\n\n"
    "Example: elmbench datasets show homes.xlsx --target price",
)


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_cards()


@app.command("list")
def list_cards(
    collection: Annotated[
        str | None, typer.Argument(help="List the sets of a collection, such as keel or 'uci121/wine*'.")
    ] = None,
) -> None:
    """List the shipped data sets, and where each one is."""
    from tabulate import tabulate

    from elmbench.data.sources.collections import collections, matching_sets
    from elmbench.data.sources.data_cards import card_names, load_card
    from elmbench.data.sources.fetch import whereabouts

    if collection and collection.partition("/")[0] not in collections():
        raise ConfigError(f"there is no collection {collection!r}. {suggest(collection, collections())}")
    rows = []
    folders: dict[Path, str] = {}
    for card in map(load_card, matching_sets(collection) if collection else card_names()):
        where = whereabouts(card)
        if Path(where).is_file():
            where = folders.setdefault(Path(where).parent, f"folder {len(folders) + 1}")
        elif where not in ("built in", "not fetched"):
            _warn([where])
            where = "unusable"
        target = "last column" if card.target == card.inputs + 1 else card.target
        rows.append((card.name, card.title, card.rows, card.inputs, target, where))
    typer.echo(tabulate(rows, headers=["name", "title", "rows", "inputs", "target", "where"], intfmt=","))
    notes = [f"{label}: {folder}" for folder, label in folders.items()]
    for one in () if collection else collections().values():
        at_hand = sum(Path(whereabouts(load_card(name))).is_file() for name in matching_sets(one.name))
        sets = f"{len(one.sets)} of {one.title}, {at_hand} fetched"
        notes.append(f"{one.name}/NAME: {sets}. See `elmbench datasets list {one.name}`.")
    if notes:
        typer.echo("\n".join(["", *notes]))


@app.command()
def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            help="Cards, collections, openml:ID, or configs whose sets to fetch. Default: every card."
        ),
    ] = None,
) -> None:
    """Download data sets, so that later runs work offline."""
    from elmbench.data.sources.data_cards import card_names, load_card
    from elmbench.data.sources.fetch import card_table, whereabouts
    from elmbench.data.sources.openml_source import cache_path, openml_table

    # Every name is checked before the first download.
    sets = [each for name in names or card_names() for each in _data_sets_of(name)]
    wanted = {name: _openml_id(name) or load_card(name) for name in sets}
    failures = []
    for name, source in wanted.items():
        try:
            table = openml_table(source) if isinstance(source, int) else card_table(source)
            if not isinstance(source, int) and source.test_file:
                card_table(source.of_test_file())
        except DataUnavailableError as error:
            failures.append(str(error))
            continue
        _warn(table.warnings)
        typer.echo(f"{name}: {cache_path(source) if isinstance(source, int) else whereabouts(source)}")
    if failures:
        raise DataUnavailableError("\n".join(failures))


@app.command()
def show(
    source: Annotated[str, typer.Argument(metavar="NAME-OR-FILE", help="A card, a data file, or openml:ID.")],
    target: Target = None,
    classes: Classes = False,
    time: Time = None,
    drop: Drop = None,
    missing: Missing = None,
    read: Read = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the facts as JSON.")] = False,
) -> None:
    """Say how a data set is read: its rows, its inputs and its target."""
    from elmbench.data.assemble.roles import SeveralOutputsError
    from elmbench.data.load import load_dataset
    from elmbench.data.sources.data_cards import card_names, is_card_name, load_card
    from elmbench.data.spec import DataSpec
    from elmbench.data.summary import describe, facts

    read = with_flags(read, classes, time)
    path = Path(source)
    if dataset_id := _openml_id(source):
        entry = checked_entry({"name": source, "openml": dataset_id}, target, drop, missing, read)
    elif is_card_name(source) and not path.is_file():
        entry = checked_entry({"name": source, "card": source}, target, drop, missing, read)
    elif re.fullmatch(r"[\w-]{1,100}", source) and not path.exists():
        raise DataError(f"{source}: there is no such file or data card. {suggest(source, card_names())}")
    else:
        entry = data_entry(source, target, drop, missing, read)
    spec = DataSpec.model_validate(entry)
    try:
        datasets = {each.name: load_dataset(each, Path.cwd()) for each in spec.each_target()}
    except SeveralOutputsError as error:
        _warn([str(error)])
        spec = spec.model_copy(update={"target": error.targets})
        datasets = {each.name: load_dataset(each, Path.cwd()) for each in spec.each_target()}
    _warn(dict.fromkeys(warning for dataset in datasets.values() for warning in dataset.warnings))
    if as_json:
        entries = [{"name": name} | facts(dataset) for name, dataset in datasets.items()]
        typer.echo(json.dumps(entries if len(entries) > 1 else entries[0], indent=2))
        return
    parts = [_about(load_card(spec.card_name))] if spec.card_name else []
    for name, dataset in datasets.items():
        if len(datasets) > 1 or not spec.card_name:
            parts.append(name)
        parts.append(describe(dataset))
    typer.echo("\n\n".join(parts))


def _data_sets_of(name: str) -> list[str]:
    """Return the name itself, or the sets of a collection, or a config's cards and OpenML sets."""
    from elmbench.data.sources.collections import collections, matching_sets
    from elmbench.data.sources.data_cards import card_names
    from elmbench.shipped import shipped_files

    configs = shipped_files("configs")
    if name in card_names() or _openml_id(name):
        return [name]
    if name.partition("/")[0] in collections() and not Path(name).is_file():
        return matching_sets(name)
    if name not in configs and not Path(name).expanduser().is_file():
        hint = suggest(name, [*card_names(), *collections(), *configs])
        raise ConfigError(f"there is no data card {name!r}, and no such config. {hint}")
    from elmbench.experiment.load import load_dataset_entries

    entries = [entry for entry in load_dataset_entries(name) if entry.path is None]
    if not entries:
        typer.echo(f"{name}: names only files of your own, so there is nothing to fetch")
    return [entry.card_name or f"openml:{entry.openml}" for entry in entries]


def _openml_id(name: str) -> int | None:
    match = re.fullmatch(r"openml:([0-9]{1,9})", name)
    return int(match[1]) if match else None


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        typer.echo(f"warning: {warning}", err=True)


def _about(card: "DataCard") -> str:
    return f"{card.title}\n{textwrap.fill(card.description, 100)}\nCredit: {card.credit}\nTerms: {card.terms}"
