"""Dates, time order and lags, as files really have them."""

import numpy as np
import pandas as pd
import pytest

from elmbench.data.assemble.new_rows import read_new_rows
from elmbench.data.assemble.spacing import spacing_of
from elmbench.data.columns.dates import as_moments
from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.errors import ConfigError, DataError
from elmbench.protocol.preprocessing.calendar import Calendar

HOURS = pd.date_range("2021-03-10 05:00", periods=40, freq="7h")
MONTHS = pd.date_range("2019-01-01", periods=30, freq="MS")


def loaded(tmp_path, times, values=None, **keys):
    values = np.arange(len(times)) ** 2 if values is None else values
    pd.DataFrame({"when": times, "y": values}).to_csv(tmp_path / "t.csv", index=False)
    return load_dataset(DataSpec(name="t", path="t.csv", **keys), tmp_path)


@pytest.mark.parametrize(
    ("times", "written"),
    [
        *(
            (HOURS, one)
            for one in ("%Y-%m-%dT%H:%M:%S", "%Y/%m/%d %H:%M", "%d/%m/%Y %H:%M", "%d.%m.%y %H:%M")
        ),
        *(
            (HOURS, one)
            for one in ("%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M", "%Y-%m-%d %H:%M+01:00", "%Y-%m-%dT%H:%MZ")
        ),
        *((MONTHS, one) for one in ("%Y-%m", "%b %Y", "%m/%Y", "%b-%y", "%B %d, %Y")),
    ],
)
def test_every_way_to_write_a_date_gives_the_same_date(tmp_path, times, written):
    data = loaded(tmp_path, times.strftime(written))
    assert list(as_moments(data.inputs[:, 0])) == list(times) and not data.warnings


@pytest.mark.parametrize(
    ("written", "keys", "meant"),
    [
        (["01-Jan-60", "01-Jan-99", "01-Jan-39"], {}, ["1960-01-01", "1999-01-01", "2039-01-01"]),
        (
            ["010160", "010199", "010139"],
            {"date_format": "%d%m%y"},
            ["1960-01-01", "1999-01-01", "2039-01-01"],
        ),
        (["1/1/2060", "13/1/2061", "1/1/2062"], {}, ["2060-01-01", "2061-01-13", "2062-01-01"]),
        (["Q1 2020", "2020-Q2", "q4/2020"], {}, ["2020-01-01", "2020-04-01", "2020-10-01"]),
        (["2020-W01", "2020-W53", "2021W01"], {}, ["2019-12-30", "2020-12-28", "2021-01-04"]),
        ([f"2023-0{at}-01 00:00 CEST" for at in (5, 6, 7)], {}, ["2023-05-01", "2023-06-01", "2023-07-01"]),
        (["1991 Q1", "1991 Q2", "1991/Q3"], {}, ["1991-01-01", "1991-04-01", "1991-07-01"]),
        (["2020 Jan", "2020M02", "2020-March"], {}, ["2020-01-01", "2020-02-01", "2020-03-01"]),
        (["2020-W10-4", "2020W107", "2020 W11"], {}, ["2020-03-05", "2020-03-08", "2020-03-09"]),
        ([f"2024-02-{day} 24:00" for day in (27, 28, 29)], {}, ["2024-02-28", "2024-02-29", "2024-03-01"]),
        ([2018.09, 2018.1, 2018.11], {"date_format": "%Y.%m"}, ["2018-09-01", "2018-10-01", "2018-11-01"]),
    ],
)
def test_short_years_quarters_weeks_and_named_zones(tmp_path, written, keys, meant):
    assert list(as_moments(loaded(tmp_path, written, **keys).inputs[:, 0]).astype(str)) == meant


@pytest.mark.parametrize("seed", range(4))
def test_short_years_are_read_as_one_run_and_a_year_that_may_come_first_is_asked_about(tmp_path, seed):
    rng = np.random.default_rng(seed)
    months = pd.date_range(f"{rng.integers(1910, 1939)}-01-01", "1952-01-01", freq="MS")
    assert list(as_moments(loaded(tmp_path, months.strftime("%b-%y")).inputs[:, 0])) == list(months)
    hours = pd.date_range(f"{rng.integers(2001, 2028)}-0{rng.integers(1, 9)}-01", periods=150, freq="7h")
    assert list(as_moments(loaded(tmp_path, hours.strftime("%d-%m-%y %H:%M")).inputs[:, 0])) == list(hours)
    with pytest.raises(DataError, match="date_format=%y-%m-%d"):
        loaded(tmp_path, hours.strftime("%y-%m-%d %H:%M"))
    obeyed = loaded(tmp_path, hours.strftime("%y-%m-%d %H:%M"), date_format="%y-%m-%d")
    assert list(as_moments(obeyed.inputs[:, 0])) == list(hours)


def test_a_date_that_lacks_the_given_format_is_refused(tmp_path):
    with pytest.raises(DataError, match=r"line 4.*not a date of the form %d/%m/%Y"):
        loaded(tmp_path, ["01/02/2021", "01/03/2021", "03/25/2021"], date_format="%d/%m/%Y")


def test_rows_of_labels_above_the_dates_are_skipped(tmp_path):
    rows = [
        ("Index", "Table 1: a price"),
        ("Code", "XP1"),
        ("Date", "Price"),
        *zip(MONTHS, range(30), strict=True),
    ]
    pd.DataFrame(rows).to_excel(tmp_path / "t.xlsx", header=False, index=False)
    data = load_dataset(DataSpec(name="t", path="t.xlsx"), tmp_path)
    assert (data.rows, data.target_name) == (30, "Price") and "row 3: is read as the header" in data.warnings[
        0
    ]


def test_a_remark_beside_a_row_is_named_and_the_separator_is_not_blamed(tmp_path):
    lines = ["year rain", *(f"{1990 + at} {at * 1.5} {'unchecked' * (at > 24)}" for at in range(30))]
    (tmp_path / "t.txt").write_text("\n".join(lines))
    with pytest.raises(DataError, match=r"line 27.*'unchecked' is a remark") as error:
        load_dataset(DataSpec(name="t", path="t.txt"), tmp_path)
    assert "misjudged" not in str(error.value)


def test_a_few_blank_dates_leave_the_rows_in_time_order_and_many_are_warned_of(tmp_path):
    texts = pd.Series(MONTHS.astype(str))
    few, many = (loaded(tmp_path, texts.mask(texts.index < n), time=True, missing="impute") for n in (1, 9))
    assert few.time and few.rows == len(texts) - 1 and "without a time" in few.warnings[0]
    assert not many.time and "taken as independent" in many.warnings[0]


def test_a_workbooks_dates_are_dates(tmp_path):
    pd.DataFrame({"when": HOURS, "y": np.arange(40) ** 2}).to_excel(tmp_path / "t.xlsx", index=False)
    assert list(as_moments(load_dataset(DataSpec(name="t", path="t.xlsx"), tmp_path).inputs[:, 0])) == list(
        HOURS
    )


def test_an_order_that_no_cell_settles_needs_a_format_which_new_rows_then_follow(tmp_path):
    with pytest.raises(DataError, match=r"line 3.*date_format=%d/%m/%Y"):
        loaded(tmp_path, MONTHS.strftime("%d/%m/%Y"))
    data = loaded(tmp_path, MONTHS.strftime("%d/%m/%Y"), date_format="%d/%m/%Y")
    (tmp_path / "new.csv").write_text("when,y\n02/03/2022,1\n2022-04-05,1\n")
    new = read_new_rows(tmp_path / "new.csv", data.reading).dataset
    assert list(as_moments(data.inputs[:, 0])) == list(MONTHS)
    assert list(as_moments(new.inputs[:, 0]).astype(str)) == ["2022-03-02", "2022-04-05"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("03/25/2021 10:00", "has its month first"), ("31/02/2021 10:00", "line 5.* is not a date")],
)
def test_a_wrong_date_is_named(tmp_path, cell, message):
    times = list(HOURS.strftime("%d/%m/%Y %H:%M"))
    with pytest.raises(DataError, match=message):
        loaded(tmp_path, [*times[:3], cell, *times[4:]])


@pytest.mark.parametrize(
    ("freq", "count", "cycles"),
    [("h", 100, ["day"]), ("h", 400, ["day", "week"]), ("D", 800, ["week", "year"]), ("MS", 30, ["year"])],
)
def test_a_cycle_is_an_input_if_the_rows_span_it_twice_and_resolve_it(freq, count, cycles):
    days = (pd.date_range("2020-01-01", periods=count, freq=freq) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    assert Calendar.fit(0, days.to_numpy()).cycles == cycles


@pytest.mark.parametrize(
    ("freq", "season"),
    [
        *[
            ("30min", 48),
            ("D", 7),
            ("2D", 4),
            ("B", 5),
            ("W", 52),
            ("MS", 12),
            ("ME", 12),
            ("QS", 4),
            ("YS", 1),
        ],
        *[("BME", 12), ("BMS", 12), ("SMS", 24), ("SME", 24), ("bh", 8)],
        (pd.offsets.CustomBusinessDay(weekmask="Mon Tue Wed Thu Fri Sat"), 6),
        (pd.offsets.CustomBusinessDay(weekmask="Mon Wed Fri"), 3),
    ],
)
def test_the_spacing_gives_the_season_and_the_next_times(tmp_path, freq, season):
    times = pd.date_range("2019-01-01", periods=103, freq=freq)
    data = loaded(tmp_path, times[:100].delete(4), time="when")
    spacing = spacing_of(data.time, data.place)
    assert spacing.season == season and list(spacing.steps) == [0, 1, 2, 3, *range(5, 100)]
    assert list(as_moments(spacing.at(np.arange(103)).local)) == list(times)


def test_lags_are_those_of_pandas_whatever_the_order_of_the_rows(tmp_path):
    series = pd.Series(np.arange(30.0) ** 2, MONTHS)
    shuffled = series.sample(frac=1, random_state=0)
    data = loaded(tmp_path, shuffled.index, shuffled.to_numpy(), time="when", lags=[1, 2, 5], horizon=3)
    expected = np.column_stack([series.shift(back) for back in (3, 4, 7, 12)])[7:]
    np.testing.assert_array_equal(data.inputs[:, 1:], expected)
    np.testing.assert_array_equal(shuffled.to_numpy()[data.file_rows - 1], data.target)


def test_a_gap_gives_missing_lags_and_the_advice_fills_them(tmp_path):
    times, values = MONTHS.delete(10), np.delete(np.arange(30.0) ** 2, 10)
    dropping, filling = (
        loaded(tmp_path, times, values, time="when", lags=2, missing=how) for how in (None, "impute")
    )
    assert "dropped 2 rows" in dropping.warnings[0] and "line 12" in dropping.warnings[0]
    assert {121, 144}.isdisjoint(dropping.target)
    assert list(filling.inputs[filling.target == 144][0, 1:3]) == [121, 81]


def test_a_change_of_clocks_is_right_with_zones_and_named_without(tmp_path):
    times = pd.date_range("2021-10-30 20:00", periods=14, freq="h", tz="Europe/Berlin")
    data = loaded(tmp_path, times, np.arange(14) * 1.5, time="when", lags=1)
    np.testing.assert_array_equal(data.target - data.inputs[:, 1], 1.5)
    with pytest.raises(DataError, match=r"line 9.*2021-10-31T02:00.*clocks"):
        loaded(tmp_path, times.tz_localize(None), time="when", lags=1)


@pytest.mark.parametrize(
    ("times", "keys", "message"),
    [
        ([0, 2, 4, 6, 7, 9, 11, 13, 15], {"lags": 1}, "line 6.*evenly spaced"),
        (range(9), {"lags": 8}, "9 values, too few for a lag of 8"),
        (range(9), {"horizon": 2}, "needs `lags`"),
        (range(202301, 202310), {}, "date_format=%Y%m"),
        (list("abcabcabc"), {}, "dates or numbers"),
    ],
)
def test_a_series_that_cannot_be_lagged_says_why(tmp_path, times, keys, message):
    with pytest.raises((DataError, ConfigError), match=message):
        loaded(tmp_path, times, time="when", **keys)
