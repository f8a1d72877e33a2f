"""Reproducible Extreme Learning Machine experiments."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from elmbench.api import load_predictions, load_results, run
    from elmbench.errors import ElmbenchError
    from elmbench.estimators import (
        AnhnaRegressor,
        CommitteeClassifier,
        CommitteeRegressor,
        ELMClassifier,
        ELMRegressor,
        KernelELMClassifier,
        KernelELMRegressor,
        OSELMClassifier,
        OSELMRegressor,
        RobustELMRegressor,
        RVFLClassifier,
        RVFLRegressor,
        StackedCommitteeClassifier,
        StackedCommitteeRegressor,
        TunedCommitteeRegressor,
    )
    from elmbench.fitting.api import fit
    from elmbench.forecasting.api import forecast
    from elmbench.saved.model import load_model

__version__ = "0.4.0"
__all__ = [
    "AnhnaRegressor",
    "CommitteeClassifier",
    "CommitteeRegressor",
    "ELMClassifier",
    "ELMRegressor",
    "ElmbenchError",
    "KernelELMClassifier",
    "KernelELMRegressor",
    "OSELMClassifier",
    "OSELMRegressor",
    "RVFLClassifier",
    "RVFLRegressor",
    "RobustELMRegressor",
    "StackedCommitteeClassifier",
    "StackedCommitteeRegressor",
    "TunedCommitteeRegressor",
    "fit",
    "forecast",
    "load_model",
    "load_predictions",
    "load_results",
    "run",
]
_MODULES = {
    "ElmbenchError": "errors",
    "fit": "fitting.api",
    "forecast": "forecasting.api",
    "load_model": "saved.model",
}


def __getattr__(name: str) -> Any:
    """Import on first use: the command line must start without NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'elmbench' has no attribute {name!r}")
    usual = "estimators" if name.endswith(("Regressor", "Classifier")) else "api"
    return getattr(import_module(f"elmbench.{_MODULES.get(name, usual)}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
