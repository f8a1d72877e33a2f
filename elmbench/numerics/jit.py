"""Compiling with Numba, with a disk cache that can never fail a fit."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from numba import njit, types
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.extending import intrinsic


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


def compiled(*fastmath: str) -> Callable[[Callable[..., Any]], Any]:
    """Compile with only the named fast-math flags, so that NaN and infinity keep their meaning.

    The cache does not notice a change to a function in another file, so loops that call each other share one.
    """

    def compile_function(function: Callable[..., Any]) -> Any:
        dispatcher: Any = njit(fastmath=set(fastmath), error_model="numpy", nogil=True)(function)
        with suppress(RuntimeError):  # there is no folder to cache in
            dispatcher._cache = _OptionalCache(function)
        return dispatcher

    return compile_function


def _prefer_512_bits(typing_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        set.add(
            builder.function.attributes, '"prefer-vector-width"="512"'
        )  # llvmlite's add knows no such name
        builder.function.attributes.add("noinline")  # inlined, the loop would take its caller's width
        return context.get_dummy_value()

    return types.none(), generate


# Call it first in a compiled function. Left alone, LLVM uses only half of an AVX-512 register.
use_widest_vectors: Any = intrinsic(_prefer_512_bits)


@cache
def has_avx512() -> bool:
    """Of the processor that Numba compiles for."""
    return "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2]


@cache
def is_amd() -> bool:
    return bool(cpu_target.target_context.codegen().magic_tuple()[1].startswith("znver"))
