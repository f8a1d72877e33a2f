"""`fit`'s default model on tables as people keep them."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from checks.untidy import KINDS, Case, clean, predictions, skew, trial
from elmbench.models.stacked.outliers import wild_rows
from tests.helpers import cli, curved_data, read_csv


def case_of(kind, rows):
    rng = np.random.default_rng(0)
    return kind(clean(rows, rng), rng)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_untidy_table_is_covered(kind):
    assert np.mean([trial(kind, 100, seed)["coverage"] for seed in range(3)]) > 0.89


@pytest.mark.parametrize("kind", ["pasted_twice", "near_copies", "wild_target"])
def test_copies_and_a_typing_mistake_cost_no_accuracy(kind):
    assert trial(kind, 100, 0)["error"] < 1.1 * trial("clean", 100, 0)["error"]


def test_three_doses_give_a_curve():
    doses = np.repeat([0.0, 1.0, 2.0], 20)[:, None]
    y = 10 * doses[:, 0] + 0.3 * np.random.default_rng(0).standard_normal(60)
    found = predictions(Case(doses, y, np.array([[0.1], [1.99]]), np.zeros(2)))
    np.testing.assert_allclose(found["prediction"], [1, 19.9], atol=0.6)


def test_a_skewed_target_stays_above_zero_and_is_missed_on_both_sides():
    case = case_of(skew, 300)
    found = predictions(case)
    assert (found["low"] >= 0).all()
    assert 0.005 < (case.new_y < found["low"]).mean() < 0.06
    assert 0.005 < (case.new_y > found["high"]).mean() < 0.06
    assert (found["high"] - found["prediction"] > found["prediction"] - found["low"]).mean() > 0.9


def test_a_straight_trend_goes_on_beyond_the_last_row_and_may_cross_zero():
    x = np.linspace(0, 10, 80)[:, None]
    draws = 12 - x[:, 0] + 0.2 * np.random.default_rng(0).standard_normal((4, 80))
    found = [predictions(Case(x, y, np.array([[11.0], [14.0]]), np.zeros(2)))["prediction"] for y in draws]
    np.testing.assert_allclose(np.mean(found, axis=0), [1, -2], atol=0.3)


def test_a_long_tail_and_an_extreme_row_that_its_inputs_explain_are_not_wild():
    rng = np.random.default_rng(0)
    x, y = curved_data(200)
    assert not wild_rows(x, np.exp(y), rng).size
    x[0, -1], y[0] = 40, y[0] - x[0, -1] + 40
    assert not wild_rows(x, y, rng).size


def test_a_wild_target_is_named_by_its_line(caplog):
    case = case_of(KINDS["wild_target"], 60)
    with caplog.at_level(logging.WARNING):
        predictions(case)
    assert f"row 1: the target {case.y[0]:g} is far from" in caplog.text


def test_fit_keeps_rows_with_gaps_and_learns_what_a_gap_means(tmp_path):
    x, y = curved_data(120, 2)
    table = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": y})
    table.loc[::3, "b"], table.loc[::3, "y"] = np.nan, 8.0
    table.to_csv(tmp_path / "all.csv", index=False)
    assert "on 120 rows" in cli("fit", "all.csv", "--out", "m.elm", cwd=tmp_path).stderr
    found = read_csv(cli("predict", "m.elm", "all.csv", cwd=tmp_path).stdout)
    np.testing.assert_allclose(found["prediction"][::3], 8, atol=0.3)
    dropping = cli("fit", "all.csv", "--out", "m.elm", "--model", "elm", "--missing", "drop", cwd=tmp_path)
    assert "on 80 rows" in dropping.stderr


def test_a_gap_widens_an_interval_only_as_far_as_the_other_inputs_leave_it_open():
    case = case_of(KINDS["gaps_in_new_rows"], 150)
    told = np.c_[case.x[:, :3], case.x[:, 0] + 0.02 * case.x[:, 3]]  # the last input now gives the first away
    widths = [
        (found["high"] - found["low"]).median()
        for found in (predictions(Case(x, case.y, case.new_x, case.new_y)) for x in (case.x, told))
    ]
    assert widths[0] > 4.5 > 3.2 > widths[1]


def test_text_with_hundreds_of_levels_gives_a_small_model_that_uses_it(tmp_path):
    rng = np.random.default_rng(0)
    shops, effects, size = rng.integers(0, 300, 1800), rng.standard_normal(300), rng.standard_normal(1800)
    y = effects[shops] + size + 0.2 * rng.standard_normal(1800)
    table = pd.DataFrame({"shop": [f"shop {code}" for code in shops], "size": size, "y": y})
    table[:1200].to_csv(tmp_path / "old.csv", index=False)
    table[1200:].to_csv(tmp_path / "new.csv", index=False)
    cli("fit", "old.csv", "--out", "m.elm", cwd=tmp_path)
    found = read_csv(cli("predict", "m.elm", "new.csv", cwd=tmp_path).stdout)
    assert np.std(found["prediction"] - y[1200:]) < 0.45
    assert np.mean((found["low"] <= y[1200:]) & (y[1200:] <= found["high"])) > 0.9
    assert (tmp_path / "m.elm").stat().st_size < 400_000


def test_a_new_category_is_predicted_between_the_known_ones_with_an_interval_that_spans_them():
    homes = pd.read_csv(Path(__file__).parents[2] / "examples" / "homes.csv")
    model = elmbench.fit(homes, "price", drop=["id"], progress=False, jobs=1)
    districts = ["centre", "harbour", "hills", "outskirts", "island"]
    found = model.predict(pd.DataFrame({"area": 80, "built": 1990, "floor": 1, "district": districts}))
    known, new = found["prediction"][:4], found.iloc[4]
    assert new["prediction"] == pytest.approx(known.mean(), rel=0.05)
    assert 0 < new["low"] < known.min() and known.max() < new["high"]
