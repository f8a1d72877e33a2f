"""A DataFrame's index and the types of its labels, and tables of no rows."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.cli.saved import predict
from elmbench.data.load import load_dataset
from elmbench.data.readers.frame import read_frame
from elmbench.data.spec import DataSpec
from elmbench.errors import DataError

ROWS = 40
DAYS = pd.date_range("2024-01-01", periods=ROWS)


@pytest.fixture
def frame():
    a, b = np.random.default_rng(0).standard_normal((2, ROWS))
    return pd.DataFrame({"a": a + 2 * np.sign(a), "b": b}).assign(y=lambda own: 3 * own["a"] - own["b"])


def fitted(data, **keys):
    return elmbench.fit(data, "y", "rvfl", options={"neurons": 3, "C": 1e4}, jobs=1, progress=False, **keys)


@pytest.mark.parametrize(
    "rearranged",
    [
        lambda frame: frame.sort_values("a"),
        lambda frame: frame[frame["b"] > 0],
        lambda frame: pd.concat([frame[:5], frame[:5].assign(a=1.0, y=3 - frame["b"])]),
        lambda frame: frame.set_axis(DAYS[::-1]),
        lambda frame: frame.set_index([frame["b"].gt(0).rename("side"), frame.index]),
    ],
    ids=["sorted", "filtered", "repeated labels", "dates", "two levels"],
)
def test_predictions_keep_the_index_and_so_line_up_with_their_rows(frame, rearranged):
    new = rearranged(frame).copy()
    found = fitted(frame).predict(new)
    pd.testing.assert_index_equal(found.index, new.index)
    new["p"] = found["prediction"]
    np.testing.assert_allclose(new["p"], new["y"], atol=0.05)
    assert list(found["row"]) == list(range(1, len(new) + 1))


@pytest.mark.parametrize("empty", [[0], [4], [1, 3, 4], [0, 1, 2, 3, 4]])
def test_an_empty_row_keeps_its_place_wherever_it_is(frame, empty):
    new = frame[10:15].copy()
    new.iloc[empty] = np.nan
    np.testing.assert_allclose(fitted(frame).predict(new)["prediction"], new["y"], atol=0.05)


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([False, True]),
        pd.Series([10, -2]),
        pd.Series([1, 0], dtype="int8"),
        pd.Series([1, 0], dtype="Int64"),
        pd.Series([True, False], dtype="boolean"),
        pd.Series([0.1, 2.0], dtype="float32"),
        pd.Series(["007", "1.0"]),
        pd.Series([" two  spaces ", "m²"]),
        pd.Series([7, "none"], dtype=object),
        pd.Series([3, 1], dtype="category"),
        pd.cut(pd.Series([1, 9]), [0, 2.5, 10]),
    ],
    ids=lambda labels: f"{labels.dtype}-{labels[0]}",
)
def test_labels_come_back_with_their_own_type_after_saving_too(frame, labels, tmp_path):
    frame["y"] = labels[(frame["a"] > 0).astype(int)].set_axis(frame.index)
    model = fitted(frame, classes=True)
    model.save(tmp_path / "m.elm")
    for one in (model, elmbench.load_model(tmp_path / "m.elm")):
        found = one.predict(frame)["prediction"]
        assert (found == frame["y"]).all()
        assert found.dtype == (labels.cat.categories if labels.dtype == "category" else labels).dtype
        with_gap = one.predict(frame[["a", "b"]].mask(frame["a"] == frame["a"][1]))["prediction"]
        assert pd.isna(with_gap[1]) and with_gap[0] == found[0] and type(with_gap[0]) is type(found[0])


def test_rows_that_are_dropped_or_put_in_time_order_do_not_shift_the_labels(frame):
    frame["y"] = pd.Series(np.where(frame["a"] > 0, 5, 2), dtype="Int64").mask(frame.index % 7 == 0)
    frame = frame.set_axis(DAYS[::-1])
    assert (fitted(frame, classes=True).predict(frame)["prediction"] == frame["y"]).all()


def as_read(frame, through, tmp_path):
    if through == "a DataFrame":
        return load_dataset(DataSpec(name="d", path="d", time=True), tmp_path, read_frame(frame))
    frame.to_parquet(tmp_path / "d.parquet")
    return load_dataset(DataSpec(name="d", path="d.parquet", time=True), tmp_path)


either_way = pytest.mark.parametrize("through", ["a DataFrame", "Parquet"])


@either_way
@pytest.mark.parametrize(
    ("index", "column"),
    [
        (DAYS, {"time": DAYS}),
        (DAYS.rename("day"), {"day": DAYS}),
        (DAYS.to_period(), {"time": DAYS}),
        (pd.Index([datetime.date(2024, 1, 1) + datetime.timedelta(n) for n in range(ROWS)]), {"time": DAYS}),
        (DAYS.strftime("%Y-%m-%d"), {"time": DAYS}),
        (pd.RangeIndex(1980, 1980 + ROWS, name="year"), {"year": range(1980, 1980 + ROWS)}),
        (pd.Index(["p", "q"] * 20, name="site"), {"site": ["p", "q"] * 20}),
        (
            pd.MultiIndex.from_arrays([["p", "q"] * 20, range(ROWS), DAYS], names=["site", None, None]),
            {"site": ["p", "q"] * 20, "time": DAYS},
        ),
        (pd.Index(np.arange(ROWS)[::-1] ** 2), {}),
        (pd.Index([f"row {n}" for n in range(ROWS)]), {}),
    ],
)
def test_an_index_is_a_column_if_it_has_a_name_or_holds_dates(frame, through, index, column, tmp_path):
    pd.concat([pd.DataFrame(column), frame], axis="columns").to_csv(tmp_path / "d.csv", index=False)
    expected = load_dataset(DataSpec(name="d", path="d.csv", time=True), tmp_path)
    found = as_read(frame.set_axis(index), through, tmp_path)
    assert (found.input_names, found.fingerprint) == (expected.input_names, expected.fingerprint)


@either_way
def test_an_index_that_is_still_a_column_counts_once(frame, through, tmp_path):
    assert as_read(frame.set_index("a", drop=False), through, tmp_path).input_names == ("a", "b")


def test_an_index_takes_no_columns_place_where_training_had_no_names(frame, tmp_path):
    frame.to_csv(tmp_path / "d.csv", index=False, header=False)
    model = elmbench.fit(tmp_path / "d.csv", model="ridge", jobs=1, progress=False)
    found = model.predict(frame[["a", "b"]].rename_axis("id"))
    np.testing.assert_allclose(found["prediction"], frame["y"], atol=0.05)


@pytest.mark.parametrize("file", ["new.csv", "commas.csv", "new.xlsx", "new.parquet"])
@pytest.mark.parametrize("classes", [False, True])
def test_a_header_alone_gives_the_header_alone(frame, file, classes, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    frame = frame.assign(day=DAYS, town=["p", "q"] * 20, y=frame["y"] > 0 if classes else frame["y"])
    model = elmbench.fit(frame, "y", "elm" if classes else "bayes-elm", jobs=1, progress=False)
    model.save("m.elm")
    frame[:0].to_csv("new.csv", index=False)
    Path("commas.csv").write_text(Path("new.csv").read_text() + "\n,,,,\n")
    frame[:0].to_excel("new.xlsx", index=False)
    frame[:0].to_parquet("new.parquet")
    columns = list(model.predict(frame, keep="town"))
    capsys.readouterr()
    predict(Path("m.elm"), file, keep=["town"])
    assert capsys.readouterr().out == ",".join(columns) + "\n"
    found = model.predict(frame[:0], keep="town")
    assert found.empty and list(found) == columns


def test_a_header_alone_must_still_name_the_inputs_and_is_nothing_to_fit(frame, tmp_path):
    (tmp_path / "new.csv").write_text("a,c\n")
    with pytest.raises(DataError, match="needs one column for each of 'b'"):
        fitted(frame).predict(tmp_path / "new.csv")
    with pytest.raises(DataError, match="no rows of data"):
        fitted(frame[:0])


def test_kept_numbers_stay_as_they_are_written_and_formulas_do_not(frame, tmp_path, capsys):
    numbers, formulas = ["-1,200.50", "-5%", "-.5", "-1.5e-3", "+3", "-$4"], ["=1+1", "-1+A1", "-5%*2", "@me"]
    fitted(frame).save(tmp_path / "m.elm")
    frame[:10].assign(own=numbers + formulas).to_csv(tmp_path / "new.csv", index=False)
    predict(tmp_path / "m.elm", str(tmp_path / "new.csv"), keep=["own"], out=tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv")["own"]) == numbers + [f"'{text}" for text in formulas]
