"""The conventions and slips that we know. Each has a sentence, and the settings of `Loops` that replay it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

import numpy as np

from perceptron_gui.core.features.transforms import Scaling
from perceptron_gui.core.rules.loss import Targets
from perceptron_gui.core.rules.network.activations import ACTIVATIONS
from perceptron_gui.core.rules.perceptron import TIES
from perceptron_gui.core.support import ROUNDING, Floats, number, quoted
from perceptron_gui.core.training.problem import Problem

# The values of the habit `kept`: what becomes of the gradient between steps.
KEPT, KEPT_AND_DIVIDED, KEPT_IN_EPOCH = 1, 2, 3
# The values of `strict`, under which a score is not rounded to 0: whether the bias is added last or first.
BIAS_LAST, BIAS_FIRST = 1, 2
_sigmoid = ACTIVATIONS["sigmoid"].output


class Verdict(StrEnum):
    RIGHT = auto()
    CONVENTION = auto()  # that a correct program could have
    DIFFERS = auto()  # and nothing is blamed
    SLIP = auto()


@dataclass(frozen=True, eq=False)
class Cause:
    """Public: `name`, `text`, `is_convention` and `settings`."""

    name: str
    text: str
    verdict: Verdict = Verdict.SLIP
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that make our run do the same, if any do
    loop: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def is_convention(self) -> bool:
        return self.verdict is Verdict.CONVENTION


def _slip(name: str, text: str, **loop: Any) -> Cause:
    return Cause(name, text, loop=loop)


def _convention(name: str, text: str, settings: Mapping[str, Any] | None = None, **loop: Any) -> Cause:
    return Cause(name, text, Verdict.CONVENTION, settings or {}, loop)


def _either(name: str, text: str, settings: Mapping[str, Any] | None = None, **loop: Any) -> Cause:
    """A mistake in some courses, and the rule in others."""
    return Cause(name, text, Verdict.DIFFERS, settings or {}, loop)


THRESHOLD = _convention("threshold", "Your code has a threshold, or a bias input of −1. Its weight is minus our bias.")
OTHER_LOSS = _either("loss", "Your last weights agree with ours, but your loss is of no kind that we know.")
ALIAS = _slip(
    "alias", "Every row is the last weights. Store a copy each time, and not the array that goes on changing."
)


def known_causes(problem: Problem) -> list[Cause]:
    """All that can apply to this problem, but for a rate whose factor must be estimated."""
    kinds = _ties, _sizes, _labels, _features, _weights, _rows, _steps, _slopes, _penalties, _layers
    return [cause for kind in kinds for cause in kind(problem)]


def rate_cause(problem: Problem, factor: float) -> Cause:
    """It is a slip only if they were given another rate, and no book's rule has that factor."""
    ours, rows = problem.schedule.first, problem.batch
    text = f"Your steps are {number(factor, 6)} times ours, as if the rate were {number(factor * ours, 6)}"
    text += f" and not {number(ours, 6)}."
    is_usual = factor == 2 and (problem.is_perceptron or problem.loss.optimum == "least squares" or problem.loss.squash)
    if is_usual:
        rule = "The rule η (y − ŷ) x, where y − ŷ is ±2,"
        text += f" {rule if problem.is_perceptron else 'A squared loss without the half'} does that."
    elif rows > 1 and abs(factor * rows - 1) < 1e-4:
        text += f" Dividing by the {rows:,} rows twice does that."
    verdict = Verdict.CONVENTION if is_usual or problem.settings.lr is None else Verdict.SLIP
    return Cause("rate", text, verdict, {"lr": float(f"{factor * ours:.12g}")}, {"moves": factor})


def _ties(problem: Problem) -> Iterator[Cause]:
    if problem.loss.has_corner:
        text = "Your code does not step on a point exactly on the margin. To get our numbers, test y a ≤ 1, not < 1."
        yield _convention("tie", text, slope=lambda a, y, usual: usual * (y * a < 1 - ROUNDING))
    if not problem.is_perceptron:
        return
    means = {"mistake": "a mistake for either class"} | {tie: f"the {tie} class" for tie in ("positive", "negative")}
    tests = {"mistake": "update when y a ≤ 0", "positive": "predict +1 when a ≥ 0", "negative": "predict +1 when a > 0"}
    ours = problem.settings.tie
    for tie in (tie for tie in TIES if tie != ours):
        text = f"Your code counts a score of exactly 0 as {means[tie]}, and ours as {means[ours]}."
        yield _convention("tie", f"{text} To get our numbers, {tests[ours]}.", {"tie": tie}, tie=TIES[tie])
    for order in (BIAS_LAST, BIAS_FIRST):
        text = "A score that is 0 on paper is a tiny number in your code, through rounding."
        yield _convention("rounding", text, strict=order)
    if problem.batch == 1:
        yield _convention("restart", "After each mistake, your code starts again from the first row.", restarts=True)


def _sizes(problem: Problem) -> Iterator[Cause]:
    if (double := rate_cause(problem, 2)).is_convention:
        yield double
    if problem.batch == 1:
        return
    is_mean = problem.settings.reduction == "mean"
    text = "Your code {} a batch's steps, and ours {} them.".format(*("sums", "averages")[:: 1 if is_mean else -1])
    yield _convention("reduction", text, {"reduction": "sum" if is_mean else "mean"}, mean=not is_mean)
    for part, mean in (("bias's step", ~problem.is_bias), ("weights' steps", problem.is_bias)):
        yield _slip("half-averaged", f"Your code sums the {part} over the rows, but averages the rest.", mean=mean)


def _labels(problem: Problem) -> Iterator[Cause]:
    loss, names = problem.loss, problem.data.names
    if len(names) != 2:
        return
    text = f"Your positive class is {quoted(names[0])}, and ours is {quoted(names[1])}."
    yield (_either if names[1] == "1" else _convention)("labels-swapped", text, swapped=True)
    if loss.targets is Targets.ZERO_ONE:
        text = "Your labels are −1 and +1, but this output is meant for 0 and 1. Change the label −1 to 0."
        yield _slip("labels-01", text, low=-1, slope=lambda a, t, usual: usual if loss.squash else _sigmoid(a) - t)
    text = "Your labels are 0 and 1, in a rule that is meant for −1 and +1. Change the label 0 to −1."
    if loss.optimum == "least squares":
        yield _convention("labels-01", "Your code aims at the labels 0 and 1, and ours at −1 and +1.", low=0)
    elif loss.optimum == "log loss":
        yield _slip("labels-01", text, slope=lambda a, t, usual: usual * t)
    elif not loss.squash:
        yield _slip("labels-01", text, low=0)
    if problem.is_perceptron:  # NaN is no update
        text = "Your code compares labels of 0 and 1 with predictions of −1 and +1, or the reverse. Use one pair."
        yield _slip("labels-01", text, slope=lambda a, y, usual: np.where(y > 0, 2 * usual, 2 * (usual > 0) - 1))
        yield _slip("labels-01", text, slope=lambda a, y, usual: np.where(y > 0, usual, 1 + (usual > 0)))
        yield _slip("labels-01", text, slope=lambda a, y, usual: np.where(y > 0, usual, 1))


def _features(problem: Problem) -> Iterator[Cause]:
    """`stretch` and `shift` turn our features into theirs."""
    ours, rows = problem.pipeline.scaling, len(problem.train)

    def scaled(mean: Floats | float, deviation: Floats | float) -> dict[str, Floats]:
        own = ours or Scaling(np.zeros(problem.train.X.shape[1]), np.ones(problem.train.X.shape[1]))
        stretch, shift = own.deviation / deviation, (own.mean - mean) / deviation
        return {"stretch": np.append(1, stretch), "shift": np.append(0, shift)}

    if ours and problem.settings.scaling == "standard" and rows > 1:
        text = "Your code scales by the sample's standard deviation, which divides by m − 1. Ours divides by m."
        sample = ours.deviation * (rows / (rows - 1)) ** 0.5
        yield _convention("sample-deviation", text, None, **scaled(ours.mean, sample))
        yield _slip("scaling", "Your features are not scaled.", **scaled(0, 1))
        text = "Your features are divided, but their means are not subtracted."
        yield _slip("scaling", text, **scaled(0, ours.deviation))
        text = "Your features are centred, but not divided by their deviations."
        yield _slip("scaling", text, **scaled(ours.mean, 1))
        for factor in (1, rows / (rows - 1)):
            text = "Your features are divided by their variance, and not its root."
            yield _slip("scaling", text, **scaled(ours.mean, factor * ours.deviation**2))
        X = problem.train.X * ours.deviation + ours.mean
        text = "Your features share one mean and deviation. Give each column its own."
        yield _slip("scaling", text, **scaled(X.mean(), X.std() or 1))
    elif not ours:
        standard = problem.standard
        text = "Your features are standardised, and ours are not."
        yield _either("scaled", text, {"scale": True}, **scaled(standard.mean, standard.deviation))


def _weights(problem: Problem) -> Iterator[Cause]:
    """`moves` multiplies each weight's step."""
    is_bias, each, rate = problem.is_bias, np.arange(problem.size), problem.schedule.first
    if problem.settings.learns_bias:
        text = "Your bias never moves. Update it with the weights, as if its feature were always 1."
        yield Cause("no-bias", text, settings={"fixed_bias": True}, loop={"moves": ~is_bias})
        text = "Your bias moves the wrong way. Its step has the same sign as the weights'."
        yield _slip("bias-sign", text, moves=1 - 2 * is_bias)
        yield _slip("bias-unused", "Your score leaves out the bias. It should be w·x + b.", scored=~is_bias)
        for part, moved in (("bias's step", is_bias), ("weights' steps", ~is_bias)) if rate != 1 else ():
            if moved is not is_bias or rate * (problem.size - 1) != 1:  # that is told with the bias for each feature
                text = f"The learning rate is missing from your {part}."
                yield _slip("no-rate", text, moves=np.where(moved, 1 / rate, 1))
    if problem.network or problem.outputs > 1:
        return
    yield _slip("no-input", "Your weights' step leaves out the factor x.", source=0 * each)
    text = "Your bias's step has the factor x. Its feature is always 1."
    yield _slip("wrong-feature", text, source=np.maximum(each, 1))
    if problem.is_perceptron:
        yield _slip("no-label", "Your bias's step leaves out the label. It should be η y.", signless=is_bias)
        yield _slip("no-label", "Your weights' step leaves out the label. It should be η y x.", signless=~is_bias)
        yield _slip("no-label", "Your step leaves out the label, and so always adds.", signless=True)
    if (features := problem.size - 1) > 1:
        text = "Your bias moves once for each feature. Take its update out of the loop over the features."
        text += " A step of the bias that lacks the rate does the same." * (rate * features == 1)
        yield _slip("bias-per-feature", text, moves=np.where(is_bias, features, 1))
        for which, at in (("first", 1), ("last", features)):
            text = f"Your {which} weight never moves. Check the range of the loop."
            yield _slip("weight-skipped", text, moves=each != at)
            text = f"Every weight steps by the {which} feature. Use each one's own."
            yield _slip("wrong-feature", text, source=at * ~is_bias)
        yield _slip("wrong-feature", "Your weights step by each other's features.", source=-each % problem.size)
        yield _slip("wrong-feature", "Each weight steps by the feature before its own.", source=np.maximum(each - 1, 0))


def _rows(problem: Problem) -> Iterator[Cause]:
    rows, each = len(problem.train), np.arange(len(problem.train))
    for which, at in (("first", 0), ("last", rows - 1)) if rows > 1 else ():
        for factor in (1, rows / (rows - 1)) if problem.batch == rows else (1,):
            text = f"Your loop skips the {which} row. Check its range, and that no row was read as a header."
            yield _slip("row-skipped", text, counts=each != at, moves=factor)
    if rows > 1:
        text = "Only the last row counts. Check the indentation of the update, and that a sum uses += and not =."
        yield _slip("last-row-only", text, counts=each == rows - 1)
    if 1 < problem.batch < rows:
        kept = each % problem.batch != problem.batch - 1
        for factor in (1, problem.batch / (problem.batch - 1)):
            text = "Each of your batches lacks its last row. Check the slice."
            yield _slip("row-skipped", text, counts=kept, moves=factor)
        text = "Your code leaves out the last batch, which is not full."
        yield _either("last-batch", text, counts=each < rows - rows % problem.batch)
    if problem.batch < rows:
        text = "Your code scores all the rows before an epoch's updates, as a batch rule does."
        yield _either("stale", text, stale="epoch")
    if not problem.is_perceptron:  # whose every point would then be a mistake
        text = "Your scores are always those of the starting weights. Compute them inside the loop."
        yield _slip("stale", text, stale="run")
    yield _slip("epoch-short", "Your run is one epoch short. range(1, n) has only n − 1 turns.", more_epochs=-1)
    yield _convention("epoch-more", "Your run has one epoch more, as when they are counted from 0.", more_epochs=1)
    text = "Your last weights are ours from part of the way through, but our run goes on."
    yield (_slip if problem.is_perceptron else _either)("stops-early", text, stops_anywhere=True)


def _steps(problem: Problem) -> Iterator[Cause]:
    """`turn` is the order in which the weights move. Each turn uses the new values of those before."""
    each, is_bias = np.arange(problem.size), problem.is_bias
    turns = {"the weights, and then uses the new ones for the bias's step": is_bias}
    turns["the bias, and then uses the new one for the weights' step"] = ~is_bias
    turns["one weight at a time, bias first, and uses each new value for the next"] = each
    turns["one weight at a time, bias last, and uses each new value for the next"] = (each - 1) % problem.size
    for words, turn in turns.items() if not problem.network and problem.size <= 12 else ():
        text = f"Your code changes {words}. Compute the whole step from the old weights before you change any."
        yield _slip("sequential", text, turn=turn)
    step = "Add η y x, where you now subtract it." if problem.is_perceptron else "Subtract the gradient; do not add it."
    yield _slip("sign", f"Your steps go the wrong way, up the loss. {step}", moves=-1)
    kinds = {KEPT: True, KEPT_AND_DIVIDED: problem.batch > 1, KEPT_IN_EPOCH: problem.batch < len(problem.train)}
    for kind in filter(kinds.get, kinds):
        text = "Your gradient still holds those of earlier steps. Set it to zero before each step."
        yield _slip("gradient-kept", text, kept=kind)
    text = "Your weights are whole numbers, so each step is cut off. Make the array float."
    yield from (_slip("integer-weights", text, whole=which) for which in (~is_bias, True))
    text = "Your step replaces the weights. Add it to them, with += and not =."
    yield from (_slip("overwritten", text, overwritten=which) for which in (~is_bias, is_bias, True))
    text = "Your weights go back to their start in each epoch. Set them once, before the loop."
    yield _slip("reset", text, resets=True)


def _slopes(problem: Problem) -> Iterator[Cause]:
    """`slope` takes the scores, the targets and our slopes. For the perceptron, NaN is no update."""
    loss, low = problem.loss, problem.loss.other_class
    if problem.is_perceptron:
        text = "Your code updates on every point, and not only on a mistake."
        yield _slip("no-test", text, slope=lambda a, y, _: -y + 0 * a)
        text = "Your code updates on the points that are right. Turn the test round."
        if problem.first_parameters().any():  # from zeros, that too takes a score of 0 as right
            yield _slip("test-reversed", text, slope=lambda a, y, usual: np.where(np.isnan(usual), -y, np.nan))
        yield _slip("test-reversed", text, slope=lambda a, y, _: np.where(y * a >= 0, -y, np.nan))
        text = "Your code takes a score of 0 as right for both classes, so zero weights never move. Test y a ≤ 0."
        yield _slip("zero-is-right", text, slope=lambda a, y, _: np.where(y * a < 0, -y, np.nan))
        text = "Your code compares the score with 0.5. Compare it with 0."
        yield _slip("cut", text, slope=lambda a, y, _: np.where((a >= 0.5) != (y > 0), -y, np.nan))
        yield _slip("cut", text, slope=lambda a, y, _: np.where((a > 0.5) != (y > 0), -y, np.nan))
        for target in (lambda y: y, lambda y: y > 0):
            text = "Your error is the label minus the score, as Adaline's is. Use the predicted class."
            yield _slip("no-threshold", text, slope=lambda a, y, _, target=target: a - target(y))
        return
    if loss.has_corner:
        text = "Your code steps where y a is below 0. The hinge steps below 1."
        yield _slip("no-margin", text, slope=lambda a, y, _: -y * (y * a <= 0))
        text = "Your code steps beyond the margin. Turn the test round."
        yield _slip("test-reversed", text, slope=lambda a, y, usual: -y - usual)
        text = "Your test of the margin leaves out the label. It should be y a < 1."
        yield _slip("no-label", text, slope=lambda a, y, _: -y * (a < 1))
        return
    if problem.data.classes:
        text = "Your error uses the predicted class. Use the output itself, before any threshold."
        yield _slip("thresholded", text, slope=lambda a, t, _: np.where(a >= 0, 1, low) - t)
        yield _slip("thresholded", text, slope=lambda a, t, _: np.where(a > 0, 1, low) - t)
    text = "Your step uses the squared error. The gradient has the error itself."
    yield _slip("unsigned-error", text, slope=lambda a, t, usual: usual**2)
    for factor in (1, problem.batch) if problem.batch > 1 else ():
        text = "Your errors form a matrix, as a column minus a flat array does. Give the outputs and y one shape."
        yield _slip("broadcast", text, slope=lambda a, t, usual: usual + t - t.mean(1, keepdims=True), moves=factor)
    if squash := loss.squash:
        text = "Your output's δ leaves out the slope of its activation, as for cross-entropy."
        yield _slip("no-derivative", text, slope=lambda a, t, _: squash.output(a) - t)
    if loss.optimum == "log loss" and problem.outputs == 1:
        text = "Your sigmoid has exp(a). It should be 1 / (1 + exp(−a))."
        yield _slip("sigmoid-sign", text, slope=lambda a, t, _: _sigmoid(-a) - t)
        text = "Your error uses the score. Put it through the sigmoid first."
        yield _slip("no-sigmoid", text, slope=lambda a, t, _: a - t)
        text = "Your code applies the sigmoid twice."
        yield _slip("sigmoid-twice", text, slope=lambda a, t, _: _sigmoid(_sigmoid(a)) - t)
        text = "Your step has the factor p (1 − p), which belongs to the squared loss, and not to cross-entropy."
        yield _either("squared-loss", text, slope=lambda a, t, usual: usual * _sigmoid(a) * _sigmoid(-a))


def _penalties(problem: Problem) -> Iterator[Cause]:
    if not (l2 := problem.settings.l2):
        return
    rows = len(problem.train)
    yield _convention("penalty", "Your penalty is λ w·w, without the half.", {"l2": 2 * l2}, l2=2)
    yield _convention("penalty", f"Your λ is divided by the {rows:,} rows.", {"l2": l2 / rows}, l2=1 / rows)
    yield _either("bias-penalised", "Your penalty shrinks the bias too, and ours does not.", penalised=True)
    yield _slip("no-penalty", "Your steps leave out the penalty's gradient, λ w.", l2=0)
    yield _slip("penalty-sign", "Your penalty makes the weights grow. Its gradient is +λ w.", l2=-1)
    yield _slip("no-rate", "The learning rate is missing from your penalty's step.", l2=1 / problem.schedule.first)
    if problem.loss.has_corner:
        text = "Your penalty acts only within the margin. It acts at every step."
        yield _slip("no-penalty", text, penalises_idle=False)


def _layers(problem: Problem) -> Iterator[Cause]:
    """`derivative` takes a hidden layer's outputs."""
    if not (network := problem.network):
        return
    f, is_hidden = network.activation, np.arange(problem.size) < problem.size - np.prod(network.shapes[-1])
    text = "Your hidden δ uses the next layer's new weights. Compute every δ before you change any weight."
    yield _slip("sequential", text, uses_new_weights=True)
    yield _slip("no-derivative", "Your hidden δ leaves out the slope of the activation.", derivative=np.ones_like)
    text = "Your code takes the activation's slope at the unit's output, and not at its score."
    yield _slip("derivative-twice", text, derivative=lambda h: f.slope(f.output(h)))
    if squash := problem.loss.squash:

        def slope(a: Floats, t: Floats, _: Floats) -> Floats:
            return (squash.output(a) - t) * squash.slope(squash.output(squash.output(a)))

        yield _slip("derivative-twice", text, derivative=lambda h: f.slope(f.output(h)), slope=slope)
    for symbols, wrong in (("1 − h", lambda h: 1 - h), ("h", lambda h: h)):
        text = f"Your hidden δ has the slope {symbols}, and not {f.slope_symbols}."
        yield _slip("wrong-derivative", text, derivative=wrong)
    for other in (ACTIVATIONS[name] for name in ("sigmoid", "tanh") if ACTIVATIONS[name] is not f):
        text = f"Your hidden δ has the slope {other.slope_symbols}, which is {other.symbol}'s."
        yield _slip("wrong-derivative", text, derivative=other.slope)
    yield _slip("no-weights-back", "Your hidden δ leaves out the weights that lead on from the unit.", unweighted=True)
    parts = {"hidden layers' weights": is_hidden, "hidden biases": is_hidden & problem.is_bias}
    parts["output's biases"] = ~is_hidden & problem.is_bias
    for part, still in parts.items():
        yield _slip("not-trained", f"Your {part} never move.", moves=~still)
    yield _slip("sign", "Your hidden layers' steps go the wrong way.", moves=1 - 2 * is_hidden)
