"""No prediction depends on a later row, whatever a user's model does. MASE has the textbook's divisor."""

import numpy as np
import pandas as pd
import pytest

from elmbench.models.external import UserModel
from elmbench.models.training import FoldRule, Training
from elmbench.parts import Part
from elmbench.results.frames import export_frame
from elmbench.seeds import Streams
from tests.helpers import cli, curved_data, run_here

X, Y = curved_data(90, 2)
FEATURES = {
    "centred mean": lambda x: np.apply_along_axis(np.convolve, 0, x, np.ones(3) / 3, "same"),
    "ten ahead": lambda x: np.roll(x, -10, axis=0),
    "standardised": lambda x: x - x.mean(axis=0),
    "over the largest": lambda x: x / np.abs(x).max(axis=0),
    "running mean": lambda x: np.cumsum(x, axis=0) / np.arange(1, len(x) + 1)[:, None],
    "square": np.square,
}
CAUSAL = ("running mean", "square")


class Linear:
    def __init__(self, feature):
        self.feature = feature

    def design(self, x):
        return np.c_[x, FEATURES[self.feature](x), np.ones(len(x))]

    def fit(self, x, y):
        self.weights = np.linalg.lstsq(self.design(x), y, rcond=None)[0]

    def predict(self, x):
        return self.design(x) @ self.weights


class WithIntervals(Linear):
    def predict(self, x, return_std=False):
        mean = x @ self.weights[:2]
        return (mean, 1 + np.abs(self.design(x)).sum(axis=1)) if return_std else mean


class Classes(Linear):
    def predict(self, x):
        return (self.decision_function(x) > 0).astype(int)

    def decision_function(self, x):
        return super().predict(x) - 0.5


class Counting(Linear):
    def predict(self, x):
        self.calls = getattr(self, "calls", 0) + 1
        return super().predict(x) + self.calls


class Noisy(Linear):
    def predict(self, x):
        self.rng = np.random.default_rng(next(SEEDS))  # no copy of it draws the same numbers
        return super().predict(x) + self.rng.normal(0, 0.1, len(x))


SEEDS = iter(range(10**6))


def fitted(kind, feature, ordered=True):
    model, rule = UserModel(part=Part.of(kind), params={"feature": feature}), FoldRule(ordered=ordered)
    if kind is not Classes:
        return model.fit(Training(X[:60], Y[:60], Streams((0,)), rule))
    labels = (Y[:60] > 0).astype(np.intp)
    return model.for_classes().fit(
        Training(X[:60], 1.0 * labels, Streams((0,)), rule, classes=2, strata=labels)
    )


@pytest.mark.parametrize("kind", [Linear, WithIntervals, Classes])
@pytest.mark.parametrize("feature", FEATURES)
def test_changing_later_rows_moves_no_earlier_prediction(kind, feature):
    fit, rng = fitted(kind, feature), np.random.default_rng(0)
    assert ("row_by_row" in fit.details()) == (feature not in CAUSAL)
    before = fit.predict(X[60:]).arrays()
    for cut in (1, *rng.integers(2, 30, 2)):
        after = fit.predict(np.r_[X[60 : 60 + cut], 5 * rng.normal(size=(30 - cut, 2))]).arrays()
        for name, values in before.items():
            np.testing.assert_allclose(after[name][:cut], values[:cut], atol=1e-12)


def test_a_guarded_model_is_asked_about_each_row_with_the_earlier_ones():
    fit = fitted(Linear, "standardised")
    expected = [fit.estimator.predict(X[60 : row + 1])[-1] for row in range(60, 90)]
    np.testing.assert_array_equal(fit.predict(X[60:]).mean, expected)
    assert fitted(Linear, "standardised", ordered=False).details() == {}


@pytest.mark.parametrize("kind", [Counting, Noisy])
def test_a_state_or_chance_is_not_taken_for_reading_ahead(kind):
    fit = fitted(kind, "square")
    assert fit.details() == {} and not hasattr(fit.estimator, "calls")


def series_config(folder, values, times=None, **keys):
    times = range(len(values)) if times is None else times
    pd.DataFrame({"t": times, "y": values}).to_csv(folder / "s.csv", index=False)
    return {"datasets": [{"path": str(folder / "s.csv"), "time": "t", **keys}]}


def test_a_run_on_a_random_walk_gains_nothing_by_the_next_row_and_says_so(tmp_path, caplog):
    mine = {"model": Linear, "label": "mine", "params": {"feature": "centred mean"}, "lag_form": "levels"}
    config = series_config(tmp_path, np.random.default_rng(0).normal(size=150).cumsum(), lags=3)
    run = run_here(
        config | {"protocol": {"train": 0.8, "origins": 2}, "models": ["naive", mine]}, tmp_path / "r"
    )
    errors = export_frame(run).groupby("model")["test_mae"].mean()
    assert errors["mine"] > errors["naive"]
    assert "mine on s: its predictions would depend on later rows" in caplog.text
    assert "mine would read later rows" in cli("table", run.path).stdout


@pytest.mark.parametrize("seed", range(4))
def test_mase_divides_by_the_change_at_one_season_over_all_earlier_values(tmp_path, seed):
    rng = np.random.default_rng(seed)
    season, lags, horizon = (int(rng.integers(1, most)) for most in (9, 12, 14))
    series = pd.Series(rng.normal(size=120).cumsum()).drop(rng.integers(1, 60, seed))
    keys = {"lags": lags, "horizon": horizon, "season": season, "missing": "impute"}
    config = series_config(tmp_path, series.to_numpy(), series.index, **keys)
    protocol = {"train": len(series) - 20, "origins": 2}
    run = run_here(config | {"protocol": protocol, "metrics": ["mase"], "models": ["naive"]}, tmp_path / "r")
    rows, changes = export_frame(run), series.reindex(range(120)).diff(season).abs()
    expected = rows["test_mae_original"] / [changes[:100].mean(), changes[:110].mean()]
    assert list(rows["test_mase"]) == pytest.approx(list(expected))
