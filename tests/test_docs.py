"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import elmbench
from elmbench.experiment.config import Layout, Settings
from elmbench.experiment.load import load_experiment
from elmbench.models.registry import MODELS
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import Scenario
from elmbench.protocol.selection import Selection
from tests.helpers import curved_data

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"```(\w+)\n(.*?)```", page(name), re.DOTALL)


def follow(name, folder):
    """Save each block that starts with a file's name, and run the others. Returns what they print."""
    printed = ""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, text in blocks(name):
        if named := re.match(r"# (\S+\.(py|yaml))\n", text):
            (folder / named[1]).write_text(text)
            continue
        command = ["sh", "-ec", text] if language == "sh" else [sys.executable, "-c", text]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        printed += done.stdout
    return printed


def test_the_page_on_parts_runs_and_each_part_is_short(tmp_path):
    printed = follow("own-parts.md", tmp_path)
    assert all(
        text in printed for text in ("median pinball", "pull=2.0", "mine.py:TrimmedMean", "mine.py:swish")
    )
    assert len((tmp_path / "wolves.py").read_text().splitlines()) < 20


def test_the_walk_from_a_spreadsheet_to_a_latex_table(tmp_path):
    x, y = curved_data(90, 3)
    sheet = pd.DataFrame(x, columns=["cement", "water", "sand"]).assign(
        strength=40 + 5 * y, kiln=["a", "b"] * 45
    )
    sheet.to_excel(tmp_path / "mixes.xlsx", index_label="id")
    follow("own-model.md", tmp_path)
    table = (tmp_path / "table.tex").read_text()
    assert all(part in table for part in (r"\toprule", r"\textbf", "neighbours", "bayes-committee", "ridge"))


def test_the_python_page_runs_and_lists_every_estimators_parameters(tmp_path):
    assert "ridge" in follow("python.md", tmp_path)
    for name in (name for name in elmbench.__all__ if name.endswith("Regressor")):
        row = next(line for line in page("python.md").splitlines() if line.startswith(f"| `{name}` |"))
        parameters = getattr(elmbench, name)().get_params().keys() - {"standardize", "random_state"}
        assert [parameter for parameter in parameters if f"`{parameter}`" not in row] == []


def test_the_example_config_loads(tmp_path):
    (tmp_path / "example.yaml").write_text(blocks("config.md")[0][1])
    assert len(load_experiment(tmp_path / "example.yaml").variants) == 13


def test_every_key_and_model_is_in_the_manual():
    keys = [
        key for schema in (Settings, Protocol, Scenario, Layout, Selection) for key in schema.model_fields
    ]
    assert [key for key in keys if not re.search(f"`{key}[`:]", page("config.md"))] == []
    methods = "".join(
        page(path.name) for path in ROOT.glob("docs/*.md") if re.search("methods|stacked", path.name)
    )
    assert [name for name in MODELS if f"`{name}`" not in methods] == []


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name
)
def test_links_lead_to_files(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
