"""The echo state network, and how the runner carries a model's state through the rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from elmbench.errors import ConfigError
from elmbench.models.networks.esn import EchoStateNetwork
from elmbench.models.out_of_fold import out_of_fold
from elmbench.models.training import FoldRule, Training
from elmbench.numerics.reservoir import Reservoir
from elmbench.results.frames import export_frame, prediction_frames
from elmbench.seeds import Streams
from tests.helpers import run_here


def sequence(rows=260, seed=0):
    x = np.random.default_rng(seed).standard_normal((rows, 2))
    return x, np.roll(x[:, 0], 2) * x[:, 1] + np.roll(x[:, 0], 1)


def plain_states(layers, x):
    found = [x]
    for layer in layers:
        state, states, recurrent = np.zeros(len(layer.weights)), [], layer.matrix()
        for u in found[-1]:
            new = np.tanh(recurrent @ state + layer.input_weights @ np.r_[u, 1])
            states.append(state := (1 - layer.leak_rate) * state + layer.leak_rate * new)
        found.append(np.array(states))
    return np.hstack(found[1:])


@pytest.mark.parametrize("layers", [1, 3])
def test_it_follows_its_equations_through_the_test_rows(layers):
    x, y = sequence()
    model = EchoStateNetwork(neurons=30, layers=layers, leak_rate=0.6, spectral_radius=0.8, washout=25, C=50)
    fitted = model.fit(Training(x[:200], y[:200], Streams((0,))))
    states = plain_states(fitted.layers, x)
    expected = Ridge(alpha=1 / 50).fit(states[25:200], y[25:200]).predict(states)
    for _ in range(2):  # predicting leaves the state where it was
        np.testing.assert_allclose(fitted.predict_mean(x[200:]), expected[200:], atol=1e-8)
    np.testing.assert_allclose(fitted.after(x[:0]).predict_mean(x), expected, atol=1e-8)
    np.testing.assert_allclose(fitted.after(x[:230]).predict_mean(x[230:]), expected[230:], atol=1e-8)
    for layer in fitted.layers:
        assert np.abs(np.linalg.eigvals(layer.matrix())).max() == pytest.approx(0.8, rel=2e-5)
        assert np.count_nonzero(layer.matrix()) == 90


def test_with_the_same_weights_it_is_reservoirpys():
    nodes = pytest.importorskip("reservoirpy.nodes")
    x, y = sequence()
    fitted = EchoStateNetwork(neurons=40, leak_rate=0.5, C=100).fit(Training(x[:200], y[:200], Streams((0,))))
    own = fitted.layers[0]
    peer = nodes.Reservoir(
        W=own.matrix(), Win=own.input_weights[:, :-1], bias=own.input_weights[:, -1], lr=0.5
    )
    peer = (peer >> nodes.Ridge(ridge=0.01)).fit(x[:200], y[:200, None], warmup=20)
    np.testing.assert_allclose(fitted.predict_mean(x[200:]), peer.run(x[200:])[:, 0], atol=1e-7)


def test_inner_folds_run_the_state_through_their_gap():
    x, y = sequence()
    rows = Training(x, y, Streams((0,)), FoldRule(ordered=True, gap=3))
    found = out_of_fold(EchoStateNetwork(neurons=20), rows, [(np.arange(100), np.arange(103, 120))])
    fitted = found.refits[0].fitted
    expected = plain_states(fitted.layers, x[:120]) @ fitted.output_weights + fitted.intercept
    np.testing.assert_allclose(found.prediction.mean, expected[103:], atol=1e-9)


def run_on(folder, x, y, model, **keys):
    folder.mkdir()
    pd.DataFrame({"t": range(len(y)), "a": x[:, 0], "b": x[:, 1], "y": y}).to_csv(
        folder / "s.csv", index=False
    )
    entry = {"path": str(folder / "s.csv"), "time": "t", "lags": 2} | keys
    return run_here({"repetitions": 1, "datasets": [entry], "models": [model]}, folder / "out")


@pytest.mark.parametrize("tuning", [{}, {"C": [1, 100], "select": "cv"}])
@pytest.mark.parametrize("horizon", [1, 4])
def test_a_row_moves_later_predictions_and_no_earlier_one(tmp_path, tuning, horizon):
    def predictions(name, row=None):
        x, y = sequence()
        if row:
            x[row] += 1
            y[row] += 1
        run = run_on(
            tmp_path / name, x, y, {"model": "esn", "neurons": 20} | tuning, horizon=horizon, train=200
        )
        return next(prediction_frames(run)).set_index("row")["prediction"].rename(lambda number: number - 1)

    before = predictions("before")
    moved = before != predictions("after", row=230)
    assert not moved.loc[:229].any()
    assert moved.loc[230:240].all()


def test_the_state_reads_the_rows_between_the_last_fitted_and_the_first_tested(tmp_path):
    x, y = sequence()
    first = []
    for name in ("before", "after"):
        run = run_on(tmp_path / name, x, y, {"model": "esn", "neurons": 20}, horizon=4, train=200)
        first.append(export_frame(run)[["train_rmse", "test_rmse"]].iloc[0])
        x[198] += 1  # in the gap
    assert (first[0] == first[1]).tolist() == [True, False]


def test_it_remembers_what_narma10_needs(tmp_path):
    entry = {"name": "narma10", "time": False, "drop": ["step"]}
    models = [{"model": "esn", "neurons": 200, "C": 1e4}, "rvfl"]
    config = {"repetitions": 1, "datasets": [entry], "protocol": {"shuffle": False}, "models": models}
    with_state, without = 1 - export_frame(run_here(config, tmp_path))["test_r2"]
    assert with_state < 0.3 * without


@pytest.mark.parametrize(
    ("protocol", "message"),
    [
        ({}, "rows in time order"),
        ({"shuffle": False, "max_test": 10}, "max_test"),
        ({"shuffle": False, "subsample": 0.5}, "subsample"),
    ],
)
def test_it_is_refused_where_the_rows_do_not_follow_one_another(tmp_path, protocol, message):
    with pytest.raises(ConfigError, match=f"esn .*{message}"):
        run_here({"datasets": ["diabetes"], "protocol": protocol, "models": ["esn"]}, tmp_path)


@pytest.mark.parametrize(("neurons", "links"), [(1, 1), (2, 1), (7, 1), (60, 1), (60, 2), (60, 60)])
def test_a_reservoir_has_its_spectral_radius_however_sparse(neurons, links):
    for seed in range(10):
        drawn = Reservoir.draw(np.ones((neurons, 2)), links, 1.2, 1.0, np.random.default_rng(seed))
        assert np.abs(np.linalg.eigvals(drawn.matrix())).max() == pytest.approx(1.2, rel=1e-4)
