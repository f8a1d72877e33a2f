"""`predict` warns when the new rows are spread otherwise than the training rows, and only then."""

import logging
import re

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from tests.helpers import cli
from tests.saved.tables import fitted, plain, visits


@pytest.fixture
def drifted(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("elmbench"), "propagate", True)

    def names(model, new):
        caplog.clear()
        model.predict(new)
        return re.findall(r"[:,] '(\w+)' is", " ".join(text for text in caplog.messages if "drifted" in text))

    return names


@pytest.mark.parametrize("rows", [30, 1000])
def test_rows_like_the_training_rows_get_no_warning(drifted, rows):
    model = fitted(plain(0, rows))
    assert not any(drifted(model, plain(seed, 3 ** (seed % 8))) for seed in range(1, 25))


CHANGES = {
    "age": lambda table: table["age"] / 12,
    "dose": lambda table: 0.0,
    "lab": lambda table: table["lab"] + 1.5,
    "ward": lambda table: table["ward"].replace({"a": "e", "b": "e"}),
    "smokes": lambda table: 1,
}


@pytest.mark.parametrize("name", CHANGES)
def test_the_column_that_has_changed_is_named(drifted, name):
    model = fitted(plain(0))
    for seed in range(1, 4):
        assert drifted(model, plain(seed, 100).assign(**{name: CHANGES[name]})) == [name]


def test_later_times_row_numbers_and_seasons_are_no_drift(drifted):
    heat = lfilter([1], [1, -0.97], np.random.default_rng(0).standard_normal(900))
    table = plain(0, 900).assign(heat=heat, number=range(900), day=pd.date_range("2020-01-01", periods=900))
    model = fitted(table[:600], target="y")
    assert not any(drifted(model, table[start : start + 60]) for start in range(600, 900, 60))
    assert drifted(fitted(table[:600], target="y", drop=["day", "heat"]), table[600:]) == []


def test_a_few_new_patients_are_no_drift(drifted):
    model = fitted(visits(0, 40, 20), group="id")
    assert not any(drifted(model, visits(seed, 5, 20)) for seed in range(1, 11))


def test_the_command_warns_on_standard_error_with_both_shares(tmp_path):
    fitted(old := plain(0), "ridge-elm").save(tmp_path / "m.elm")
    plain(1, 50).eval("age = age / 12").to_csv(tmp_path / "new.csv", index=False)
    warning = cli("predict", "m.elm", "new.csv", cwd=tmp_path).stderr
    mark, share = re.search(
        r"new.csv: .*'age' is below (\d+) in 100% of them, against (\d+%)", warning
    ).groups()
    assert share == f"{(old['age'] < int(mark)).mean():.0%}"
