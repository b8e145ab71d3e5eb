"""The processor's prefetch instruction, which Numba does not offer. Shuffled rows wait on memory without it."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray


def prefetch(array: NDArray[Any], index: Any) -> None:
    """Start loading `array.flat[index]`. It changes no result, and uncompiled it does nothing."""


def _instruction(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        place = builder.gep(start, [context.cast(builder, arguments[1], index, types.intp)])
        number = cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(call, [builder.bitcast(place, cgutils.voidptr_t), number(0), number(3), number(1)])  # read, to L1

    return types.none(array, index), emit


_compiled = intrinsic(_instruction)
overload(prefetch, jit_options={"forceinline": True, "_nrt": False}, strict=False)(
    lambda array, index: lambda array, index: _compiled(array, index)
)
