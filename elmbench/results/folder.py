"""The files that a run writes into its folder, and how they are told from a user's of the same names."""

from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

from elmbench.files import FileKind, check_output, holds
from elmbench.results.lock import LOCK
from elmbench.results.manifest import MANIFEST, DamagedManifestError, ForeignManifestError, read_manifest
from elmbench.results.own_files import OWN_FILES
from elmbench.results.records import PACKED_RECORDS, RECORDS
from elmbench.results.store import DAMAGED

PUBLISHED = "published.csv"
_RECORD = rb'(?m)^\{"crc":"'
_GZIP = rb"\A(\x1f\x8b|\Z)"
# What each file has held in every release. A crash may leave the records empty, zeroed or torn.
_CONTENTS = {
    RECORDS: _RECORD + rb'|\A[\s\0]*(\{["cr:]*)?\Z',
    PACKED_RECORDS: _GZIP,
    DAMAGED: rb"",
    f"{DAMAGED}.gz": _GZIP,
    "tables.txt": rb"(?m)^ *-{2,}( +-{2,})*\r?$|\A\s*\Z",
    "tables.md": rb"(?m)^\|:?-{2,}|\A\s*\Z",
    "tables.tex": rb"\\begin\{(table|longtable)|\A\s*\Z",
    "tables.csv": rb"\Arun,dataset,model,|\A\s*\Z",
    "datasets.csv": rb"\Adataset,samples,attributes",
    PUBLISHED: rb"\Adataset,model,(.*,)?measure,value,(spread,)?note(,misprint)?(,interval)?\r?\n",
    OWN_FILES: rb'\A(\{\s*"config_folder"|\{?[\s\0]*\Z)',
}
PACKING = (PACKED_RECORDS, RECORDS, DAMAGED, f"{DAMAGED}.gz")
"""The files that `pack` may write or remove."""
ALWAYS_WRITTEN = (MANIFEST, *(name for name in _CONTENTS if name not in (PUBLISHED, OWN_FILES)))
"""The files that any run may write."""


def _has(folder: Path, name: str, pattern: bytes) -> bool:
    return (folder / name).is_file() and holds(pattern, folder / name)


def _is_manifest(path: Path) -> bool:
    """A damaged manifest is known by the records beside it."""
    try:
        read_manifest(path.parent)
    except ForeignManifestError:
        return False
    except DamagedManifestError:
        return _has_records(path.parent)
    return True


def _has_records(folder: Path) -> bool:
    return _has(folder, RECORDS, _RECORD) or _has(folder, PACKED_RECORDS, rb"\A\x1f\x8b")


def _has_held_a_run(folder: Path) -> bool:
    return (
        ((folder / MANIFEST).is_file() and _is_manifest(folder / MANIFEST))
        or _has(folder, RECORDS, _RECORD)
        or _has(folder, "tables.csv", rb"\Arun,dataset,model,.*,failed,missing,")
    )


def check_results_folder(
    folder: Path, names: Iterable[str], inputs: Collection[Path] = (), force: bool | None = None
) -> None:
    """Raise ConfigError unless the files of these names may be written. See `check_output` for the rest."""
    has_held_a_run = _has_held_a_run(folder)

    def is_from_a_run(path: Path) -> bool:
        if path.name == MANIFEST:
            return _is_manifest(path)
        return has_held_a_run and holds(_CONTENTS[path.name], path)

    for name in names:
        check_output(folder / name, FileKind("from an elmbench run", is_from_a_run), inputs, force)
    # Taking the lock empties its file.
    check_output(folder / LOCK, FileKind("elmbench's lock", partial(holds, rb"\A[\d\s]*\Z")), inputs, force)


def results_files(folder: Path) -> list[Path]:
    """The files of a results folder, which are the inputs of any command that reads it."""
    return [folder / name for name in (MANIFEST, *_CONTENTS)] + list(folder.glob("run-*.json"))
