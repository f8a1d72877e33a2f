"""The README's figures are those of the committed runs, and its two commands predict."""

import re

import pandas as pd
import pytest

from tests.helpers import cli, curved_data, read_csv
from tests.models.stacked.test_page import OURS, against_catboost, coverage_range, measure, models_table
from tests.report.test_papers import verdicts
from tests.test_docs import ROOT, page

TEXT = (ROOT / "README.md").read_text("utf-8")
PROSE = " ".join(TEXT.split())


def test_the_suites_figures():
    ratios = against_catboost()
    *first, last = ratios.index[ratios >= 1]
    losses = f"{', '.join(first)} and {last}"
    assert models_table() in TEXT and coverage_range() in PROSE
    assert f"beats CatBoost on {(ratios < 1).sum()} by mean test RMSE, and loses on {losses}." in PROSE


def test_the_uci_figures():
    published = pd.read_csv(ROOT / "configs" / "published" / "uci.csv").groupby(["measure", "dataset"])[
        "value"
    ]
    error, likelihood = "test_rmse_original_mean", "test_log_likelihood_mean"
    lower = measure("uci", error)[OURS].round(2) <= published.min()[error].round(2)
    higher = measure("uci", likelihood)[OURS].round(2) >= published.max()[likelihood].round(2)
    assert (
        f"RMSE on {lower.sum()} of {len(lower)} sets, and the best log-likelihood on {higher.sum()}." in PROSE
    )


@pytest.mark.parametrize("name", ["bayes_committee", "anhna", "huang2006", "liang2006"])
def test_the_counts_of_verdicts(name):
    found = verdicts(name)["verdict"]
    counts = [(found == verdict).sum() for verdict in ("agrees", "close", "differs", "misprint")]
    assert f"| {' | '.join(map(str, [sum(counts), *counts]))} |" in TEXT


def test_two_commands_lead_from_a_spreadsheet_to_intervals(tmp_path):
    x, y = curved_data(120, 2)
    sheet = pd.DataFrame({"price": 100 + 20 * y, "size": x[:, 0], "age": x[:, 1]})
    sheet[:80].to_excel(tmp_path / "my.xlsx", index=False)
    sheet[80:].drop(columns="price").to_excel(tmp_path / "new.xlsx", index=False)
    fit, predict = re.findall(r"^elmbench ((?:fit|predict) [^>\n]+)", TEXT, re.MULTILINE)
    cli(*fit.split(), cwd=tmp_path)
    found, price = read_csv(cli(*predict.split(), cwd=tmp_path).stdout), sheet["price"][80:].to_numpy()
    assert ((found["low"] < price) & (price < found["high"])).mean() > 0.8
    assert (found["prediction"] - price).std() < price.std() / 2


def test_the_speed_ratios_are_those_of_the_manual():
    stated = re.search(
        r"fitted ([\d.]+) times as fast .* and ([\d.]+) times without.* from ([\d.]+) times", PROSE
    )
    assert list(stated.groups()) == re.findall(r" ms \| ([\d.]+) \|", page("performance.md"))[:3]
