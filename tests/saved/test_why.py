"""`predict --why`: Shapley values from one usual row."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.svm import SVC

import elmbench
from elmbench.saved.why import shapley_values
from tests.helpers import cli, read_csv
from tests.saved.tables import events, fitted, plain

FIXTURES = Path(__file__).parents[1] / "fixtures"


def total(found):
    return found["usual"] + found.filter(regex="^why_").sum(axis="columns")


@pytest.mark.parametrize("inputs", [1, 4, 20, 170])
def test_a_linear_model_gives_each_weight_times_the_distance_from_the_median(inputs):
    rng = np.random.default_rng(inputs)
    x = pd.DataFrame(rng.lognormal(size=(200, inputs))).add_prefix("x")
    y = x @ rng.standard_normal(inputs) + rng.standard_normal(200)
    found = fitted(x.assign(y=y), LinearRegression).predict(x[:5], why=True)
    weights = LinearRegression().fit(x, y).coef_
    np.testing.assert_allclose(found.filter(regex="^why_"), weights * (x[:5] - x.median()), atol=1e-9)


def test_few_inputs_get_the_mean_over_every_order():
    def answer(x):
        return np.sin(x.prod(axis=1) + x[:, 0])[:, None]

    row, usual = np.random.default_rng(0).standard_normal((2, 4))
    wanted = np.zeros(4)
    for order in map(list, permutations(range(4))):
        steps = np.array([np.where(np.isin(range(4), order[:count]), row, usual) for count in range(5)])
        wanted[order] += np.diff(answer(steps)[:, 0]) / 24
    np.testing.assert_allclose(shapley_values(answer, row[None], usual, np.zeros(1, int), 0)[0], wanted)


def test_many_inputs_split_the_product_of_two_evenly():
    rows = np.random.default_rng(0).standard_normal((5, 12))
    found = shapley_values(lambda x: x[:, [0]] * x[:, [5]], rows, np.zeros(12), np.zeros(5, int), 0)
    np.testing.assert_allclose(
        found, np.outer(rows[:, 0] * rows[:, 5] / 2, np.isin(range(12), [0, 5])), atol=1e-12
    )


def test_the_parts_add_up_with_gaps_new_categories_and_far_values():
    model, new = (
        fitted(plain(0, 80), None, {"neurons": 10, "iterations": 2}),
        plain(1, 6).astype({"age": float}),
    )
    new.loc[0, "lab"], new.loc[1, "ward"], new.loc[2, "age"], new.loc[3, "ward"] = np.nan, "z", 500, "a"
    found = model.predict(new, why=True)
    np.testing.assert_allclose(total(found), model.predict(new)["prediction"], atol=1e-12)
    assert found["why_ward"][3] == 0 and found["usual"].nunique() == 1


def test_a_row_has_the_same_reasons_whatever_comes_with_it():
    table = pd.DataFrame(np.random.default_rng(0).standard_normal((300, 11))).add_prefix("x")
    model = fitted(table, "elm")
    together, alone = (model.predict(rows, why=True).drop(columns="row") for rows in (table, table[-1:]))
    pd.testing.assert_frame_equal(together[-1:], alone)


def test_for_classes_they_add_up_to_the_positive_or_the_predicted_probability():
    found = fitted(table := events(0, 200), "logistic").predict(table, why=True)
    np.testing.assert_allclose(total(found), found["p_fault"])
    found = fitted(table := plain(0, 90), "logistic", target="ward").predict(table, why=True)
    np.testing.assert_allclose(total(found), found.filter(regex="^p_").max(axis="columns"))
    with pytest.raises(elmbench.ElmbenchError, match="--why needs probabilities"):
        fitted(table, SVC, target="ward").predict(table, why=True)


def test_a_model_that_reads_earlier_rows_is_not_explained():
    table = plain(0, 90).assign(day=pd.date_range("2020-01-01", periods=90))
    with pytest.raises(elmbench.ElmbenchError, match="also reads earlier rows"):
        fitted(table, "esn", {"neurons": 5}, target="y").predict(table, why=True)


def test_the_command_keeps_empty_rows_and_takes_a_header_alone(tmp_path):
    fitted(plain(0, 60)[["age", "lab", "y"]], "ridge-elm").save(tmp_path / "m.elm")
    (tmp_path / "new.csv").write_text("age,lab,usual\n30,1,a\n,,\n40,0,b\n")
    (tmp_path / "none.csv").write_text("age,lab\n")
    found = read_csv(cli("predict", "m.elm", "new.csv", "--why", cwd=tmp_path).stdout)
    np.testing.assert_allclose(total(found), found["prediction"], atol=1e-4)
    assert found["usual"].isna().tolist() == [False, True, False]
    header = cli("predict", "m.elm", "none.csv", "--why", cwd=tmp_path).stdout
    assert header == "row,prediction,note,usual,why_age,why_lab\n"
    assert (
        "--keep usual"
        in cli("predict", "m.elm", "new.csv", "--why", "--keep", "usual", cwd=tmp_path, status=2).stderr
    )


@pytest.mark.parametrize(
    "name", ["models1/stacked-committee", "models2/stacked-dated", "models2/stacked-classes"]
)
def test_earlier_files_are_explained_too(name):
    path = FIXTURES / f"{name}.elm"
    found = elmbench.load_model(path).predict(path.parent / "new.csv", why=True)
    wanted = found.filter(regex="^p_") if "classes" in name else found[["prediction"]]
    assert np.isclose(wanted, total(found).to_numpy()[:, None]).any(axis=1).all()
