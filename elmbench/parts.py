"""A user's own model, optimiser, rule, activation or metric, as the code that calls it sees it."""

import inspect
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from elmbench.process_state import SharedChange


class BrokenPartError(ValueError):
    """A part did not keep its contract."""


class Code(ABC):
    """How to get a user's class or function, in any process."""

    @abstractmethod
    def identity(self) -> object: ...

    @abstractmethod
    def load(self) -> Any: ...

    def in_use(self) -> AbstractContextManager[None]:
        """To hold while the code runs."""
        return nullcontext()


@dataclass(frozen=True)
class _InMemory(Code):
    value: Any

    def identity(self) -> object:
        return id(self.value)

    def load(self) -> Any:
        return self.value


def name_of(reference: Any) -> str:
    """Of a class or function, or of the text that stands for one."""
    return getattr(reference, "__name__", type(reference).__name__) if callable(reference) else str(reference)


@dataclass(frozen=True)
class Part:
    name: str
    """As the config gives it."""
    code_id: str
    """Changes whenever the code does."""
    code: Code = field(compare=False, repr=False)

    @classmethod
    def of(cls, value: Callable[..., Any]) -> "Part":
        """For use in this process alone."""
        code = _InMemory(value)
        return cls(name_of(value), str(code.identity()), code)

    def detached(self) -> "Part":
        """Holding the code itself, so that a pickle of it needs no file."""
        return Part(self.place, self.code_id, _InMemory(self.load()))

    def __str__(self) -> str:
        return self.name

    def load(self) -> Any:
        return self.code.load()

    @property
    def place(self) -> str:
        """The name, with its file where that is known."""
        file = None if ":" in self.name else getattr(inspect.getmodule(self.load()), "__file__", None)
        return f"{Path(file).name}:{self.name}" if file else self.name

    def broke(self, rule: str) -> BrokenPartError:
        return BrokenPartError(f"{self.place}: {rule}")


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):  # compiled code may have no signature
        return {}


def parts_in(value: Any) -> Iterator[Part]:
    """Those among the options of a model, or of several."""
    if isinstance(value, Part):
        yield value
    elif isinstance(value, BaseModel):
        for name in type(value).model_fields:
            yield from parts_in(getattr(value, name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from parts_in(item)


def seed_globals(seed: int) -> None:
    """Users' code often draws from the global generators."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


@contextmanager
def _keeping_generators() -> Iterator[None]:
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002


_callers_generators = SharedChange(_keeping_generators)


@contextmanager
def using_parts(holder: Any, seed: int) -> Iterator[None]:
    """Let the parts in `holder` import their neighbours, and seed the global generators while they run."""
    with ExitStack() as stack:
        if parts := dict.fromkeys(parts_in(holder)):
            stack.enter_context(_callers_generators)
            stack.enter_context(_keeping_generators())  # an outer block goes on with its own numbers
            seed_globals(seed)
        for part in parts:
            stack.enter_context(part.code.in_use())
        yield
