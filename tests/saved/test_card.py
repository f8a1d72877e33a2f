"""What `fit` says of its model, what `predict` adds to its predictions, and the same from Python."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error

import elmbench
from tests.helpers import cli, read_csv


def costs(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    age, region, noise = rng.uniform(20, 60, rows), rng.choice(list("ABCD"), rows), rng.standard_normal(rows)
    cost = 250 * age + 3000 * (smoker := rng.uniform(size=rows) < 0.3) + 900 * rng.standard_normal(rows)
    return pd.DataFrame(
        {"age": age, "region": region, "noise": noise, "smoker": np.where(smoker, "yes", "no"), "cost": cost}
    )


def fitted(table, **keys):
    return elmbench.fit(table, jobs=1, progress=False, **keys)


@pytest.mark.parametrize("model", [None, "kernel-elm", Ridge])
def test_the_stated_error_is_that_on_new_rows_and_useless_inputs_get_no_share(model):
    found, new = fitted(costs(), model=model), costs(2000, 1)
    assert found.scores["rmse"] == pytest.approx(
        root_mean_squared_error(new["cost"], found.predict(new)["prediction"]), rel=0.2
    )
    shares = found.importance
    assert list(shares) == ["age", "region", "noise", "smoker"] and sum(shares.values()) == pytest.approx(1)
    assert shares["age"] > shares["smoker"] > 4 * max(shares["region"], shares["noise"])


@pytest.mark.parametrize("classes", [False, True])
def test_on_pure_noise_it_says_first_that_the_model_is_of_no_use(classes):
    table = costs(150).assign(cost=np.random.default_rng(5).standard_normal(150))
    text = str(fitted(table.assign(cost=table["cost"] > 0) if classes else table))
    assert text.startswith("This model is of no use") and "matter" not in text


@pytest.mark.parametrize("model", [None, "kernel-elm"])
def test_the_scores_respect_groups(model):
    rng, person = np.random.default_rng(0), np.arange(180) // 6
    badge = rng.standard_normal((30, 3))[person] + 0.2 * rng.standard_normal((180, 3))
    table = pd.DataFrame(badge, columns=list("abc")).assign(person=person, y=rng.standard_normal(30)[person])
    assert (
        fitted(table, model=model, group="person").scores["r2"]
        < 0.2
        < fitted(table, model=model, drop=["person"]).scores["r2"]
    )


def test_the_scores_respect_time():
    walk = pd.DataFrame(
        {
            "day": pd.date_range("2020-01-01", periods=200),
            "y": np.random.default_rng(0).standard_normal(200).cumsum(),
        }
    )
    forwards, shuffled = fitted(walk), fitted(walk, time=False)
    assert forwards.scores["rmse"] > 2 * shuffled.scores["rmse"] and "rows later than" in str(forwards)


def test_columns_that_stand_in_for_one_another_are_named():
    table = costs()
    table.insert(1, "born", 2020 - table["age"].round())
    found = fitted(table)
    assert found.importance["age"] == found.importance["born"] > 0.3
    assert "stand in for one another, and share their part equally: 'age', 'born'" in str(found)


def test_the_commands_and_python_give_the_same_for_any_number_of_jobs(tmp_path):
    costs(220).to_csv(tmp_path / "old.csv", index=False)
    cards = [
        json.loads(
            cli("fit", "old.csv", "--out", f"{jobs}.elm", "--json", "--jobs", jobs, cwd=tmp_path).stdout
        )
        for jobs in (1, 2)
    ]
    own = fitted(tmp_path / "old.csv")
    own.save(tmp_path / "own.elm")
    assert cards[0] == cards[1] and list(cards[0])[:4] == ["rows", "scores", "baseline", "importance"]
    assert elmbench.load_model(tmp_path / "own.elm").scores == own.scores == cards[0]["scores"]
    printed = read_csv(cli("predict", "2.elm", "old.csv", cwd=tmp_path).stdout)
    np.testing.assert_allclose(
        printed[["prediction", "low", "high"]],
        own.predict(costs(220))[["prediction", "low", "high"]],
        rtol=1e-5,
    )
    with pytest.raises(elmbench.ElmbenchError, match="is an input"):
        own.save(tmp_path / "old.csv", force=True)


def test_predict_keeps_columns_notes_doubtful_rows_and_scores_a_target(tmp_path):
    fitted(costs(), model="ridge-elm").save(tmp_path / "m.elm")
    lines = [
        "id,age,region,noise,smoker,cost",
        "007,30,A,0,no,7000",
        "1.50,,A,0,no,",
        "x,30,Z,0,no,8000",
        "y,300,A,0,no,",
    ]
    (tmp_path / "new.csv").write_text("\n".join(lines))
    command = ["predict", "m.elm", "new.csv", "--keep", "id", "--out", "p.csv"]
    done, found = cli(*command, cwd=tmp_path), pd.read_csv(tmp_path / "p.csv", dtype=str).fillna("")
    assert list(found) == ["row", "id", "prediction", "note"] and list(found["id"]) == [
        "007",
        "1.50",
        "x",
        "y",
    ]
    assert list(found["note"]) == [
        "",
        "gap in age",
        "new category in region",
        "far from the training rows in age",
    ]
    assert len(found["prediction"][0]) <= 7
    error = np.abs(found["prediction"][[0, 2]].astype(float) - [7000, 8000]).mean()
    assert f"On the 2 rows with a target: MAE {error:.4g}" in done.stderr
    assert "--force" in cli(*command, cwd=tmp_path, status=2).stderr


def test_the_page_shows_classes_and_keeps_markup_as_text(tmp_path):
    iris = load_iris(as_frame=True)
    table = iris.data.add_prefix("<b>$").assign(**{"<script>": iris.target_names[iris.target]})
    table.to_csv(tmp_path / "iris.csv", index=False)
    printed = cli("fit", "iris.csv", "--out", "m.elm", "--report", "m.html", cwd=tmp_path).stdout
    page = (tmp_path / "m.html").read_text()
    assert "commonest mistake" in printed and "33.3%" in printed
    assert page.count("<img") == 4 and "line " in page and "<script>" not in page and "<b>" not in page
    assert (
        "is an input"
        in cli("fit", "iris.csv", "--out", "m.elm", "--report", "iris.csv", cwd=tmp_path, status=2).stderr
    )


def test_inputs_that_are_alike_but_no_copies_keep_their_own_importance():
    table = costs(400)
    table.insert(1, "looks", table["age"] + np.random.default_rng(1).normal(0, 4, 400))
    found = fitted(table, model=Ridge)
    assert found.importance["age"] > 10 * found.importance["looks"]
    assert "stand in for one another, so another fit may favour another: 'age', 'looks'" in str(found)
