"""Finding a user's class or function, and telling when its code has changed. Loading one runs its code."""

import hashlib
import importlib
import importlib.metadata
import importlib.util
import sys
import traceback
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from elmbench.errors import suggest
from elmbench.experiment.import_scope import ImportScope
from elmbench.parts import Code


def _attribute(module: ModuleType, name: str, where: str) -> Any:
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        known = [key for key, value in vars(module).items() if callable(value)]
        noun = "class" if name[:1].isupper() else "function or class"
        raise LookupError(f"{where} has no {noun} {name!r}. {suggest(name, known)}") from None


def _digests(files: Iterable[Path]) -> list[str]:
    return sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files if file.is_file())


class FileCode(Code):
    """Carries the source itself: a worker needs no shared disk, and an edit in mid-run changes nothing."""

    def __init__(self, path: Path, source: bytes, name: str) -> None:
        self.path, self.source, self.name = path, source, name
        self._scope = ImportScope(path.parent)
        self._module: ModuleType | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return FileCode, (self.path, self.source, self.name)

    def identity(self) -> object:
        """The file, and the neighbours that loading it imports."""
        self.load()
        neighbours = _digests(file for file in self._scope.files() if file != self.path)
        return [hashlib.sha256(self.source).hexdigest(), self.name, *neighbours]

    def in_use(self) -> AbstractContextManager[None]:
        return self._scope.active()

    def load(self) -> Any:
        if self._module is None:
            with self.in_use():
                # Under its own name where that is free, so that processes it starts can import it too.
                free = self.path.stem.isidentifier() and self.path.stem not in sys.modules
                module = ModuleType(self.path.stem if free else "elmbench_user_model")
                module.__file__ = str(self.path)
                sys.modules[module.__name__] = module
                exec(compile(self.source, self.path, "exec"), vars(module))
            self._module = module
        return _attribute(self._module, self.name, self.path.name)


@dataclass(frozen=True)
class ModuleCode(Code):
    module: str
    name: str
    folders: tuple[str, ...]

    def identity(self) -> object:
        """The package's version and the class's file; every source file if it is under development."""
        defining = getattr(self.load(), "__module__", self.module)
        packages = sorted({name.partition(".")[0] for name in (self.module, defining)})
        files = {Path(file) for name in (self.module, defining) if (file := _file_of(name))}
        for package in packages:
            for folder in map(Path, getattr(sys.modules.get(package), "__path__", ())):
                if not {"site-packages", "dist-packages"} & set(folder.parts):
                    files.update(folder.rglob("*.py"))
        versions = [importlib.metadata.version(d) for p in packages for d in _distributions().get(p, ())]
        return [self.module, self.name, sorted(set(versions)), _digests(files)]

    def load(self) -> Any:
        sys.path += [folder for folder in self.folders if folder not in sys.path]
        return _attribute(importlib.import_module(self.module), self.name, self.module)


@dataclass(frozen=True)
class PickledCode(Code):
    """Code from a script or a notebook, which no worker could import."""

    pickled: bytes

    def identity(self) -> object:
        return hashlib.sha256(self.pickled).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return PickledCode, (self.pickled,)

    @cached_property
    def _value(self) -> Any:
        return cloudpickle.loads(self.pickled)

    def load(self) -> Any:
        return self._value


_distributions = cache(importlib.metadata.packages_distributions)


def _file_of(module: str) -> str | None:
    return getattr(sys.modules.get(module), "__file__", None)


def _importable_name(value: Any) -> str | None:
    module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", "")
    if module in (None, "__main__") or module not in sys.modules:
        return None
    found: Any = sys.modules[module]
    for step in name.split("."):
        found = getattr(found, step, None)
    return f"{module}:{name}" if found is value else None


def locate(reference: Any, base: Path) -> Code:
    """`reference` is `file.py:Name`, `module:Name`, or the class or function itself."""
    if callable(reference):
        if (importable := _importable_name(reference)) is None:
            return PickledCode(cloudpickle.dumps(reference))
        reference = importable
    place, _, name = (part.strip() for part in reference.rpartition(":"))
    if place == "__main__":
        return locate(_attribute(sys.modules[place], name, "the main script"), base)
    if place.lower().endswith(".py"):
        path = (base / Path(place).expanduser()).absolute()
        if not path.is_file():
            raise LookupError(f"there is no file {path}. The path is relative to the config.")
        return FileCode(path, path.read_bytes(), name)
    folders = (base.absolute(), Path.cwd())
    for path in (folder / f"{place}.py" for folder in folders):
        if path.is_file():
            return FileCode(path, path.read_bytes(), name)
    return ModuleCode(place, name, tuple(map(str, folders)))


def error_line(error: BaseException) -> str:
    """One line, with the last place outside the libraries that the error passed through."""
    text = " ".join(f"{type(error).__name__}: {error}".split())[:500].removesuffix(":")
    text = " ".join([text, *(note for note in getattr(error, "__notes__", ()) if len(note) < 200)])
    libraries = (str(Path(__file__).parents[1]), str(Path(traceback.__file__).parent), "<")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(libraries) and "-packages" not in frame.filename:
            return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
    return text
