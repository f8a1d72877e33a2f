"""Reproducible Extreme Learning Machine regression experiments."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from elmbench.api import load_predictions, load_results, run
    from elmbench.errors import ElmbenchError
    from elmbench.estimators import (
        AnhnaRegressor,
        CommitteeRegressor,
        ELMRegressor,
        KernelELMRegressor,
        OSELMRegressor,
        RobustELMRegressor,
        RVFLRegressor,
        StackedCommitteeRegressor,
        TunedCommitteeRegressor,
    )

__version__ = "0.2.0"
__all__ = [
    "AnhnaRegressor",
    "CommitteeRegressor",
    "ELMRegressor",
    "ElmbenchError",
    "KernelELMRegressor",
    "OSELMRegressor",
    "RVFLRegressor",
    "RobustELMRegressor",
    "StackedCommitteeRegressor",
    "TunedCommitteeRegressor",
    "load_predictions",
    "load_results",
    "run",
]


def __getattr__(name: str) -> Any:
    """Import on first use: the command line must start without NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'elmbench' has no attribute {name!r}")
    module = "estimators" if name.endswith("Regressor") else "errors" if name.endswith("Error") else "api"
    return getattr(import_module(f"elmbench.{module}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
