"""Pickling work for a worker, without the users' code that the worker already has."""

import io
import pickle
from collections.abc import Container, Mapping
from typing import Any

import cloudpickle

from elmbench.parts import Part


class _Pickler(cloudpickle.Pickler):
    held: Container[str]

    def persistent_id(self, value: Any) -> tuple[str, str] | None:
        return (value.name, value.code_id) if isinstance(value, Part) and value.code_id in self.held else None


class _Unpickler(pickle.Unpickler):
    payloads: Mapping[str, Any]

    def persistent_load(self, name_and_id: tuple[str, str]) -> Part:
        return Part(*name_and_id, self.payloads[name_and_id[1]])


def pack(value: Any, held: Container[str]) -> bytes:
    """Pickle a value without the users' code whose ids are in `held`, which goes to each worker only once."""
    pickler = _Pickler(stream := io.BytesIO(), protocol=4)
    pickler.held = held
    pickler.dump(value)
    return stream.getvalue()


def unpack(packed: bytes, payloads: Mapping[str, Any]) -> Any:
    """Undo `pack`, taking users' code from `payloads`."""
    unpickler = _Unpickler(io.BytesIO(packed))
    unpickler.payloads = payloads
    return unpickler.load()
