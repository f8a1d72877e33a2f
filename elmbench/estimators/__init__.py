"""scikit-learn estimators over the code that the runner uses. `elmbench models` explains each option."""

from elmbench.estimators.base import Estimator
from elmbench.estimators.classifiers import (
    CommitteeClassifier,
    ELMClassifier,
    KernelELMClassifier,
    RVFLClassifier,
    StackedCommitteeClassifier,
)
from elmbench.estimators.committees import CommitteeRegressor, TunedCommitteeRegressor
from elmbench.estimators.evolved import AnhnaRegressor
from elmbench.estimators.networks import ELMRegressor, KernelELMRegressor, RobustELMRegressor, RVFLRegressor
from elmbench.estimators.old_pickles import admit_old_pickles
from elmbench.estimators.online import OSELMClassifier, OSELMRegressor
from elmbench.estimators.stacked import StackedCommitteeRegressor

__all__ = [
    "AnhnaRegressor",
    "CommitteeClassifier",
    "CommitteeRegressor",
    "ELMClassifier",
    "ELMRegressor",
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
]

admit_old_pickles()


def _blank(name: str) -> Estimator:
    """The estimator of this name, for pickle to fill. Pickles name this function, so it stays here."""
    return object.__new__(globals()[name])
