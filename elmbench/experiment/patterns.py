"""Entries of `datasets` with a pattern: for files, as in data/*.csv, or in a collection, as in keel/*."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

from elmbench.data.file_names import is_pattern, located, matching_files, paired_files, stem
from elmbench.data.sources.collections import is_in_collection, matching_sets
from elmbench.errors import ConfigError, DataError
from elmbench.experiment.config import as_list
from elmbench.experiment.document import Document, Location

Entry = dict[str, Any]


def with_distinct_names(entries: list[Entry]) -> list[Entry]:
    """Tell files of one stem apart by their folder and extension."""
    counts = Counter(entry["name"] for entry in entries)
    return [
        entry | {"name": "-".join(Path(entry["path"]).parts[-2:])} if counts[entry["name"]] > 1 else entry
        for entry in entries
    ]


def _has_own_name(entry: Entry) -> bool:
    """Whether the config names the entry. Otherwise its name is a copy of its pattern."""
    return not is_pattern(entry.get("name")) and entry.get("name") != Path(entry["path"]).stem


def _files(document: Document, entry: Entry, at: Location, base: Path) -> list[Entry]:
    if not (paths := matching_files(entry["path"], base)):
        document.complain((*at, "path"), f"no file matches {entry['path']!r} in {base.absolute()}")
    elif _has_own_name(entry):
        document.complain((*at, "name"), "a pattern gives each data set its file's name, so leave out `name`")
    return with_distinct_names([{"name": stem(path), "path": path} for path in paths])


def _fold_files(document: Document, entry: Entry, at: Location, base: Path) -> list[Entry]:
    """Pairs of files stay one entry. It is named by how the files' names start, or else by their folder."""
    try:
        pairs = paired_files(entry["path"], entry["test_path"], base)
    except DataError as error:
        document.complain((*at, "test_path" if matching_files(entry["path"], base) else "path"), str(error))
        return []
    if _has_own_name(entry):
        return []
    files = [located(name, base).absolute() for pair in pairs for name in pair]
    start = os.path.commonprefix([file.stem for file in files]).rstrip("-_. ")  # noqa: RUF071
    # KEEL puts the number of folds after the name, as in yeast4-5-1tra.dat.
    name = start.removesuffix(f"-{len(pairs)}")
    return [{"name": name if len(name) > 1 else Path(os.path.commonpath(files)).name}]


def _sets(document: Document, reference: str, at: Location) -> list[Entry]:
    try:
        return [{"name": card.partition("/")[2], "card": card} for card in matching_sets(reference)]
    except ConfigError as error:
        document.complain(at, str(error))
        return []


def _expanded(document: Document, position: int, base: Path) -> list[Entry]:
    """Return the keys that replace the entry's own, for each data set that it stands for."""
    entry, at = document.data["datasets"][position], ("datasets", position)
    if not isinstance(entry, dict) or entry.get("openml") is not None:
        return []
    if is_pattern(entry.get("test_path")):
        if is_pattern(entry.get("path")):
            return _fold_files(document, entry, at, base)
        if not located(entry["test_path"], base).exists():
            message = (
                "test_path may be a pattern only if path is one too. Their pairs of files are then folds."
            )
            document.complain((*at, "test_path"), message)
    if (path := entry.get("path")) is not None:
        return (
            _files(document, entry, at, base) if is_pattern(path) and not located(path, base).exists() else []
        )
    key = "card" if entry.get("card") else "name"
    if not is_in_collection(entry.get(key)):
        return []
    found = _sets(document, entry[key], (*at, key))
    if entry["name"] == entry[key]:
        return found
    if len(found) > 1:
        document.complain((*at, "name"), "a pattern gives each data set its own name, so leave out `name`")
        return found
    return [one | {"name": entry["name"]} for one in found]


def expand_patterns(document: Document, base: Path) -> None:
    """Put an entry for each matching file or set in place of each pattern."""
    count = len(document.data.get("datasets") or [])
    found = [(at, keys) for at in range(count) for keys in _expanded(document, at, base) or [{}]]
    if any(keys for _, keys in found):
        document.rearrange("datasets", [at for at, _ in found])
        for entry, (_, keys) in zip(document.data["datasets"], found, strict=True):
            if keys:
                entry.update(keys)
    _expand_in_models(document)


def _expand_in_models(document: Document) -> None:
    """A model's `datasets` may name sets as the config's list does, and gets the names that they go by."""
    entries = [entry for entry in document.data.get("datasets") or [] if isinstance(entry, dict)]
    for position, model in enumerate(document.data.get("models") or []):
        given = as_list(model.get("datasets")) if isinstance(model, dict) else []
        if patterns := list(filter(is_in_collection, given)):
            at = ("models", position, "datasets")
            cards = [one["card"] for pattern in patterns for one in _sets(document, pattern, at)]
            names = [entry["name"] for entry in entries if entry.get("card") in cards]
            model["datasets"] = [name for name in given if name not in patterns] + names or patterns
