"""The compiled forms of the operations in `rows.py` that Numba cannot make fast from their Python."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable
from numba.np.arrayobj import populate_array

from perceptron_gui.core.jit import rows
from perceptron_gui.core.jit.helpers import HELPER, PASS, compiled_form

_DOUBLE = ir.DoubleType()
VECTOR = ir.VectorType(_DOUBLE, rows.LANES)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def repeated(builder: Any, number: Any) -> Any:
    first = builder.insert_element(VECTOR(None), number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, rows.LANES)([0] * rows.LANES))


def _emit_prefetch(builder: Any, address: Any) -> None:
    number = cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
    call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    # For reading, into the second-level cache. The first has few places for loads that are under way, and they fill up.
    builder.call(call, [builder.bitcast(address, cgutils.voidptr_t), number(0), number(2), number(1)])


@intrinsic
def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        _emit_prefetch(builder, _address(context, builder, array, *arguments))

    return types.none(array, types.intp), emit


@register_jitable(**HELPER)
def _prefetch_distance(width: int) -> int:
    """In rows. Memory answers in the time of about 800 products, and a row costs 8 besides its own."""
    return 2 + 800 // (8 + width)


@compiled_form(rows.visit)
def _visit(X: Any, y: Any, order: Any, at: int) -> Any:
    """Shuffled rows would each wait on memory, so prefetch a row to come. An unsigned index needs no test for −1."""
    width = X.shape[1]
    upcoming = np.int64(order[np.uint64(min(at + _prefetch_distance(width), len(order) - 1))])
    _prefetch(y, upcoming)
    _prefetch(X, upcoming * width + width - width % rows.LANES)  # `_vector_sums` prefetches the whole blocks
    _prefetch(X, upcoming * width + width - 1)
    return np.uint64(order[np.uint64(at)]), np.uint64(upcoming)


@compiled_form(rows.listed)
def _listed(X: Any, i: int) -> Any:
    return np.uint64(i), np.uint64(min(i + _prefetch_distance(X.shape[1]), len(X) - 1))


@intrinsic
def _vector_sums(typing: Any, W: Any, first: Any, X: Any, start: Any, upcoming: Any, blocks: Any) -> Any:
    """`rows.lane_sums` in vector instructions. Each block also prefetches a cache line of the upcoming row."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        weights = _address(context, builder, W, arguments[0], arguments[1])
        row, ahead = (_address(context, builder, X, arguments[2], index) for index in arguments[3:5])
        absolute = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(VECTOR, [VECTOR]), f"llvm.fabs.v{rows.LANES}f64"
        )
        totals = [cgutils.alloca_once_value(builder, VECTOR([0.0] * rows.LANES)) for _ in range(2)]
        with cgutils.for_range(builder, arguments[5]) as block:
            offset = builder.mul(block.index, block.index.type(rows.LANES))
            _emit_prefetch(builder, builder.gep(ahead, [offset]))
            places = (builder.bitcast(builder.gep(each, [offset]), VECTOR.as_pointer()) for each in (weights, row))
            terms = builder.fmul(*(builder.load(place, align=8) for place in places))
            for total, added in zip(totals, (terms, builder.call(absolute, [terms])), strict=True):
                builder.store(builder.fadd(builder.load(total), added), total)
        sums = [_add_lanes(builder, builder.load(total)) for total in totals]
        return context.make_tuple(builder, signature.return_type, sums)

    return types.UniTuple(types.float64, 2)(W, types.intp, X, types.intp, types.intp, types.intp), emit


def _add_lanes(builder: Any, vector: Any) -> Any:
    """The upper half onto the lower, until one number is left."""
    while half := vector.type.count // 2:
        places = ir.VectorType(cgutils.int32_t, half)
        halves = (builder.shuffle_vector(vector, vector, places(list(range(at, at + half)))) for at in (0, half))
        vector = builder.fadd(*halves)
    return builder.extract_element(vector, cgutils.int32_t(0))


@compiled_form(rows.lane_sums)
def _lane_sums(W: Any, k: int, X: Any, row: Any, blocks: int) -> Any:
    width = X.shape[1]
    return _vector_sums(W, k * W.shape[1] + 1, X, np.int64(row[0]) * width, np.int64(row[1]) * width, blocks)


@intrinsic
def _vector_add(typing: Any, W: Any, first: Any, factor: Any, X: Any, start: Any, blocks: Any) -> Any:
    """w += factor x in the same blocks that `_vector_sums` loads. A load that spans several recent stores is slow."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        starts = _address(context, builder, W, *arguments[:2]), _address(context, builder, X, *arguments[3:5])
        factors = repeated(builder, arguments[2])
        with cgutils.for_range(builder, arguments[5]) as block:
            offset = builder.mul(block.index, block.index.type(rows.LANES))
            weights, row = (builder.bitcast(builder.gep(each, [offset]), VECTOR.as_pointer()) for each in starts)
            change = builder.fmul(factors, builder.load(row, align=8))
            builder.store(builder.fadd(builder.load(weights, align=8), change), weights, align=8)

    return types.none(W, types.intp, types.float64, X, types.intp, types.intp), emit


@compiled_form(rows.add_row)
def _add_row(W: Any, k: int, factor: float, X: Any, i: int) -> None:
    width = np.uint64(X.shape[1])
    blocks = width // np.uint64(rows.LANES)
    W[k, 0] += factor
    _vector_add(W, k * W.shape[1] + 1, factor, X, np.int64(i * width), np.int64(blocks))
    for j in range(blocks * np.uint64(rows.LANES), width):
        W[k, np.uint64(1) + j] += factor * X[i, j]


compiled_form(rows.prefetch)(lambda array, index: _prefetch(array, np.int64(index)))
compiled_form(rows.zeros, PASS)(lambda shape: np.zeros(shape))
compiled_form(rows.weights_at, PASS)(lambda trail, at: trail[at])


def _matrix(context: Any, builder: Any, kind: Any, data: Any, height: Any, width: int) -> Any:
    """An array over `data` whose width the compiler knows."""
    size = context.get_constant(types.intp, 8)
    array = context.make_array(kind)(context, builder)
    shape, strides = [height, size.type(width)], [size.type(8 * width), size]
    populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()


@intrinsic
def with_two_columns(typing: Any, X: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(X)(context, builder, arguments[0])
        return _matrix(context, builder, X, array.data, builder.extract_value(array.shape, 0), 2)

    return X(X), emit


@intrinsic
def on_stack(typing: Any, W: Any) -> Any:
    """A local copy of weights of shape (1, 3)."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        local = cgutils.alloca_once(builder, _DOUBLE, size=3)
        cgutils.memcpy(builder, local, context.make_array(W)(context, builder, arguments[0]).data, cgutils.intp_t(3))
        return _matrix(context, builder, W, local, context.get_constant(types.intp, 1), 3)

    return W(W), emit


@intrinsic
def write_back(typing: Any, W: Any, local: Any) -> Any:
    """The reverse of `on_stack`, unless the weights are read-only."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        if W.mutable:
            target, source = (context.make_array(W)(context, builder, each).data for each in arguments)
            cgutils.memcpy(builder, target, source, cgutils.intp_t(3))

    return types.none(W, local), emit
