"""Finding a user's class, and telling when its code has changed. Loading one runs its code."""

import hashlib
import importlib
import importlib.metadata
import importlib.util
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from elmbench.errors import suggest
from elmbench.experiment.import_scope import ImportScope
from elmbench.seeds import stable_hash


def _attribute(module: ModuleType, name: str, where: str) -> Any:
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        classes = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise LookupError(f"{where} has no class {name!r}. {suggest(name, classes)}") from None


def _digests(files: Iterable[Path]) -> list[str]:
    return sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files if file.is_file())


class Code(ABC):
    """How to get a user's class, in any process."""

    @abstractmethod
    def identity(self) -> object: ...

    @abstractmethod
    def load(self) -> Any: ...

    def in_use(self) -> AbstractContextManager[None]:
        """To hold while the class runs."""
        return nullcontext()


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
    """A class from a script or a notebook, which no worker could import."""

    pickled: bytes

    def identity(self) -> object:
        return hashlib.sha256(self.pickled).hexdigest()

    def load(self) -> Any:
        return cloudpickle.loads(self.pickled)


_distributions = cache(importlib.metadata.packages_distributions)


def _file_of(module: str) -> str | None:
    return getattr(sys.modules.get(module), "__file__", None)


def _locate(reference: str | type, base: Path) -> Code:
    if isinstance(reference, type):
        if reference.__module__ == "__main__" or "<locals>" in reference.__qualname__:
            return PickledCode(cloudpickle.dumps(reference))
        reference = f"{reference.__module__}:{reference.__qualname__}"
    place, _, name = (part.strip() for part in reference.rpartition(":"))
    if place == "__main__":
        return _locate(_attribute(sys.modules[place], name, "the main script"), base)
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


def find_class(reference: str | type, base: Path) -> tuple[Code, str]:
    """The class's code and its id. Raises LookupError with a message for the user."""
    try:
        with redirect_stdout(sys.stderr):
            code = _locate(reference, base)
            found = code.load()
            code_id = stable_hash(code.identity())
    except (Exception, SystemExit) as error:
        if type(error) is LookupError:
            raise
        raise LookupError(f"loading {reference} failed: {error_line(error)}") from error
    if not callable(found):
        raise LookupError(f"{reference} is not a class")
    for method in ("fit", "predict"):
        if isinstance(found, type) and not hasattr(found, method):
            raise LookupError(f"{reference} has no {method} method; a model needs fit(X, y) and predict(X)")
    return code, code_id


def error_line(error: BaseException) -> str:
    """One line, with the last place outside the libraries that the error passed through."""
    text = " ".join(f"{type(error).__name__}: {error}".split())[:500].removesuffix(":")
    text = " ".join([text, *(note for note in getattr(error, "__notes__", ()) if len(note) < 200)])
    libraries = (str(Path(__file__).parents[1]), str(Path(traceback.__file__).parent), "<")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(libraries) and "-packages" not in frame.filename:
            return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
    return text
