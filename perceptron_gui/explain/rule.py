"""A run's rule and its constants, with no result in them. A worksheet needs these to stand alone."""

from collections.abc import Iterator

from perceptron_gui.core.rules.loss import Targets
from perceptron_gui.core.support import listing, number, quoted
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.explain.explanation import Working

_MISTAKES = {  # for each rule on ties: with two classes, and with more
    "mistake": ("y a ≤ 0", "another class scores at least as high"),
    "positive": ("y is not the prediction, which is +1 if a ≥ 0", "another class scores best; the last wins a tie"),
    "negative": ("y is not the prediction, which is +1 if a > 0", "another class scores best; the first wins a tie"),
}


def givens(step: Step, finds_mistakes: bool) -> Iterator[str]:
    problem, settings, loss = step.problem, step.problem.settings, step.problem.loss
    if problem.network:
        function, sizes = problem.network.activation.symbol or "nothing", "-".join(map(str, problem.network.sizes))
        yield f"The layers have {sizes} units, and the hidden ones apply {function} to their sums."
        yield "w¹[2,1] leads into unit 2 of layer 1, from input 1. The formulas follow one weight; all move alike."
        yield "A bias moves as a weight whose input is 1."
    else:
        score = "Σ α y K + b, summed over all points" if problem.kernel else "w·x" + " + b" * settings.bias
        yield f"A point's score is a = {score}." + " Each output has its own, and the same rule." * (
            problem.outputs > 1
        )
    if problem.is_perceptron:
        yield f"It is a mistake if {_MISTAKES[settings.tie][problem.outputs > 1]}."
        if finds_mistakes:
            yield "Visit the points in order, round and round. Each mistake makes one update."
    else:
        link = "softmax(a)" if problem.outputs > 1 and loss.joint_slopes else "σ(a) = 1 / (1 + exp(−a))"
        yield loss.symbols.output + f", where p = {link}" * (loss.optimum == "log loss") + "."
        yield from ["A point's loss is −ln of its own class's probability."] * (loss.optimum == "log loss")
        if len(problem.data.names) > 2:
            others = "0" if loss.targets is Targets.ZERO_ONE else "−1"
            yield f"The target is 1 for a point's own class, and {others} for the others."
        if len(step.rows) > 1:
            yield "Σ runs over an update's m points."
        if settings.method == "newton" and settings.learns_bias:
            yield "In g and H, x ends with a 1 for the bias. d[w] and d[b] are the parts of d."
    if len(problem.train.weights):
        yield "Each point counts c times."
    if settings.is_penalised:
        yield "No bias is penalised: leave it out of each term with λ."
    if settings.keep != "last":
        yield f"Follow the weights being trained, and not the {settings.keep}."
    constants = {"λ": settings.l2, "λ₁": settings.l1, "μ": problem.optimizer.takes_momentum and step.plan.momentum}
    yield from (f"{symbol} = {number(value, 6)}." for symbol, value in constants.items() if value)
    if problem.optimizer.memory:
        yield f"At the start, {' = '.join(problem.optimizer.memory)} = 0."
        yield from ["k is the update's number."] * ("k" in problem.optimizer.step)
    elif settings.l1:
        yield "shrink(w, s) moves w towards 0 by s, and stops at 0."
    if settings.fixed_bias:
        yield "The biases stay as they are."


def perceptron_rule(problem: Problem) -> Iterator[Working | str]:
    """An update's own working would name the point that is a mistake."""
    share = "(1/m) " * (problem.settings.reduction == "mean") + "Σ " if problem.batch > 1 else ""
    rate = "η " + share + "c " * bool(len(problem.train.weights))
    yield from ["Σ runs over the mistakes among an update's m points."] * bool(share)
    if problem.outputs > 1:
        order = listing([*map(quoted, problem.data.names[:: -1 if problem.tie > 0 else 1])], 50)
        yield "y is +1 for the weights of the point's own class, and −1 for the best other class's."
        yield f"Where others tie, take the first of {order}."
    step = f"α ← α + {rate.replace('Σ ', '')}for each mistake" if problem.kernel else f"w ← w + {rate}y x"
    yield Working(step, "", "")
    yield from [Working(f"b ← b + {rate}y", "", "")] * problem.settings.learns_bias
