"""One update in words: the rule, with that update's own numbers in it.

The numbers are the terms of the NumPy rules in `core/rules`. Each line's result is what training produced.
"""

import numpy as np

from perceptron_gui.core.rules import descent, perceptron_general, stepping
from perceptron_gui.core.rules.loss import Targets
from perceptron_gui.core.support.arrays import Floats, Ints, frozen
from perceptron_gui.core.support.text import count, number, quoted, subscript, vector
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.explain.explanation import Explanation, Move, Working

_MARKED = 500  # rows of a batch that the plot marks


def explain_one_layer(step: Step) -> Explanation:
    problem = step.problem
    X, y = problem.train.X, problem.train.y
    whole = len(step.rows) == len(y) > 1
    if not whole:
        X, y = frozen(X[step.rows], np.float64), frozen(y[step.rows], np.float64)
    counts = problem.train.weights if whole else problem.train.weights_of(step.rows)
    with np.errstate(over="ignore", invalid="ignore"):
        if problem.is_perceptron:
            (story, working), move = _perceptron(step, X, y, counts), None
        else:
            terms, memory = descent.rule(problem.loss, problem.matrix(step.before), X, y, counts), step.memory_before
            stepped = stepping.step(
                problem.optimizer, step.plan, step.before, problem.is_bias, terms.total.ravel() / len(y), memory, len(y)
            )
            (story, working), move = _descent(step, X, y, counts, terms, memory, stepped), _move(step, stepped)
    if len(counts):
        story.append(
            f"The point counts c = {number(counts[0])} times." if len(y) == 1 else "Each point counts c times."
        )
    if not problem.settings.bias:
        working = [line for line in working if not _is_about_bias(line)]
    units = "The rule is in standardised units; the table is in the data's."
    return Explanation(
        epoch=step.epoch,
        story=story,
        working=working,
        note=units if problem.pipeline.scaling else "",
        rows=marked_rows(step),
        before=problem.model(step.before),
        move=move,
    )


def marked_rows(step: Step) -> Ints:
    """The update's point or batch, as indices into the data. Empty if it uses every point."""
    train = step.problem.train
    return train.index[step.rows[: 0 if len(step.rows) == len(train) > 1 else _MARKED]]


def _move(step: Step, stepped: stepping.Terms) -> Move:
    optimizer, downhill, velocity = step.problem.optimizer, -step.lr * stepped.gradient, None
    if optimizer.takes_momentum:
        velocity = stepped.stepped - step.before - downhill
    elif stepped.memory is not None and "v" in optimizer.memory:
        velocity = -step.lr * stepped.memory[list(optimizer.memory).index("v")]
    return Move(step.before, downhill, velocity, step.after - step.before)


def _is_about_bias(line: Working) -> bool:
    """Such as "b ←" or an optimiser's "v[b] ←". In "w[b] ←" the b is a class."""
    return line.rule[0] == "b" or (line.rule[0] != "w" and line.rule[1:4] == "[b]")


def factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _factors(values: Floats) -> str:
    return factor(values[0]) if len(values) == 1 else vector(values)


def _point(step: Step) -> str:
    problem = step.problem
    row = vector(problem.points[step.rows[0]])
    return f"Point {step.points}" + (f", scaled to {row}," if problem.pipeline.scaling else f" at {row}")


def _class(step: Step, code: float) -> str:
    return quoted(step.problem.data.names[int(code)])


def batch_words(step: Step) -> tuple[str, str, str]:
    """The batch in words, and how its steps combine: in symbols and in numbers."""
    size = len(step.rows)
    total = "Σ c " if len(step.problem.train.weights) else "Σ "
    words = (
        f"all {count(size, 'point')}" if size == len(step.problem.train) else f"this batch of {count(size, 'point')}"
    )
    return (
        (words, f"(1/m) {total}", f"(1/{size})·") if step.problem.settings.reduction == "mean" else (words, total, "")
    )


def _of_output(step: Step, k: int) -> str:
    return f"[{step.problem.data.names[k]}]" if step.problem.outputs > 1 else ""


def _pair(step: Step, k: int, rules: tuple[str, str], changes: tuple[str, str]) -> list[Working]:
    """The lines for output k's weights and bias. A rule and a change each begin with their sign."""
    before, after = step.problem.matrix(step.before)[k], step.problem.matrix(step.after)[k]
    of = _of_output(step, k)
    return [
        Working(f"w{of} ← w{of} {rules[0]}", f"{vector(before[1:])} {changes[0]}", vector(after[1:])),
        Working(f"b{of} ← b{of} {rules[1]}", f"{number(before[0])} {changes[1]}", number(after[0])),
    ]


def _perceptron(step: Step, X: Floats, y: Floats, counts: Floats) -> tuple[list[str], list[Working]]:
    problem = step.problem
    eta, lr = ("η c", f"{number(step.lr)}·{number(counts[0])}") if len(counts) else ("η", number(step.lr))
    terms = perceptron_general.rule(problem.matrix(step.before), X, y, problem.tie, counts)
    if len(y) > 1:
        return _perceptron_batch(step, y, terms)
    scores, own, rival = terms.scores[0], int(y[0]), int(terms.rivals[0])
    if problem.outputs > 1:
        story = [
            f"{_point(step)} is {_class(step, own)}, which scores {number(scores[own])}.",
            f"{_class(step, rival)} scores {number(scores[rival])}: a mistake, so the point is added to its own "
            "class and taken from that rival.",
        ]
        moves = [(own, "+"), (rival, "−")]
        x = _factors(X[0])
        lines = [
            _pair(step, k, (f"{sign} {eta} x", f"{sign} {eta}"), (f"{sign} {lr}·{x}", f"{sign} {lr}"))
            for k, sign in moves
        ]
        working = [*lines[0], *lines[1]]
    else:
        sign, total = terms.signs[0, 0], "Σ α y K + b" if problem.kernel else "w·x + b"
        side = "wrong side" if scores[0] else "on the line, which counts as a mistake"
        story = [
            f"{_point(step)} is {_class(step, own)}, so y = {'+1' if own else '−1'}.",
            f"{total} = {number(scores[0])}: {side}, so the weights move.",
        ]
        change = f"+ {lr}·{factor(sign)}"
        working = _pair(step, 0, (f"+ {eta} y x", f"+ {eta} y"), (f"{change}·{_factors(X[0])}", change))
    if problem.kernel:
        alpha = f"α{subscript(int(step.points))}"
        was, now = (problem.alpha(W)[step.rows[0]] for W in (step.before, step.after))
        working = [Working(f"{alpha} ← {alpha} + {eta}", f"{number(was)} + {lr}", number(now)), *working[1::2]]
    return story, working


def _perceptron_batch(step: Step, y: Floats, terms: perceptron_general.Terms) -> tuple[list[str], list[Working]]:
    wrong = terms.mistakes
    words, symbols, share = batch_words(step)
    many = f"{int(wrong.sum()):,} are mistakes. The sums run over those."
    story = [f"Of {words}, {many if wrong.sum() > 1 else '1 is a mistake. The sums hold that one alone.'}"]
    if step.problem.outputs > 1:
        k = int(y[wrong][0])
        story.append(
            f"For {_class(step, k)}, y is +1 for its own points and −1 where it is the rival; so for each class."
        )
    else:
        k = 0
    change = f"+ {number(step.lr)}·{share}"
    changes = (change + _factors(terms.direction[k, 1:]), change + factor(terms.direction[k, 0]))
    working = _pair(step, k, (f"+ η {symbols}y x", f"+ η {symbols}y"), changes)
    if step.problem.kernel:
        was, now = (step.problem.alpha(W)[step.rows[wrong]] for W in (step.before, step.after))
        counts = step.problem.train.weights_of(step.rows[wrong])
        rule = "α ← α + η" + (" c" if len(counts) else "") + (" / m" if share else "") + ", for each mistake"
        working[0] = Working(rule, f"{vector(was)} {change}{_factors(counts) if len(counts) else 1}", vector(now))
    return story, working


def _descent(
    step: Step,
    X: Floats,
    y: Floats,
    counts: Floats,
    terms: descent.Terms,
    memory: Floats | None,
    stepped: stepping.Terms,
) -> tuple[list[str], list[Working]]:
    problem, settings, slope = step.problem, step.problem.settings, step.problem.loss.symbols.slope
    before = problem.matrix(step.before)
    k = int(y[0]) if problem.outputs > 1 else 0
    if len(y) == 1:
        symbols, share = ("c ", f"{number(counts[0])}·") if len(counts) else ("", "")
        story = _one_row(step, terms, k, y[0])
        totals = f"{factor(terms.slopes[0, k])}·{_factors(X[0])}", factor(terms.slopes[0, k])
    else:
        words, symbols, share = batch_words(step)
        loss = (terms.losses * counts if len(counts) else terms.losses).mean()
        story = [f"{problem.loss.symbols.output}. Over {words}, that gives a mean loss of {number(loss)}."]
        totals = _factors(terms.total[k, 1:]), factor(terms.total[k, 0])
    if problem.outputs > 1:
        story.append(f"Below is {_class(step, k)}. Every class's weights move by the same rule.")
    story += scheduled_rate(step)
    # The gradient of the weights and of the bias, in symbols and in numbers.
    rules, numbers = [f"{symbols}{slope} x", symbols + slope], [share + total for total in totals]
    times, size = ("m ", f"{len(y)}·") if len(y) > 1 and not share else ("", "")
    if settings.l2:
        rules[0] += f" + {times}λ w"
        numbers[0] += f" + {size}{number(settings.l2)}·{_factors(before[k, 1:])}"
    if problem.optimizer.memory and settings.l1:
        rules[0] += f" + {times}λ₁ sign(w)"
        numbers[0] += f" + {size}{number(settings.l1)}·{_factors(np.sign(before[k, 1:]))}"
    if memory is not None:
        return story, _through_optimizer(step, k, memory, stepped, rules, numbers)
    if settings.l2:
        rules[0], numbers[0] = f"({rules[0]})", f"({numbers[0]})"
    lr = number(step.lr)
    weights, bias = _pair(
        step, k, (f"− η {rules[0]}", f"− η {rules[1]}"), (f"− {lr}·{numbers[0]}", f"− {lr}·{numbers[1]}")
    )
    if not settings.l1:
        return story, [weights, bias]
    story.append(f"The L1 penalty then shrinks each weight towards 0 by η {times}λ₁, and stops at 0.")
    name, halfway = f"w{_of_output(step, k)}", vector(problem.matrix(stepped.stepped)[k, 1:])
    shrinking = Working(
        f"{name} ← shrink({name}, η {times}λ₁)", f"shrink({halfway}, {number(stepped.threshold)})", weights.result
    )
    return story, [weights._replace(result=halfway), shrinking, bias]


def scheduled_rate(step: Step) -> list[str]:
    """A sentence, if the rate follows a chosen schedule."""
    plan, root = step.plan, "√" if step.plan.schedule == stepping.INVERSE_SQRT else ""
    if plan.schedule == stepping.CONSTANT:
        return []
    return [
        f"The rate is now η = {number(plan.rate)} / {root}{step.update - plan.schedule_start:,} = {number(step.lr)}."
    ]


def _through_optimizer(
    step: Step, k: int, old: Floats, stepped: stepping.Terms, rules: list[str], numbers: list[str]
) -> list[Working]:
    """The gradient, each value that the optimiser remembers, and then the step: for the weights, and for the bias."""
    problem, optimizer = step.problem, step.problem.optimizer
    gradient, new = problem.matrix(stepped.gradient), stepped.memory
    assert new is not None
    lines, changes = [], []
    for name, part, rule, filled in zip("wb", (slice(1, None), slice(0, 1)), rules, numbers, strict=True):
        values = {"η": number(step.lr), "t": str(step.update), "μ": number(problem.settings.momentum)}
        values["g"] = _factors(gradient[k, part])
        lines.append(Working(f"g[{name}] = {rule}", filled, vector(gradient[k, part])))
        for (symbol, formula), was, now in zip(optimizer.memory.items(), old, new, strict=True):
            was, now = problem.matrix(was)[k, part], problem.matrix(now)[k, part]
            filled = filled_in(formula, values | {symbol: _factors(was)})
            lines.append(Working(f"{symbol}[{name}] ← {formula}", filled, vector(now)))
            values[symbol] = _factors(now)
        changes.append("− " + filled_in(optimizer.step, values))
    weights, bias = _pair(step, k, (f"− {optimizer.step}",) * 2, (changes[0], changes[1]))
    return [*lines[: len(lines) // 2], weights, *lines[len(lines) // 2 :], bias]


def filled_in(formula: str, values: dict[str, str]) -> str:
    return "".join(values.get(symbol, symbol) for symbol in formula)


def _one_row(step: Step, terms: descent.Terms, k: int, y: float) -> list[str]:
    loss, outputs = step.problem.loss, step.problem.outputs
    symbols, target = loss.symbols, loss.targets_of(np.array([y]), outputs)[0, k]
    if loss.predicts_quantity:
        first = f"{_point(step)} has {symbols.target} = {number(target)}."
    else:
        plus = "+" if loss.targets is Targets.SIGNS and target > 0 else ""
        first = f"{_point(step)} is {_class(step, y)}, so {symbols.target} = {plus}{number(target)}."
    second = symbols.sentence.format(
        a=number(terms.scores[0, k]),
        output=number(terms.outputs[0, k]),
        slope=number(terms.slopes[0, k]),
        symbol=symbols.slope,
        link=symbols.link[outputs > 1],
    )
    return [first, second]
