"""A pair has one verdict, and whatever a result lacks or leans on is said."""

import numpy as np
import pandas as pd
import pytest

from elmbench.report.compare.statistics import holm
from elmbench.report.tables.chosen import edge_warnings, find_choices
from tests.helpers import compared, run_here
from tests.report.made_up import command, made_up_run, with_entries
from tests.report.test_summary import flat


def drawn_run(seed, models, options=None):
    rng = np.random.default_rng(seed)
    errors = {f"d{n}": {m: rng.normal(rng.normal(1, 0.1), 0.05, 8) for m in models} for n in range(3)}
    return made_up_run(errors, options=options)


def verdicts(comparison):
    """Each pair's corrected p, whichever way round it is shown."""
    return {
        (row.dataset, frozenset([row.model, row.against])): row.p_holm
        for row in comparison.pairs.itertuples()
    }


@pytest.mark.parametrize("seed", range(4))
def test_no_choice_of_what_to_show_changes_a_pairs_verdict(seed):
    run = drawn_run(seed, "abcde")
    whole = compared(run)
    assert list(whole.pairs.loc["d1", "p_holm"]) == list(holm(whole.pairs.loc["d1", "p"].to_numpy()))
    for shown in ({}, {"datasets": ["d1"]}, {"baseline": "c"}, {"models": ["a", "d"]}):
        part = compared(run, **shown)
        assert verdicts(part).items() <= verdicts(whole).items()
        (standings,) = part.standings
        for cell, outcome in standings.outcomes.items():
            assert bool(outcome) == (
                verdicts(whole)[cell.dataset, frozenset([cell.model, standings.baseline.name])] < 0.05
            )


def test_in_a_large_grid_an_unusual_pair_has_one_verdict_too():
    options = {f"{m}{n}": (m, {"neurons": n}) for m in "ab" for n in range(11)}
    run, pair = drawn_run(0, options, options), ["a (neurons=3)", "b (neurons=5)"]
    alone = compared(run, models=pair)
    assert verdicts(alone).items() <= verdicts(compared(run, baseline=pair[0])).items()
    assert (alone.pairs["p_holm"] > alone.pairs["p"]).all()


def test_compare_names_a_model_that_lacks_the_metric(tmp_path, caplog):
    config = {"repetitions": 2, "datasets": ["sinc"], "models": ["ridge", "elm", "bayes-elm"]}
    run = run_here(
        config | {"metrics": ["log_likelihood"], "protocol": {"subsample": 150, "max_test": 50}}, tmp_path
    )
    asked = ["compare", run.path, "--metric", "log_likelihood"]
    for more in ([], ["--all"]):
        text = flat(command(*asked, *more))
        assert "Left out, with no test log-likelihood:" in text and "elm on sinc" in text
        assert "the model gives no intervals" in text
    command(*asked, "--summary", "--format", "csv")
    assert "elm on sinc" in caplog.text


def test_a_score_that_some_repetitions_lack_is_marked_and_its_cause_is_given(tmp_path):
    """The season repeats exactly until the second of four origins."""
    values = np.tile([3.0, 8, 1, 5], 25) + np.r_[np.zeros(72), np.random.default_rng(0).normal(size=28)]
    pd.DataFrame({"t": range(100), "y": values}).to_csv(tmp_path / "s.csv", index=False)
    config = {
        "datasets": [{"path": str(tmp_path / "s.csv"), "time": "t", "lags": 4, "season": 4}],
        "protocol": {"train": 60, "origins": 4},
        "models": ["naive", "seasonal-naive"],
        "table": {"metric": "mase", "stat": "mean"},
    }
    run = run_here(config, tmp_path / "run")
    for words in (["table"], ["compare", "--summary"]):
        text = flat(command(*words, run.path))
        assert "[2]" in text and "Only n of the 4 repetitions have this score" in text
        assert "not defined for 4 fits of naive" in text and "the divisor is 0" in text
    assert "[2]" not in command("table", run.path, "--metric", "mae")
    assert "not defined" not in flat(command("table", run.path, "--metric", "mae"))


@pytest.mark.parametrize(("repetitions", "sets"), [(3, 1), (1, 3)])
@pytest.mark.parametrize(("costs", "is_said"), [([1e-6, 1e-5, 1e-4], True), ([1e-6, 1, 1e12], False)])
def test_a_run_says_when_select_mostly_chooses_an_edge(tmp_path, caplog, repetitions, sets, costs, is_said):
    config = {
        "repetitions": repetitions,
        "datasets": [{"name": f"d{n}", "card": "diabetes", "drop": [n + 1]} for n in range(sets)],
        "protocol": {"subsample": 60},
        "models": [{"model": "ridge-elm", "neurons": 50, "C": costs, "select": "loo"}],
    }
    run_here(config, tmp_path)
    assert ("ridge-elm mostly chose its largest C, 0.0001" in caplog.text) == is_said
    assert ("edge of its grid" in caplog.text) == is_said


def test_one_data_set_at_the_edge_is_left_to_the_table_of_choices():
    options = {"a": ("a", {"select": "cv", "select_from": {"C": [1, 10, 100]}})}
    run = made_up_run(
        {"odd": {"a": [9.0] * 3}, "d": {"a": [1.0] * 3}, "e": {"a": [1.0] * 3}}, options=options
    )
    run = with_entries(run, lambda entry: {"selected": {"C": 100 if entry["test_mae"] > 1 else 10}})
    (warning,) = edge_warnings(run, choices := find_choices(run.cells))
    assert "largest C, 100, on odd." in warning and edge_warnings(run, choices, each_dataset=False) == []
