"""What is left of a score that was tuned on the test rows; and how data sets and levels enter the tests."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from elmbench.report.compare.tunings import find_tunings
from tests.helpers import compared, read_csv, run_here
from tests.report.made_up import command, made_up_run, saved, with_manifest
from tests.report.test_summary import flat

# Errors when tuned on the test rows, and on training rows.
ERRORS = {"new": (0.10, 0.32), "old": (0.25, 0.30)}


def both_tunings(sets=3, rivals=None, label="{}"):
    options = {
        f"{model} {tuning}": (
            label.format(model, tuning),
            {"which": model, "select": tuning, "select_from": {"C": [1, 2]}},
        )
        for model in ERRORS
        for tuning in ("test", "cv")
    }
    values = dict(zip(options, np.ravel(list(ERRORS.values())), strict=True)) | (rivals or {})
    errors = {f"d{n}": {name: [value + n / 10] * 2 for name, value in values.items()} for n in range(sets)}
    return made_up_run(errors, options=options, cheats={"new test", "old test"})


def test_compare_says_in_a_line_what_is_left_of_the_score_and_the_lead(tmp_path):
    folder = saved(both_tunings(), tmp_path / "run")
    line = (
        "the median test MAE of new averaged over 3 data sets goes from 0.200 † to 0.420, "
        "and its lead over the best other model from +0.150 † to −0.020."
    )
    for options in ([], ["--all"], ["--summary"]):
        assert line in flat(command("compare", folder, *options))
    assert "old 0.350 0.400 +0.050 −0.150 +0.020" in flat(command("compare", folder))
    assert "MAE of old averaged over 3 data sets goes from 0.350 †" in flat(
        command("compare", folder, "--baseline", "old")
    )
    assert "goes from" not in flat(
        command("compare", folder, "--model", "new (select=test)", "--model", "old (select=cv)")
    )


@pytest.mark.parametrize("metric", ["mae", "r2"])
def test_a_model_with_one_tuning_is_a_rival_under_both_and_twins_may_have_two_labels(metric):
    run = both_tunings(1, {"plain": 0.2}, "{}-{}")
    tunings = find_tunings(compared(run, metric).standings[0])
    leads = [0.2 - 0.1, 0.2 - 0.32] if metric == "mae" else [0.2**2 - 0.1**2, 0.2**2 - 0.32**2]
    assert list(tunings.scores.index) == ["new-cv", "old-cv"]
    assert list(tunings.leads.loc["new-cv"]) == pytest.approx(leads)


def test_a_report_on_many_data_sets_leads_with_the_findings_and_folds_away_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr("elmbench.report.page._MANY_DATASETS", 4)
    command("report", saved(both_tunings(5), tmp_path / "run"), "--out", tmp_path / "report", "--alpha", 0.2)
    page = (tmp_path / "report" / "index.html").read_text("utf-8")
    summary = page[: page.index('<section id="tables">')]
    assert "goes from 0.300 † to 0.520" in summary and "at the 20% level" in summary
    assert (
        summary.index("Mean rank")
        < summary.index("<details><summary>Median test MAE")
        < summary.index(">d0<")
    )
    assert "curve-select" not in page
    assert "tunings.pdf" in summary and "ranks.pdf" in summary
    assert page.index("a figure for each of 5 data sets") < page.index("errors-d0.pdf")
    assert "new (select=test)<" not in page and "new (select=test) †<" in page


def test_alpha_sets_a_pairs_interval_and_its_verdict(tmp_path):
    noise = stats.zscore(np.random.default_rng(0).normal(size=10), ddof=1) / 100
    error = np.sqrt(1 / 10 + 20 / 80) / 100
    gap = stats.t.isf(0.07 / 2, 9) * error
    folder = saved(made_up_run({"d": {"a": [0.5] * 10, "b": 0.5 + gap + noise}}), tmp_path / "run")
    (pair,) = read_csv(command("compare", folder, "--alpha", 0.1, "--format", "csv")).itertuples()
    assert (pair.low, pair.high) == pytest.approx(stats.t.interval(0.9, 9, gap, error))
    text = flat(command("compare", folder, "--alpha", 0.1, "--all"))
    assert "at 10% with Holm's correction, a is better than b" in text and "its 90% interval" in text
    assert "a is not shown to differ from b" in flat(command("compare", folder))


def as_series(run, entries):
    datasets = [info.model_copy(update={"entry": entries[info.name]}) for info in run.manifest.datasets]
    return with_manifest(run, datasets=datasets)


@pytest.mark.parametrize(("series", "horizons"), [(1, 8), (2, 4), (8, 1), (6, 3)])
def test_the_horizons_of_a_series_count_as_one_data_set(series, horizons):
    entries = {
        f"s{n}:h{h}": {"path": "all.csv", "target": f"s{n}", "lags": 3, "horizon": h}
        for n in range(series)
        for h in range(1, horizons + 1)
    }
    errors = {name: {"a": [1.0], "b": [1.1 + position / 100]} for position, name in enumerate(entries)}
    (standings,) = compared(as_series(made_up_run(errors), entries), baseline="b").standings
    row = standings.tests.loc["a"]
    assert row["wins"] == len(standings.friedman.ranks) == series
    expected = 2 / 2**series if series > 1 else np.nan
    assert list(standings.tests[["p_wilcoxon", "p_sign"]].loc["a"]) == pytest.approx(
        [expected] * 2, nan_ok=True
    )


def test_a_run_of_one_series_at_six_horizons_claims_nothing_over_data_sets(tmp_path):
    wave = np.sin(np.arange(120) * 0.9) + np.random.default_rng(0).normal(0, 0.02, 120)
    pd.DataFrame({"t": range(120), "y": wave}).to_csv(tmp_path / "wave.csv", index=False)
    entry = {"path": str(tmp_path / "wave.csv"), "time": "t", "lags": 4, "horizon": [1, 2, 3, 4, 5, 6]}
    run = run_here({"repetitions": 1, "datasets": [entry], "models": ["naive", "ridge"]}, tmp_path / "run")
    text = flat(command("compare", run.path))
    assert "0/0/1" in text and "Wilcoxon p" not in text
    assert "a series counts once, by the mean over its horizons: wave (6 horizons)" in text
    assert "wave:h6" in command("compare", run.path, "--summary")
