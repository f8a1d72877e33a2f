"""Lets pickle find the classes of estimators that were pickled up to version 0.2.0.

Those pickles name each fitted class by the module that then held it. Later ones hold only the names in
`stored.py`, so this table is complete and never changes.
"""

import sys
from dataclasses import replace
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from elmbench.models.standardised import Rescaled
from elmbench.stored import CLASSES, build, stored_class

_PICKLED_FROM = {
    "estimators.base": ["EachTarget"],
    "models.base": ["ignore_progress"],  # a stream's first rows were held with it, and it is never called
    "models.bayesian_network": ["BayesianNetwork"],
    "models.committee": ["FittedCommittee"],
    "models.committees.committee": ["FittedCommittee"],
    "models.committees.tuned": ["CalibratedCommittee"],
    "models.evidence": ["Posterior"],
    "models.external": ["FittedEstimator"],
    "models.hidden": ["HiddenLayer"],
    "models.network": ["Network"],
    "models.networks.bayesian_network": ["BayesianNetwork"],
    "models.networks.ed_rvfl": ["DeepEnsemble"],
    "models.networks.kernel_elm": ["KernelExpansion"],
    "models.networks.network": ["Network"],
    "models.networks.os_elm": ["OnlineNetwork"],
    "models.networks.robust_elm": ["IteratedNetwork"],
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
    "models.tuned_committee": ["CalibratedCommittee"],
    "numerics.evidence": ["Posterior"],
    "numerics.hidden": ["HiddenLayer"],
    "numerics.least_squares": ["Triangle"],
    "numerics.radial": ["RadialLayer"],
    "numerics.scaling": ["Scaler"],
    "scaling": ["Scaler"],
}


class _Fields:
    """A stack's part as a pickle fills it in. Its class may no longer exist, so it is built afterwards."""


def _find(module: str, name: str) -> Any:
    if name not in _PICKLED_FROM[module]:
        raise AttributeError(f"module 'elmbench.{module}' has no attribute {name!r}")
    is_unchanged = name in CLASSES and not module.startswith("models.stacked.")
    return stored_class(name) if is_unchanged else type(name, (_Fields,), {})


def rebuilt(value: Any) -> Any:
    """Return an old pickle's fit with the parts of its stack, if it has one, in their present form."""
    if isinstance(value, _Fields):
        return build(type(value).__name__, rebuilt(vars(value)))
    if isinstance(value, Rescaled):
        return replace(value, fitted=rebuilt(value.fitted))
    if isinstance(value, dict):
        return {key: rebuilt(item) for key, item in value.items()}
    return list(map(rebuilt, value)) if isinstance(value, list) else value


def admit_old_pickles() -> None:
    """A pickle names its estimator first, so importing the estimators is early enough to call this."""
    for module, names in _PICKLED_FROM.items():
        if all(CLASSES.get(name) == f"{module}:{name}" for name in names):
            continue
        path = f"elmbench.{module}"
        try:
            holder = import_module(path)
        except ModuleNotFoundError:
            holder = sys.modules[path] = ModuleType(path)
        vars(holder)["__getattr__"] = partial(_find, module)
