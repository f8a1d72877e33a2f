import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from elmbench.report.compare.statistics import datasets_needed, iman_davenport, wilcoxon_p
from elmbench.results.manifest import MetricInfo
from tests.helpers import compared
from tests.report.made_up import FORMULA, MARKUP, command, made_up_run, saved, with_entries, with_manifest

# Demšar, JMLR 7 (2006), Table 6: the AUC of four variants of C4.5 on 14 data sets, in thousandths.
# On the 13th, the paper's ranks part two values that it prints alike.
AUC = [
    *([763, 768, 771, 798], [599, 591, 590, 569], [954, 971, 968, 967], [628, 661, 654, 657]),
    *([882, 888, 886, 898], [936, 931, 916, 931], [661, 668, 609, 685], [583, 583, 563, 625]),
    *([775, 838, 866, 875], [1000] * 4, [940, 962, 965, 962], [619, 666, 614, 669]),
    *([972, 981, 975.1, 975], [957, 978, 946, 970]),
]
NOISE = np.random.default_rng(0).normal(0, 0.002, (3, 10))


def study(sets=8, **options):
    """`mine` beats `rival` everywhere, and `twin` differs from it by noise alone."""
    errors = {
        f"d{n}": {
            "rival": 0.5 + 0.02 * n + NOISE[0],
            "mine": 0.4 + NOISE[1],
            "twin": 0.4 + NOISE[2] * (-1) ** n,
        }
        for n in range(sets)
    }
    return made_up_run(errors, **options)


def summary(run, folder, *options):
    return command("compare", saved(run, folder / "run"), "--summary", *options)


def summary_csv(run, folder, *options):
    return pd.read_csv(io.StringIO(summary(run, folder, "--format", "csv", *options))).set_index("model")


def flat(text):
    return " ".join(text.split())


def test_demsars_worked_example(tmp_path):
    run = made_up_run(
        {f"d{n}": {m: [1000 - v] for m, v in zip("abcd", row, strict=True)} for n, row in enumerate(AUC)}
    )
    rows, ranking = summary_csv(run, tmp_path, "--baseline", "a"), compared(run).standings[0].friedman
    assert list(rows["mean_rank"]) == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    assert list(rows.loc["b", "wins":"losses"]) == [10, 2, 2]
    assert ranking.critical == pytest.approx(1.25, abs=5e-3)
    assert ranking.chi_squared == pytest.approx(stats.friedmanchisquare(*np.transpose(AUC)).statistic)
    # The paper does not correct for its ties: three pairs, and one set on which all four tie.
    uncorrected = ranking.chi_squared * (1 - (3 * 6 + 60) / (14 * 60))
    f_test = iman_davenport(uncorrected, 4, 14)
    assert (uncorrected, f_test.statistic) == pytest.approx((9.28, 3.69), abs=5e-3)
    assert f_test.degrees == (3, 39) and f_test.p == pytest.approx(stats.f.sf(3.69, 3, 39), rel=0.01)


def test_wilcoxon_against_every_assignment_of_signs():
    differences = np.random.default_rng(3).normal(0.6, 1, 9)
    ranks = stats.rankdata(np.abs(differences))
    sums = np.abs(np.array(list(product([-1, 1], repeat=9))) @ ranks)
    assert wilcoxon_p(differences) == pytest.approx(np.mean(sums >= abs(np.sign(differences) @ ranks)))
    assert wilcoxon_p(np.zeros(7)) == 1


@pytest.mark.parametrize("tests", [1, 2, 7, 24])
def test_the_data_sets_needed_are_the_fewest_that_can_reach_the_level(tests):
    enough, fewer = (tests * wilcoxon_p(np.arange(1.0, datasets_needed(tests) + more)) for more in (1, 0))
    assert enough < 0.05 <= fewer


@pytest.mark.parametrize("metric", ["mae", "r2"])
def test_eight_wins_of_eight_whichever_way_the_metric_runs(tmp_path, metric):
    rows = summary_csv(study(), tmp_path, "--baseline", "rival", "--metric", metric)
    assert list(rows)[:6] == ["mean_rank", "wins", "ties", "losses", "p_wilcoxon", "p_holm"]
    assert list(rows.loc["mine", "wins":"p_holm"]) == [8, 0, 0, 2 / 2**8, 4 / 2**8]
    assert rows.at["rival", "mean_rank"] == 3 and rows.loc["rival", "wins":"p_holm"].isna().all()
    text = flat(
        command("compare", tmp_path / "run", "--metric", metric, "--model", "mine", "--baseline", "rival")
    )
    assert text.startswith("study: mine has the best mean rank")
    assert "mine beats rival on 8 of 8 (Wilcoxon p = 0.008)." in text[:200]


def test_on_one_data_set_the_conclusion_is_the_paired_tests(tmp_path):
    text = flat(command("compare", saved(study(1), tmp_path / "run"), "--baseline", "mine"))
    assert "corrected t-test at 5% with Holm's correction, mine is better than rival." in text[:200]


def test_among_many_models_the_conclusion_counts_those_that_differ(tmp_path):
    errors = {f"d{n}": {f"m{m}": [1 + n + m * (n + 1) / 100] for m in range(5)} for n in range(8)}
    text = flat(command("compare", saved(made_up_run(errors), tmp_path / "run"), "--baseline", "m1"))
    assert "m1 is better than 3 of the 4 others and worse than m0." in text[:250]


def test_the_table_has_means_marks_and_tests(tmp_path):
    text = flat(summary(study(), tmp_path, "--baseline", "mine", "--stat", "mean", "--digits", "4"))
    rival, mine, twin = (pd.Series(values) for values in (0.5 + NOISE[0], 0.4 + NOISE[1], 0.4 + NOISE[2]))
    entries = [f"{values.mean():.4f} ± {values.std():.4f}" for values in (rival, mine, twin)]
    assert f"d0 {entries[0]} − {entries[1]} {entries[2]} ≈" in text.replace("*", "")
    assert "W/T/L 0/0/8 baseline" in text and "2 degrees of freedom" in text and "F(2, 14)" in text
    assert "too few" not in text


@pytest.mark.parametrize(
    ("sets", "words"), [(1, "One data set is"), (5, "5 data sets are"), (6, "once it is corrected")]
)
def test_too_few_data_sets_are_said_to_be(tmp_path, sets, words):
    text = flat(summary(study(sets), tmp_path))
    assert words in text and "too few for Wilcoxon's" in text
    assert ("p (Holm)" in text) == (sets == 6) and ("Friedman's χ²" in text) == (sets >= 5)


def test_ranks_follow_the_tables_statistic_unless_told(tmp_path):
    run = made_up_run({name: {"erratic": [0.1, 0.1, 9.0], "steady": [0.2] * 3} for name in "de"})
    folder = saved(with_manifest(run, tables=[{"stat": "mean"}]), tmp_path / "run")
    assert "steady has the best mean rank" in (text := flat(command("compare", folder, "--all")))
    assert "ranks by mean test MAE" in text
    assert "erratic has the best" in flat(command("compare", folder, "--stat", "median"))


def mixed_units(**protocol):
    """The gaps' order by size is turned round by the data sets' units."""
    gaps = np.array([-0.011, -0.019, 0.032, 0.041, 0.057, 0.06, 0.075])
    run = made_up_run(
        {f"d{n}": {"a": [1 + n + gap], "b": [1.0 + n]} for n, gap in enumerate(gaps)}, **protocol
    )
    for tasks in run.records.by_cell.values():
        tasks[1]["target_unit"] = 10.0 ** -int(tasks[1]["dataset"][1])
    return run, gaps


def test_wilcoxon_takes_scaled_errors_whatever_is_shown(tmp_path):
    run, gaps = mixed_units()
    rows = summary_csv(run, tmp_path, "--units", "original", "--baseline", "b")
    assert rows.at["a", "p_wilcoxon"] == stats.wilcoxon(gaps).pvalue
    assert stats.wilcoxon(gaps).pvalue != stats.wilcoxon(gaps / 10.0 ** np.arange(7)).pvalue


@pytest.mark.parametrize("metric", ["mae", "own"])
def test_without_a_common_unit_wilcoxon_takes_relative_differences(tmp_path, metric):
    run, gaps = mixed_units(scale="none")
    run = with_entries(run, lambda entry: {"test_own@1": entry["test_mae"]})
    run = with_manifest(
        run, metrics=[*run.manifest.metrics, MetricInfo(name="own", key="test_own@1", title="own")]
    )
    rows = summary_csv(run, tmp_path, "--metric", metric, "--baseline", "b")
    assert rows.at["a", "p_wilcoxon"] == stats.wilcoxon(gaps / (np.arange(1, 8) + gaps / 2)).pvalue
    assert rows.at["a", "p_wilcoxon"] != stats.wilcoxon(gaps).pvalue
    assert "relative differences" in flat(
        command("compare", tmp_path / "run", "--summary", "--metric", metric)
    )


def test_gaps_and_cheats_are_marked_and_a_cheat_is_not_the_default_baseline(tmp_path):
    errors = {
        "d": {"a": [1.0, 1.0], "b": [2.0, np.nan], "c": [3.0, 3.0]},
        "e": {"a": [1.0, 1.0], "b": [2.0, 2.0], "c": [np.nan] * 2},
    }
    text = flat(summary(made_up_run(errors, cheats={"a"}), tmp_path))
    assert "a † b c" in text and "2.000 [1]" in text and "Mean rank *1.00 2.00 –" in text
    assert "W/T/L 2/0/0 baseline 0/0/1" in text and "c failed on e in 2 fits" in text


def test_what_has_no_result_at_all_is_named(tmp_path):
    run = made_up_run({"d": {"a": [1.0], "b": [None]}, "e": {"a": [None]}})
    assert "No test MAE for b, e." in summary(run, tmp_path)


def test_large_grids_are_ranked_by_model_and_not_by_their_luckiest_cell():
    options = {f"{m}{n}": (m, {"neurons": n}) for m in "ab" for n in range(11)}
    errors = {label: [0.1 if label == "a3" else 0.5 if label[0] == "a" else 0.4] for label in options}
    run = made_up_run(dict.fromkeys("de", errors), options=options)
    assert compared(run).standings[0].friedman.mean_ranks.to_dict() == {"b": 1, "a": 2}
    assert list(compared(run, baseline="a (neurons=3)").standings[0].friedman.ranks) == [
        "a (neurons=3)",
        "b",
        "a",
    ]


def test_names_reach_compare_and_the_csv_keeps_the_labels(tmp_path):
    run = with_manifest(study(), tables=[{"names": {"mine": "Ours", "twin": "Ours", "d0": "First"}}])
    text = command("compare", saved(run, tmp_path / "named"), "--baseline", "Ours (mine)", "--all")
    assert "First: paired differences" in text and "Ours (twin)" in text and "d0" not in text
    assert list(summary_csv(run, tmp_path).index) == ["rival", "mine", "twin"]


def test_labels_stay_text_and_the_latex_has_one_labelled_float(tmp_path):
    run = made_up_run({name: {MARKUP: [1.0, 1.1], FORMULA: [2.0, 2.2]} for name in (MARKUP, "e")})
    source = summary(with_manifest(run, name="a}b #1"), tmp_path, "--format", "latex")
    assert r"\label{tab:summary-a-b-1}" in source and source.count(r"\begin{table") == 1
    assert not set("<>|") & set(source) and "5%" not in source
    assert f"\n'{FORMULA}," in command("compare", tmp_path / "run", "--summary", "--format", "csv")


def test_a_summary_of_35_data_sets_and_25_models_loses_no_value(tmp_path):
    errors = {f"set{d}": {f"model{m}": [m + 1 + (d + 1) / 1000] for m in range(25)} for d in range(35)}
    source = summary(made_up_run(errors), tmp_path, "--format", "latex")
    assert all(f"{value:.3f}" in source for models in errors.values() for (value,) in models.values())
    assert source.count(r"\label") == 1
    assert max(map(len, command("compare", tmp_path / "run", "--summary").splitlines())) <= 120


def against_b(gaps):
    """A run in which a's error is above b's by each gap."""
    return made_up_run({f"d{n}": {"a": [5 + gap], "b": [5.0]} for n, gap in enumerate(gaps)})


@pytest.mark.parametrize("baseline", ["a", "b"])
@pytest.mark.parametrize("narrow", [16, 17])
def test_the_winner_of_wilcoxons_test_is_the_side_with_the_larger_rank_sum(tmp_path, baseline, narrow):
    gaps = np.r_[-np.arange(1, narrow + 1) / 1000, 1 + np.arange(16) / 10]
    folder = saved(against_b(gaps), tmp_path / "run")
    words = f"b beats a by signed ranks, though it wins 16 of {len(gaps)} and loses {narrow} "
    words += f"(Wilcoxon p = {stats.wilcoxon(gaps).pvalue:.3f})."
    for options in ([], ["--summary"]):
        text = flat(command("compare", folder, "--baseline", baseline, *options))
        assert words in text and "a beats b" not in text


def test_equal_rank_sums_have_no_winner(tmp_path):
    run = against_b([-0.01, -0.02, -0.03, 0.04, -0.05, -0.06, -0.07, 0.08, -0.09, 0.10, 0.11])
    text = flat(command("compare", saved(run, tmp_path / "run"), "--baseline", "b"))
    assert "a and b are level by signed ranks, and win 7 and 4 of 11" in text


def test_tied_data_sets_leave_wilcoxons_p_exact(tmp_path):
    rows = summary_csv(against_b([0] * 9 + [0.1, 0.2, 0.3, 0.4, 0.5]), tmp_path, "--baseline", "b")
    assert list(rows.loc["a", "wins":"p_wilcoxon"]) == [0, 9, 5, 2 / 2**5]


@pytest.mark.parametrize("seed", range(5))
def test_wilcoxon_with_equal_and_zero_differences_against_every_assignment_of_signs(seed):
    ours, theirs = np.random.default_rng(seed).integers(0, 6, (2, 16))
    steps = (ours - theirs)[ours != theirs]
    ranks = stats.rankdata(np.abs(steps))
    sums = np.abs(np.array(list(product([-1, 1], repeat=len(steps)))) @ ranks)
    assert wilcoxon_p(ours / 10 - theirs / 10) == pytest.approx(np.mean(sums >= abs(np.sign(steps) @ ranks)))


def test_wilcoxon_is_exact_on_many_data_sets():
    differences = np.random.default_rng(0).normal(0.2, 1, 121)
    assert wilcoxon_p(differences) == pytest.approx(stats.wilcoxon(differences, method="exact").pvalue)


@pytest.mark.parametrize(
    ("errors", "cheats", "words"),
    [
        ({"d": {"a": [1.0], "b": [2.0]}}, {"b"}, "against a, the best by rank."),
        ({"d": {"a": [1.0], "b": [2.0]}}, {"a"}, "against b, the best that keeps off the test set."),
        ({"d": {"a": [1.0], "b": [1.0]}}, (), "against a, which shares the best rank."),
        ({"d": {"a": [1.0]}, "e": {"b": [1.0]}}, (), "against a."),
    ],
)
def test_the_default_baseline_is_called_the_best_only_if_it_is(tmp_path, errors, cheats, words):
    assert words in flat(
        summary(
            made_up_run(errors | {f"{name}2": own for name, own in errors.items()}, cheats=cheats), tmp_path
        )
    )


@pytest.mark.parametrize(("others", "mark"), [({}, "−"), ({"alike": 0.0}, "≈")])
def test_the_marks_use_holms_correction_within_a_data_set(tmp_path, others, mark):
    """Alone the rival's p is 0.03, and Holm's correction for a third model takes it over 0.05."""
    noise = stats.zscore(NOISE[0], ddof=1) / 100
    gap = stats.t.isf(0.03 / 2, 9) * np.sqrt(1 / 10 + 20 / 80) / 100
    errors = {name: 0.5 + shift + noise for name, shift in ({"rival": gap} | others).items()}
    run = made_up_run({"d": {"base": [0.5] * 10} | errors})
    text = flat(summary(run, tmp_path, "--baseline", "base", "--stat", "mean"))
    assert f"{0.5 + gap:.3f} ± 0.010 {mark}" in text


@pytest.mark.parametrize("words", [("table",), ("compare", "--summary")])
def test_every_command_takes_the_names_that_tables_print(tmp_path, words):
    run = with_manifest(study(), tables=[{"names": {"mine": "Ours", "d1": "Second"}}])
    text = command(*words, saved(run, tmp_path / "run"), "--model=Ours", "--model=rival", "--dataset=Second")
    assert "Ours" in text and "rival" in text and "Second" in text
    assert "twin" not in text and "d2" not in text
