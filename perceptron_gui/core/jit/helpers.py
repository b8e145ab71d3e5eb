"""Numba would optimise each helper and make machine code of it, and do both again in every caller up to the loop.

That is most of the time spent compiling. Only loops call helpers, so a helper stays LLVM's intermediate code.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import overload


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    codegen = SimpleNamespace(set_env=lambda name, environment: None)  # there is no machine code to tell

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Compiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        if self.state.flags.nrt or not self.state.flags.forceinline:  # optimising short ones early makes faster loops
            self.state.library._optimize_final_module = lambda: None
        return super().compile_extra(function)


_LINKED = {"pipeline_class": _Compiler, "no_cfunc_wrapper": True, "error_model": "numpy"}
PASS = {**_LINKED, "forceinline": True, "_nrt": True}
HELPER = {**PASS, "_nrt": False}  # without reference counts, which would cost more than the arithmetic
CALLED = {**HELPER, "forceinline": False}


def compiled_form(of: Any, options: dict[str, Any] = HELPER) -> Any:
    """Compiled code that calls `of` gets the decorated function instead."""
    return lambda function: overload(of, jit_options=options, strict=False)(lambda *arguments: function)
