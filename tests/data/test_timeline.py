"""Which of a table's columns of dates puts its rows in order."""

import numpy as np
import pandas as pd
import pytest

import elmbench

DAYS = pd.Series(pd.date_range("2023-01-01", periods=40))


def table(**columns):
    return pd.DataFrame(columns).assign(y=np.arange(40) % 7 / 3).to_csv(index=False)


@pytest.mark.parametrize("seed", range(6))
def test_the_time_is_the_column_that_the_file_is_sorted_by_or_else_the_first(read, seed):
    rng = np.random.default_rng(seed)
    columns = {name: rng.permutation(DAYS) for name in ("paid", "sent", "made")}
    assert read(table(**columns), time=True).time.name == "paid"

    time = list(columns)[seed % 3]
    columns[time] = np.sort(rng.choice(DAYS, 40))[:: 1 if seed % 2 else -1]
    found = read(table(**columns), time=True)
    others = [name for name in columns if name != time]
    assert found.time.name == time and (np.diff(found.time.instants) >= 0).all()
    assert f"order of {time!r}, not of {others[0]!r}, {others[1]!r}" in found.warnings[0]
    assert f"--time {others[0]}" in found.warnings[0]
    assert read(table(**columns), time=others[0]).time.name == others[0]


def test_dates_that_are_all_equal_or_often_blank_are_passed_over(read):
    useless = {"printed": DAYS[0], "cancelled": DAYS.where(DAYS.index % 2 == 0)}
    shuffled = np.random.default_rng(0).permutation(DAYS)
    found = read(table(**useless, made=shuffled), time=True, missing="impute")
    assert found.time.name == "made" and found.rows == 40
    without = read(table(**useless), time=True, missing="impute")
    assert without.time is None and "taken as independent" in without.warnings[0]


def test_a_file_is_still_sorted_where_the_clocks_go_back(read):
    moments = pd.date_range("2023-10-28 20:00", periods=40, freq="20min", tz="UTC").tz_convert("Europe/Paris")
    shuffled = np.random.default_rng(0).permutation(DAYS)
    assert read(table(made=shuffled, taken=moments), time=True).time.name == "taken"


def test_a_second_column_of_dates_does_not_make_a_random_walk_look_learnable():
    days = pd.date_range("2023-01-01", periods=200)
    walks = np.random.default_rng(0).standard_normal((3, 200)).cumsum(axis=1)
    frame = pd.DataFrame({"day": days, "logged": days + pd.Timedelta(days=2)})
    frame = frame.assign(a=walks[0], b=walks[1], y=walks[2])

    def error(**keys):
        return elmbench.fit(frame, "y", "kernel-elm", jobs=1, progress=False, **keys).scores["rmse"]

    assert error() == error(time="day") > error(time=False)
