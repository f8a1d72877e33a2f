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
    "ClassTarget": "protocol.targets:ClassTarget",
    "Decisions": "models.baselines.adapter:Decisions",
    "DeepLayer": "models.networks.deep_rvfl:DeepLayer",
    "FittedEstimatorClassifier": "models.external:FittedEstimatorClassifier",
    "AbsentClasses": "models.classifiers:AbsentClasses",
    "LargestOutput": "models.one_vs_rest:LargestOutput",
    "EachTarget": "models.each_target:EachTarget",
    "FittedEstimator": "models.external:FittedEstimator",
    "BayesianNetwork": "models.networks.bayesian_network:BayesianNetwork",
    "DeepEnsemble": "models.networks.ed_rvfl:DeepEnsemble",
    "KernelExpansion": "models.networks.kernel_elm:KernelExpansion",
    "Network": "models.networks.network:Network",
    "FuzzyLayer": "models.networks.nf_rvfl:FuzzyLayer",
    "ReservoirNetwork": "models.networks.esn:ReservoirNetwork",
    "Reservoir": "numerics.reservoir:Reservoir",
    "MixedLayer": "models.networks.op_elm:MixedLayer",
    "PrunedNetwork": "models.networks.op_elm:PrunedNetwork",
    "OnlineNetwork": "models.networks.os_elm:OnlineNetwork",
    "IteratedNetwork": "models.networks.robust_elm:IteratedNetwork",
    "LinkedNetwork": "models.networks.rvfl:LinkedNetwork",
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
    "Encoder": "protocol.preprocessing.encoding:Encoder",
    "NumericTarget": "protocol.targets:NumericTarget",
    "Preprocessor": "protocol.preprocessing.preprocessor:Preprocessor",
    "Profile": "saved.profile:Profile",
    "Spread": "saved.profile:Spread",
    "StudentShape": "numerics.calibrator:StudentShape",
    # A stacked committee's members are made of these pieces, so members can come and go.
    "Bend": "models.gp.warps:AsinhWarp",
    "Transform": "models.stacked.pieces:Transform",
    "Readout": "models.stacked.pieces:Readout",
    "Blend": "models.stacked.pieces:Blend",
    "Expansion": "models.gp.expansion:Expansion",
    "Sum": "models.stacked.pieces:Sum",
    "RampNetwork": "models.joint.network:RampNetwork",
    # These are the parts of the expansions and of the networks of ramps.
    "Ramps": "models.joint.network:Ramps",
    "Products": "models.joint.network:Products",
    "EuclideanKernel": "models.gp.kernels.euclidean:EuclideanKernel",
    "CityBlockKernel": "models.gp.kernels.city_block:CityBlockKernel",
    "JoinedKernel": "models.gp.kernels.joined:JoinedKernel",
    "Cells": "models.gp.partition:Partition",
    "Cell": "models.gp.partition:Region",
    "Variance": "models.gp.expansion:Variance",
    "Sample": "models.gp.sample:Sample",
    # These hold the members and combine their answers.
    "StackOfNumbers": "models.stacked.stack:Stack",
    "StackOfClasses": "models.stacked.stack:ClassStack",
    "Members": "models.stacked.answers:Pieces",
    "NumberCombiner": "models.stacked.number_combiner:NumberCombiner",
    "ClassCombiner": "models.stacked.class_combiner:ClassCombiner",
    "Intervals": "models.stacked.intervals:Intervals",
    "Noise": "models.stacked.noise:NoiseNetwork",
    "Correction": "models.stacked.second_stage:SecondStage",
    "Recall": "models.stacked.recall:Recall",
    "Extrapolation": "models.stacked.extrapolation:Extrapolation",
    "Heaps": "numerics.prediction:Heaps",
    "Bound": "models.stacked.extrapolation:Bound",
    "BayesianReadout": "models.stacked.earlier_pieces:BayesianReadout",
    "WarpedIntervals": "models.stacked.earlier_pieces:WarpedIntervals",
}
NOT_STORED = {"stored": False}
"""The metadata of a field that is of use only just after fitting. It needs a default."""
_DROPPED_FIELDS = {"Preprocessor": "lags"}
_RENAMED_FIELDS = {
    "bend": "warp",
    "cells": "regions",
    "mean_cells": "mean_partition",
    "variance_cells": "variance_partition",
}
_EARLIER_STACKS = "elmbench.models.stacked.earlier"
_STORED_NAMES = {f"elmbench.{place}": name for name, place in CLASSES.items()}


def stored_class(name: str) -> Any:
    module, _, attribute = CLASSES[name].partition(":")
    return getattr(import_module(f"elmbench.{module}"), attribute)


def build(name: str, fields: dict[str, Any]) -> Any:
    """Make the value that a file holds under this name, whichever version wrote it."""
    kind = stored_class(name) if name in CLASSES else import_module(_EARLIER_STACKS).EARLIER[name]
    own = {field.name for field in dataclasses.fields(kind)} if name in CLASSES else set()
    kept = (key for key in fields if key != _DROPPED_FIELDS.get(name))
    return kind(**{key if key in own else _RENAMED_FIELDS.get(key, key): fields[key] for key in kept})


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
            return build(name, each(fields))
    return stored
