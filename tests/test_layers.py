"""A package imports only from those below it in docs/architecture.md."""

import ast
from pathlib import Path

import elmbench

PACKAGE = Path(elmbench.__file__).parent
# From the top down. Those in one layer do not import each other.
LAYERS = [
    ["__main__", "__init__"],
    ["cli"],
    ["api", "bundles", "saved", "estimators"],
    ["report", "runner"],
    ["results"],
    ["experiment"],
    ["protocol"],
    ["models"],
    ["numerics", "search", "data"],
    ["parts"],
    ["arrays", "files", "processes", "schema", "seeds", "shipped", "stopwatch", "stored"],
    ["errors"],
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
