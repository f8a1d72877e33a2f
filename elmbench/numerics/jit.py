"""Compiling with Numba, with a disk cache that can never fail a fit."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache


class _OptionalCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # a full disk, or an index that is damaged and could not be replaced
            super().save_overload(sig, data)


def compiled(*liberties: str) -> Callable[[Callable[..., Any]], Any]:
    """Compile with only the named fast-math liberties, so that NaN and infinity keep their meaning.

    The cache does not notice a change to a function in another file, so loops that call each other share one.
    """

    def compile_function(function: Callable[..., Any]) -> Any:
        dispatcher: Any = njit(fastmath=set(liberties), error_model="numpy", nogil=True)(function)
        with suppress(RuntimeError):  # there is no folder to cache in
            dispatcher._cache = _OptionalCache(function)
        return dispatcher

    return compile_function
