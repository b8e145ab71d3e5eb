"""One update in words: the rule, with that update's own numbers in it.

The numbers are the terms of the NumPy rules in `core/rules`. Each line's result is what training produced.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.rules import descent, perceptron_general, stepping
from perceptron_gui.core.rules.loss import Targets
from perceptron_gui.core.support import Floats, Ints, count, frozen, number, quoted, vector
from perceptron_gui.core.support.text import subscript
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.explain.explanation import Explanation, Move, Part, Working

_MARKED = 500  # rows of a batch that the plot marks


def explain_one_layer(step: Step) -> Explanation:
    problem = step.problem
    X, y = problem.train.X, problem.train.y
    whole = len(step.rows) == len(y) > 1
    if not whole:
        X, y = frozen(X[step.rows], np.float64), frozen(y[step.rows], np.float64)
    counts = problem.train.weights if whole else problem.train.weights_of(step.rows)
    with np.errstate(over="ignore", invalid="ignore"):
        if problem.objective is Objective.ERRORS:
            (story, working), move = _perceptron(step, X, y, counts), None
        else:
            (story, working), move = _descent(step, X, y, counts)
    if len(counts):
        who = f"The point counts c = {number(counts[0])}" if len(y) == 1 else "Each point counts c"
        story.append(f"{who} times.")
    before = problem.model(step.before)
    return Explanation(step.epoch, story, working, units_note(problem), marked_rows(step), before, move)


def units_note(problem: Problem) -> str:
    note = f"The rule is in {problem.settings.units} units; the table is in the data's."
    return note if problem.pipeline.scaling else ""


def marked_rows(step: Step) -> Ints:
    """The update's point or batch, as indices into the data. Empty if it uses every point."""
    train = step.problem.train
    return train.index[step.rows[: 0 if len(step.rows) == len(train) > 1 else _MARKED]]


def _move(step: Step, stepped: stepping.Stages) -> Move:
    optimizer, downhill, velocity = step.problem.optimizer, -step.lr * stepped.gradient, None
    if optimizer.takes_momentum:
        velocity = stepped.stepped - step.before - downhill
    elif stepped.memory is not None and "v" in optimizer.memory:
        velocity = -step.lr * stepped.memory[list(optimizer.memory).index("v")]
    return Move(step.before, downhill, velocity, step.after - step.before)


def factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def factors(values: Floats) -> str:
    return factor(values[0]) if len(values) == 1 else vector(values)


def point_words(step: Step, digits: int = 4, most: int = 5) -> str:
    """The update's point and its x, as in "1 at (3, 3)". Terms and codes are no place on the plot, and say so."""
    problem, pipeline = step.problem, step.problem.pipeline
    x = vector(problem.points[step.rows[0]], digits, most)
    if pipeline.terms or pipeline.degree != 1:
        return f"{step.points}, with the {'scaled ' if pipeline.scaling else ''}terms {x}"
    if problem.data.inputs.has_text:
        return f"{step.points}, encoded {'and scaled ' if pipeline.scaling else ''}as {x}"
    return f"{step.points}, scaled to {x}" if pipeline.scaling else f"{step.points} at {x}"


def _point(step: Step) -> str:
    pipeline = step.problem.pipeline
    is_aside = pipeline.scaling or pipeline.terms or pipeline.degree != 1 or step.problem.data.inputs.has_text
    return f"Point {point_words(step)}{',' if is_aside else ''}"


def loss_before(step: Step, mean: float) -> str:
    """The batch's loss, counted as it is everywhere else: summed if the steps are, and with the penalty."""
    settings = step.problem.settings
    rows = len(step.rows) if settings.reduction == "sum" else 1
    fit, penalty = rows * mean, rows * float(step.problem.penalty(step.before)[0])
    parts = f", of which {number(penalty)} is the penalty" if settings.is_penalised else ""
    return f"Before this update, the loss over {batch_words(step)[0]} is {number(fit + penalty)}{parts}."


def _class(step: Step, code: float) -> str:
    return quoted(step.problem.data.names[int(code)])


def batch_words(step: Step) -> tuple[str, str, str]:
    """The batch in words, and how its steps combine: in symbols and in numbers."""
    size = len(step.rows)
    total = "Σ c " if len(step.problem.train.weights) else "Σ "
    words = ("all " if size == len(step.problem.train) else "this batch of ") + count(size, "point")
    is_mean = step.problem.settings.reduction == "mean"
    return (words, f"(1/m) {total}", f"(1/{size})·") if is_mean else (words, total, "")


def _of_output(step: Step, k: int) -> str:
    return f"[{step.problem.data.output_names[k]}]" if step.problem.outputs > 1 else ""


def pair(step: Step, k: int, rules: Sequence[str], changes: Sequence[str]) -> list[Working]:
    """The lines for output k's weights and for a bias that it learns. A rule and a change begin with their sign."""
    before, after = step.problem.matrix(step.before)[k], step.problem.matrix(step.after)[k]
    of = _of_output(step, k)
    weights = Working(f"w{of} ← w{of} {rules[0]}", f"{vector(before[1:])} {changes[0]}", vector(after[1:]))
    bias = Working(f"b{of} ← b{of} {rules[1]}", f"{number(before[0])} {changes[1]}", number(after[0]))
    return [weights, bias] if step.problem.settings.learns_bias else [weights]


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
        x, moves = factors(X[0]), [(own, "+"), (rival, "−")]
        lines = [pair(step, k, (f"{by} {eta} x", f"{by} {eta}"), (f"{by} {lr}·{x}", f"{by} {lr}")) for k, by in moves]
    else:
        sign, total = terms.signs[0, 0], "Σ α y K + b" if problem.kernel else "w·x + b"
        side = "wrong side" if scores[0] else "on the line, which counts as a mistake"
        story = [
            f"{_point(step)} is {_class(step, own)}, so y = {'+1' if own else '−1'}.",
            f"{total} = {number(scores[0])}: {side}, so the weights move.",
        ]
        change = f"+ {lr}·{factor(sign)}"
        lines = [pair(step, 0, (f"+ {eta} y x", f"+ {eta} y"), (f"{change}·{factors(X[0])}", change))]
    if problem.kernel:  # one α takes the place of the weights
        alpha = f"α{subscript(int(step.points))}"
        was, now = (problem.alpha(W)[step.rows[0]] for W in (step.before, step.after))
        moved = Working(f"{alpha} ← {alpha} + {eta}", f"{number(was)} + {lr}", number(now))
        lines = [[moved], *(each[1:] for each in lines)]
    return story, [line for each in lines for line in each]


def _perceptron_batch(step: Step, y: Floats, terms: perceptron_general.Mistakes) -> tuple[list[str], list[Working]]:
    wrong = terms.mistakes
    words, symbols, share = batch_words(step)
    many = f"{int(wrong.sum()):,} are mistakes. The sums run over those."
    story = [f"Of {words}, {many if wrong.sum() > 1 else '1 is a mistake. The sums hold that one alone.'}"]
    k = int(y[wrong][0]) if step.problem.outputs > 1 else 0
    if step.problem.outputs > 1:
        name = _class(step, k)
        story.append(f"For {name}, y is +1 for its own points and −1 where it is the rival; so for each class.")
    change = f"+ {number(step.lr)}·{share}"
    changes = (change + factors(terms.direction[k, 1:]), change + factor(terms.direction[k, 0]))
    working = pair(step, k, (f"+ η {symbols}y x", f"+ η {symbols}y"), changes)
    if step.problem.kernel:
        was, now = (step.problem.alpha(W)[step.rows[wrong]] for W in (step.before, step.after))
        counts = step.problem.train.weights_of(step.rows[wrong])
        rule = "α ← α + η" + (" c" if len(counts) else "") + (" / m" if share else "") + ", for each mistake"
        working[0] = Working(rule, f"{vector(was)} {change}{factors(counts) if len(counts) else 1}", vector(now))
    return story, working


def _descent(step: Step, X: Floats, y: Floats, counts: Floats) -> tuple[Part, Move]:
    problem, settings, slope = step.problem, step.problem.settings, step.problem.loss.symbols.slope
    before, memory = problem.matrix(step.before), step.memory_before
    terms = descent.rule(problem.loss, before, X, y, counts)
    gradient = terms.total.ravel() / len(y)
    stepped = stepping.step(problem.optimizer, step.plan, step.before, problem.is_bias, gradient, memory, len(y))
    move = _move(step, stepped)
    k = int(y[0]) if len(problem.data.names) > 2 else 0
    if len(y) == 1:
        symbols, share = ("c ", f"{number(counts[0])}·") if len(counts) else ("", "")
        story = _one_row(step, terms, k, y[0])
        totals = f"{factor(terms.slopes[0, k])}·{factors(X[0])}", factor(terms.slopes[0, k])
    else:
        _, symbols, share = batch_words(step)
        loss = (terms.losses * counts if len(counts) else terms.losses).mean()
        story = [f"{problem.loss.symbols.output}. {loss_before(step, loss)}"]
        totals = factors(terms.total[k, 1:]), factor(terms.total[k, 0])
    if problem.outputs > 1:
        name, kind = quoted(problem.data.output_names[k]), "class" if problem.data.classes else "target"
        story.append(f"Below is {name}. Every {kind}'s weights move by the same rule.")
    story += scheduled_rate(step)
    # The gradient of the weights and of the bias, in symbols and in numbers.
    rules, numbers = [f"{symbols}{slope} x", symbols + slope], [share + total for total in totals]
    rules[0], numbers[0] = with_penalties(step, rules[0], numbers[0], before[k, 1:])
    if memory is not None:
        return Part(story, _through_optimizer(step, k, memory, stepped, rules, numbers)), move
    if settings.l2:
        rules[0], numbers[0] = f"({rules[0]})", f"({numbers[0]})"
    lr = number(step.lr)
    weights, *bias = pair(step, k, [f"− η {rule}" for rule in rules], [f"− {lr}·{each}" for each in numbers])
    if not settings.l1:
        return Part(story, [weights, *bias]), move
    times = summed(step)
    story.append(f"The L1 penalty then shrinks each weight towards 0 by η {times}λ₁, and stops at 0.")
    name, halfway = f"w{_of_output(step, k)}", vector(problem.matrix(stepped.stepped)[k, 1:])
    shrunk = f"shrink({halfway}, {number(stepped.threshold)})"
    shrinking = Working(f"{name} ← shrink({name}, η {times}λ₁)", shrunk, weights.result)
    return Part(story, [weights._replace(result=halfway), shrinking, *bias]), move


def summed(step: Step) -> str:
    """The factor on a penalty, which counts once for each row where the loss is a sum."""
    return "m " if len(step.rows) > 1 and step.problem.settings.reduction == "sum" else ""


def with_penalties(step: Step, rule: str, numbers: str, weights: Floats) -> tuple[str, str]:
    """A gradient in symbols and in numbers, with the penalties' terms added. Plain descent takes L1 afterwards."""
    settings, times = step.problem.settings, summed(step)
    size = f"{len(step.rows)}·" if times else ""
    if settings.l2:
        rule, numbers = f"{rule} + {times}λ w", f"{numbers} + {size}{number(settings.l2)}·{factors(weights)}"
    if settings.l1 and step.problem.optimizer.memory:
        rule += f" + {times}λ₁ sign(w)"
        numbers += f" + {size}{number(settings.l1)}·{factors(np.sign(weights))}"
    return rule, numbers


def scheduled_rate(step: Step) -> list[str]:
    """A sentence, if the rate follows a chosen schedule."""
    plan, root = step.plan, "√" if step.plan.schedule == stepping.INVERSE_SQRT else ""
    rate = f"{number(plan.rate)} / {root}{step.update - plan.schedule_start:,} = {number(step.lr)}"
    return [] if plan.schedule == stepping.CONSTANT else [f"The rate is now η = {rate}."]


def _through_optimizer(
    step: Step, k: int, old: Floats, stepped: stepping.Stages, rules: list[str], numbers: list[str]
) -> list[Working]:
    """The gradient, each value that the optimiser remembers, and then the step: for the weights, and for the bias."""
    problem, new = step.problem, stepped.memory
    assert new is not None
    places = np.arange(problem.size).reshape(problem.shape)[k]
    lines, changes = [], []
    for name, at, rule, filled in zip("wb", (places[1:], places[:1]), rules, numbers, strict=True):
        remembered, change = optimizer_lines(step, step.lr, stepped.gradient[at], old[:, at], new[:, at], f"[{name}]")
        lines.append([Working(f"g[{name}] = {rule}", filled, vector(stepped.gradient[at])), *remembered])
        changes.append(f"− {change}")
    moves = pair(step, k, [f"− {problem.optimizer.step}"] * 2, changes)
    return [line for first, move in zip(lines, moves, strict=False) for line in (*first, move)]


def optimizer_lines(
    step: Step, rate: float, gradient: Floats, old: Iterable[Floats], new: Iterable[Floats], of: str = ""
) -> tuple[list[Working], str]:
    """For some weights: a line for each value that the optimiser remembers, and its step in numbers."""
    optimizer, lines = step.problem.optimizer, []
    values = {"η": number(rate), "k": str(step.update), "μ": number(step.plan.momentum), "g": factors(gradient)}

    def filled_in(formula: str) -> str:
        return "".join(values.get(symbol, symbol) for symbol in formula)

    for (symbol, formula), was, now in zip(optimizer.memory.items(), old, new, strict=True):
        values[symbol] = factors(was)
        lines.append(Working(f"{symbol}{of} ← {formula}", filled_in(formula), vector(now)))
        values[symbol] = factors(now)
    return lines, filled_in(optimizer.step)


def _one_row(step: Step, terms: descent.Slopes, k: int, y: float) -> list[str]:
    loss, outputs = step.problem.loss, step.problem.outputs
    symbols, target = loss.symbols, loss.targets_of(np.array([y]), outputs)[0, k]
    if loss.predicts_quantity:
        first = f"{_point(step)} has {symbols.target} = {number(target)}."
    else:
        plus = "+" if loss.targets is Targets.SIGNS and target > 0 else ""
        first = f"{_point(step)} is {_class(step, y)}, so {symbols.target} = {plus}{number(target)}."
    a, output, slope = (number(each[0, k]) for each in (terms.scores, terms.outputs, terms.slopes))
    link = symbols.link[outputs > 1]
    return [first, symbols.sentence.format(a=a, output=output, slope=slope, symbol=symbols.slope, link=link)]
