"""Committees of networks."""

from typing import Any

from numpy.typing import ArrayLike

from elmbench.estimators.base import Given, IntervalRegressor, RandomState
from elmbench.models.committees.any_rule import RULES


def committee_name(rule: Given, params: dict[str, Any] | None) -> str:
    return f"{rule}-committee" if rule in RULES and not params else "committee"


class CommitteeRegressor(IntervalRegressor):
    """ELMs combined by `rule`: bayes, ls, mean, ridge, lasso, elastic-net, or a class built with `params`.

    `prior_mean`, `alpha`, `noise_variance`, `leave_one_out`, `intervals` and `return_std` belong to the rule
    bayes, and other rules ignore them. With `standardize`, `noise_variance` is a share of the target's
    variance.

    Fitting sets the members' weights `coef_`, or for a class, the fitted `rule_`. The rule bayes also sets
    `alpha_` and `noise_variance_`, in the units of those parameters, and the evidence procedure's `n_iter_`.
    """

    def __init__(
        self,
        neurons: int = 100,
        members: int = 100,
        *,
        rule: Given = "bayes",
        params: dict[str, Any] | None = None,
        activation: Given = "tanh",
        weights: str = "normal",
        bias: float | None = None,
        prior_mean: str | ArrayLike = "zero",
        alpha: float | None = None,
        noise_variance: float | None = None,
        leave_one_out: bool = False,
        intervals: str = "calibrated",
        standardize: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.members = members
        self.rule = rule
        self.params = params
        self.activation = activation
        self.weights = weights
        self.bias = bias
        self.prior_mean = prior_mean
        self.alpha = alpha
        self.noise_variance = noise_variance
        self.leave_one_out = leave_one_out
        self.intervals = intervals
        self.standardize = standardize
        self.random_state = random_state

    def _model_name(self) -> str:
        return committee_name(self.rule, self.params)


class TunedCommitteeRegressor(IntervalRegressor):
    """Networks whose input scales are tuned by the evidence, with calibrated intervals: `tuned-committee`.

    It always standardises. Options left at None take the model's defaults. Fitting sets `coef_`,
    `alpha_`, `noise_variance_` and `n_iter_`, with a row or a value for each member, on standardised data.
    """

    def __init__(
        self,
        neurons: int | None = None,
        members: int | None = None,
        *,
        iterations: int | None = None,
        tuning_neurons: int | None = None,
        tuning_rows: int | None = None,
        robust: bool | None = None,
        random_state: RandomState = None,
    ) -> None:
        self.neurons = neurons
        self.members = members
        self.iterations = iterations
        self.tuning_neurons = tuning_neurons
        self.tuning_rows = tuning_rows
        self.robust = robust
        self.random_state = random_state

    def _model_name(self) -> str:
        return "tuned-committee"
