"""One update in words: the rule, with that update's own numbers in it."""

import numpy as np

from perceptron_gui.core.rules import descent, perceptron
from perceptron_gui.core.support.arrays import Floats, Ints, affine, frozen
from perceptron_gui.core.support.text import count, number, quoted, subscript, vector
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.explain.explanation import Explanation, Working

_MARKED = 500  # rows of a batch that the plot marks


def explain(step: Step) -> Explanation:
    problem = step.problem
    X, y = problem.train.X, problem.train.y
    whole = len(step.rows) == len(y) > 1
    if not whole:
        X, y = frozen(X[step.rows], np.float64), frozen(y[step.rows], np.float64)
    with np.errstate(over="ignore", invalid="ignore"):
        story, working = (_perceptron if problem.is_perceptron else _descent)(step, X, y)
    units = "The rule is in standardised units; the table is in the data's."
    return Explanation(
        epoch=step.epoch,
        story=story,
        working=working,
        note=units if problem.basis.scaling else "",
        rows=problem.train.index[step.rows[: 0 if whole else _MARKED]],
        before=problem.model(step.before),
    )


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _factors(values: Floats) -> str:
    return _factor(values[0]) if len(values) == 1 else vector(values)


def _point(step: Step) -> str:
    problem = step.problem
    row = problem.kernel.rows[step.rows[0]] if problem.kernel else problem.train.X[step.rows[0]]
    return f"Point {step.points}" + (f", scaled to {vector(row)}," if problem.basis.scaling else f" at {vector(row)}")


def _class(step: Step, code: float) -> str:
    return quoted(step.problem.data.names[int(code)])


def _batch(step: Step) -> tuple[str, str, str]:
    """The batch in words, and how its steps combine: in symbols and in numbers."""
    size = len(step.rows)
    words = (
        f"all {count(size, 'point')}" if size == len(step.problem.train) else f"this batch of {count(size, 'point')}"
    )
    return (words, "(1/m) Σ ", f"(1/{size})·") if step.problem.settings.reduction == "mean" else (words, "Σ ", "")


def _pair(step: Step, k: int, rules: tuple[str, str], changes: tuple[str, str]) -> list[Working]:
    """The lines for output k's weights and bias. A rule and a change each begin with their sign."""
    before, after = step.before[k], step.after[k]
    of = f"[{step.problem.data.names[k]}]" if step.problem.outputs > 1 else ""
    return [
        Working(f"w{of} ← w{of} {rules[0]}", f"{vector(before[1:])} {changes[0]}", vector(after[1:])),
        Working(f"b{of} ← b{of} {rules[1]}", f"{number(before[0])} {changes[1]}", number(after[0])),
    ]


def _perceptron(step: Step, X: Floats, y: Floats) -> tuple[list[str], list[Working]]:
    problem, lr = step.problem, number(step.lr)
    rivals = perceptron.rivals(X, y, step.before, problem.tie)
    if len(y) > 1:
        return _perceptron_batch(step, X, y, rivals)
    scores, own, rival = affine(X, step.before[:, 1:], step.before[:, 0])[0], int(y[0]), int(rivals[0])
    if problem.outputs > 1:
        story = [
            f"{_point(step)} is {_class(step, own)}, which scores {number(scores[own])}.",
            f"{_class(step, rival)} scores {number(scores[rival])}: a mistake, so the point is added to its own "
            "class and taken from that rival.",
        ]
        moves = [(own, "+"), (rival, "−")]
        x = _factors(X[0])
        lines = [
            _pair(step, k, (f"{sign} η x", f"{sign} η"), (f"{sign} {lr}·{x}", f"{sign} {lr}")) for k, sign in moves
        ]
        working = [*lines[0], *lines[1]]
    else:
        sign, total = 2 * own - 1, "Σ α y K + b" if problem.kernel else "w·x + b"
        side = "wrong side" if scores[0] else "on the line, which counts as a mistake"
        story = [
            f"{_point(step)} is {_class(step, own)}, so y = {'+1' if own else '−1'}.",
            f"{total} = {number(scores[0])}: {side}, so the weights move.",
        ]
        change = f"+ {lr}·{_factor(sign)}"
        working = _pair(step, 0, ("+ η y x", "+ η y"), (f"{change}·{_factors(X[0])}", change))
    if problem.kernel:
        alpha = f"α{subscript(int(step.points))}"
        was, now = (problem.alpha(W)[step.rows[0]] for W in (step.before, step.after))
        working = [Working(f"{alpha} ← {alpha} + η", f"{number(was)} + {lr}", number(now)), *working[1::2]]
    return story, working


def _perceptron_batch(step: Step, X: Floats, y: Floats, rivals: Ints) -> tuple[list[str], list[Working]]:
    wrong = rivals >= 0
    words, symbols, share = _batch(step)
    story = [f"Of {words}, {int(wrong.sum()):,} are mistakes. The sums run over those."]
    if step.problem.outputs > 1:
        k = int(y[wrong][0])
        signs = wrong * (y == k) - 1.0 * (rivals == k)
        story.append(
            f"For {_class(step, k)}, y is +1 for its own points and −1 where it is the rival; so for each class."
        )
    else:
        k, signs = 0, wrong * (2 * y - 1)
    change = f"+ {number(step.lr)}·{share}"
    changes = (change + _factors(signs @ X), change + _factor(signs.sum()))
    working = _pair(step, k, (f"+ η {symbols}y x", f"+ η {symbols}y"), changes)
    if step.problem.kernel:
        was, now = (step.problem.alpha(W)[step.rows[wrong]] for W in (step.before, step.after))
        rule = "α ← α + η" + (" / m" if share else "") + ", for each mistake"
        working[0] = Working(rule, f"{vector(was)} {change}1", vector(now))
    return story, working


def _descent(step: Step, X: Floats, y: Floats) -> tuple[list[str], list[Working]]:
    problem, lr, l2 = step.problem, number(step.lr), step.problem.settings.l2
    logistic = problem.kind == descent.LOGISTIC
    error = "(p − t)" if logistic else "(a − y)"
    loss, gradient = descent.survey(X, y, step.before, problem.kind)
    k = int(y[0]) if problem.outputs > 1 else 0
    if len(y) == 1:
        symbols = share = ""
        story = _one_row(step, float(affine(X, step.before[:, 1:], step.before[:, 0])[0, k]), gradient[k, 0], y[0])
        slope = f"{_factor(gradient[k, 0])}·{_factors(X[0])}"
    else:
        words, symbols, share = _batch(step)
        output = "p, the probability that it gives, against t = 0 or 1" if logistic else "a = w·x + b against y"
        story = [f"Over {words}, the model's {output} has a mean loss of {number(loss / len(y))}."]
        slope = _factors(gradient[k, 1:])
    if problem.outputs > 1:
        story.append("Every class's weights move by the same rule.")
    rule, change = f"{symbols}{error} x", share + slope
    if l2:
        times, size = ("m ", f"{len(y)}·") if symbols and not share else ("", "")
        rule, change = f"({rule} + {times}λ w)", f"({change} + {size}{number(l2)}·{_factors(step.before[k, 1:])})"
    changes = (f"− {lr}·{change}", f"− {lr}·{share}{_factor(gradient[k, 0])}")
    return story, _pair(step, k, (f"− η {rule}", f"− η {symbols}{error}"), changes)


def _one_row(step: Step, a: float, error: float, y: float) -> list[str]:
    problem = step.problem
    if problem.kind == descent.LINEAR:
        first = f"{_point(step)} has y = {number(y)}."
    else:
        positive = problem.outputs > 1 or y > 0
        target = f"t = {int(positive)}" if problem.kind == descent.LOGISTIC else f"y = {'+1' if positive else '−1'}"
        first = f"{_point(step)} is {_class(step, y)}, so {target}."
        if problem.kind == descent.LOGISTIC:
            squash = "softmax" if problem.outputs > 1 else "σ"
            return [
                first,
                f"a = {number(a)} and p = {squash}(a) = {number(error + positive)}, so p − t = {number(error)}.",
            ]
    return [first, f"a = w·x + b = {number(a)}, so the error a − y is {number(error)}."]
