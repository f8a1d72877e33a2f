"""What holds for each of the field's methods."""

import pickle

import numpy as np
import pandas as pd
import pytest

from elmbench.api import load_predictions
from elmbench.models.evolved.searched import SearchRows
from elmbench.models.registry import model_class
from tests.helpers import curved_trial, evaluate, run_here, write_data

SMALL = {"population": 6, "generations": 2}
ENTRIES = [
    *({"model": name} for name in ("op-elm", "os-elm", "weighted-elm", "robust-elm", "elm-ip")),
    *(
        {"model": name, "C": [1, 10], "select": "loo"}
        for name in ("ridge-elm", "kernel-elm", "rvfl", "ed-rvfl", "elm-bip")
    ),
    *({"model": name, **SMALL} for name in ("sae-elm", "pso-elm", "gso-elm", "robust-anhna")),
    {"model": ["anhna", "e-elm"], "optimiser": ["sade", "gso"], **SMALL},
]


def test_changing_the_test_targets_changes_no_prediction(tmp_path):
    table, predictions = pd.read_csv(write_data(tmp_path / "data.csv")), []
    table[:60].to_csv(tmp_path / "train.csv", index=False)
    for name, shift in (("plain", 0), ("shifted", 100)):
        table[60:].assign(y=table["y"] + shift).to_csv(tmp_path / f"{name}.csv", index=False)
        config = {
            "datasets": [
                {"path": tmp_path / "train.csv", "test_path": tmp_path / f"{name}.csv", "target": "y"}
            ],
            "repetitions": 1,
            "save_predictions": True,
            "models": ENTRIES,
        }
        predictions.append(load_predictions(run_here(config, tmp_path / name).path))
    assert len(predictions[0]) == 18 * 20
    assert (predictions[1]["target"] > predictions[0]["target"] + 99).all()
    np.testing.assert_array_equal(*(frame["prediction"] for frame in predictions))


@pytest.mark.parametrize(
    "name",
    [
        "ridge-elm",
        "rvfl",
        "ed-rvfl",
        "os-elm",
        "op-elm",
        "weighted-elm",
        "robust-elm",
        "sae-elm",
        "pso-elm",
        "gso-elm",
    ],
)
def test_a_users_activation_serves_and_the_fit_can_be_kept(name):
    kind, trial = model_class(name), curved_trial()
    options = {"neurons": 12} | (SMALL if "population" in kind.model_fields else {})
    own, built_in = (
        kind(activation=function, **options).fit(trial.training) for function in (np.sin, "sine")
    )
    kept = pickle.loads(pickle.dumps(built_in))
    np.testing.assert_allclose(own.predict_mean(trial.x_test), kept.predict_mean(trial.x_test), atol=1e-9)
    assert "coef" in kept.learnt()


@pytest.mark.parametrize(("name", "evaluations"), [("sae-elm", 220), ("pso-elm", 220), ("gso-elm", 240)])
def test_a_search_beats_a_random_network_of_its_size(name, evaluations):
    trial = curved_trial(300, test_rows=500)
    found = evaluate(model_class(name)(neurons=8, population=20, generations=10), trial)
    plain = evaluate(model_class("elm")(neurons=8, weights="uniform"), trial)
    assert found.details["evaluations"] == evaluations
    assert np.std(found.test.mean - trial.y_test) < np.std(plain.test.mean - trial.y_test)


def test_the_norm_rule_is_given_the_error_and_norm_of_pinv():
    rng = np.random.default_rng(0)
    outputs, y = rng.standard_normal((6, 50)), rng.standard_normal(50)
    weights = y[:30] @ np.linalg.pinv(outputs[:, :30])
    expected = np.sqrt(np.mean((weights @ outputs[:, 30:] - y[30:]) ** 2)), np.linalg.norm(weights)
    assert model_class("sae-elm")().score(outputs, SearchRows(outputs.T, y[:30], y[30:])) == pytest.approx(
        expected
    )
