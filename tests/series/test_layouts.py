"""`forecast` reads series as people keep them, and the option that a message offers does work."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import ConfigError, DataError
from tests.helpers import cli, read_csv

MONTHS, DAYS = pd.date_range("2020-01-01", periods=36, freq="MS"), pd.date_range("2024-01-01", periods=70)
COLUMNS = ["prediction", "low", "high"]


def forecast(table, steps=2, **options):
    return elmbench.forecast(table, steps, **{"jobs": 1, "progress": False} | options)


def wide(times=MONTHS, names=("north", "south", "east")):
    walks = np.random.default_rng(0).normal(0, 3, (len(times), len(names))).cumsum(axis=0)
    return pd.DataFrame(
        100 * np.arange(1, len(names) + 1) + walks.round(2), times.rename("when"), list(names)
    )


def long(**how):
    return wide(**how).reset_index().melt("when", var_name="shop", value_name="sales")


def following_advice(tmp_path, table, *options):
    """Run the command, and again with the option that its error offers."""
    table.to_csv(tmp_path / "t.csv", index=False)
    command = ["forecast", "t.csv", "--steps", 2, *options]
    message = cli(*command, cwd=tmp_path, status=2).stderr
    advice = re.search(r"\((--read .*?)\)[.,]|give (--.*?)(\. |$)", message.strip())
    return read_csv(cli(*command, *shlex.split(advice[1] or advice[2]), cwd=tmp_path).stdout)


def test_long_wide_and_across_give_one_forecast_and_the_command_gives_it_too(tmp_path):
    expected = forecast(long(), id="shop").table
    assert list(expected) == ["shop", "time", *COLUMNS] and expected["time"][0] == pd.Timestamp("2023-01-01")
    by_targets = forecast(wide(), target=["north", "south", "east"]).table
    assert list(by_targets["series"]) == list(expected["shop"]) == list(np.repeat(wide().columns, 2))
    across = wide().set_axis(MONTHS.strftime("%Y-%m")).T.rename_axis("shop").reset_index()
    for found in (by_targets, following_advice(tmp_path, long()), following_advice(tmp_path, across)):
        np.testing.assert_allclose(found[COLUMNS], expected[COLUMNS], rtol=1e-6)
    with pytest.raises(DataError, match="several columns of numbers: 'north', 'south', 'east'"):
        forecast(wide())


def test_a_card_names_its_own_columns_and_an_id_cannot_hide_a_column_of_the_output(shared_datasets):
    assert forecast("airline").table["time"][0] == "1961-01-01"
    with pytest.raises(DataError, match="column 'low' of its own"):
        forecast(long().rename(columns={"shop": "low"}), id="low")


def test_years_across_are_known_by_their_header(tmp_path):
    table = pd.DataFrame(
        [["A", *range(100, 120)], ["B", *range(300, 340, 2)]], columns=["land", *range(2000, 2020)]
    )
    found = following_advice(tmp_path, table)
    assert list(found["time"]) == [2020, 2021] * 2
    np.testing.assert_allclose(found["prediction"], [120, 121, 340, 342], rtol=0.01)


def test_no_forecast_moves_with_the_order_of_the_series_or_their_names():
    table = long(names=range(12))
    table = table.drop(table.index[[5, 40, 41, 107]])
    expected = forecast(table, id="shop")
    found = forecast(
        table.sample(frac=1, random_state=0).assign(shop=lambda own: 11 - own["shop"]), id="shop"
    )
    again = found.table.sort_values(["shop", "time"], ascending=[False, True])
    np.testing.assert_array_equal(again[COLUMNS], expected.table[COLUMNS])
    assert found.scores == pytest.approx(expected.scores)


def test_no_forecast_moves_with_the_jobs():
    table = long(times=MONTHS[:12], names=range(600))
    pd.testing.assert_frame_equal(
        *(forecast(table, id="shop", jobs=jobs).table for jobs in (1, 2)), check_exact=True
    )


@pytest.mark.parametrize("model", ["auto", "naive"])
def test_a_short_or_broken_series_is_named_and_the_others_are_forecast(tmp_path, model):
    names = ["fine", "short", "word", "twice", "uneven", "undated", "007", "NA", "=1+1", "b", "c"]
    table = long(names=names).astype(str)
    table = table[(table["shop"] != "short") | (table["when"] < "2020-04")]
    table.loc[2 * 36 + 5, "sales"] = "closed"
    table.loc[[3 * 36 + 5, 4 * 36 + 5, 5 * 36 + 5], "when"] = "2020-01-01", "2020-06-17", "2020-13-45"
    table.to_csv(tmp_path / "t.csv", index=False)
    done = cli("forecast", "t.csv", "--steps", 1, "--id", "shop", "--model", model, cwd=tmp_path)
    assert [line.split(",")[0] for line in done.stdout.split()] == [
        "shop",
        "fine",
        "007",
        "NA",
        "'=1+1",
        "b",
        "c",
    ]
    reasons = ["only 3 values", "line 46: 'closed'", "as it is at", "evenly spaced", "not a date"]
    assert all(
        re.search(f"'{name}' is left out.*{why}", done.stderr)
        for name, why in zip(names[1:], reasons, strict=False)
    )


def test_series_keep_their_own_spacing_and_end():
    daily, monthly = (
        long(times=DAYS, names=["a", "b"]),
        long(times=pd.date_range("2023-01-01", periods=14, freq="MS"), names=["m"]),
    )
    found = forecast(pd.concat([daily[:-5], monthly]), 1, id="shop").table
    assert list(found["time"].astype(str)) == ["2024-03-11", "2024-03-06", "2024-03-01"]


@pytest.mark.parametrize("count", [4, 5, 9])
def test_four_values_are_enough_for_any_number_of_steps(count):
    found = forecast(wide()[["north"]][:count], 30).table
    assert len(found) == 30 and (np.diff(found[["low", "prediction", "high"]]) > 0).all()
    with pytest.raises(DataError, match="only 3 values"):
        forecast(wide()[["north"]][:3])


HOURS = pd.date_range("2024-03-04", periods=96, freq="h")


@pytest.mark.parametrize(
    ("columns", "following"),
    [
        ({"month": MONTHS.month, "year": MONTHS.year}, "2023-01-01"),
        ({"Year": MONTHS.year, "Month": MONTHS.strftime("%b")}, "2023-01-01"),
        ({"year": MONTHS.year[::3], "quarter": MONTHS.quarter[::3]}, "2023-01-01"),
        ({"year": DAYS.year, "month": DAYS.month, "day": DAYS.day}, "2024-03-11"),
        ({"Date": HOURS.date, "Time": HOURS.time}, "2024-03-08T00:00:00"),
        ({"date": HOURS.date, "hour": HOURS.hour + 1}, "2024-03-08T01:00:00"),
    ],
)
def test_a_time_in_several_columns_is_joined(tmp_path, columns, following):
    table = pd.DataFrame(columns).assign(y=lambda own: np.sin(own.index) + 5)
    assert following_advice(tmp_path, table)["time"][0] == following


def test_unix_times_and_dotted_months_give_dates(tmp_path):
    for unit in ("s", "ms", "ns"):
        table = pd.DataFrame({"ds": HOURS.as_unit(unit).asi8, "y": np.sin(np.arange(96))})
        assert forecast(table, time="ds").table["time"][0] == "2024-03-08T00:00:00"
    table = pd.DataFrame({"t": MONTHS.strftime("%Y.%m"), "y": np.sin(np.arange(36))})
    assert following_advice(tmp_path, table, "--time", "t")["time"][0] == "2023-01-01"


@pytest.mark.parametrize("zone", ["Europe/London", "America/New_York", "Australia/Sydney"])
@pytest.mark.parametrize(
    ("freq", "count", "in_utc"),
    [
        ("D", 120, True),
        ("B", 90, True),
        ("MS", 41, True),
        ("6h", 480, False),
        ("6h", 480, True),
        ("3h", 960, False),
    ],
)
def test_the_last_spacing_goes_on_exactly_after_a_change_of_the_clocks(zone, freq, count, in_utc):
    times = pd.date_range("2021-01-01", periods=count + 3, freq=freq)
    times = times.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
    times = times.tz_convert("UTC") if in_utc else times
    table = pd.DataFrame({"t": times[:count].astype(str), "y": np.sin(np.arange(count))})
    found = forecast(table, 3, model="kalman-committee", options={"filters": 4, "neurons": 0})
    assert list(pd.to_datetime(found.table["time"])) == list(times[count:])


def test_rows_are_combined_as_pandas_resamples_them_and_a_part_of_a_period_is_left_out(tmp_path, caplog):
    rng = np.random.default_rng(0)
    orders = pd.DataFrame({"when": DAYS[rng.integers(0, 70, 200)], "total": rng.uniform(5, 50, 200).round(2)})
    by_day = orders.resample("D", on="when")
    for found, expected in (
        (following_advice(tmp_path, orders), by_day.sum()),
        (forecast(orders, every="day", combine="mean").table, by_day.mean()),
    ):
        np.testing.assert_allclose(found[COLUMNS], forecast(expected).table[COLUMNS], rtol=1e-6)
    weekly = forecast(pd.DataFrame({"day": DAYS[:-3], "y": 10.0}), every="week").table
    assert weekly["time"][0] == DAYS[-7] and weekly["prediction"][0] == pytest.approx(70)
    assert "only a part of the week from 2024-03-04" in caplog.text


@pytest.mark.parametrize("share", [0.05, 0.3, 0.7])
def test_absent_days_are_unknown_unless_many_counts_are_absent_which_needs_a_choice(tmp_path, share):
    rng = np.random.default_rng(1)
    days = pd.date_range("2023-01-01", periods=300)
    table = pd.DataFrame({"day": days, "units": rng.integers(4, 7, 300)})[rng.random(300) > share]
    unknown = forecast(table, gaps=None if share < 0.1 else "unknown").table
    np.testing.assert_allclose(unknown["prediction"], 5, rtol=0.1)
    if share > 0.1:
        zero = (
            following_advice(tmp_path, table.assign(day=table["day"].astype(str)))
            if share < 0.5
            else forecast(table, gaps="zero").table
        )
        np.testing.assert_allclose(zero["prediction"], 5 * (1 - share), rtol=0.45)
        with pytest.raises(DataError, match=r"--gaps zero.*--gaps unknown"):
            forecast(table)


def shops():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"day": np.tile(DAYS, 2), "shop": np.repeat([1, 2], 70)})
    table["offer"], table["open"] = rng.choice(["0", "flyer"], 140), (rng.random(140) > 0.1) * 1
    table.loc[table["day"] >= DAYS[-2], "open"] = [0, 1, 1, 1]
    means = 100 * table["shop"] * table["open"] * np.where(table["offer"] == "flyer", 1.5, 1)
    table["sales"] = means * rng.normal(1, 0.03, 140)
    is_past = table["day"] < DAYS[-2]
    return table[is_past], table[~is_past].drop(columns="sales"), means[~is_past]


def test_a_plan_gives_offers_their_effect_and_a_closed_day_nothing(tmp_path):
    past, plan, means = shops()
    past.to_csv(tmp_path / "t.csv", index=False)
    plan[::-1].assign(day=plan["day"][::-1].dt.strftime("%d %b %Y")).to_excel(
        tmp_path / "plan.xlsx", index=False
    )
    command = ["forecast", "t.csv", "--steps", 2, "--id", "shop", "--future", "plan.xlsx"]
    found = read_csv(cli(*command, cwd=tmp_path).stdout)
    np.testing.assert_allclose(found["prediction"], means, rtol=0.04)
    assert found["high"][0] == 0
    assert "is an input" in cli(*command, "--out", "plan.xlsx", "--force", cwd=tmp_path, status=2).stderr
    by_lags = forecast(past, id="shop", future=plan, model="ridge").table
    np.testing.assert_allclose(by_lags["prediction"], means, atol=40)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda plan: plan[:2], "no row for the series '2'"),
        (lambda plan: plan[:3], "no row for 2024-03-10 of the series '2'"),
        (lambda plan: pd.concat([plan, plan]), "several rows for 2024-03-09"),
        (lambda plan: plan.assign(open=[1, None, 1, 1]), "row 2: an input is empty"),
        (lambda plan: plan.assign(rain=1), "'rain' is not a column"),
        (lambda plan: plan.drop(columns="day"), "no column 'day'"),
    ],
)
def test_a_plan_that_lacks_something_names_it(change, message):
    past, plan, _ = shops()
    with pytest.raises(DataError, match=message):
        forecast(past, id="shop", future=change(plan))


def test_holidays_that_move_are_learnt():
    days = pd.date_range("2021-01-01", "2024-04-01")
    easter_mondays = pd.to_datetime(["2021-04-05", "2022-04-18", "2023-04-10", "2024-04-01"])
    values = np.random.default_rng(0).normal(100, 3, len(days)) - 60 * days.isin(easter_mondays)
    table, how = (
        pd.DataFrame({"day": days, "y": values})[:-2],
        {"model": "kalman-committee", "options": {"filters": 16}},
    )
    np.testing.assert_allclose(forecast(table, holidays="de", **how).table["prediction"], [100, 40], atol=8)
    with pytest.raises(ConfigError, match="Did you mean 'BY'"):
        forecast(table, holidays="DE-BYY")


def test_a_bound_is_given_a_number_by_the_advice(tmp_path):
    table = pd.DataFrame({"month": MONTHS, "interest": ["<1"] * 4 + list(range(1, 33))})
    assert following_advice(tmp_path, table)["prediction"][0] == pytest.approx(33, rel=0.05)


@pytest.mark.parametrize("model", ["auto", "ridge"])
def test_nothing_is_below_zero_where_no_value_was(model):
    table = pd.DataFrame({"day": DAYS[:40], "y": 400 - 10 * np.arange(40) + np.sin(np.arange(40))})
    assert forecast(table, 7, model=model).table[COLUMNS].min(axis=None) >= 0
    assert forecast(table.assign(y=table["y"] - 20), 7, model=model).table["prediction"].min() < -40


def test_large_values_are_printed_with_the_digits_of_their_interval(tmp_path):
    (wide()[["north"]] / 100 + 123456789).to_csv(tmp_path / "t.csv")
    found = read_csv(cli("forecast", "t.csv", "--steps", 2, cwd=tmp_path).stdout)
    expected = forecast(tmp_path / "t.csv").table
    np.testing.assert_allclose(found["high"] - found["low"], expected["high"] - expected["low"], rtol=0.02)


def test_the_scores_and_the_page_of_many_series(tmp_path):
    long(names=["<b>&", *range(11)])[:-33].to_csv(tmp_path / "t.csv", index=False)
    command = ["forecast", "t.csv", "--steps", 3, "--id", "shop", "--json"]
    assert "--out" in cli(*command, cwd=tmp_path, status=2).stderr
    done = cli(*command, "--out", "f.csv", "--report", "f.html", cwd=tmp_path)
    found = forecast(tmp_path / "t.csv", 3, id="shop")
    assert json.loads(done.stdout) == found.scores and list(found.scores) == [
        "mae",
        "naive_mae",
        "coverage",
        "useful",
    ]
    assert sum("series" in line for line in done.stderr.splitlines()) == 2 and list(found.left_out) == ["10"]
    page = (tmp_path / "f.html").read_text()
    assert (
        page.count("<img") == 3 and "forecast worst" in page and "only 3 values" in page and "<b>" not in page
    )
    assert (
        "is already here"
        in cli(*command, "--out", "g.csv", "--report", "f.csv", cwd=tmp_path, status=2).stderr
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"steps": 0}, "--steps should be greater"),
        ({"every": "fortnight"}, "--every should be 'hour'"),
        ({"combine": "mean"}, "give --every too"),
        ({"across": True, "time": "when"}, "leave out --time"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(ConfigError, match=message):
        forecast(long(), **options)
