"""Fitted values as JSON and arrays, under names that never change.

Saved models and pickled estimators are both stored this way. Unpacking builds only the classes listed here.
"""

import dataclasses
import hashlib
import math
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np

# Each stored name, and the dataclass that it stands for. Files hold that name and the names of the fields.
# So a class may move, be renamed, or gain a field with a default. A renamed field goes into _RENAMED_FIELDS.
CLASSES = {
    "FittedCommittee": "models.committees.committee:FittedCommittee",
    "CalibratedCommittee": "models.committees.tuned:CalibratedCommittee",
    "BroadLayer": "models.networks.bls:BroadLayer",
    "ClassShares": "models.classifiers:ClassShares",
    "ClassStack": "models.stacked.class_stack:ClassStack",
    "KernelScores": "models.gp.regression:KernelScores",
    "NetworkScores": "models.stacked.class_members:NetworkScores",
    "ClassTarget": "protocol.targets:ClassTarget",
    "Decisions": "models.baselines.adapter:Decisions",
    "DeepLayer": "models.networks.deep_rvfl:DeepLayer",
    "FittedEstimatorClassifier": "models.external:FittedEstimatorClassifier",
    "LargestOutput": "models.one_vs_rest:LargestOutput",
    "EachTarget": "models.each_target:EachTarget",
    "FittedEstimator": "models.external:FittedEstimator",
    "BayesianNetwork": "models.networks.bayesian_network:BayesianNetwork",
    "DeepEnsemble": "models.networks.ed_rvfl:DeepEnsemble",
    "KernelExpansion": "models.networks.kernel_elm:KernelExpansion",
    "Network": "models.networks.network:Network",
    "MixedLayer": "models.networks.op_elm:MixedLayer",
    "PrunedNetwork": "models.networks.op_elm:PrunedNetwork",
    "OnlineNetwork": "models.networks.os_elm:OnlineNetwork",
    "IteratedNetwork": "models.networks.robust_elm:IteratedNetwork",
    "LinkedNetwork": "models.networks.rvfl:LinkedNetwork",
    "Bend": "models.gp.warps:AsinhWarp",
    "Cell": "models.gp.partition:Region",
    "Cells": "models.gp.partition:Partition",
    "CityBlockKernel": "models.gp.kernels.city_block:CityBlockKernel",
    "Covariance": "models.gp.covariance:Covariance",
    "EuclideanKernel": "models.gp.kernels.euclidean:EuclideanKernel",
    "Stack": "models.stacked.fitted:Stack",
    "KernelMember": "models.stacked.released:ProcessOnPoints",
    "Average": "models.stacked.member:Average",
    "Constant": "models.stacked.member:Constant",
    "Unbent": "models.stacked.member:WarpedTarget",
    "NetworkMember": "models.stacked.released:WholeNetwork",
    "NoiseFeatures": "models.stacked.noise:NoiseFeatures",
    "NoiseModel": "models.stacked.noise:NoiseModel",
    "Repeats": "models.stacked.repeats:Repeats",
    "Sample": "models.gp.sample:Sample",
    "StudentShape": "models.stacked.shape:StudentShape",
    "Bound": "models.stacked.extrapolation:Bound",
    "Extrapolation": "models.stacked.extrapolation:Extrapolation",
    "FineKernel": "models.gp.kernels.euclidean:FineKernel",
    "GaussianProcess": "models.gp.regression:GaussianProcess",
    "JoinedKernel": "models.gp.kernels.joined:JoinedKernel",
    "PrecisionWeighted": "models.stacked.member:PrecisionWeighted",
    "SecondStage": "models.stacked.second_stage:SecondStage",
    "Skew": "models.stacked.intervals:Skew",
    "TanhNetwork": "models.stacked.network_member:TanhNetwork",
    "Rescaled": "models.standardised:Rescaled",
    "Posterior": "numerics.evidence:Posterior",
    "HiddenLayer": "numerics.hidden:HiddenLayer",
    "Triangle": "numerics.least_squares:Triangle",
    "RadialLayer": "numerics.radial:RadialLayer",
    "Scaler": "numerics.scaling:Scaler",
    "Chosen": "protocol.evaluation.selection:Chosen",
    "KnownLevels": "protocol.preprocessing.gaps:KnownLevels",
    "Copula": "protocol.preprocessing.gaps:Copula",
    "LevelEffects": "protocol.preprocessing.level_effects:LevelEffects",
    "Calendar": "protocol.preprocessing.calendar:Calendar",
    "ForwardStack": "models.stacked.forward:ForwardStack",
    "Linear": "models.stacked.forward:Linear",
    "Encoder": "protocol.preprocessing.encoding:Encoder",
    "NumericTarget": "protocol.targets:NumericTarget",
    "Preprocessor": "protocol.preprocessing.preprocessor:Preprocessor",
}
NOT_STORED = {"stored": False}
"""The metadata of a field that is of use only just after fitting. It needs a default."""
_RENAMED_FIELDS = {
    "bend": "warp",
    "cells": "regions",
    "mean_cells": "mean_partition",
    "variance_cells": "variance_partition",
}
_STORED_NAMES = {f"elmbench.{place}": name for name, place in CLASSES.items()}


def stored_class(name: str) -> Any:
    module, _, attribute = CLASSES[name].partition(":")
    return getattr(import_module(f"elmbench.{module}"), attribute)


def _current_fields(kind: type, fields: dict[str, Any]) -> dict[str, Any]:
    """Give the stored fields of a class the names that they have now."""
    own = {field.name for field in dataclasses.fields(kind)}
    return {name if name in own else _RENAMED_FIELDS.get(name, name): value for name, value in fields.items()}


class RenamedFields:
    """A base for a class whose fields had other names in the pickles of version 0.2.0."""

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(_current_fields(type(self), fields))


class Packer:
    """What JSON cannot hold is set aside in `arrays` and `objects`, and named by its position."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.objects: list[Any] = []
        self._positions: dict[Any, int] = {}

    def pack(self, value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            # Members hold the same training rows, and as copies if other processes fitted them.
            content = value.dtype.str, value.shape, value.strides, hashlib.sha256(value.tobytes()).digest()
            if content not in self._positions:
                self._positions[content] = len(self.arrays)
                self.arrays.append(value)
            return {"array": self._positions[content]}
        if type(value) in (list, tuple):
            items = list(map(self.pack, value))
            return items if isinstance(value, list) else {"tuple": items}
        if type(value) is dict and all(isinstance(key, str) for key in value):
            return {"dict": {key: self.pack(item) for key, item in value.items()}}
        if name := _STORED_NAMES.get(f"{type(value).__module__}:{type(value).__qualname__}"):
            stored = (field.name for field in dataclasses.fields(value) if field.metadata.get("stored", True))
            fields = {own: self.pack(getattr(value, own)) for own in stored}
            return {"class": name, "fields": fields}
        self.objects.append(value)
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
            kind = stored_class(name)
            return kind(**_current_fields(kind, each(fields)))
    return stored
