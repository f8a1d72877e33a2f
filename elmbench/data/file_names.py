"""File names as text that can be stored and printed, whatever their bytes and the locale."""

import glob
import os
import re
from pathlib import Path

from elmbench.errors import DataError

_WILDCARD = re.compile(r"\*\*[/\\]|\*+|\?|\[.+?\]")


def printable(name: str) -> str:
    r"""A byte that is not UTF-8 is spelt out, as in caf\xe9.csv."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def stem(name: str) -> str:
    """A file's name without its folder, its extension, and that of its compression."""
    path = Path(name)
    return Path(path.stem).stem if path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip") else path.stem


def located(name: str, base: Path) -> Path:
    """The file that a `path` key names."""
    path = base / Path(os.fsdecode(name.encode())).expanduser()
    raw = re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), os.fsencode(path))
    return path if os.path.lexists(path) else Path(os.fsdecode(raw))


def is_pattern(name: object) -> bool:
    return isinstance(name, str) and bool(set("*?") & set(name))


def matching_files(pattern: str, base: Path) -> list[str]:
    """Return the files that a `path` key with wildcards names, sorted, and relative to `base` as it is."""
    matches = glob.glob(str(Path(pattern).expanduser()), root_dir=base, recursive=True)  # noqa: PTH207
    # Excel keeps a lock file, ~$NAME, beside a workbook that is open.
    return sorted(printable(one) for one in matches if (base / one).is_file() and Path(one).name[:2] != "~$")


def files_named(name: str, base: Path) -> list[str]:
    """Return the files that a key names: those that match it, or else the name itself."""
    return (is_pattern(name) and matching_files(name, base)) or [name]


def _by_wildcards(pattern: str, base: Path) -> dict[str, str]:
    """Return each matching file by the text that the wildcards stand for in its name."""
    if not (files := matching_files(pattern, base)):
        raise DataError(f"no file matches {pattern!r} in {base.absolute()}")
    fixed = _WILDCARD.split(str(Path(pattern).expanduser()))
    form = re.compile("(.*)".join(map(re.escape, fixed)), re.IGNORECASE | re.DOTALL)
    return {"/".join(found.groups()) if (found := form.fullmatch(one)) else one: one for one in files}


def _natural_order(text: str) -> list[int | str]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split("([0-9]+)", text))]


def paired_files(training: str, test: str, base: Path) -> list[tuple[str, str]]:
    """Pair the files of two patterns by what their wildcards stand for. Fold 10 comes after fold 9.

    Raises DataError if a pattern matches nothing, or a file has no partner.
    """
    first, second = _by_wildcards(training, base), _by_wildcards(test, base)
    if both := sorted(set(first.values()) & set(second.values())):
        raise DataError(f"{both[0]} matches both {training!r} and {test!r}, so it would train and test.")
    for own, others, pattern in ((first, second, test), (second, first, training)):
        if lone := sorted(own.keys() - others.keys()):
            raise DataError(
                f"{own[lone[0]]} has no partner: no file is {pattern!r} with {lone[0]!r} for the wildcard."
            )
    return [(first[key], second[key]) for key in sorted(first, key=_natural_order)]
