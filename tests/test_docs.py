"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import elmbench
from elmbench.data.sources.data_cards import card_names
from elmbench.data.spec import DataSpec
from elmbench.experiment.config import Layout, Settings
from elmbench.experiment.load import load_experiment
from elmbench.models.registry import MODELS
from elmbench.protocol.evaluation.metrics import METRICS
from elmbench.protocol.evaluation.selection import Selection
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import Scenario
from tests.in_process import as_a_new_process, run_command

ROOT = Path(__file__).parents[1]
# These are checked by .ci/run and `make package`, tests/runner/test_cluster.py and tests/test_readme.py.
CHECKED_ELSEWHERE = ("make ", "dask ", "elmbench run configs/bayes_committee.yaml")


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"```(\w+)\n(.*?)```", page(name), re.DOTALL)


def typed(text, folder):
    """Yield the outcome of each line of a shell block. Only what needs a real shell gets a new process."""
    text = text.replace("\\\n", "")
    for line in re.findall(r"(?s)[^\n]*<<END\n.*?\nEND|[^\n]+", text):
        words = shlex.split(line, comments=True)
        if words[:1] != ["elmbench"] or re.search(r"[|;&$*<`]", line.partition(" #")[0]):
            path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
            options = {"cwd": folder, "env": os.environ | path, "capture_output": True, "text": True}
            yield subprocess.run(["sh", "-ec", line], **options)
        elif words[-2] == ">":
            done = run_command(words[1:-2], cwd=folder)
            (folder / words[-1]).write_text(done.stdout, encoding="utf-8")
            done.stdout = ""
            yield done
        else:
            yield run_command(words[1:], cwd=folder)


def executed(text, folder):
    """Run a block of Python as `python -c` does."""
    with as_a_new_process(["-c"], cwd=folder) as done:
        sys.path.insert(0, str(folder))
        exec(text, {"__name__": "__main__"})
    return done


def follow(name, folder):
    """Save each block that starts with a file's name, and run the others. Returns what they print."""
    printed = ""
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "results").mkdir()
    (folder / "results" / "reference").symlink_to(ROOT / "results" / "reference")
    for language, text in blocks(name):
        if named := re.match(r"# (\S+\.(py|yaml))\n", text):
            (folder / named[1]).write_text(text)
        elif language in ("sh", "python") and not text.startswith(CHECKED_ELSEWHERE):
            for done in typed(text, folder) if language == "sh" else [executed(text, folder)]:
                assert done.returncode == 0, done.stderr
                printed += done.stdout + done.stderr
    return printed


# What each page's commands must print. Those of own-paper.md and experiments.md are run in tests/report.
PRINTED = {
    "../README.md": ["The inputs that matter: 'area'", "row,prediction,low,high,note", "gap in area"],
    "index.md": ["has the best mean rank", "Wrote quickstart.yaml", "homes "],
    "own-model.md": ["neighbours", "bayes-committee"],
    "fit-and-predict.md": ["Always guessing the mean misses by 100,821", "Its commonest mistake"],
    "classes.md": ["label_noise=0.2", "sieve"],
    "forecasting.md": ["from 120 values, with a season of 12", "sales:h6", "Diebold–Mariano"],
    "new-rvfl.md": [
        "cauchy-rvfl †",
        "critical difference",
        "accuracy of cauchy-rvfl averaged over 5 data sets",
    ],
    "own-parts.md": ["median pinball", "pull=2.0", "mine.py:TrimmedMean", "mine.py:swish"],
    "python.md": ["The inputs that matter", "ridge", "euclidean"],
    "sharing.md": ["homes.zip", "agree"],
    "commands.md": ["the commonest choice", "sizes.pdf", "index.html"],
    "data.md": ["289 rows, 4 inputs, 11 rows dropped"],
    "datasets.md": ["aemo_nsw_01", "506 rows"],
    "reproduction.md": ["188 agree"],
    "benchmarks.md": ["stacked-committee has the best mean rank"],
}


@pytest.mark.parametrize("name", PRINTED)
def test_a_pages_commands_run(shared_datasets, tmp_path, name):
    printed = " ".join(follow(name, tmp_path).split())
    assert [text for text in PRINTED[name] if text not in printed] == []
    assert "without a target" not in printed  # as `rerun` might say of the rows that a bundle blanks


def test_no_page_has_commands_that_nothing_runs():
    with_commands = {
        path.name
        for path in ROOT.glob("docs/*.md")
        for language, text in blocks(path.name)
        if language in ("sh", "python") and not text.startswith(CHECKED_ELSEWHERE)
    }
    assert with_commands - PRINTED.keys() == {"own-paper.md", "experiments.md"}


def test_the_reference_lists_every_estimators_parameters():
    for name in (name for name in elmbench.__all__ if name.endswith(("Regressor", "Classifier"))):
        row = next(
            line for line in page("python-reference.md").splitlines() if line.startswith(f"| `{name}` |")
        )
        parameters = getattr(elmbench, name)().get_params().keys() - {
            "standardize",
            "random_state",
            "class_weight",
        }
        assert [parameter for parameter in parameters if f"`{parameter}`" not in row] == []


def test_the_example_tables_are_those_that_their_script_makes(tmp_path):
    subprocess.run([sys.executable, shutil.copy(ROOT / "examples" / "make.py", tmp_path)], check=True)
    made = {path.name: path.read_text() for path in tmp_path.glob("*.csv")}
    assert made == {path.name: path.read_text() for path in ROOT.glob("examples/*.csv")}


def test_the_example_config_loads(tmp_path):
    (tmp_path / "example.yaml").write_text(blocks("config.md")[0][1])
    assert len(load_experiment(tmp_path / "example.yaml").variants) == 13


def test_every_key_and_model_is_in_the_manual():
    keys = [
        key for schema in (Settings, Protocol, Scenario, Layout, Selection) for key in schema.model_fields
    ]
    assert [key for key in keys if not re.search(f"`{key}[`:]", page("config.md"))] == []
    keys = DataSpec.model_fields.keys() - {"name", "path", "card", "openml", "other_horizons"}
    assert [key for key in keys if not re.search(f"`{key}[`:]", page("data.md"))] == []
    models = "".join(
        page(f"{name}.md")
        for name in ("networks", "committees", "searches", "baselines", "stacked-committee", "forecasting")
    )
    assert [name for name in MODELS if f"`{name}`" not in models] == []
    assert [name for name in METRICS if f"`{name}`" not in page("statistics.md")] == []
    assert [
        name for name in card_names() if f"`{name}`" not in page("datasets.md") and "aemo" not in name
    ] == []


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name
)
def test_links_lead_to_files(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
