"""Models that version 0.3.0 saved, in every form that it could write: each predicts and reads as it did.

The new rows hold known inputs, gaps, new categories, and values beyond the training range. The two files
named `regions` were fitted with smaller regions than usual, so that 90 rows have the form of thousands.
"""

import json
import re
import sys
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import elmbench

FIXTURES = Path(__file__).parents[1] / "fixtures"
NEW_ROWS = FIXTURES / "models2-forms" / "new.csv"
MODELS = sorted(FIXTURES.glob("models2-*/*.elm"))
each_model = pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)


def opened(path):
    if path.stem == "own-class" and sys.version_info[:2] != (3, 11):
        pytest.skip("this file holds a user's class as the bytecode of Python 3.11")
    return elmbench.load_model(path, trust=path.parent.name == "models2-trusted")


@cache
def predictions_in(folder):
    return pd.read_csv(folder / "predictions.csv", dtype={"prediction": str})


def assert_predicts_as_released(model, path):
    released = predictions_in(path.parent)
    levels = released[released["file"] == path.name].dropna(axis="columns", how="all").groupby("level")
    assert len(levels)
    for level, then in levels:
        then = then.drop(columns=["file", "level"]).reset_index(drop=True)
        now = model.predict(NEW_ROWS, level).drop(columns="note")
        pd.testing.assert_frame_equal(
            now, then.astype(now.dtypes.to_dict()), rtol=1e-6, atol=1e-9, check_like=True
        )


@each_model
def test_it_predicts_as_it_did_and_so_does_a_copy_saved_now(path, tmp_path):
    assert_predicts_as_released(model := opened(path), path)
    model.save(tmp_path / "again.elm")
    again = elmbench.load_model(tmp_path / "again.elm", trust=path.parent.name == "models2-trusted")
    assert_predicts_as_released(again, path)


def figures_and_names(text):
    return set(re.findall(r"'[^']*'|\d[\d.,]*\d%?|\d%?|of no use", text))


@each_model
def test_its_card_keeps_every_figure_and_name(path):
    model, then = opened(path), json.loads((path.parent / "cards.json").read_text("utf-8"))[path.name]
    assert (model.scores, model.importance) == (then["scores"], then["importance"])
    assert figures_and_names(str(model)) >= figures_and_names(then["text"])
    assert ("of no use" in str(model)) == ("of no use" in then["text"])


def test_each_released_prediction_has_its_file():
    for folder in (FIXTURES / "models2-forms", FIXTURES / "models2-trusted"):
        assert set(predictions_in(folder)["file"]) == {path.name for path in MODELS if path.parent == folder}
