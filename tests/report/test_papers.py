"""What the manual says of the papers is what the committed runs show."""

import re
from functools import cache

import pytest

from elmbench.experiment.load import load_experiment
from elmbench.report.verify.verdicts import VERDICTS
from elmbench.report.verify.verification import verify_runs
from elmbench.results.frames import summary_frame
from elmbench.results.published.checks import check_rows
from elmbench.results.published.kept import reported_rows
from elmbench.results.published.table_file import read_rows
from elmbench.results.run import Run
from elmbench.shipped import shipped_tables
from tests.helpers import cli
from tests.test_docs import follow, page
from tests.test_reference_runs import reference

PAGE = page("reproduction.md")
PAPER_ROWS = re.findall(r"^\| \[.*?\) \| `(\w+)` \|((?: \d+ \|){6})", PAGE, re.MULTILINE)


@cache
def verdicts(name):
    (one,) = verify_runs({name: reference(name)})
    assert all(caution.startswith("There is no interval") for caution in one.cautions)
    return one.verdicts


def test_the_opening_table_has_the_papers():
    assert {name for name, _ in PAPER_ROWS} >= {"bayes_committee", "anhna", "huang2006", "liang2006"}


@pytest.mark.parametrize(("name", "counts"), PAPER_ROWS, ids=[name for name, _ in PAPER_ROWS])
def test_the_opening_table_counts_the_verdicts(name, counts):
    found = verdicts(name)["verdict"]
    expected = [len(found), *((found == verdict).sum() for verdict in VERDICTS)]
    assert list(map(int, counts.split("|")[:-1])) == expected
    assert len(reported_rows(reference(name))) == expected[-1]


@pytest.mark.parametrize("name", [name for name, _ in PAPER_ROWS])
def test_a_shipped_table_fits_its_run(name):
    rows = read_rows(shipped_tables()[load_experiment(name).settings.published])
    check_rows(rows, reference(name))
    assert reference(name).published in ([], rows)


def test_the_elm_is_within_a_tenth_of_the_paper_on_ten_sets_and_the_others_are_shown():
    tests = verdicts("huang2006").query("model == 'elm' and measure == 'test_rmse_mean'").set_index("dataset")
    far = tests[tests["deviation"].abs() > 0.1]
    assert len(tests) == 14 and f"on {13 - len(far.drop('sinc'))} of its 13" in PAGE and len(far) <= 4
    medians = summary_frame({".": reference("huang2006")}).set_index("dataset")["test_rmse_median"]
    for name, row in far.iterrows():
        assert f"| {name} | {row['published']:.4f} | {row['ours']:.4f} | {medians[name]:.4f} |" in PAGE


def test_os_elm_is_near_the_one_by_one_rows():
    deviations = verdicts("liang2006").query("chunk == '1' and dataset != 'mackey_glass'")["deviation"].abs()
    assert len(deviations) == 12 and 0.022 < deviations.max() <= 0.023 and "within 2.3% of all 12" in PAGE


def test_os_elm_is_within_half_a_point_on_two_sets_of_classes_and_the_page_shows_all_three():
    rows = verdicts("liang2006_classes").query("chunk == '1' and measure == 'test_accuracy_mean'")
    for name, own in rows.groupby("dataset"):
        figures = " | ".join(f"{100 * value:.2f}" for value in own[["published", "ours"]].to_numpy().ravel())
        assert f"| {name} | {figures} |" in PAGE.replace("**", "")
        assert ((own["published"] - own["ours"]).abs().max() < 0.005) == (name != "dna")


def test_the_page_has_the_h_rvfl_baselines_under_both_tunings():
    cells = summary_frame({".": reference("akhtar2024")})
    ours = 100 * cells.pivot(index="dataset", columns=["select", "model"], values="test_accuracy_mean")
    paper = 100 * verdicts("akhtar2024").pivot(index="dataset", columns="model", values="published")
    assert (len(ours), round(paper["H-RVFL"].mean(), 1)) == (21, 81.1)
    for model in cells["model"].unique():
        theirs, test, cv = paper[model], ours["test"][model], ours["cv"][model]
        figures = theirs.mean(), test.mean(), (test - theirs).abs().median(), cv.mean(), (test - cv).median()
        assert f"| `{model}` | {' | '.join(f'{figure:.1f}' for figure in figures)} |" in PAGE


def test_the_naive_forecast_is_the_published_persistence():
    rows = verdicts("gao2022").query("model == 'naive'")
    assert len(rows) == 40 and (rows["ours"] - rows["published"]).abs().max() <= 0.005


def test_the_page_on_adding_a_paper_runs(shared_datasets, tmp_path):
    printed = follow("own-paper.md", tmp_path)
    assert "3 values in paper.csv: 2 agree, 0 differ, 1 not run" in " ".join(printed.split())
    assert "SVR (quoted)" in printed and "accuracy.csv: all pairs over the data sets" in printed
    assert len(Run.open(tmp_path / "results" / "paper").published) == 3
    assert "has changed" not in cli("verify", "results/paper", cwd=tmp_path).stderr
    table = tmp_path / "paper.csv"
    table.write_text(table.read_text().replace("0.0994", "0.0594"))
    assert "paper.csv has changed" in cli("verify", "results/paper", cwd=tmp_path).stderr
