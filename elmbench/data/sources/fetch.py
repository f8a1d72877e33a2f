"""Getting a card's table: from the data folders, the cache, the publisher, a mirror, or OpenML."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from elmbench.data import limits
from elmbench.data.assemble.roles import assemble
from elmbench.data.raw import Origin, RawColumn, RawTable, positions_of, renamed
from elmbench.data.readers.detect import read_content
from elmbench.data.sources import openml_source
from elmbench.data.sources.builtin import BUILTIN
from elmbench.data.sources.data_cards import DataCard, load_card
from elmbench.data.sources.environment import cache_folder, data_folders, is_offline, keep_in_cache
from elmbench.errors import DataError, DataUnavailableError


def card_table(card: DataCard) -> RawTable:
    """Return a card's table, with the card's names for its columns. It is downloaded if need be."""
    if card.builtin:
        return builtin_table(card, range(card.rows - card.test_rows))
    table = _file_table(card)
    if card.test_file and not card.test_file_is_fixed:
        return _joined(card, table, _file_table(card.of_test_file()))
    return table


def _joined(card: DataCard, first: RawTable, second: RawTable) -> RawTable:
    """Put the rows of a card's second file below those of its first."""
    columns = [
        replace(above, cells=np.r_[np.asarray(above.cells, object), np.asarray(below.cells, object)])
        for above, below in zip(first.columns, second.columns, strict=True)
    ]
    origins = [Origin(card.name, "row", range(1, first.main_rows + second.main_rows + 1))]
    notes = [*first.notes, f"the last {second.main_rows:,} rows are {second.notes[0]}"]
    return replace(
        first, columns=columns, origins=origins, notes=notes, warnings=first.warnings + second.warnings
    )


def _file_table(card: DataCard) -> RawTable:
    failures: list[str] = []
    path = _local_file(card, failures)
    passed_over = [f"{failure}, so another copy is used" for failure in failures]
    local = path and _read(card, path.read_bytes(), path)
    if (table := local or _cached_openml(card) or _fetched(card, failures)) is None:
        raise DataUnavailableError(_how_to_get(card, failures))
    table.warnings += passed_over
    return table


def builtin_table(card: DataCard, rows: range) -> RawTable:
    others = (assemble(card_table(other), other) for other in map(load_card, card.made_from))
    values = BUILTIN[str(card.builtin)](*(np.c_[other.inputs, other.target] for other in others))[rows]
    columns = [RawColumn(name, cells) for name, cells in zip(card.columns or (), values.T, strict=True)]
    return RawTable(columns, [Origin(card.name, "row", np.array(rows) + 1)], named=False, notes=["built in"])


def whereabouts(card: DataCard) -> str:
    """Say where a card's data is now, without opening a connection."""
    if card.builtin:
        places = [whereabouts(load_card(name)) for name in card.made_from]
        return min(
            places, key=lambda place: Path(place).is_file(), default="built in"
        )  # what is lacking first
    failures: list[str] = []
    path = _local_file(card, failures)
    if path and (not card.test_file or _local_file(card.of_test_file(), failures)):
        return str(path)
    if card.openml and _cached_openml(card):
        return str(openml_source.cache_path(card.openml))
    return "; ".join(failures) or "not fetched"


def _local_file(card: DataCard, failures: list[str]) -> Path | None:
    for folder in [*data_folders(), cache_folder()]:
        path = folder / str(card.file)
        try:
            if path.stat().st_size <= limits.MAX_BYTES:
                checksum = hashlib.sha256(path.read_bytes()).hexdigest()
                if any(checksum == source.sha256 for source in card.sources):
                    return path
            failures.append(f"{path} failed its checksum")
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            failures.append(f"{path} cannot be opened ({error.strerror})")
    return None


def _read(card: DataCard, content: bytes, origin: Path | str) -> RawTable:
    table = renamed(read_content(content, str(card.file), card), card.columns)
    table = replace(table, named=False, ignored=())  # the card says which columns are inputs
    table.notes.insert(0, f"from {origin}")
    return table


def _fetched(card: DataCard, failures: list[str]) -> RawTable | None:
    if is_offline():
        failures.append("no download was tried, because ELMBENCH_OFFLINE is set")
        return None
    from elmbench.data.sources.download import download

    for source in card.sources:
        try:
            content = download(source.url, source.sha256)
        except DataUnavailableError as error:
            failures.append(f"{source.url}: {error}")
            continue
        table = _read(card, content, source.url)
        table.warnings += keep_in_cache(cache_folder() / str(card.file), content)
        return table
    try:
        return _as_on_card(openml_source.fetched_table(card.openml), card) if card.openml else None
    except (DataUnavailableError, DataError) as error:
        failures.append(f"OpenML {card.openml}: {error}")
        return None


def _cached_openml(card: DataCard) -> RawTable | None:
    with suppress(DataUnavailableError):
        if card.openml and (table := openml_source.cached_table(card.openml)):
            return _as_on_card(table, card)
    return None


def _as_on_card(table: RawTable, card: DataCard) -> RawTable:
    """Give OpenML's copy of a table the card's columns. OpenML may have renamed, moved or dropped some."""
    names, theirs = list(card.columns or ()), [column.cells for column in table.columns]
    used = [name for name in names if name not in (card.drop or ())]
    orders = (names, used, sorted(used, key=lambda name: name == card.target))
    by_position = [dict(zip(order, theirs, strict=True)) for order in orders if len(order) == len(theirs)]
    by_name = {name: theirs[found[0]] for name in names if (found := positions_of(name, table.names))}
    for cells in [*by_position, by_name]:
        # OpenML declares some columns of numbers as nominal, so its types are set aside.
        columns = [RawColumn(name, cells.get(name, np.full(table.main_rows, ""))) for name in names]
        candidate = replace(table, columns=columns, named=False, targets=(), ignored=())
        with suppress(DataError):
            if assemble(candidate, card).fingerprint == card.fingerprint:
                return candidate
    raise DataUnavailableError("its table does not have the card's fingerprint")


def _how_to_get(card: DataCard, failures: list[str]) -> str:
    advice = f"Put {card.file} in {cache_folder()}, or in a folder named by ELMBENCH_DATA_PATH."
    published = [f"It is published at {source.url} (sha256 {source.sha256})" for source in card.sources]
    return "\n  ".join([f"{card.name}: {card.file} could not be had.", *failures, advice, *published])
