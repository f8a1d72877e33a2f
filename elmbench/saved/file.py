"""A saved model's file: a zip of model.json, arrays, and a pickle only where nothing else will do."""

import io
import json
import pickle
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from elmbench.errors import ElmbenchError
from elmbench.experiment.user_code import error_line
from elmbench.files import FileKind, write_atomically
from elmbench.models.memory import Need
from elmbench.parts import Part
from elmbench.stored import Packer, unpack

FORMAT, FORMAT_VERSION = "elmbench model", 3
_INDEX, _ARRAY, _OBJECTS = "model.json", "arrays/{}.npy", "objects.pickle"
VALUES = ("ranges", "preprocessor", "fitted", "profile")
"""The names of the values that JSON cannot hold as they are, and that `stored.py` packs."""
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
)


class SavedModelError(ElmbenchError):
    """A saved model cannot be written or opened."""


class Contents(NamedTuple):
    """What a model's file holds. `SavedModel` explains each part."""

    about: dict[str, Any]
    reading: dict[str, Any]
    values: dict[str, Any]


def _is_saved_model(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive, archive.open(_INDEX) as index:
            return json.dumps(FORMAT).encode() in index.read(100)
    except _DAMAGE:
        return False


SAVED_MODEL = FileKind("a model that elmbench saved", _is_saved_model)


def write_model_file(path: Path, model: Contents, private_as: Iterable[Path] = ()) -> bool:
    """Write a model's file, and return whether opening it will need trust.

    The file is no more open to other users than the one that it replaces, or any of `private_as`.
    """
    packer, content = Packer(), io.BytesIO()
    values = {name: packer.pack(model.values[name]) for name in VALUES}
    index = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "about": model.about,
        "reading": model.reading,
    }
    index |= {"arrays": len(packer.arrays), "needs_trust": bool(packer.objects), "values": values}
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_INDEX), json.dumps(index), zipfile.ZIP_DEFLATED)
        for position, array in enumerate(packer.arrays):
            np.save(stream := io.BytesIO(), array, allow_pickle=False)
            archive.writestr(
                zipfile.ZipInfo(_ARRAY.format(position)), stream.getvalue(), zipfile.ZIP_DEFLATED, 1
            )
        if packer.objects:
            archive.writestr(zipfile.ZipInfo(_OBJECTS), _pickled(packer.objects, path), zipfile.ZIP_DEFLATED)
    write_atomically(path, content.getvalue(), private_as)
    return bool(packer.objects)


def _pickled(objects: list[Any], path: Path) -> bytes:
    """Pickle what JSON cannot hold. cloudpickle stores the code of a class that cannot be imported."""
    try:
        return cloudpickle.dumps([one.detached() if isinstance(one, Part) else one for one in objects])
    except Exception as error:
        raise SavedModelError(f"{path}: this model cannot be pickled: {error_line(error)}") from error


def _index(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    try:
        Need(sum(member.file_size for member in archive.infolist())).check(f"{path}: opening it")
    except ValueError as error:
        raise SavedModelError(str(error)) from None
    index = json.loads(archive.read(_INDEX))
    if index["format"] != FORMAT:
        raise ValueError("another format")
    if index["format_version"] > FORMAT_VERSION:
        raise SavedModelError(
            f"{path} has model format {index['format_version']}, and this elmbench reads up to "
            f"format {FORMAT_VERSION}. Upgrade elmbench."
        )
    return index


def _objects(pickled: bytes, path: Path, about: dict[str, Any], trust: bool) -> list[Any]:
    if not trust:
        raise SavedModelError(
            f"{path} holds a pickle or a user's code ({about['model']!r}), and opening it runs that code. "
            "If you know where it came from, add --trust."
        )
    try:
        return pickle.loads(pickled)
    except Exception as error:
        made_with = ", ".join(f"{name} {version}" for name, version in about["versions"].items())
        raise SavedModelError(f"{path}: {error_line(error)}. It was made with {made_with}.") from error


def read_model_file(path: Path, trust: bool) -> Contents:
    """Open a model's file. One that holds a pickle is refused unless `trust` allows its code to run."""
    try:
        stream = path.open("rb")
    except OSError as error:
        raise SavedModelError(f"{path}: cannot be read: {error.strerror}") from None
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            index = _index(archive, path)
            members = (archive.read(_ARRAY.format(position)) for position in range(index["arrays"]))
            arrays = [np.load(io.BytesIO(member), allow_pickle=False) for member in members]
            objects = (
                _objects(archive.read(_OBJECTS), path, index["about"], trust) if index["needs_trust"] else []
            )
        stored = {"profile": None} | index["values"]  # earlier files have none
        values = {name: unpack(stored[name], arrays, objects) for name in VALUES}
        return Contents(index["about"], index["reading"], values)
    except _DAMAGE as error:
        raise SavedModelError(
            f"{path} is damaged, or was not written by `elmbench fit` ({error_line(error)})."
        ) from error
