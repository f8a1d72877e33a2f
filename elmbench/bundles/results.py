"""A bundle's results folder: the run without the paths of its author's machine, or other studies' records."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from elmbench.bundles.configs import Config
from elmbench.errors import ResultsError
from elmbench.report.tables.files import table_files
from elmbench.results.folder import PUBLISHED
from elmbench.results.manifest import MANIFEST, Manifest
from elmbench.results.published.table_file import PublishedRow, rows_as_csv
from elmbench.results.records import (
    PACKED_RECORDS,
    RECORDS,
    TaskRecord,
    decode_record,
    encode_record,
    read_lines,
)
from elmbench.results.run import Run

# A folder's name may have single spaces and apostrophes within it.
_NAME = r"""[^\s/\\'"]+(?:[ '][^\s/\\'"]+)*"""
# The folders of an absolute path, POSIX's or Windows's.
_FOLDERS = re.compile(rf"(?<![\w.)\]/\\])(?:[A-Za-z]:|~)?[/\\]+(?:{_NAME}[/\\]+)+")
_MESSAGES = ("error", "warning", "metric_errors")


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of a JSON value, with `change` applied to each of its texts and keys."""
    if isinstance(value, Mapping):
        return {change(key): _with_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def with_new_names(value: Any, names: Mapping[str, str]) -> Any:
    """A copy of a JSON value, in which each text that is a key of `names` is replaced."""
    return _with_texts(value, lambda text: names.get(text, text))


def refuse_absolute_paths(models: list[Config]) -> None:
    """Raise ResultsError if an option of these entries is the absolute path of a file or a folder."""

    def check(text: str) -> str:
        if Path(text).is_absolute() and Path(text).name and os.path.lexists(text):
            raise ResultsError(
                f"a model's option is the absolute path {text}, which a bundle would show to its readers "
                "and which they could not open. Give it from the working folder, and run the config again."
            )
        return text

    _with_texts(models, check)


def _shared_entry(entry: dict[str, Any]) -> dict[str, Any]:
    messages = {key: entry[key] for key in _MESSAGES if key in entry}
    return entry | _with_texts(messages, lambda text: _FOLDERS.sub("", text))


def _records(folder: Path, keys: Collection[str | None]) -> Iterator[TaskRecord]:
    """The records of these cells. Those of an earlier config may hold the values of another target."""
    for path in filter(Path.is_file, (folder / PACKED_RECORDS, folder / RECORDS)):
        for record in filter(None, map(decode_record, read_lines(path))):
            part = "scores" if "scores" in record else "cells"
            if entries := {k: _shared_entry(entry) for k, entry in record.get(part, {}).items() if k in keys}:
                yield record | {part: entries}
            elif "discard" in record:
                yield record


def _manifest(run: Run, config: Config, names: Mapping[str, str]) -> Manifest:
    stored = with_new_names(run.manifest.model_dump(mode="json"), names) | {"config": config}
    for info, entry in zip(stored["datasets"], config["datasets"], strict=True):
        info["entry"] = {k: value for k, value in entry.items() if k not in ("name", "train", "repetitions")}
    return Manifest.model_validate(stored)


def write_results(run: Run, config: Config, names: Mapping[str, str], folder: Path) -> None:
    """Write a run's files as a bundle holds them.

    Args:
        run: The author's run.
        config: The bundle's config, with an entry for each data set of the run.
        names: The bundle's name for each of the user's parts that is named by a path.
        folder: An empty folder to write into.
    """
    (folder / MANIFEST).write_bytes(_manifest(run, config, names).to_bytes())
    with (folder / RECORDS).open("wb") as stream:
        stream.writelines(map(encode_record, _records(run.path, {cell.key for cell in run.manifest.cells})))
    if config.get("published"):
        rows = [PublishedRow(**with_new_names(vars(row), names)) for row in run.published]
        (folder / PUBLISHED).write_bytes(rows_as_csv(rows).encode())
    for name, text in table_files(Run.open(folder)).items():
        (folder / name).write_bytes(text.encode())
