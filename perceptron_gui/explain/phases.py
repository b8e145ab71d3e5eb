"""One update of a network in phases: from the inputs to the loss, back to the first layer, and on to the new weights.

Each phase has one sentence and one formula, about the unit or the weight that is followed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.rules.network import backpropagation
from perceptron_gui.core.support import Floats, count, number, vector
from perceptron_gui.core.support.text import superscript
from perceptron_gui.core.training.network import Place
from perceptron_gui.explain.backpropagation import Passes
from perceptron_gui.explain.explanation import Working
from perceptron_gui.explain.question import Question
from perceptron_gui.explain.working import factor

_NUDGE = 1e-5
_FULL_DIGITS = 9  # of the loss and the new weight, which books print at length


class Kind(Enum):
    INPUTS = auto()
    SUMS = auto()
    OUTPUTS = auto()
    LOSS = auto()
    DELTAS = auto()
    GRADIENTS = auto()
    CHAIN = auto()
    BATCH = auto()
    OPTIMIZER = auto()
    NEW_WEIGHTS = auto()


# Each with the phase that starts it.
SECTIONS = {"Forward": Kind.INPUTS, "Loss": Kind.LOSS, "Backward": Kind.DELTAS, "Update": Kind.BATCH}


class Phase(NamedTuple):
    kind: Kind
    layer: int  # from 0, which is the first hidden one
    sentence: str
    line: Working
    factors: tuple[str, ...] = ()  # of the chain rule, from the loss back to the weight

    @property
    def section(self) -> str:
        return [name for name, first in SECTIONS.items() if first.value <= self.kind.value][-1]

    @property
    def equals(self) -> str:
        """Between the numbers and the result, which for these two has more digits than the numbers can give."""
        return "≈" if self.kind in (Kind.LOSS, Kind.NEW_WEIGHTS) else "="

    @property
    def symbol(self) -> str:
        return self.line.rule.split()[0]


@dataclass(frozen=True, eq=False)
class Unfolded:
    passes: Passes
    place: Place
    phases: list[Phase]

    def unit_in(self, layer: int) -> int:
        return _unit_in(layer, self.place)

    def question(self, at: int) -> Question | None:
        """For the result of that phase, if it is one number."""
        phase, step = self.phases[at], self.passes.step
        try:
            after = np.array([float(phase.line.result.replace("−", "-"))])
        except ValueError:
            return None
        if phase.kind in (Kind.INPUTS, Kind.CHAIN):
            return None
        before = step.before[[self.passes.network.index(self.place)]] if phase.kind is Kind.NEW_WEIGHTS else after
        name = f"the new {phase.symbol}" if "←" in phase.line.rule else phase.symbol
        return Question(step.update, f"What is {name}?", np.empty(0, np.int64), [phase.symbol], before, after)


def unfold(passes: Passes, weight: int) -> Unfolded:
    place = passes.network.place(weight)
    with np.errstate(all="ignore"):
        phases = [*_forward(passes, place), *_backward(passes, place), *_update(passes, weight, place)]
    return Unfolded(passes, place, phases)


def _unit_in(layer: int, place: Place) -> int:
    """The unit that is followed in a layer: one that the weight joins, or else the first. Layer −1 is the inputs."""
    return {place.layer: place.unit, place.layer - 1: max(place.source - 1, 0)}.get(layer, 0)


def _units(passes: Passes, layer: int) -> str:
    if layer == passes.last:
        return "Each output unit" if len(passes.layers[layer]) > 1 else "The output unit"
    return f"Each unit of layer {layer + 1}" if passes.last > 1 else "Each hidden unit"


def _forward(passes: Passes, place: Place) -> Iterator[Phase]:
    x = Working("x", "", vector(passes.terms.inputs[0][0]))
    yield Phase(Kind.INPUTS, 0, " ".join(passes.story()), x)
    bias = " and its bias" if passes.problem.settings.bias else ""
    for layer in range(passes.last + 1):
        who, unit = _units(passes, layer), _unit_in(layer, place)
        yield Phase(Kind.SUMS, layer, f"{who} adds up its weighted inputs{bias}.", passes.score(layer, unit))
        if layer < passes.last:
            yield Phase(Kind.OUTPUTS, layer, f"{who} turns its sum into an output.", passes.activation(layer, unit))
    *outputs, loss = passes.loss_lines(place)
    if outputs:
        own = (each for each in outputs if f"[{unit + 1}]" in each.rule.split()[0])
        yield Phase(Kind.OUTPUTS, passes.last, f"{who} turns its sum into a prediction.", next(own, outputs[0]))
    exact = loss._replace(result=number(passes.terms.loss.loss[0], _FULL_DIGITS))
    yield Phase(Kind.LOSS, passes.last, "The loss says how far this point's prediction is from its target.", exact)


def _backward(passes: Passes, place: Place) -> Iterator[Phase]:
    for layer in range(passes.last, -1, -1):
        does = "gathers the δ of the units that it feeds, times its own slope"
        does = "finds its δ: how fast the loss grows with its sum" if layer == passes.last else does
        yield Phase(Kind.DELTAS, layer, f"{_units(passes, layer)} {does}.", passes.delta(layer, _unit_in(layer, place)))
    layer, unit, source = place
    delta, x = passes.terms.deltas[layer][0, unit], passes.terms.inputs[layer][0, source - 1] if source else 1.0
    slope, by = f"∂L/∂{place.name()}", passes.input_name(layer, source - 1) if source else "1"
    line = Working(f"{slope} = {passes.name('δ', layer, unit)}·{by}", f"{factor(delta)}·{factor(x)}", number(delta * x))
    yield Phase(Kind.GRADIENTS, layer, "Each weight's gradient is the δ at its end times the input at its start.", line)

    factors = {"∂L/∂a": delta}
    if layer < passes.last:
        gathered = passes.layers[layer + 1][:, 1 + unit] @ passes.terms.deltas[layer + 1][0]
        own_slope = passes.network.activation.slope(passes.terms.inputs[layer + 1][0, unit : unit + 1])[0]
        factors = {"∂L/∂h": gathered, "∂h/∂a": own_slope}
    elif squash := passes.loss.squash:
        output = passes.terms.loss.output[0, unit : unit + 1]
        factors = {"∂L/∂o": output[0] - passes.targets[unit], "∂o/∂a": squash.slope(output)[0]}
    factors["∂a/∂w" if source else "∂a/∂b"] = x
    line = Working(f"{slope} = {' · '.join(factors)}", "·".join(map(factor, factors.values())), line.result)
    nudged = f"A nudge of ±{_NUDGE:.5f} gives {number(nudged_slope(passes, place))}."
    named = tuple(f"{name} = {number(value)}" for name, value in factors.items())
    yield Phase(Kind.CHAIN, layer, f"The slopes along its path multiply. {nudged}", line, named)


def nudged_slope(passes: Passes, place: Place) -> float:
    """The followed point's gradient for one weight, with no calculus."""

    def loss_at(shift: float) -> float:
        layers: list[Floats] = list(passes.layers)
        layers[place.layer] = layers[place.layer].copy()
        layers[place.layer][place.unit, place.source] += shift
        scores = backpropagation.forward(layers, passes.network.activation, passes.terms.inputs[0][:1])[1][-1]
        return float(passes.loss.terms(scores, passes.targets[None]).loss[0])

    return (loss_at(_NUDGE) - loss_at(-_NUDGE)) / (2 * _NUDGE)


def _update(passes: Passes, weight: int, place: Place) -> Iterator[Phase]:
    step, settings, optimizer = passes.step, passes.problem.settings, passes.problem.optimizer
    told, rows = passes.weight(weight, place), len(step.rows)
    if not told.working:  # it is a bias that is not learnt
        yield Phase(Kind.NEW_WEIGHTS, place.layer, told.story[0], Working(place.name(), "", number(step.after[weight])))
        return
    gradient, *rest = told.working[2:]
    if rows > 1 or settings.is_penalised or len(passes.counts):
        what = f"{settings.reduction} of the batch's {count(rows, 'gradient')}" if rows > 1 else "gradient"
        penalty = ", with the penalty" if settings.l2 and place.source else ""
        yield Phase(Kind.BATCH, place.layer, f"g is the {what}{penalty}.", gradient)
    for symbol, line in zip(optimizer.memory, rest, strict=False):
        sentence = f"{optimizer.label} updates what it remembers of earlier gradients, {symbol}."
        yield Phase(Kind.OPTIMIZER, place.layer, sentence, line)
    *earlier, last = rest[len(optimizer.memory) :]
    way = "by the optimiser's rule" if optimizer.memory else "against its gradient g"
    sentence = f"Each weight takes a step {way}."
    if earlier:
        yield Phase(Kind.OPTIMIZER, place.layer, sentence, earlier[0])
        sentence = told.story[-1]
    yield Phase(Kind.NEW_WEIGHTS, place.layer, sentence, last._replace(result=number(step.after[weight], _FULL_DIGITS)))


def output_symbol(unfolded: Unfolded) -> str:
    """What the formulas call an output of the last layer."""
    last = unfolded.passes.last
    made = (each.symbol for each in unfolded.phases if (each.kind, each.layer) == (Kind.OUTPUTS, last))
    return next(made, "a" + superscript(last + 1)).partition("[")[0]
