"""The rules of `perceptron.py` and `perceptron_general.py`, a number at a time, so that they can be compiled."""

from perceptron_gui.core.jit import rows
from perceptron_gui.core.jit.loops import Loop, inlined, unrolled
from perceptron_gui.core.jit.rows import Row, Span, add_row, listed, plus, record, row_weight, score, visit
from perceptron_gui.core.rules.perceptron import slope_and_loss
from perceptron_gui.core.support import ROUNDING, Floats, Ints


@inlined
def is_mistake(a: float, sign: float, tie: int) -> bool:
    return (sign * a < 0) | ((a == 0) & (sign != tie))


@unrolled
def visit_rows(
    X: Floats, y: Floats, W: Floats, span: Span, rate: float, tie: int, bias: bool, weights: Floats
) -> tuple[int, int]:
    """Rosenblatt's rule: two classes, 0 and 1, and one row at a time.

    Changes W in place, and returns the position reached and the updates made.
    """
    order, start, stop, most, trail, ends = span
    updates = 0
    for at in range(start, stop):
        row = visit(X, y, order, at)
        i = row[0]
        sign = 2 * y[i] - 1
        if is_mistake(score(W, 0, X, row), sign, tie):
            change = rate * sign * row_weight(weights, i)
            W[0, 0] = plus(W[0, 0], change if bias else 0.0)
            for j in range(X.shape[1]):
                W[0, 1 + j] = plus(W[0, 1 + j], change * X[i, j])
            record(trail, ends, updates, W, at + 1)
            updates += 1
            if updates == most:
                return at + 1, updates
    return stop, updates


learn_rows = Loop(visit_rows)


@inlined
def rival(W: Floats, X: Floats, row: Row, own: int, tie: int) -> tuple[int, float]:
    """The class that beats the row's own, or -1 if the row is right; and the row's loss."""
    if W.shape[0] == 1:
        a = score(W, 0, X, row)
        return (1 - own, abs(a)) if is_mistake(a, 2.0 * own - 1, tie) else (-1, 0.0)
    best, best_score, own_score = -1, 0.0, 0.0
    for k in range(W.shape[0]):
        a = score(W, k, X, row)
        if k == own:
            own_score = a
        elif best < 0 or (tie > 0 if abs(a - best_score) <= ROUNDING * abs(a) else a > best_score):
            best, best_score = k, a
    if abs(own_score - best_score) <= ROUNDING * abs(own_score):
        return (-1 if (own - best) * tie > 0 else best), 0.0
    return (-1, 0.0) if own_score > best_score else (best, best_score - own_score)


@inlined
def _add_mistake(direction: Floats, k: int, sign: float, X: Floats, i: int, dual: bool) -> None:
    if dual:  # X is the kernel matrix, and weight i is α_i y_i
        direction[k, 0] += sign
        direction[k, 1 + int(i)] += sign
    else:
        add_row(direction, k, sign, X, i)


@Loop
def learn_batches(
    X: Floats,
    y: Floats,
    W: Floats,
    span: Span,
    rate: float,
    tie: int,
    bias: bool,
    weights: Floats,
    batch: int,
    mean: bool,
    dual: bool,
) -> tuple[int, int]:
    """As `learn_rows`, for batches, for any number of classes, and for the dual form."""
    order, position, stop, most, trail, ends = span
    direction, updates = rows.zeros(W.shape), 0
    while position < stop and updates < most:
        end = min(position + batch, len(order))
        mistaken = False
        for at in range(position, end):
            row = visit(X, y, order, at)
            i = row[0]
            own = int(y[i])
            other, _ = rival(W, X, row, own, tie)
            if other >= 0:
                mistaken, times = True, row_weight(weights, i)
                if W.shape[0] == 1:
                    _add_mistake(direction, 0, times * (2.0 * own - 1.0), X, i, dual)
                else:
                    _add_mistake(direction, own, times, X, i, dual)
                    _add_mistake(direction, other, -times, X, i, dual)
        if mistaken:
            factor = rate / (end - position) if mean else rate
            for k in range(W.shape[0]):
                if not bias:
                    direction[k, 0] = 0.0
                for j in range(W.shape[1]):
                    W[k, j] = plus(W[k, j], factor * direction[k, j])
                    direction[k, j] = 0.0
            record(trail, ends, updates, W, end)
            updates += 1
        position = end
    return position, updates


@Loop
def find_rivals(X: Floats, y: Floats, W: Floats, tie: int, found: Ints) -> None:
    """Fill `found` with each row's `rival`."""
    for i in range(len(y)):
        found[i], _ = rival(W, X, listed(X, i), int(y[i]), tie)


@unrolled
def loss_and_errors(X: Floats, y: Floats, W: Floats, weights: Floats, tie: int) -> tuple[float, int]:
    total, wrong = 0.0, 0
    for i in range(len(y)):
        if W.shape[0] == 1:  # without a branch on the row, which the processor could not predict
            a, sign = score(W, 0, X, listed(X, i)), 2 * y[i] - 1
            total += row_weight(weights, i) * slope_and_loss(a, sign)[1]
            wrong += is_mistake(a, sign, tie)
        else:
            other, loss = rival(W, X, listed(X, i), int(y[i]), tie)
            total += row_weight(weights, i) * loss
            wrong += other >= 0
    return total, wrong


@Loop
def measure(X: Floats, y: Floats, trail: Floats, weights: Floats, totals: Floats, tie: int) -> None:
    """Fill a row of `totals` for each set of weights in `trail`: the summed loss, and the wrong predictions."""
    for at in range(len(trail)):
        total, wrong = loss_and_errors(X, y, rows.weights_at(trail, at), weights, 1 if tie > 0 else -1)
        totals[at, 0], totals[at, 1] = total, float(wrong)
