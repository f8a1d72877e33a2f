"""scikit-learn regressors over the code that the runner uses. `elmbench models` explains each option."""

from elmbench.estimators.base import Regressor
from elmbench.estimators.committees import CommitteeRegressor, TunedCommitteeRegressor
from elmbench.estimators.evolved import AnhnaRegressor
from elmbench.estimators.networks import ELMRegressor, KernelELMRegressor, RobustELMRegressor, RVFLRegressor
from elmbench.estimators.old_pickles import admit_old_pickles
from elmbench.estimators.online import OSELMRegressor
from elmbench.estimators.stacked import StackedCommitteeRegressor

__all__ = [
    "AnhnaRegressor",
    "CommitteeRegressor",
    "ELMRegressor",
    "KernelELMRegressor",
    "OSELMRegressor",
    "RVFLRegressor",
    "RobustELMRegressor",
    "StackedCommitteeRegressor",
    "TunedCommitteeRegressor",
]

admit_old_pickles()


def _blank(name: str) -> Regressor:
    """The estimator of this name, for pickle to fill. Pickles name this function, so it stays here."""
    return object.__new__(globals()[name])
