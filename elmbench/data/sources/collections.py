"""Collections: lists of data sets that share a source, a layout and a credit, such as uci121."""

import csv
from fnmatch import fnmatchcase
from functools import cache
from pathlib import PurePosixPath
from typing import Any

import yaml
from pydantic import Field

from elmbench.errors import ConfigError, suggest
from elmbench.schema import Schema
from elmbench.shipped import shipped_collections


class Collection(Schema):
    name: str
    title: str
    description: str
    """A description that holds for every set of the collection."""
    credit: str
    terms: str
    url: str
    """The address that the sets' paths are relative to."""
    sets: dict[str, dict[str, str]]
    """Each set's row of the collection's list. In every file the class is the last column."""
    named: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For the sets that also have a short name: that name, and the keys of a card that they add."""

    def matching(self, pattern: str) -> list[str]:
        """Return the full names of the sets that a name or pattern stands for, or raise ConfigError."""
        if found := [f"{self.name}/{name}" for name in self.sets if fnmatchcase(name, pattern)]:
            return found
        listing = f"`elmbench datasets list {self.name}` lists them."
        if set("*?") & set(pattern):
            raise ConfigError(f"no data set of {self.name} matches {pattern!r}. {listing}")
        raise ConfigError(f"{self.name} has no data set {pattern!r}. {suggest(pattern, self.sets)} {listing}")

    def card_keys(self, name: str) -> dict[str, Any]:
        """Return all that a card says of one of the sets, apart from the card's own name."""
        row, own = self.sets[name], self.named.get(name, {})
        keys: dict[str, Any] = {
            "title": own.get("title", name),
            "description": f"{own.get('description', '')} {self.description}".strip(),
            "credit": own.get("credit", self.credit),
            "terms": own.get("terms", self.terms),
            "fingerprint": own.get("fingerprint"),
            "rows": int(row["rows"]),
            "inputs": int(row["inputs"]),
            "target": int(row["inputs"]) + 1,
            "classes": True,
            "test_file_is_fixed": False,
        }
        if row.get("test_path"):
            keys["description"] += " Its last rows come from a test file, which may be on another scale."
        for part in ("", "test_"):
            if path := row.get(f"{part}path"):
                keys[f"{part}file"] = PurePosixPath(path).name
                keys[f"{part}sources"] = [{"url": f"{self.url}/{path}", "sha256": row[f"{part}sha256"]}]
        return keys


@cache
def collections() -> dict[str, Collection]:
    found = {}
    for name, path in shipped_collections().items():
        rows = csv.DictReader(path.with_suffix(".csv").read_text(encoding="utf-8").splitlines())
        keys = yaml.safe_load(path.read_text(encoding="utf-8"))
        found[name] = Collection(name=name, sets={row["name"]: row for row in rows}, **keys)
    return found


def is_in_collection(name: object) -> bool:
    """Tell whether a name has the form COLLECTION/NAME. The collection need not have such a set."""
    return isinstance(name, str) and "/" in name and name.partition("/")[0] in shipped_collections()


def matching_sets(name: str) -> list[str]:
    """Expand COLLECTION/PATTERN to the full names of its sets. A collection's name alone means all."""
    collection, slash, pattern = name.partition("/")
    return collections()[collection].matching(pattern if slash else "*")
