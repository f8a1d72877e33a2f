"""scikit-learn regressors over the code that the runner uses. `elmbench models` explains each option."""

from elmbench.estimators.base import (
    OPTIMISERS,
    RULES,
    AnhnaRegressor,
    CommitteeRegressor,
    ELMRegressor,
    TunedCommitteeRegressor,
)

__all__ = [
    "OPTIMISERS",
    "RULES",
    "AnhnaRegressor",
    "CommitteeRegressor",
    "ELMRegressor",
    "TunedCommitteeRegressor",
]
