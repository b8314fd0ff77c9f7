"""Loops that are written once, and run as NumPy or compiled.

Loading Numba takes about half a second, which a few predictions should not wait for. So a loop runs as NumPy
until the process has spent that long on such loops. Both ways give the same bits, as long as a loop keeps to
plain arithmetic and the helpers below: no exponential, and no sum along an axis.
"""

import sys
import time
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

PATIENCE = 0.5  # CPU seconds
CACHE_NUMBERS = 30_000  # an array of this size stays in the processor's cache

_loops: list[Loop] = []


def across(count: int) -> Iterable[Any]:
    """Compiled, each index in turn. As NumPy, all of them at once."""
    return (slice(None),)


def upright(values: Any) -> Any:
    """What was read at the index of an outer `across`, to be combined with what an inner one reads."""
    return values[:, None]


def lesser(first: Any, second: Any) -> Any:
    """NaN if the first is. Compiled, `np.minimum` would take three instructions instead of one."""
    return np.minimum(first, second)


def at(values: np.ndarray, place: Any) -> Any:
    """`values[place]` for a place that is not negative, which spares the compiled loop a test."""
    return values.take(place)


class Loop:
    """It writes its answer into an argument. Compiled, it checks no index."""

    spent = 0.0

    def __init__(self, function: Callable[..., None], signatures: tuple[str, ...]) -> None:
        self.function, self.signatures = function, signatures

    def __call__(self, *arguments: Any) -> None:
        if Loop.spent >= PATIENCE:
            self.compiled(*arguments)
            return
        start = time.thread_time()
        self.function(*arguments)
        # Once a learner has loaded Numba, little is left to wait for.
        Loop.spent += (time.thread_time() - start) * (10 if "numba" in sys.modules else 1)

    @cached_property
    def compiled(self) -> Any:
        jit = partial(_numba().njit, self.function, nogil=True, error_model="numpy")
        try:
            return jit(cache=True)
        except RuntimeError:  # no folder is writable, so each process compiles for itself
            return jit()


def loop(*signatures: str) -> Callable[[Callable[..., None]], Loop]:
    """The `signatures` are the arguments' types that `compile_all` prepares for."""

    def register(function: Callable[..., None]) -> Loop:
        _loops.append(Loop(function, signatures))
        return _loops[-1]

    return register


def compile_all() -> None:
    """For a server: pay now, so that no request does."""
    import metamodels.forms  # noqa: F401

    for each in _loops:
        for signature in each.signatures:
            each.compiled.compile(signature)
    Loop.spent = PATIENCE


def stretches(count: int, width: int) -> list[slice]:
    """Rows of an array (count, width), as many at a time as stay in the cache."""
    step = max(1, CACHE_NUMBERS // max(width, 1))
    return [slice(start, start + step) for start in range(0, count, step)]


@cache
def _numba() -> Any:
    import numba
    from numba.extending import overload

    overload(across, inline="always")(lambda count: lambda count: range(count))
    overload(upright)(lambda values: lambda values: values)
    overload(lesser)(lambda first, second: lambda first, second: second if second < first else first)
    overload(at)(lambda values, place: lambda values, place: values[np.uint64(place)])
    return numba
