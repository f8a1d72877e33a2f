"""Each command leads with its conclusion, and its help is whole."""

import re

import pytest

from elmbench.models.registry import MODELS
from tests.helpers import cli
from tests.report.made_up import ROOT, command

REFERENCE = ROOT / "results" / "reference"
HELP = cli("-h").stdout
COMMANDS = re.findall(r"^  ([a-z]+) +[A-Z]", HELP, re.MULTILINE)


@pytest.mark.parametrize(
    ("line", "most", "detail"),
    [
        (["models"], 70, "neurons: 100"),
        (["verify", REFERENCE], 150, "Published    Ours"),
        (["compare", REFERENCE / "bayes_committee"], 60, "paired differences"),
        (["table", REFERENCE / "series", "--chosen"], 20, "how often rvfl chose each C"),
    ],
    ids=["models", "verify", "compare", "chosen"],
)
def test_the_detail_comes_only_with_all(line, most, detail):
    brief = command(*line)
    assert len(brief.splitlines()) <= most and detail not in brief
    assert detail in " ".join(command(*line, "--all").split()).replace("Published Ours", "Published    Ours")


def test_every_model_has_a_line():
    assert sorted(re.findall(r"^  (\S+) ", command("models"), re.MULTILINE)) == sorted(MODELS)


def test_the_help_cuts_no_sentence_short():
    assert len(COMMANDS) == 16
    assert not re.search(r"\w\.\.\.$", HELP + command("datasets", "-h"), re.MULTILINE)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_an_example(name):
    assert f"Example: elmbench {name} " in command(name, "-h")


def test_a_papers_run_ends_with_its_verdicts(tmp_path):
    options = ("--dataset", "add10", "--repetitions", 1, "--jobs", 1, "--out", tmp_path)
    last = cli("run", "bayes_committee", *options).stdout.splitlines()[-1]
    assert re.match(r"Of the 315 values in Table 2: \d+ agree.* 270 not run\. They come with a caution", last)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        (["compare", REFERENCE / "anhna", "--summary"], "4 data sets are too few"),
        (["table", REFERENCE / "classes", "--chosen"], "the edge of its grid"),
    ],
    ids=["summary", "chosen"],
)
def test_advice_goes_to_standard_error_and_not_into_latex(line, advice):
    done = cli(*line, "--format", "latex")
    assert advice in done.stderr and advice not in " ".join(done.stdout.split())
    assert "Wilcoxon" not in done.stdout and "Friedman" not in done.stdout
