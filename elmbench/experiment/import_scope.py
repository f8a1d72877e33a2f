"""Letting a user's file import its neighbours as a script would, without their leaking to another file."""

import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import ModuleType

from elmbench.process_state import SharedChange


@contextmanager
def _writing_no_bytecode() -> Iterator[None]:
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = usual


_no_bytecode = SharedChange(_writing_no_bytecode)  # cached bytecode can miss a quick edit
_switching = threading.RLock()
_open_scopes: list["ImportScope"] = []


class ImportScope:
    """Two folders may each have a `utils.py`, so a folder's modules are visible only while in use."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.modules: dict[str, ModuleType] = {}
        self._shared = SharedChange(self._opened)

    def active(self) -> AbstractContextManager[None]:
        return self._shared

    @contextmanager
    def _opened(self) -> Iterator[None]:
        with _switching:
            shadowed = {name: sys.modules[name] for name in self.modules if name in sys.modules}
            outside, earlier = sys.modules.keys() - self.modules.keys(), _open_scopes.copy()
            sys.modules.update(self.modules)
            sys.path.insert(0, str(self.folder))
            _open_scopes.append(self)
        try:
            with _no_bytecode:
                yield
        finally:
            with _switching:
                _open_scopes.remove(self)
                self._put_away(outside)
                # Another thread may have closed the scope whose modules this one hid.
                closed = {name for scope in earlier if scope not in _open_scopes for name in scope.modules}
                sys.modules.update({name: shadowed[name] for name in shadowed.keys() - closed})

    def _put_away(self, outside: set[str]) -> None:
        fresh = {name: module for name, module in sys.modules.copy().items() if name not in outside}
        packages = {name for name, module in fresh.items() if "." not in name and self._is_local(module)}
        sys.path.remove(str(self.folder))  # only now: a package with no __init__.py looks itself up there
        self.modules |= {name: sys.modules.pop(name) for name in fresh if name.partition(".")[0] in packages}

    def _is_local(self, module: object) -> bool:
        names = vars(module) if isinstance(module, ModuleType) else {}
        places = names.get("__path__") or [names.get("__file__") or ""]
        return any(Path(place).parent == self.folder for place in places)

    def files(self) -> list[Path]:
        return [Path(file) for module in self.modules.values() if (file := vars(module).get("__file__"))]
