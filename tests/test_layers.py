"""A package imports only from those below it in docs/architecture.md."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import elmbench
from elmbench.protocol.evaluation.metrics import METRICS

PACKAGE = Path(elmbench.__file__).parent
# From the top down. Those in one layer do not import each other.
LAYERS = [
    ["__main__", "__init__"],
    ["cli"],
    ["api", "bundles", "forecasting", "estimators"],
    ["fitting"],
    ["saved"],
    ["report", "runner"],
    ["results"],
    ["experiment"],
    ["protocol"],
    ["models"],
    ["numerics", "search", "data"],
    ["parts"],
    ["arrays", "files", "processes", "schema", "seeds", "shipped", "stopwatch", "stored"],
    ["errors"],
    ["process_state"],
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_lead_down():
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imports(path) if name.startswith("elmbench.")} - {own}
        wrong += [f"{path.relative_to(PACKAGE)} imports {name}" for name in used if DEPTH[name] <= DEPTH[own]]
    assert wrong == []


@pytest.mark.parametrize(
    ("package", "lower", "upper"), [("results", "cell", "run"), ("saved", "file", "model")]
)
def test_the_modules_of_a_package_import_each_other_in_no_circle(package, lower, upper):
    """An import that only a type checker sees counts too."""
    used = {
        f"elmbench.{package}.{path.stem}": {name.rpartition(".")[0] for name in imports(path)}
        for path in (PACKAGE / package).glob("*.py")
    }
    order = list(TopologicalSorter(used).static_order())
    assert order.index(f"elmbench.{package}.{lower}") < order.index(f"elmbench.{package}.{upper}")


def texts(path):
    """The strings that a module's code uses. Docstrings may give examples, so they are left out."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def test_the_readers_of_results_name_no_metric():
    """Only the migrations may, and the claims that two papers make in words."""
    titles = (metric.title for metric in METRICS.values() if " " not in metric.title)
    name = re.compile(rf"(?<![^\W_])({'|'.join([*METRICS, *titles])})(?![^\W_])")
    paths = [path for layer in ("results", "report", "bundles") for path in (PACKAGE / layer).rglob("*.py")]
    naming = {path.name for path in paths if any(map(name.search, texts(path)))}
    assert naming == {"migrations.py", "anhna_claims.py", "committee_claims.py"}
