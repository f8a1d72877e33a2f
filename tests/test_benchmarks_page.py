"""The figures on the page of benchmarks are those of the committed runs."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elmbench.results.frames import summary_frame
from elmbench.results.run import Run

ROOT = Path(__file__).parents[1]
OURS, TABPFN = "stacked-committee", "TA-TABPFN-3 (default)"
UNSEEN = ["abalone", "autoprice", "delta_elevators", "diabetes"]
UNSEEN += ["ailerons", "bank8fm", "delta_ailerons", "wine_white"]


@cache
def summary(run):
    return summary_frame({".": Run.open(ROOT / "results" / "reference" / run)})


def measure(run, name):
    return summary(run).pivot(index="dataset", columns="model", values=name)


def against_catboost(stat="mean"):
    errors = measure("suite", f"test_rmse_{stat}")
    return errors[OURS] / errors["catboost"]


def row(*cells):
    return f"| {' | '.join(cells)} |"


def models_table():
    errors, seconds = measure("suite", "test_rmse_mean"), measure("suite", "seconds_mean").mean()
    lines = []
    for model, rank in errors.rank(axis=1).mean().sort_values().items():
        ratios = errors[OURS] / errors[model]
        versus = [
            str((ratios < 1).sum()),
            f"{ratios.median():.2f}",
            f"{ratios.max():.2f} ({ratios.idxmax()})",
        ]
        lines.append(
            row(
                f"`{model}`",
                f"{rank:.2f}",
                *(["–"] * 3 if model == OURS else versus),
                f"{seconds[model]:.1f}",
            )
        )
    return "\n".join(lines)


def losses_table():
    errors, lines = measure("suite", "test_rmse_mean"), []
    for dataset, own in errors.iterrows():
        if better := [
            f"`{model}` {own[OURS] / error:.3f}"
            for model, error in own.sort_values().items()
            if error < own[OURS]
        ]:
            lines.append(row(dataset, ", ".join(better)))
    return "\n".join(lines)


def uci_table():
    published = pd.read_csv(ROOT / "configs" / "published" / "uci.csv")
    lines = []
    for dataset, ours in summary("uci").query("model == @OURS").set_index("dataset").iterrows():
        quoted = published[published["dataset"] == dataset].groupby("measure")["value"]
        rmse, likelihood = "test_rmse_original_mean", "test_log_likelihood_mean"
        figures = ours[rmse], quoted.min()[rmse], ours[likelihood], quoted.max()[likelihood]
        printed = [f"{figure:.2f}".replace("-", "−") for figure in figures]
        lines.append(row(dataset, *printed, f"{ours['coverage_mean']:.1%}", f"{ours['seconds_mean']:.1f}"))
    return "\n".join(lines)


def on_tabarena():
    """Our row of the summary for each data set, and the quoted errors."""
    quoted = pd.read_csv(ROOT / "configs" / "published" / "tabarena.csv")
    return summary("tabarena").set_index("dataset"), quoted.pivot(
        index="dataset", columns="model", values="value"
    )


def tabarena_table():
    (ours, quoted), lines = on_tabarena(), []
    for dataset, error in ours["test_rmse_original_mean"].items():
        peers = quoted.loc[dataset, [TABPFN, "REALMLP_GPU (tuned + ensemble)", "CAT (tuned + ensemble)"]]
        rank, seconds = 1 + (quoted.loc[dataset] < error).sum(), ours.at[dataset, "seconds_mean"]
        lines.append(
            row(dataset, f"{error:.3f}", str(rank), *(f"{peer:.3f}" for peer in peers), f"{seconds:.0f}")
        )
    return "\n".join(lines)


def against_tabpfn():
    ours, quoted = on_tabarena()
    return f"{np.exp(np.log(ours['test_rmse_original_mean'] / quoted[TABPFN]).mean()):.3f} times TabPFN-3's"


def coverage_range():
    coverage = measure("suite", "coverage_mean")[OURS]
    return (
        f"between {coverage.min():.1%} and {coverage.max():.1%} of the test rows on all {len(coverage)} sets"
    )


def time_ratio():
    seconds = measure("suite", "seconds_mean").sum()
    return f"{seconds[OURS] / seconds['catboost']:.1f} times CatBoost's CPU time"


def by_medians():
    ratios = against_catboost("median")
    wins, worst = (ratios < 1).sum(), ratios.idxmax()
    return f"beats CatBoost on {wins} sets, and its worst ratio is {ratios[worst]:.2f} ({worst})"


def on_unseen_sets():
    ratios = against_catboost()[UNSEEN]
    wins, median = (ratios < 1).sum(), ratios.median()
    return f"beats CatBoost on {wins} of these {len(ratios)}, with a median ratio of {median:.2f}"


def classes_table():
    accuracy, loss, seconds = (
        measure("classes", f"{name}_mean") for name in ("test_accuracy", "test_log_loss", "seconds")
    )
    ranks = pd.DataFrame(
        {"accuracy": (-accuracy.round(12)).rank(axis=1).mean(), "loss": loss.rank(axis=1).mean()}
    )
    return "\n".join(
        row(
            f"`{model}`",
            f"{own['accuracy']:.2f}",
            f"{100 * accuracy[model].mean():.1f}",
            f"{own['loss']:.2f}",
            f"{loss[model].mean():.3f}",
            "–" if model == OURS else str((loss[OURS] < loss[model]).sum()),
            f"{seconds[model].mean():.1f}",
        )
        for model, own in ranks.sort_values("accuracy").iterrows()
    )


def against_ewt():
    quoted = pd.read_csv(ROOT / "configs" / "published" / "gao2022.csv").query(
        "measure == 'test_rmse_original_mean'"
    )
    best = quoted.pivot(index="dataset", columns="model", values="value")["EWT-edRVFL"]
    return measure("gao2022", "test_rmse_original_mean").div(best, axis="index")


def load_series():
    lines = (
        row(f"`{model}`", f"{own.median():.2f}", f"{own.min():.2f} to {own.max():.2f}", str((own < 1).sum()))
        for model, own in against_ewt()[["naive", "rvfl", "ed-rvfl", "esn", "kalman-committee", OURS]].items()
    )
    coverage = measure("gao2022", "coverage_mean")[OURS]
    extent = f"{coverage.mean():.1%} of the test rows on average, "
    extent += f"and from {coverage.min():.0%} to {coverage.max():.0%}"
    return "\n".join([*lines, "", f"The stacked committee's 95% intervals cover {extent}."])


def series_table():
    errors, coverage = measure("series", "test_rmse_mean"), measure("series", "coverage_mean")[OURS]
    ratios = errors[["naive", "seasonal-naive", "rvfl", "esn", "kalman-committee", OURS]].div(
        errors["ridge"], axis="index"
    )
    return "\n".join(
        row(name, *(f"{ratio:.2f}" for ratio in own), f"{coverage[name]:.0%}")
        for name, own in ratios.iterrows()
    )


def leaderboard_table():
    ranks = measure("leaderboard", "test_mae_median").dropna(axis=1).rank(axis=1).mean().sort_values()
    cells = [f"`{model}` | {rank:.1f}" for model, rank in ranks.items()]
    half = len(cells) // 2
    return "\n".join(row(*pair) for pair in zip(cells[:half], cells[half:], strict=True))


FIGURES = [models_table, losses_table, uci_table, coverage_range, time_ratio, by_medians, on_unseen_sets]
FIGURES += [tabarena_table, against_tabpfn, classes_table, load_series, series_table, leaderboard_table]


@pytest.mark.parametrize("figures", FIGURES, ids=lambda figures: figures.__name__)
def test_the_page_says_what_the_records_do(figures):
    page = (ROOT / "docs" / "benchmarks.md").read_text("utf-8")
    assert " ".join(figures().split()) in " ".join(page.split())


def imbalanced_table():
    means = (
        summary("imbalanced").fillna({"class_weight": "none"}).groupby(["model", "class_weight"], sort=False)
    )
    names = ("gmean", "recall", "precision", "f1_positive", "average_precision")
    means = means[[f"test_{name}_mean" for name in names]].mean()
    return "\n".join(
        row(f"`{model}`", weight, *map("{:.3f}".format, own)) for (model, weight), own in means.iterrows()
    )


def test_the_imbalanced_sets_table_is_their_run():
    assert imbalanced_table() in (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8")
