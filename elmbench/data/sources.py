"""Getting a card's table: from the data folders, the cache, the publisher, a mirror, or OpenML."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from elmbench.data import limits, openml_source
from elmbench.data.assemble import assemble, renamed
from elmbench.data.builtin import BUILTIN
from elmbench.data.cards import Card
from elmbench.data.download import download
from elmbench.data.environment import cache_folder, data_folders, is_offline
from elmbench.data.raw import Origin, RawColumn, RawTable, positions_of
from elmbench.data.readers.detect import read_content
from elmbench.errors import DataError, DataUnavailableError
from elmbench.files import write_atomically


def card_table(card: Card) -> RawTable:
    """The table with the card's names for its columns."""
    if card.builtin:
        return builtin_table(card, range(card.rows - card.test_rows))
    failures: list[str] = []
    if path := _local_file(card, failures):
        table = _read(card, path.read_bytes(), f"from {path}")
        table.warnings += [f"{failure}, so {path} is used" for failure in failures]
        return table
    passed_over = [f"{failure}, so another copy is used" for failure in failures]
    other = _cached_openml(card) or _downloaded(card, failures) or _from_openml(card, failures)
    if other is None:
        raise DataUnavailableError(_how_to_get(card, failures))
    other.warnings += passed_over
    return other


def builtin_table(card: Card, rows: range) -> RawTable:
    values = BUILTIN[str(card.builtin)]()[rows]
    columns = [RawColumn(name, cells) for name, cells in zip(card.columns or (), values.T, strict=True)]
    return RawTable(columns, [Origin(card.name, "row", np.array(rows) + 1)], notes=["built in"])


def whereabouts(card: Card) -> str:
    """Where the card's data is now, without opening a connection."""
    if card.builtin:
        return "built in"
    failures: list[str] = []
    if path := _local_file(card, failures):
        return str(path)
    if card.openml and _cached_openml(card):
        return str(openml_source.cache_path(card.openml))
    return "; ".join(failures) or "not fetched"


def _local_file(card: Card, failures: list[str]) -> Path | None:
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


def _read(card: Card, content: bytes, note: str) -> RawTable:
    table = renamed(read_content(content, str(card.file), card), card.columns)
    table.notes.insert(0, note)
    return table


def _downloaded(card: Card, failures: list[str]) -> RawTable | None:
    if is_offline():
        failures.append("no download was tried, because ELMBENCH_OFFLINE is set")
        return None
    for source in card.sources:
        try:
            content = download(source.url, source.sha256)
        except DataUnavailableError as error:
            failures.append(f"{source.url}: {error}")
            continue
        table = _read(card, content, f"from {source.url}")
        try:
            cache_folder().mkdir(parents=True, exist_ok=True)
            write_atomically(cache_folder() / str(card.file), content)
        except OSError as error:
            table.warn(f"could not be kept in {cache_folder()} ({error.strerror}); set ELMBENCH_CACHE_DIR")
        return table
    return None


def _cached_openml(card: Card) -> RawTable | None:
    table = openml_source.cached_table(card.openml) if card.openml else None
    return table and _as_on_card(table, card)


def _from_openml(card: Card, failures: list[str]) -> RawTable | None:
    if card.openml is None or is_offline():
        return None
    try:
        if table := _as_on_card(openml_source.fetched_table(card.openml), card):
            return table
        failures.append(f"OpenML {card.openml}: its table does not have the card's fingerprint")
    except (DataUnavailableError, DataError) as error:
        failures.append(f"OpenML {card.openml}: {error}")
    return None


def _as_on_card(table: RawTable, card: Card) -> RawTable | None:
    """OpenML's copy with the card's columns, if its values are the card's."""
    for positions in _arrangements(table, card):
        # OpenML declares some columns of numbers as nominal, so its types are set aside.
        cells = {name: table.columns[position].cells for name, position in positions.items()}
        columns = [
            RawColumn(name, cells.get(name, np.full(table.main_rows, ""))) for name in card.columns or ()
        ]
        candidate = replace(table, columns=columns, targets=(), ignored=())
        with suppress(DataError):
            if assemble(candidate, card).fingerprint == card.fingerprint:
                return candidate
    return None


def _arrangements(table: RawTable, card: Card) -> Iterator[dict[str, int]]:
    """Ways to match the card's columns with OpenML's, which may be renamed, moved or fewer."""
    names = list(card.columns or ())
    used = [name for name in names if name not in (card.drop or ())]
    target_last = sorted(used, key=lambda name: name == card.target)
    for order in (names, used, target_last):
        if len(order) == len(table.columns):
            yield {name: position for position, name in enumerate(order)}
    yield {name: found[0] for name in names if (found := positions_of(name, table.names))}


def _how_to_get(card: Card, failures: list[str]) -> str:
    return "\n".join(
        [
            f"{card.name}: {card.file} could not be had.",
            *(f"  {failure}" for failure in failures),
            f"  Put {card.file} in {cache_folder()}, or in a folder named by ELMBENCH_DATA_PATH.",
            "  It is published at",
            *(f"    {source.url} (sha256 {source.sha256})" for source in card.sources),
        ]
    )
