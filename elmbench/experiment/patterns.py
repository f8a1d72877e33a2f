"""A data set whose `path` is a pattern, such as data/*.csv, stands for one for each file."""

import glob
from collections import Counter
from pathlib import Path
from typing import Any

from elmbench.data.file_names import located, printable, stem
from elmbench.experiment.document import Document


def with_distinct_names(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Tell files of one stem apart by their folder and extension."""
    counts = Counter(entry["name"] for entry in entries)
    return [
        entry | {"name": "-".join(Path(entry["path"]).parts[-2:])} if counts[entry["name"]] > 1 else entry
        for entry in entries
    ]


def _files(document: Document, position: int, base: Path) -> list[dict[str, Any]]:
    """The name and path of each file that the entry matches. Empty if it is no pattern."""
    entry = document.data["datasets"][position]
    pattern = entry.get("path") if isinstance(entry, dict) else None
    if not isinstance(pattern, str) or not set("*?") & set(pattern) or located(pattern, base).exists():
        return []
    matches = glob.glob(str(Path(pattern).expanduser()), root_dir=base, recursive=True)  # noqa: PTH207
    # Excel keeps a lock file, ~$NAME, beside a workbook that is open.
    paths = sorted(printable(one) for one in matches if (base / one).is_file() and Path(one).name[:2] != "~$")
    if not paths:
        document.complain(("datasets", position, "path"), f"no file matches {pattern!r} in {base.absolute()}")
    elif not set("*?") & set(str(entry.get("name"))) and entry.get("name") != Path(pattern).stem:
        message = "a pattern gives each data set its file's name, so leave out `name`"
        document.complain(("datasets", position, "name"), message)
    return with_distinct_names([{"name": stem(path), "path": path} for path in paths])


def expand_patterns(document: Document, base: Path) -> None:
    """Put an entry for each matching file in place of each pattern, in the order of the files' names."""
    count = len(document.data.get("datasets") or [])
    found = [(at, file) for at in range(count) for file in _files(document, at, base) or [{}]]
    if any(file for _, file in found):
        document.rearrange("datasets", [at for at, _ in found])
        for entry, (_, file) in zip(document.data["datasets"], found, strict=True):
            if file:
                entry.update(file)
