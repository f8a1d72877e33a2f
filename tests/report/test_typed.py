"""`compare` on a table typed from a paper, and the statistics that such papers print."""

import re
from itertools import permutations
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

from elmbench.report.compare.statistics import sign_p, wins_needed
from tests.helpers import cli, read_csv
from tests.report.made_up import FORMULA, MARKUP, made_up_run, saved
from tests.report.test_summary import flat

MODELS = ["SVM", "RVFL wo DL", "RVFL", "NF-RVFL", "IF-RVFL", "H-RVFL"]
SMALL = "Data set,A,B\niris,85.30 ± 1.2,90.10 ± 0.8\nwine,70.00,70.00\nglass,61.5,60.25\n"


def drawn(seed, datasets=33):
    """Accuracies at two decimals, with some ties, that rise a little from each model to the next."""
    rng = np.random.default_rng(seed)
    values = rng.uniform(60, 85, (datasets, 1)) + rng.normal(np.arange(6), 3, (datasets, 6))
    values[::5, 1] = values[::5, 2]
    return pd.DataFrame(
        values.round(2),
        [f"set_{n}" if n % 4 else f"a_data_set_with_number_{n}" for n in range(datasets)],
        MODELS,
    )


def typed(folder, text, *options, name="t.csv", better="higher", status=0):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return cli("compare", name, "--better", better, *options, cwd=folder, status=status)


def with_spreads(values):
    return values.map(lambda value: f"{value:.2f} ± {value / 5:.2f}").to_csv()


@pytest.mark.parametrize(
    ("seed", "better", "alpha"), [(0, "higher", 0.1), (1, "lower", 0.01), (2, "higher", 0.3)]
)
def test_the_statistics_are_scipys(tmp_path, seed, better, alpha):
    values = drawn(seed)
    losses, text = -values if better == "higher" else values, with_spreads(values)

    def printed(*options):
        return typed(tmp_path, text, "--alpha", alpha, "--baseline", "rvfl", *options, better=better).stdout

    rows = read_csv(printed("--summary", "--format", "csv")).set_index("model")
    ranks = pd.Series(stats.rankdata(losses, axis=1).mean(axis=0), MODELS)
    assert (list(rows["mean"]), list(rows["mean_rank"])) == (
        pytest.approx(list(values.mean())),
        pytest.approx(list(ranks)),
    )
    friedman = stats.friedmanchisquare(*losses.to_numpy().T)
    critical = stats.studentized_range.ppf(1 - alpha, 6, np.inf) * np.sqrt(6 * 7 / (12 * 33))
    pairs = read_csv(printed("--format", "csv")).set_index(["model", "against"])
    assert len(pairs) == 15 and 0 < pairs["nemenyi_better"].sum() < 15
    for model, against in permutations(MODELS, 2):
        signs = np.sign(losses[against] - losses[model])
        counts = [(signs == sign).sum() for sign in (1, 0, -1)]
        expected = pytest.approx([*counts, stats.binomtest(counts[0], counts[0] + counts[2]).pvalue])
        if against == "RVFL":
            assert list(rows.loc[model, ["wins", "ties", "losses", "p_sign"]]) == expected
        if (model, against) in pairs.index:
            assert list(pairs.loc[(model, against), "wins":"p_sign"]) == expected
            differs = friedman.pvalue < alpha and ranks[against] - ranks[model] > critical
            assert pairs.at[(model, against), "nemenyi_better"] == differs
    for options in ([], ["--summary"], ["--all"]):
        shown = flat(printed(*options))
        assert (
            f"χ² = {friedman.statistic:.2f}" in shown and f"critical difference is {critical:.2f}." in shown
        )
        assert (
            f"are {stats.chi2.ppf(1 - alpha, 5):.2f} for χ² and {stats.f.ppf(1 - alpha, 5, 160):.2f} for F"
            in shown
        )


def test_a_papers_table_gives_its_wins_and_its_critical_difference():
    """It is Table S.II of Akhtar et al. (ICONIP 2024). Their own mean ranks do not share ties."""
    asked = [
        "compare",
        Path(__file__).with_name("akhtar2024_table.csv"),
        "--better",
        "higher",
        "--alpha",
        0.1,
    ]
    rows = read_csv(cli(*asked, "--summary", "--baseline", "H-RVFL", "--format", "csv").stdout)
    assert list(rows["losses"][:5]) == [26, 23, 23, 21, 22]
    assert list(rows["mean_rank"].round(2)) == [4.39, 4.20, 3.83, 3.52, 2.73, 2.33]
    assert "critical difference is 1.19." in flat(cli(*asked).stdout)


@pytest.mark.parametrize(
    ("datasets", "alpha", "wins"), [(14, 0.05, 12), (25, 0.05, 18), (25, 0.1, 18), (8, 0.1, 7)]
)
def test_the_wins_that_pass_the_sign_test(datasets, alpha, wins):
    assert wins_needed(datasets, alpha) == wins
    assert stats.binomtest(wins, datasets).pvalue < alpha <= stats.binomtest(wins - 1, datasets).pvalue
    assert sign_p(0, 0) == 1


def test_a_run_and_its_typed_table_give_the_same_statistics(tmp_path):
    values, options = drawn(3), ["--summary", "--format", "csv"]
    run = made_up_run(
        {name: {model: [value] for model, value in row.items()} for name, row in values.iterrows()}
    )
    ours = cli("compare", saved(run, tmp_path / "run"), *options).stdout
    pd.testing.assert_frame_equal(
        read_csv(ours), read_csv(typed(tmp_path, values.to_csv(), *options, better="lower").stdout)
    )


@pytest.mark.parametrize(
    "text",
    [
        SMALL.replace(",", ";").replace(".", ","),
        SMALL.replace(",", "\t").replace(" ± ", "±").encode("utf-16"),
        SMALL.replace(" ± ", " +/- ").replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.replace("Data set", "").replace(" ± ", r" $\pm$ ") + "\n\n",
        re.sub(r"(\.\d+)", r"\1%", SMALL),
        re.sub(r"([\d.]+(?: ± [\d.]+)?)", lambda cell: f'"{cell[1].replace(".", ",")}"', SMALL),
        "Table 3. Accuracy\n\n" + SMALL,
        SMALL + "Average accuracy,72.27,73.45\nAvg. rank,1.5,1.5\nWin-tie-loss,1-1-1,\n",
    ],
    ids=range(8),
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(tmp_path, text):
    clean = typed(tmp_path, SMALL, "--summary").stdout
    assert "iris 85.30 ± 1.2 *90.10 ± 0.8 wine *70.00 *70.00 glass *61.5 60.25" in flat(clean)
    done = typed(tmp_path, text, "--summary")
    assert done.stdout == clean and ("left out as statistics" in done.stderr) == ("Avg." in str(text))


def test_a_workbook_counts_as_its_cells_show_it(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Data set", "A", "B"], ["iris", "85.30 ± 1.2", "90.10 ± 0.8"], ["wine", 70.001, 69.999]]:
        book.active.append(row)
    book.active.append(["glass", 61.5, 60.25])
    book.active["B3"].number_format = book.active["C3"].number_format = "0.00"
    book.save(tmp_path / "book.xlsx")
    options = ["--summary", "--format", "csv"]
    done = typed(tmp_path, (tmp_path / "book.xlsx").read_bytes(), *options, name="t.xlsx")
    assert done.stdout == typed(tmp_path, SMALL, *options).stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SMALL.replace("70.00,70.00", ",70.00"), "t.csv, line 3, column 'A': the cell is blank"),
        (SMALL.replace("60.25", ""), "t.csv, line 4, column 'B': the cell is blank"),
        (SMALL.replace("60.25", "n/a"), "line 4, column 'B': the value 'n/a' is not a number"),
        (SMALL.replace("85.30 ± 1.2,90.10 ± 0.8", "failed,failed"), "line 2, column 'A': the value 'failed'"),
        (SMALL.replace("85.30 ± 1.2", "nan"), "line 2, column 'A': the value 'nan' is not a number"),
        (SMALL.replace("± 1.2", "± some"), "line 2, column 'A': the spread 'some' is not a number"),
        (SMALL.replace("61.5,60.25", "0.615,60.25%"), "line 4, column 'A': '0.615' may be a share"),
        (SMALL.replace("glass", "iris"), "line 4: 'iris' has a row already"),
        (SMALL.replace("wine", ""), "line 3: the data set has no name"),
        (SMALL.replace("A,B", "A,A"), "two columns are called 'A'"),
        (SMALL.replace("61.5", "61,5"), "line 4: a cell has no model's name above it"),
        (SMALL.partition("\n")[2], "line 1: these are figures"),
        ("A,B,C\n1.5,2,3\n2.5,1,2\n", "line 2: the first column holds figures"),
        (b"PK xl/workbook.xml", "cannot be read as CSV or xlsx"),
        ("", "no two models to compare"),
        ("Data set,A\niris,1\nwine,2\n", "no two models to compare"),
        ("Data set,A,B\n" + "".join(f"d{n},1,2\n" for n in range(1001)), "pass the limit of 1,000 data sets"),
    ],
    ids=range(17),
)
def test_a_fault_is_named_with_its_place(tmp_path, text, words):
    assert words in flat(typed(tmp_path, text, status=2).stderr)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["t.csv"], "give --better higher or --better lower"),
        ([".", "--better", "lower"], "--better is for a typed table"),
        (["t.csv", "t.csv", "--better", "lower"], "give one table"),
        (["t.csv", "--better", "lower", "--stat", "mean"], "--stat is for a results folder"),
        (["t.csv", "--better", "lower", "--baseline", "C"], "--baseline C: there is none"),
        (["t.csv", "--better", "lower", "--model", "A"], "one model to compare"),
        (["t.csv", "--better", "lower", "--alpha", "5"], "give 0.1"),
        (["t.csv", "--better", "lower", "--alpha", "nan"], "under 1"),
        (["u.csv", "--better", "lower"], "u.csv: cannot be read"),
    ],
)
def test_options_that_do_not_fit_are_refused(tmp_path, options, words):
    (tmp_path / "t.csv").write_text(SMALL, "utf-8")
    assert words in flat(cli("compare", *options, cwd=tmp_path, status=2).stderr.replace("│", ""))


def test_a_typed_name_stays_text(tmp_path):
    text = SMALL.replace("A,B", f"{FORMULA},{MARKUP}")
    assert f"'{FORMULA}" in typed(tmp_path, text, "--summary", "--format", "csv").stdout
    assert r"\&" in typed(tmp_path, text, "--summary", "--format", "latex").stdout


@pytest.mark.parametrize(("datasets", "factor", "digits"), [(24, 1, 2), (12, 0.001, 6)])
def test_six_models_fit_in_one_latex_table(tmp_path, datasets, factor, digits):
    """Long figures get there by setting each spread below its value."""
    values = drawn(0, datasets) * factor
    run = made_up_run(
        {name: {m: [0.7 * v, v, 1.3 * v] for m, v in row.items()} for name, row in values.iterrows()}
    )
    options = ["--summary", "--stat", "mean", "--digits", digits, "--format", "latex"]
    latex = cli("compare", saved(run, tmp_path / "run"), *options).stdout
    assert latex.count(r"\begin{tabular}{lrrrrrr}") == latex.count(r"\begin{tabular}") == 1
    assert latex.count(r"\pm") >= 6 * datasets


def test_a_typed_table_of_six_models_on_33_sets_fits_in_one_latex_table(tmp_path):
    latex = typed(tmp_path, with_spreads(drawn(0)), "--summary", "--format", "latex").stdout
    assert latex.count(r"\begin{tabular}") == 1 and latex.count(r"\pm") == 6 * 33
