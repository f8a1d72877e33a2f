"""The README's figures are those of the committed runs. tests/test_docs.py runs its commands."""

import shlex
import shutil

from tests.report.made_up import command
from tests.report.test_papers import verdicts
from tests.test_benchmarks_page import OURS, against_catboost, against_ewt, against_tabpfn, measure
from tests.test_docs import ROOT, blocks

TEXT = (ROOT / "README.md").read_text("utf-8")


def test_the_stacked_committees_figures():
    ratios, loss, load = against_catboost(), measure("classes", "test_log_loss_mean"), against_ewt()[OURS]
    assert f"CatBoost's RMSE on {(ratios < 1).sum()} of {len(ratios)} data sets" in TEXT
    assert f"log loss on {(loss[OURS] < loss['catboost']).sum()} of {len(loss)} with classes" in TEXT
    assert f"on {(load < 1).sum()} of {len(load)} series" in TEXT
    assert against_tabpfn() in TEXT


def test_the_counts_of_verdicts():
    committee, anhna = (verdicts(name)["verdict"].value_counts() for name in ("bayes_committee", "anhna"))
    assert (
        f"{committee['agrees']} of {committee.sum()} values agree, and {committee['close']} are close" in TEXT
    )
    assert f"neurons: {anhna['agrees']} of {anhna.sum()} values agree" in TEXT


def test_the_first_study_runs_in_a_clone_and_its_lines_are_the_committed_runs(
    shared_datasets, tmp_path, monkeypatch
):
    (_, commands), (_, shown) = blocks("../README.md")[1:3]
    run, table = (shlex.split(line)[1:] for line in commands.splitlines())
    for folder in ("configs", "results/reference/bayes_committee"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    command(*run, "--repetitions", 1, "--dataset", "autompg", "--jobs", 1, "--debug")
    title, _, rows = shown.partition("\n\n")
    printed = command(*table)
    assert printed.index(title.replace("50 repetitions", "1 repetition")) < printed.index(rows)
    assert " ".join(title.replace("[", "[reference/").split()) in " ".join(printed.split())
