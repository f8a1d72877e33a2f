"""The files that a user's part is made of, and the installed libraries that they import."""

import ast
import importlib.metadata
import site
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from elmbench.experiment.user_code import FileCode, ModuleCode
from elmbench.parts import Code


@dataclass(frozen=True)
class CodeFiles:
    folder: Path | None
    """Where its imports start from. None for a class of an installed library."""
    files: list[Path]
    imports: set[str]
    """Top-level names, of neighbours and libraries alike."""


def _imported_names(file: Path) -> set[str]:
    """Those inside functions too, which loading the file does not reach."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError):  # compiled, or a file of a package that is never imported
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names} - {"elmbench"}


def _files_called(name: str, folder: Path) -> list[Path]:
    return [folder / f"{name}.py", *(folder / name).rglob("*.py")]


def _with_neighbours(folder: Path, start: Iterable[Path]) -> CodeFiles:
    files, imports, due = set(), set[str](), list(start)
    while due:
        if (file := due.pop()) not in files and file.is_file():
            files.add(file)
            fresh = _imported_names(file) - imports
            imports |= fresh
            due += [found for name in fresh for found in _files_called(name, folder)]
    return CodeFiles(folder, sorted(files), imports)


def _is_installed(place: Path) -> bool:
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return any(map(place.is_relative_to, libraries)) or "site-packages" in place.parts


def code_files(code: Code) -> CodeFiles | None:
    """None for code that lives only in a script or a notebook."""
    code.load()
    if isinstance(code, FileCode):
        with code.in_use():
            visible = dict(sys.modules)
        loaded = (getattr(visible[name], "__file__", None) for name in visible.keys() - sys.modules.keys())
        return _with_neighbours(code.path.parent, [code.path, *map(Path, filter(None, loaded))])
    if not isinstance(code, ModuleCode):
        return None
    name = code.module.partition(".")[0]
    module = vars(sys.modules[name])
    place = next(iter(module.get("__path__") or [module.get("__file__")]))
    if place is None or name == "elmbench" or _is_installed(Path(place)):
        return CodeFiles(None, [], {name} - {"elmbench"})
    return _with_neighbours(Path(place).parent, _files_called(name, Path(place).parent))


def library_versions(imports: Iterable[str]) -> dict[str, str]:
    if not (names := set(imports) - sys.stdlib_module_names):
        return {}
    providers = importlib.metadata.packages_distributions()
    libraries = sorted({library for name in names for library in providers.get(name, ())})
    return {library: importlib.metadata.version(library) for library in libraries}
