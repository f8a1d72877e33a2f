"""Fitted values as JSON and arrays. Unpacking builds only the dataclasses listed here."""

import dataclasses
import math
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np

from elmbench.parts import Part

# By module. Saved files hold these names and their fields' names: a class may move, and may gain a field
# with a default, but any other change needs a new format version.
_CLASSES = {
    "models.committees.committee": ["FittedCommittee"],
    "models.committees.tuned": ["CalibratedCommittee"],
    "models.external": ["FittedEstimator"],
    "models.networks.bayesian_network": ["BayesianNetwork"],
    "models.networks.ed_rvfl": ["DeepEnsemble"],
    "models.networks.kernel_elm": ["KernelExpansion"],
    "models.networks.network": ["Network"],
    "models.networks.op_elm": ["MixedLayer", "PrunedNetwork"],
    "models.networks.robust_elm": ["IteratedNetwork"],
    "models.networks.os_elm": ["OnlineNetwork"],
    "models.networks.rvfl": ["LinkedNetwork"],
    "models.stacked.bends": ["Bend"],
    "models.stacked.cells": ["Cell", "Cells"],
    "models.stacked.city_block": ["CityBlockKernel"],
    "models.stacked.covariance": ["Covariance"],
    "models.stacked.euclidean": ["EuclideanKernel"],
    "models.stacked.fitted": ["Stack"],
    "models.stacked.kernel_member": ["KernelMember"],
    "models.stacked.member": ["Average", "Constant", "Unbent"],
    "models.stacked.network_member": ["NetworkMember"],
    "models.stacked.noise": ["NoiseFeatures", "NoiseModel"],
    "models.stacked.repeats": ["Repeats"],
    "models.stacked.sample": ["Sample"],
    "models.stacked.shape": ["StudentShape"],
    "models.standardised": ["Rescaled"],
    "numerics.evidence": ["Posterior"],
    "numerics.hidden": ["HiddenLayer"],
    "numerics.least_squares": ["Triangle"],
    "numerics.radial": ["RadialLayer"],
    "numerics.scaling": ["Scaler"],
    "protocol.encoding": ["Encoder"],
    "protocol.preprocessor": ["Preprocessor"],
}
_MODULES = {name: f"elmbench.{module}" for module, names in _CLASSES.items() for name in names}


class Packer:
    """What JSON cannot hold is set aside in `arrays` and `objects`, and named by its position."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.objects: list[Any] = []
        self._positions: dict[int, int] = {}

    def pack(self, value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            if id(value) not in self._positions:  # members may share their training rows
                self._positions[id(value)] = len(self.arrays)
                self.arrays.append(value)
            return {"array": self._positions[id(value)]}
        if type(value) in (list, tuple):
            items = list(map(self.pack, value))
            return items if isinstance(value, list) else {"tuple": items}
        if type(value) is dict and all(isinstance(key, str) for key in value):
            return {"dict": {key: self.pack(item) for key, item in value.items()}}
        if _MODULES.get(type(value).__name__) == type(value).__module__:
            fields = {
                field.name: self.pack(getattr(value, field.name)) for field in dataclasses.fields(value)
            }
            return {"class": type(value).__name__, "fields": fields}
        self.objects.append(value.detached() if isinstance(value, Part) else value)
        return {"object": len(self.objects) - 1}


def unpack(stored: Any, arrays: Sequence[np.ndarray], objects: Sequence[Any]) -> Any:
    def each(mapping: dict[str, Any]) -> dict[str, Any]:
        return {name: unpack(item, arrays, objects) for name, item in mapping.items()}

    match stored:
        case list():
            return [unpack(item, arrays, objects) for item in stored]
        case {"tuple": items}:
            return tuple(unpack(items, arrays, objects))
        case {"dict": mapping}:
            return each(mapping)
        case {"float": text}:
            return float(text)
        case {"array": position}:
            return arrays[position]
        case {"object": position}:
            return objects[position]
        case {"class": name, "fields": fields}:
            return getattr(import_module(_MODULES[name]), name)(**each(fields))
    return stored
