"""`fit` on tables whose rows repeat. `checks/repeats.py` draws many more."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import log_loss

import elmbench
from checks.repeats import BEHIND, KINDS, SIZES, trial
from tests.helpers import curved_data

QUICK = {"neurons": 30, "iterations": 5}


def fitted(table, **options):
    return elmbench.fit(table, options=QUICK | options, jobs=1, progress=False)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind.sizes == SIZES[0] and kind.noisy], ids=str)
def test_it_is_near_the_better_rival_and_states_its_true_score(kind):
    found = trial(kind, seed=0)
    assert found["behind"] < BEHIND and found["off"] < 1


def test_a_few_cells_give_their_shares():
    rng = np.random.default_rng(0)
    cell = rng.integers(6, size=400)
    left = rng.uniform(size=400) < np.array([0.1, 0.9, 0.15, 0.85, 0.1, 0.1])[cell]
    table = pd.DataFrame({"plan": np.array(list("ABC"))[cell % 3], "zone": np.where(cell < 3, "n", "s")})
    model = fitted(table.assign(left=np.where(left, "yes", "no")))
    assert model.scores["accuracy"] > 0.83
    shares = pd.Series(left).groupby(cell).transform("mean")
    np.testing.assert_allclose(model.predict(table)["p_yes"], shares, atol=0.06)


def test_the_estimator_learns_from_every_replicate():
    rng = np.random.default_rng(0)
    x = np.c_[rng.integers(18, 30, 1500), rng.integers(2, size=1500)]
    chance = 1 / (1 + np.exp(-(x[:, 0] - 26) / 3 - 1.5 * x[:, 1]))
    y = rng.uniform(size=1500) < chance
    model = elmbench.StackedCommitteeClassifier(30, iterations=5, random_state=0).fit(x[:500], y[:500])
    assert log_loss(y[500:], model.predict_proba(x[500:])) < 1.04 * log_loss(y[500:], chance[500:])


@pytest.mark.parametrize(
    "model",
    [
        elmbench.KernelELMClassifier(),
        elmbench.RVFLClassifier(random_state=0),
        elmbench.OSELMClassifier(random_state=0),
    ],
)
def test_a_network_is_calibrated_by_replicates_whether_they_are_listed_or_counted(model):
    x, y = np.repeat([[0.0, 0], [0, 1], [1, 0], [1, 1]], 2, axis=0), np.tile([0, 1], 4)
    counts = np.array([45, 5, 6, 44, 5, 45, 44, 6])
    listed = clone(model).fit(x.repeat(counts, axis=0), y.repeat(counts))
    for fitted in (listed, clone(model).fit(x, y, sample_weight=counts)):
        np.testing.assert_allclose(fitted.predict_proba(x[::2])[:, 1], counts[1::2] / 50, atol=0.06)


def noise_measured_thrice():
    rng = np.random.default_rng(0)
    labels = np.tile(rng.choice(["a", "b"], 60), 3)
    labels[:6] = np.where(labels[:6] == "a", "b", "a")
    return pd.DataFrame(np.tile(rng.standard_normal((60, 3)), (3, 1))).add_prefix("x").assign(y=labels)


def test_the_score_is_for_new_specimens_and_known_ones_are_recalled():
    model = fitted(table := noise_measured_thrice())
    assert model.scores["accuracy"] < 0.7 and "whose inputs it had not seen" in str(model)
    assert (model.predict(table)["prediction"] == table["y"])[60:].all()


def test_where_some_rows_are_exact_copies_a_known_row_gets_its_target_back():
    x, y = curved_data(60, 3, noise=0.5)
    table = pd.DataFrame(x).add_prefix("x").assign(y=y)
    found = fitted(pd.concat([table, table[:40]])).predict(table)
    assert (found["prediction"] - y).std() < 0.1


def test_copies_may_part_if_they_are_told_to():
    assert fitted(noise_measured_thrice(), copies="anywhere").scores["accuracy"] > 0.85


@pytest.mark.parametrize("model", [None, "rvfl"])
@pytest.mark.parametrize("digits", [0, 6])
def test_a_table_pasted_twice_gives_the_same_model_and_scores(model, digits):
    x, y = curved_data(60, 2)
    table = pd.DataFrame(x.round(digits), columns=["a", "b"]).assign(y=y)
    once, twice = (elmbench.fit(pd.concat([table] * times), model=model, progress=False) for times in (1, 2))
    assert once.scores == twice.scores
    pd.testing.assert_frame_equal(once.predict(table), twice.predict(table))
