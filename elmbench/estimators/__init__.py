"""scikit-learn regressors over the code that the runner uses. `elmbench models` explains each option."""

from elmbench.estimators.committees import CommitteeRegressor, TunedCommitteeRegressor
from elmbench.estimators.evolved import AnhnaRegressor
from elmbench.estimators.networks import ELMRegressor, KernelELMRegressor, RobustELMRegressor, RVFLRegressor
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
