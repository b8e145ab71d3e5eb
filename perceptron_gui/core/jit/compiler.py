"""Compiling a loop with Numba, or loading it from the cache. Imported only when a loop has earned it."""

import pickle
import uuid
from collections.abc import Callable
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.serialize import dumps
from numba.extending import overload, register_jitable

from perceptron_gui.core.jit import marks, matrices, vectors
from perceptron_gui.core.jit.cache import CacheEntry
from perceptron_gui.core.jit.helpers import CALLED, HELPER, PASS, compiled_form
from perceptron_gui.core.jit.machine import on_stack, with_two_columns, write_back

_registered: set[Callable[..., Any]] = set()
compiled_form(matrices.multiply)(vectors.multiply)


def compile_loop(function: Callable[..., Any], example: tuple[Any, ...], entry: CacheEntry) -> Any:
    """Machine code that takes the function's arguments as one tuple, compiled for the types of `example`."""

    def loop(arguments: tuple[Any, ...]) -> Any:
        return function(*arguments)

    # Code from the cache is linked by name, so loops from one factory must not share a name.
    loop.__qualname__ = entry.name
    with global_compiler_lock:
        _register(marks.INLINED, register_jitable(**HELPER))
        for helper in list(marks.CALLED):
            # So must the helpers that a factory makes, or one loss's cached loop could call another loss's helper.
            if helper.__closure__ and helper not in _registered:
                helper.__qualname__ += f"_{uuid.uuid4().hex}"
        _register(marks.CALLED, register_jitable(**CALLED))
        _register(list(marks.LOOP_FORMS), lambda plain: compiled_form(plain, CALLED)(marks.LOOP_FORMS[plain]))
        _register(marks.UNROLLED, _unroll)
        _register([function], register_jitable(**PASS))
        # No fastmath: reordered or fused arithmetic would differ from plain Python's, and between processors.
        dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, error_model="numpy")(loop)
        dispatcher._cache = _Cache(entry)
        dispatcher.compile((numba.typeof(example),))
    return dispatcher


def _register(functions: list[Callable[..., Any]], register: Callable[..., Any]) -> None:
    for function in list(functions):
        if function not in _registered:
            _registered.add(function)
            register(function)


def _unroll(function: Callable[..., Any]) -> None:
    """With two features and one output the shapes become constants, and the weights stay in registers."""
    body = numba.njit(no_cpython_wrapper=True, **PASS)(function)

    def either(X: Any, y: Any, W: Any, *rest: Any) -> Any:
        if X.shape[1] == 2 and W.shape[0] == 1:
            local = on_stack(W)
            result = body(with_two_columns(X), y, local, *rest)
            write_back(W, local)
            return result
        return body(X, y, W, *rest)

    overload(function, jit_options=PASS, strict=False)(lambda X, y, W, *rest: either)


class _Cache(NullCache):  # type: ignore[misc]
    """What a Numba dispatcher asks of its cache, answered from our file."""

    def __init__(self, entry: CacheEntry) -> None:
        self._entry = entry

    def load_overload(self, signature: Any, context: Any) -> Any:
        key, content = _key(signature, context), self._entry.read()
        if content is None or not content.startswith(key):
            return None
        context.refresh()
        return CompileResult._rebuild(context, *pickle.loads(content[len(key) :]))

    def save_overload(self, signature: Any, result: Any) -> None:
        self._entry.write(_key(signature, result.target_context) + dumps(result._reduce()))


def _key(signature: Any, context: Any) -> bytes:
    """Machine code fits one Numba, one processor and one set of argument types."""
    return repr([numba.__version__, context.codegen().magic_tuple(), str(signature)]).encode()
