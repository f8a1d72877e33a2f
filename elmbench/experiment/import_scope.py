"""Letting a user's file import its neighbours as a script would, without their leaking to another file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType


class ImportScope:
    """Two folders may each have a `utils.py`, so a folder's modules are visible only while in use."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.modules: dict[str, ModuleType] = {}
        self._active = False

    @contextmanager
    def active(self) -> Iterator[None]:
        if self._active:
            yield
            return
        shadowed = {name: sys.modules[name] for name in self.modules if name in sys.modules}
        outside, caching = sys.modules.keys() - self.modules.keys(), sys.dont_write_bytecode
        sys.modules.update(self.modules)
        sys.path.insert(0, str(self.folder))
        self._active = sys.dont_write_bytecode = True  # cached bytecode can miss a quick edit
        try:
            yield
        finally:
            self._active, sys.dont_write_bytecode = False, caching
            fresh = sys.modules.keys() - outside
            packages = {name for name in fresh if "." not in name and self._is_local(name)}
            sys.path.remove(str(self.folder))  # only now: a package with no __init__.py looks itself up there
            own = [name for name in fresh if name.partition(".")[0] in packages]
            self.modules |= {name: sys.modules.pop(name) for name in own}
            sys.modules.update(shadowed)

    def _is_local(self, name: str) -> bool:
        module = vars(sys.modules[name]) if isinstance(sys.modules[name], ModuleType) else {}
        places = module.get("__path__") or [module.get("__file__") or ""]
        return any(Path(place).parent == self.folder for place in places)

    def files(self) -> list[Path]:
        return [Path(file) for module in self.modules.values() if (file := vars(module).get("__file__"))]
