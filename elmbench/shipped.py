"""Where the shipped configs and data cards are."""

from functools import cache
from pathlib import Path
from typing import Literal


def shipped_files(kind: Literal["configs", "datasets"]) -> dict[str, Path]:
    """The YAML files of one kind, by name: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    folder = package / "_shipped" / kind
    if not folder.is_dir():
        folder = package.parent / kind
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def shipped_tables() -> dict[str, Path]:
    """The published tables, each named after its config."""
    folder = shipped_files("configs")["quickstart"].parent / "published"
    return {path.stem: path for path in sorted(folder.glob("*.csv"))}


def shipped_splits() -> dict[str, Path]:
    """The published splits, each named after its config."""
    folder = shipped_files("configs")["quickstart"].parent / "published" / "splits"
    return {path.stem: path for path in sorted(folder.glob("*.csv"))}


@cache
def shipped_collections() -> dict[str, Path]:
    """The YAML file of each collection of data sets, by name. Its list is the CSV file beside it."""
    folder = shipped_files("datasets")["diabetes"].parent / "collections"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}
