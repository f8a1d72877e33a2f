import numpy as np
import pytest
from scipy import stats

from elmbench.cli.verify import verify
from elmbench.errors import ResultsError
from elmbench.report.tables.render import render
from elmbench.report.verify.claims import published_figures
from elmbench.report.verify.committee_claims import count_wins
from elmbench.report.verify.display import verification_tables
from elmbench.report.verify.intervals import interval
from elmbench.report.verify.papers import COMMITTEE
from elmbench.report.verify.samples import Sample
from elmbench.report.verify.verdicts import verdict
from elmbench.report.verify.verification import all_verdicts, verify_runs
from elmbench.results.frames import export_frame
from elmbench.results.run import Run
from elmbench.shipped import shipped_tables
from tests.helpers import cli, read_csv, run_here
from tests.report.made_up import ROOT, made_up_run, saved, with_manifest, with_scaled_errors

REFERENCE = ROOT / "results" / "reference"
SIZE = {"neurons": 20, "members": 20}
COPY = {
    "name": "mine",
    "repetitions": 3,
    "datasets": [{"name": "my_sum", "card": "add10"}],
    "models": [
        {"model": "ls-committee", "label": "plain", **SIZE},
        {"model": "bayes-committee", "label": "variant", "prior_mean": "equal", **SIZE},
        {"model": "bayes-committee", "label": "clever", **SIZE},
    ],
}


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return run_here(COPY, tmp_path_factory.mktemp("copy"))


@pytest.fixture(scope="module")
def reference():
    return {
        name: Run.open(REFERENCE / name)
        for name in ("anhna", "anhna_holdout", "bayes_committee", "leaderboard")
    }


@pytest.fixture(scope="module")
def verified(reference):
    return {one.name: one for one in verify_runs(reference)}


def judged(run):
    (one,) = verify_runs({"run": run})
    return one, one.verdicts[one.verdicts["verdict"] != "not run"].set_index("model")


def test_the_reference_runs_give_each_published_value_once(verified):
    rows = all_verdicts(list(verified.values()))
    assert rows["run"].value_counts().to_dict() == {"bayes_committee": 315, "anhna": 53}
    assert rows["dataset"][rows["verdict"] == "misprint"].tolist() == ["abalone"] * 45
    assert "not run" not in set(rows["verdict"])
    assert verified["bayes_committee"].cautions == verified["anhna"].cautions == []


def test_anhna_is_judged_by_our_spread_over_splits(reference, verified):
    where = "dataset == 'housing' and model == 'anhna-de'"
    errors = export_frame(reference["anhna"]).query(where)["test_rmse"]
    (row,) = verified["anhna"].verdicts.query(f"{where} and measure == 'test_rmse_mean'").itertuples()
    expected = (0.0385, errors.mean(), *errors.quantile([0.025, 0.975]))
    assert (row.published, row.ours, row.low, row.high) == pytest.approx(expected)


def test_the_held_out_run_gets_verdicts_only_alone_and_says_that_it_departs(reference, verified):
    beside, (alone, _) = verified["anhna_holdout"], judged(reference["anhna_holdout"])
    assert beside.verdicts is None and len(alone.verdicts) == 53
    for one in (beside, alone):
        assert "select_on is validation, not test" in " ".join(
            render(verification_tables([one]), "text").split()
        )


def test_anhnas_claim_is_worked_out_from_each_runs_records(reference, verified):
    for name in ("anhna", "anhna_holdout"):
        means = export_frame(reference[name]).groupby(["dataset", "model"])["test_rmse"].mean().unstack()
        better = (means.filter(like="anhna").max(axis=1) < means.filter(like="elm").min(axis=1)).sum()
        assert verified[name].claims[0].ours.startswith(f"On {better} of 4 data sets")
    worse, _ = judged(with_scaled_errors(reference["anhna"], "elm", 0.01))
    assert (verified["anhna"].claims[0].verdict, worse.claims[0].verdict) == ("holds", "fails")


def test_the_published_table_gives_the_known_counts_and_repeats_auto_as_abalone():
    table = published_figures(COMMITTEE, "test_mae")
    assert list(count_wins(table).values()) == [0, 10, 74, 21]
    assert list(count_wins(table.query("dataset != 'abalone'")).values()) == [0, 10, 59, 21]
    blocks = table.groupby("dataset")["value"].agg(list)
    assert blocks[next(row.dataset for row in COMMITTEE.rows if row.misprint)] == blocks["autompg"]


def test_a_renamed_copy_is_recognised_and_its_nearest_cell_is_used(copy):
    one, rows = judged(copy)
    medians = export_frame(copy).groupby("model")["test_mae"].median()
    assert rows["ours"].to_dict() == {"ls-committee": medians["plain"], "bayes-committee": medians["clever"]}
    assert rows["deviation"].tolist() == pytest.approx(rows["ours"] / 0.408 - 1)
    assert set(rows["verdict"]) <= {"agrees", "close"}
    assert [caution[:48] for caution in one.cautions] == ["Too few repetitions: 3, where the paper has 50. "]


def test_shifted_records_differ(copy):
    _, rows = judged(with_scaled_errors(copy, "bayes-committee", 1.2))
    assert rows["verdict"]["bayes-committee"] == "differs" != rows["verdict"]["ls-committee"]


def test_shifted_records_overturn_the_claims(reference, verified):
    shifted, _ = judged(with_scaled_errors(reference["bayes_committee"], "bayes-committee", 3))
    assert [claim.verdict for claim in verified["bayes_committee"].claims[:3]] == ["holds"] * 3
    assert [claim.verdict for claim in shifted.claims[:3]] == ["fails"] * 3


def test_each_departure_from_the_paper_is_named(tmp_path):
    changes = {
        "repetitions": 1,
        "protocol": {"train": 0.1},
        "datasets": [{"name": "add10", "drop": [1]}],
        "models": [{"model": "bayes-committee", "activation": "sigmoid", **SIZE}],
    }
    one, rows = judged(run_here(COPY | changes, tmp_path))
    for words in (
        "train is 0.1, not 0.5",
        "activation is sigmoid, not tanh",
        "not read as the paper's table",
    ):
        assert words in one.cautions[0]
    assert rows["low"].isna().all()


def test_a_run_without_records_is_all_not_run(copy):
    (one,) = verify_runs({"run": with_manifest(copy, repetitions=0)})
    assert set(one.verdicts["verdict"]) == {claim.verdict for claim in one.claims} == {"not run"}
    assert "315 not run" in " ".join(render(verification_tables([one]), "text").split())


def test_other_studies_on_the_same_data_are_left_alone(copy):
    others = [copy.manifest.cells[0].model_copy(update={"kind": kind}) for kind in ("elm", "mean-committee")]
    assert verify_runs({"run": with_manifest(copy, cells=copy.manifest.cells + others)}) == []


@pytest.mark.parametrize(
    ("ours", "low", "high", "expected"),
    [
        (1.2, 1.0, 1.4, "agrees"),
        (1.04, 1.02, 1.06, "close"),
        (0.94, 0.9, 0.99, "differs"),
        (1, np.nan, np.nan, "close"),
    ],
)
def test_verdicts_for_a_published_one(ours, low, high, expected):
    assert verdict(1.0, ours, low, high) == expected


def test_the_bootstrap_finds_the_exact_distribution_of_a_resampled_median():
    # The median of 51 draws is at most the k-th value when 26 or more draws are.
    at_most = stats.binom.sf(25, 51, np.arange(1, 52) / 51)
    expected = np.searchsorted(at_most, [0.025, 0.975])
    scores = np.arange(51.0)
    assert interval("bootstrap", Sample(scores, scores[:, None]), "median") == pytest.approx(expected, abs=1)


def test_a_papers_table_under_another_name_gives_the_same_verdicts_and_claims(reference, verified, tmp_path):
    (tmp_path / "mine.csv").write_bytes(shipped_tables()["anhna"].read_bytes())
    (one,) = verify_runs({"anhna": reference["anhna"]}, tmp_path / "mine.csv")
    assert one.verdicts.equals(verified["anhna"].verdicts) and one.claims == verified["anhna"].claims


@pytest.mark.parametrize("name", ["anhna", "bayes_committee"])
def test_a_papers_verdicts_follow_from_its_file_alone(reference, verified, tmp_path, name):
    """With a note changed, it is no longer known as that paper's."""
    (tmp_path / "mine.csv").write_text(shipped_tables()[name].read_text("utf-8").replace("paper", "work"))
    (one,) = verify_runs({name: reference[name]}, tmp_path / "mine.csv")
    assert one.claims == [] and one.verdicts.equals(verified[name].verdicts)


def test_the_command_gives_csv_and_warns_beside_it(copy):
    done = cli("verify", copy.path, "--format", "csv")
    rows = read_csv(done.stdout)
    assert (
        ",".join(list(rows)[:10])
        == "run,dataset,model,neurons,members,measure,published,ours,deviation,verdict"
    )
    assert (len(rows), set(rows["measure"]), rows["ours"].count()) == (315, {"test_mae_median"}, 2)
    assert "Too few repetitions" in done.stderr


def test_a_run_of_neither_paper_is_refused(tmp_path):
    folder = saved(made_up_run({"d": {"a": [1.0]}}), tmp_path / "run")
    with pytest.raises(ResultsError, match="either paper"):
        verify(folder)
