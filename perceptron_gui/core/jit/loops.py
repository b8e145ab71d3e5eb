"""Loops that are written once, and run either as plain Python or compiled by Numba.

Loading Numba takes half a second and compiling a loop takes seconds, so a loop starts as plain Python, and is compiled
once it has enough work to repay that. Both forms do the same arithmetic in the same order, and agree to the bit, so
a run may change from one to the other at any moment. Any thread may call a loop.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from perceptron_gui.core.jit.cache import CacheEntry
from perceptron_gui.core.jit.marks import called, in_numpy, inlined, unrolled
from perceptron_gui.core.support import Floats

__all__ = ["Loop", "called", "compiling_in_background", "in_numpy", "in_parts", "inlined", "is_compiling", "unrolled"]

P = ParamSpec("P")
R = TypeVar("R")

_SECONDS_PER_PRODUCT = 5e-7  # roughly what plain Python takes for each weight of each row
# How long a loop may run as plain Python in all: about as long as the alternative would take.
_SECONDS_TO_COMPILE, _SECONDS_TO_LOAD = 4.0, 0.5
_SECONDS_UNNOTICED = 0.2  # the longest plain call while the window compiles in the background
_NUMPY_GAIN = 3
_PLAIN_PRODUCTS = 40_000
_WORTH_A_THREAD = 1_000_000  # numbers

_background: ThreadPoolExecutor | None = None
_requests: list[Future[Any]] = []


class Loop(Generic[P, R]):
    """A function over arrays. Its first argument has a row for each step, and its third, if any, is the weights."""

    def __init__(
        self,
        function: Callable[P, R],
        parts: Sequence[Callable[..., Any]] = (),
        variant: str = "",
        plain_form: Callable[P, R] | None = None,
        on_arrays: bool = False,
    ) -> None:
        """`parts`, the functions that it was built from, and `variant` tell it from others of the same factory.

        `plain_form` runs in its place until it is compiled, where Python has a quicker way to the same result.
        With `on_arrays` the plain form gets NumPy's arrays, which it can slice, and not quicker views of their numbers.
        """
        self._on_arrays = on_arrays
        self._plain_form: Callable[..., R] = plain_form or function
        self._function, self._parts, self._variant = function, parts, variant
        self._compiled: Callable[[tuple[Any, ...]], R] | None = None
        self._lock = threading.Lock()
        self._plain_seconds = 0.0
        self._requested = self._is_awaited = False

    def expect_much_work(self) -> None:
        """From now on a call waits for the compiled form, however small it is."""
        self._is_awaited = True

    def work_in_a_call(self, products: int) -> int:
        """As many as asked for; but few while it is plain Python, since it can be compiled only between calls."""
        return products if self._compiled else min(products, _PLAIN_PRODUCTS)

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        assert not keywords, "compiled code takes arguments by position only"
        if self._compiled is None and self._stays_plain(arguments):
            return self.plain(*arguments)
        return self.compiled(*arguments)

    def plain(self, *arguments: Any) -> R:
        began = time.perf_counter()
        with np.errstate(all="ignore"):
            result = self._plain_form(*(arguments if self._on_arrays else map(_as_python, arguments)))
        self._plain_seconds += time.perf_counter() - began
        return result

    def compiled(self, *arguments: Any) -> R:
        return (self._compiled or self._compile(arguments))(arguments)

    def _compile(self, example: tuple[Any, ...]) -> Callable[[tuple[Any, ...]], R]:
        from perceptron_gui.core.jit.compiler import compile_loop

        with self._lock:
            self._compiled = self._compiled or compile_loop(self._function, example, self._cache)
            return self._compiled

    @cached_property
    def _cache(self) -> CacheEntry:
        return CacheEntry([self._function, *self._parts], self._variant)

    def _stays_plain(self, arguments: tuple[Any, ...]) -> bool:
        """Whether this call is better run as plain Python. In the window, the first call also orders the compiling."""
        if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
            return True
        if self._is_awaited:
            return False
        weights = arguments[2].size if len(arguments) > 2 else 1
        seconds = len(arguments[0]) * weights * _SECONDS_PER_PRODUCT / (_NUMPY_GAIN if self._on_arrays else 1)
        if background := _background:
            if not self._requested:
                self._requested = True
                with suppress(RuntimeError):  # the program is closing
                    _requests.append(background.submit(self._compile, arguments))
            return seconds < _SECONDS_UNNOTICED
        if not self._cache.exists:
            return self._plain_seconds + seconds < _SECONDS_TO_COMPILE
        has_numba = "perceptron_gui.core.jit.compiler" in sys.modules
        return not has_numba and self._plain_seconds + seconds < _SECONDS_TO_LOAD


def _as_python(argument: Any) -> Any:
    """A memoryview shares the array's numbers, and gives them out as Python's own, which are several times faster."""
    if type(argument) is tuple:  # a named one holds no arrays
        return tuple(map(_as_python, argument))
    return argument.data if isinstance(argument, np.ndarray) else argument


@contextmanager
def compiling_in_background() -> Iterator[None]:
    """For the window: every loop that is used is compiled on another thread, and small calls do not wait for it."""
    global _background
    _background = compiler = ThreadPoolExecutor(1, "compiler")
    try:
        yield
    finally:
        _background = None
        compiler.shutdown(wait=False, cancel_futures=True)


def is_compiling() -> bool:
    return not all(request.done() for request in _requests)


def in_parts(work: Callable[..., R], X: Floats, y: Floats, weights: Floats) -> list[R]:
    """`work` over the rows; over large data in two halves at once, since one core cannot read memory any faster.

    The split depends on the data alone, so every machine adds the same numbers in the same order.
    """
    if X.size < _WORTH_A_THREAD:
        return [work(X, y, weights)]
    half = len(X) // 2
    with ThreadPoolExecutor(1) as other:
        second = other.submit(work, X[half:], y[half:], weights[half:])
        return [work(X[:half], y[:half], weights[:half]), second.result()]
