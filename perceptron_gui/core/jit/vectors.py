"""The compiled form of `matrices.multiply`: tiles of the product are summed in vector registers."""

from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, register_jitable

from perceptron_gui.core.jit.helpers import CALLED
from perceptron_gui.core.jit.machine import VECTOR, repeated
from perceptron_gui.core.jit.rows import LANES

_HEIGHT, _WIDE = 4, 4 * LANES  # a tile's sums must fit the processor's registers; its shape changes no result
_LARGE = _WIDE if "+avx512f" in get_host_cpu_features() else LANES


def _tile(height: int, width: int) -> Any:
    """Machine code for so many rows and columns of the product, from `corner` on. It sums the `terms`, or else all."""

    @intrinsic
    def tile(typing: Any, C: Any, A: Any, B: Any, corner: Any, add: Any, terms: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            c, a, b = (context.make_array(signature.args[at])(context, builder, arguments[at]) for at in range(3))
            listed = None if terms == types.none else context.make_array(terms)(context, builder, arguments[5])
            (top, left), adding = cgutils.unpack_tuple(builder, arguments[3]), arguments[4]
            rows = [builder.add(top, top.type(at)) for at in range(height)]
            columns = [builder.add(left, left.type(at)) for at in range(0, width, LANES)]

            def address(array: Any, place: tuple[Any, Any], kind: Any) -> Any:
                down, across = map(builder.mul, place, cgutils.unpack_tuple(builder, array.strides))
                start = builder.bitcast(array.data, cgutils.voidptr_t)
                return builder.bitcast(builder.gep(start, [builder.add(down, across)]), kind.as_pointer())

            targets = [address(c, place, VECTOR) for place in product(rows, columns)]
            starts = (builder.select(adding, builder.load(each, align=8), VECTOR([0.0] * LANES)) for each in targets)
            totals = [cgutils.alloca_once_value(builder, start) for start in starts]
            with cgutils.for_range(builder, builder.extract_value((listed or b).shape, 0)) as (at, _):
                k = builder.zext(builder.load(builder.gep(listed.data, [at])), at.type) if listed else at
                values = [builder.load(address(b, (k, column), VECTOR), align=8) for column in columns]
                factors = [repeated(builder, builder.load(address(a, (row, k), ir.DoubleType()))) for row in rows]
                for pair, total in zip(product(factors, values), totals, strict=True):
                    builder.store(builder.fadd(builder.load(total), builder.fmul(*pair)), total)
            for target, total in zip(targets, totals, strict=True):
                builder.store(builder.load(total), target, align=8)

        return types.none(C, A, B, types.UniTuple(types.intp, 2), types.boolean, terms), emit

    return tile


_large, _tall, _wide, _flat = _tile(_HEIGHT, _LARGE), _tile(_HEIGHT, LANES), _tile(1, _WIDE), _tile(1, LANES)


@intrinsic
def _loose(typing: Any, array: Any) -> Any:
    """Numba forgets how the array is laid out, and so compiles one product for all the layouts."""
    return array.copy(layout="A")(array.copy(layout="A")), lambda context, builder, signature, arguments: arguments[0]


@register_jitable(**CALLED)
def _multiply_all(C: Any, A: Any, B: Any, add: Any) -> None:
    whole, wide = len(C) - len(C) % _HEIGHT, B.shape[1] - B.shape[1] % _LARGE
    for column in range(0, wide, _LARGE):
        for row in range(0, whole, _HEIGHT):
            _large(C, A, B, (row, column), add, None)
    for column in range(0, B.shape[1], LANES):
        for row in range(0, whole if column >= wide else 0, _HEIGHT):
            _tall(C, A, B, (row, column), add, None)
        for row in range(whole, len(C)):
            _flat(C, A, B, (row, column), add, None)


@register_jitable(**CALLED)
def _multiply_listed(C: Any, A: Any, B: Any, add: Any, lists: Any) -> bool:
    """Whether it could. A sum from 0.0 is never −0.0, so a term of ±0.0 changes no bit of it; but 0 × ∞ is not 0."""
    can_skip, wide = len(lists) > 0, B.shape[1] - B.shape[1] % _WIDE
    for at in range(B.size if can_skip else 0):
        can_skip &= B.flat[at] * 0 == 0
    for column in range(0, wide if can_skip else 0, _WIDE):
        for row in range(len(C)):
            _wide(C, A, B, (row, column), add, lists[row, 1 : 1 + lists[row, 0]])
    for column in range(wide, B.shape[1] if can_skip else 0, LANES):
        for row in range(len(C)):
            _flat(C, A, B, (row, column), add, lists[row, 1 : 1 + lists[row, 0]])
    return can_skip


def multiply(C: Any, A: Any, B: Any, add: Any, lists: Any) -> None:
    if lists is None or not _multiply_listed(C, _loose(A), B, bool(add), lists):
        _multiply_all(_loose(C), _loose(A), _loose(B), bool(add))
