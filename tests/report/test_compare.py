import numpy as np
import pytest
from scipy import stats

from elmbench.errors import ConfigError, ResultsError
from elmbench.report.compare.display import comparison_tables
from elmbench.report.compare.merge import merge_runs
from elmbench.report.tables.render import render
from tests.helpers import cli, compared, read_csv
from tests.report.made_up import FORMULA, made_up_run, saved, with_manifest

RNG = np.random.default_rng(0)
GOOD, POOR, POORER = (RNG.normal(mean, 0.01, 12) for mean in (0.3, 0.32, 0.5))
TWO = {"d": {"good": GOOD, "poor": POOR}}


def text_of(run, **options):
    return " ".join(render(comparison_tables(compared(run, **options)), "text").split())


def test_the_command_agrees_with_scipy(tmp_path):
    run = made_up_run({"d": {"good": GOOD, FORMULA: POOR}, "e": {"good": GOOD, FORMULA: POORER}})
    rows = read_csv(
        cli("compare", saved(run, tmp_path / "r"), "--baseline", "good", "--format", "csv").stdout
    )
    assert list(rows)[:11] == "dataset model against difference low high p p_holm wins ties losses".split()  # noqa: SIM905
    first, second = rows.itertuples()
    error = stats.sem(POOR - GOOD) * np.sqrt(1 + 12 * 20 / 80)
    assert (first.model, first.against) == (f"'{FORMULA}", "good")
    assert (first.low, first.high) == pytest.approx(stats.t.interval(0.95, 11, np.mean(POOR - GOOD), error))
    assert first.p == pytest.approx(2 * stats.t.sf(np.mean(POOR - GOOD) / error, 11))
    assert (first.p_holm, second.p_holm) == (first.p, second.p)
    assert (second.wins, second.ties, second.losses) == (0, 0, 12)


@pytest.mark.parametrize("metric", ["mae", "r2"])
def test_the_better_model_wins_and_ranks_first_whichever_way_the_metric_runs(metric):
    run = made_up_run({name: {"poor": POORER, "good": GOOD} for name in "abcdef"})
    comparison = compared(run, metric)
    assert comparison.standings[0].friedman.mean_ranks.to_dict() == {"good": 1, "poor": 2}
    assert (comparison.pairs["model"] == "good").all() and (comparison.pairs["wins"] == 12).all()
    assert "12/0/0 better" in text_of(run, metric=metric)
    assert "too few" not in text_of(run, metric=metric).lower()


def test_a_pair_uses_the_repetitions_that_both_have():
    run = made_up_run({"d": {"a": [1, np.nan, 3, 4, 9], "b": [2, 2, 3, 1, None]}})
    (pair,) = compared(run).pairs.itertuples()
    assert (pair.wins, pair.ties, pair.losses, pair.difference) == (1, 1, 1, pytest.approx(-2 / 3))
    assert "Some fits of a, b failed or have not run" in text_of(run)


@pytest.mark.parametrize(
    ("errors", "protocol", "words"),
    [
        ({"d": {"a": [1.0], "b": [2.0]}}, {}, "Too few repetitions on d: a pair needs two"),
        ({"d": {"a": [1.0, None], "b": [None, 2.0]}}, {}, "a pair needs two in common"),
        (TWO, {"resample": False}, "one split of d, so there is no test"),
        (TWO, {"shuffle": False}, "one split of d, so there is no test"),
        ({"d": {"a": GOOD}}, {}, "Nothing to compare"),
        ({"d": {"a": [np.nan], "b": [None]}}, {}, "Nothing to compare"),
    ],
)
def test_no_p_is_given_where_none_would_mean_anything(errors, protocol, words):
    run = made_up_run(errors, **protocol)
    assert compared(run).pairs["p"].isna().all()
    assert words in text_of(run)


def test_folds_that_come_again_count_once():
    (pair,) = compared(made_up_run(TWO, folds=4, resample=False)).pairs.itertuples()
    by_fold = (POOR - GOOD).reshape(3, 4).mean(axis=0)
    t = stats.ttest_1samp(by_fold, 0).statistic / np.sqrt(1 + 4 * 20 / 80)
    assert (pair.splits, pair.p) == (4, pytest.approx(2 * stats.t.sf(t, 3)))


def test_few_data_sets_unranked_models_and_cheats_are_named():
    errors = {"d": {"a": GOOD, "b": POOR, "c": POORER}, "e": {"a": GOOD, "b": POOR}}
    text = text_of(made_up_run(errors, cheats={"a"}))
    assert "2 data sets are too few" in text
    assert "on every data set: c." in text
    assert "b a †" in text and "† Looks at the test set" in text


def test_a_grid_is_paired_at_equal_settings():
    options = {f"{m}{n}": (m, {"neurons": n}) for m in "ab" for n in range(11)}
    run = made_up_run({"d": dict.fromkeys(options, GOOD)}, options=options)
    expected = [[f"b (neurons={n})", f"a (neurons={n})"] for n in range(11)]
    for baseline in (None, "a"):
        assert compared(run, baseline=baseline).pairs[["model", "against"]].values.tolist() == expected
    assert len(compared(run, baseline="a (neurons=3)").pairs) == 21
    assert len(compared(run, models=["a"]).pairs) == 11 * 10 / 2


def test_a_wrong_baseline_is_refused():
    with pytest.raises(ConfigError, match="Did you mean 'good'"):
        compared(made_up_run(TWO), baseline="goood")
    with pytest.raises(ConfigError, match="no results"):
        compared(made_up_run({"d": {"a": [1.0], "b": [np.nan]}}), baseline="b")


def test_merged_runs_compare_as_one_run_would():
    parts = [made_up_run({"d": {"good": GOOD}}), made_up_run(TWO), made_up_run({"d": {"poorer": POORER}})]
    whole = made_up_run({"d": TWO["d"] | {"poorer": POORER}})
    assert compared(merge_runs(parts)).pairs.equals(compared(whole).pairs)


def test_one_table_under_two_names_merges():
    other = made_up_run({"mine": {"poor": POOR}})
    other = with_manifest(other, datasets=[other.dataset("mine").model_copy(update={"fingerprint": "ad"})])
    pairs = compared(merge_runs([made_up_run({"d": {"good": GOOD}}), other])).pairs
    assert pairs[["dataset", "model", "against"]].values.tolist() == [["d", "poor", "good"]]


def test_other_work_under_one_label_is_kept_apart():
    runs = [made_up_run({"d": {"mine": values}}, path) for path, values in (("old", GOOD), ("new", POOR))]
    assert compared(merge_runs(runs)).pairs[["model", "against"]].values.tolist() == [["mine [new]", "mine"]]


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (made_up_run(TWO, seed=1), r"seeds differ \(0 and 1\)"),
        (made_up_run(TWO, data="b"), "data differ"),
        (made_up_run({"e": TWO["d"]}), "no data set in common"),
        (made_up_run(TWO, train=0.7), r"protocols differ on d \(train: 0.5 and 0.7\)"),
    ],
)
def test_runs_with_other_splits_are_refused(other, words):
    with pytest.raises(ResultsError, match=words):
        merge_runs([made_up_run(TWO), other])
