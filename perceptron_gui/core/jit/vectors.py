"""The compiled form of `matrices.multiply`: tiles of the product are summed in vector registers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from perceptron_gui.core.jit.machine import VECTOR, repeated
from perceptron_gui.core.jit.rows import LANES

_HEIGHT = 4  # with more rows to a tile, its sums would not fit the registers of most processors


def _tile(height: int) -> Any:
    """Machine code for `height` rows and LANES columns of the product, from `row` and `column` on."""

    @intrinsic
    def tile(typing: Any, C: Any, A: Any, B: Any, row: Any, column: Any, add: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            c, a, b = (
                context.make_array(kind)(context, builder, value)
                for kind, value in zip((C, A, B), arguments, strict=False)
            )
            first, left, adding = arguments[3:]
            rows = [builder.add(first, first.type(at)) for at in range(height)]

            def address(array: Any, place: tuple[Any, Any], kind: Any) -> Any:
                down, across = map(builder.mul, place, cgutils.unpack_tuple(builder, array.strides))
                start = builder.bitcast(array.data, cgutils.voidptr_t)
                return builder.bitcast(builder.gep(start, [builder.add(down, across)]), kind.as_pointer())

            targets = [address(c, (at, left), VECTOR) for at in rows]
            starts = (builder.select(adding, builder.load(each, align=8), VECTOR([0.0] * LANES)) for each in targets)
            totals = [cgutils.alloca_once_value(builder, start) for start in starts]
            with cgutils.for_range(builder, builder.extract_value(b.shape, 0)) as k:
                values = builder.load(address(b, (k.index, left), VECTOR), align=8)
                for at, total in zip(rows, totals, strict=True):
                    factor = repeated(builder, builder.load(address(a, (at, k.index), ir.DoubleType())))
                    builder.store(builder.fadd(builder.load(total), builder.fmul(factor, values)), total)
            for target, total in zip(targets, totals, strict=True):
                builder.store(builder.load(total), target, align=8)

        return types.none(C, A, B, types.intp, types.intp, types.boolean), emit

    return tile


_tall_tile, _flat_tile = _tile(_HEIGHT), _tile(1)


def multiply(C: Any, A: Any, B: Any, add: Any) -> None:
    whole = len(C) - len(C) % _HEIGHT
    for column in range(0, B.shape[1], LANES):
        for row in range(0, whole, _HEIGHT):
            _tall_tile(C, A, B, row, column, add)
        for row in range(whole, len(C)):
            _flat_tile(C, A, B, row, column, add)
