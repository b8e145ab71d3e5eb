"""One update of a network in words: forward, back, and then one weight's chain rule and step.

The numbers are the terms of `core/rules/network/backpropagation.py`. The weight's last line is what training produced.
"""

import copy
import math
from collections.abc import Sequence

import numpy as np

from perceptron_gui.core.rules import stepping
from perceptron_gui.core.rules.loss import Targets
from perceptron_gui.core.rules.network import backpropagation
from perceptron_gui.core.support import Floats, number, quoted, vector
from perceptron_gui.core.support.arrays import pieces
from perceptron_gui.core.support.text import superscript
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.training.network import Place
from perceptron_gui.explain import working
from perceptron_gui.explain.explanation import Explanation, Part, Working
from perceptron_gui.explain.working import batch_words, factor, marked_rows

PARTS = ("Forward", "Backward", "Weight")
_WRITTEN_OUT = 4  # units of a layer, or products of a sum. Of more, only some are shown.


def explain_network(step: Step) -> Explanation:
    """It passes over the batch, so do not call it on the GUI thread. Its `parts` are cheap."""
    problem = step.problem
    with np.errstate(all="ignore"):
        passes = Passes(step)
    units = f"The inputs and the first layer's weights are in {problem.settings.units} units."
    note = units if problem.pipeline.scaling else ""
    return Explanation(step.epoch, [], [], note, marked_rows(step), problem.model(step.before), passes=passes)


def _sum_of_products(left: Floats, right: Floats, total: float) -> str:
    """They add up to `total`. A long sum ends in one number that stands for all the rest."""
    products = [f"{factor(a)}·{factor(b)}" for a, b in zip(left[:_WRITTEN_OUT], right, strict=False)]
    return _sum(products, float(left[:2] @ right[:2]), total, len(left))


def _sum(parts: Sequence[str], first_two: float, total: float, size: int) -> str:
    if size <= _WRITTEN_OUT:
        return " + ".join(parts)
    return f"{parts[0]} + {parts[1]} + {factor(total - first_two)} [{size - 2:,} more]"


def _beside(value: float, other: float) -> str:
    """As a factor, with enough digits that its difference from `other` keeps three."""
    gap = abs(value - other)
    digits = math.ceil(math.log10(abs(value) / gap)) + 2 if 0 < gap < abs(value) else 0
    text = number(value, min(max(digits, 4), 16))
    return f"({text})" if value < 0 else text


def _line(rule: str, numbers: str, result: float) -> Working:
    return _finite(Working(rule, numbers, number(result)))


def _finite(line: Working) -> Working:
    return line._replace(numbers="") if "inf" in line.numbers or "nan" in line.numbers else line


class Passes:
    """The terms of the batch's first few rows, and the whole batch's gradient. The lines follow the first."""

    def __init__(self, step: Step) -> None:
        self.step, self.problem, self.loss = step, step.problem, step.problem.loss
        assert step.problem.network
        self.network, train = step.problem.network, step.problem.train
        self.layers, self.last = self.network.layers(step.before), len(self.network.shapes) - 1
        shared = self.loss, self.layers, self.network.activation
        self._follow(0)
        self.totals = [np.zeros(shape) for shape in self.network.shapes]
        for part in pieces(len(step.rows), int(self.network.sizes.sum())):
            rows = step.rows[part]
            terms = backpropagation.rule(*shared, train.X[rows], train.y[rows], train.weights_of(rows))
            self.totals = [so_far + more for so_far, more in zip(self.totals, terms.totals, strict=True)]
        self.memory = step.memory_before

    def _follow(self, row: int) -> None:
        train, rows = self.problem.train, self.step.rows
        few = rows[(row + np.arange(min(len(rows), _WRITTEN_OUT))) % len(rows)]
        self.terms = backpropagation.rule(self.loss, self.layers, self.network.activation, train.X[few], train.y[few])
        self.row, self.counts, self.y = few[0], train.weights_of(few), train.y[few[0]]
        self.targets = self.loss.targets_of(train.y[few[:1]], self.problem.outputs)[0]

    def following(self, row: int) -> "Passes":
        """The same update, with this row of the batch first."""
        if not 0 < row < len(self.step.rows):
            return self
        other = copy.copy(self)
        with np.errstate(all="ignore"):
            other._follow(row)
        return other

    def parts(self, weight: int) -> dict[str, Part]:
        """For the parameter with this flat index."""
        place = self.network.place(weight)
        with np.errstate(all="ignore"):
            made = self._forward(place), self._backward(place), self.weight(weight, place)
        return dict(zip(PARTS, made, strict=True))

    def name(self, symbol: str, layer: int, unit: int | None = None) -> str:
        return symbol + superscript(layer + 1) + ("" if unit is None else f"[{unit + 1}]")

    def input_name(self, layer: int, source: int | None = None) -> str:
        return self.name("h", layer - 1, source) if layer else "x" + ("" if source is None else f"[{source + 1}]")

    def _shown_units(self, layer: int, chosen: Place) -> Sequence[int]:
        """All of a small layer. Of a large one, a unit that the chosen weight joins, and the point's own class."""
        if len(self.layers[layer]) <= _WRITTEN_OUT:
            return range(len(self.layers[layer]))
        joined = {chosen.layer: chosen.unit, chosen.layer - 1: max(chosen.source - 1, 0)}
        if layer == self.last and self.problem.data.classes:
            return sorted({int(self.y), joined.get(layer, int(self.y))})
        return [joined.get(layer, 0)]

    def _summary(self, symbol: str, layer: int, values: Floats) -> list[Working]:
        rule = f"{self.name(symbol, layer)}, of all {len(values)} units"
        return [Working(rule, "", vector(values, 3))] if len(values) > _WRITTEN_OUT else []

    def story(self) -> list[str]:
        problem, rows = self.problem, self.step.rows
        point, x = problem.data.ids[problem.train.index[self.row]], vector(self.terms.inputs[0][0])
        first = f"Point {point}" if len(rows) == 1 else f"Of {batch_words(self.step)[0]}, follow point {point}. It"
        plus = "+" if self.loss.targets is Targets.SIGNS and self.targets.tolist() == [1] else ""
        target = f"{self.loss.symbols.target} = {plus}{vector(self.targets)}"
        if problem.data.classes is not None:
            target = f"is {quoted(problem.data.names[int(self.y)])}, so {target}"
        scaled = f"the {problem.settings.units} " if problem.pipeline.scaling else ""
        return [f"{first} has {scaled}x = {x} and {target}."]

    def score(self, layer: int, unit: int) -> Working:
        W, x = self.layers[layer], self.terms.inputs[layer][0]
        b, bias = ("b + ", f"{number(W[unit, 0])} + ") if self.problem.settings.bias else ("", "")
        rule, total = f"{self.name('a', layer, unit)} = {b}w·{self.input_name(layer)}", W[unit, 1:] @ x
        return _line(rule, bias + _sum_of_products(W[unit, 1:], x, total), self.terms.scores[layer][0, unit])

    def activation(self, layer: int, unit: int) -> Working:
        function, a = self.network.activation.symbol, self.name("a", layer, unit)
        score = self.terms.scores[layer][0, unit]
        rule, numbers = (f"{function}({a})", f"{function}({number(score)})") if function else (a, "")
        return _line(f"{self.name('h', layer, unit)} = {rule}", numbers, self.terms.inputs[layer + 1][0, unit])

    def _forward(self, chosen: Place) -> Part:
        terms, lines = self.terms, []
        for layer, scores in enumerate(each[0] for each in terms.scores):
            for unit in self._shown_units(layer, chosen):
                lines.append(self.score(layer, unit))
                lines += [self.activation(layer, unit)] if layer < self.last else []
            symbol, values = ("h", terms.inputs[layer + 1][0]) if layer < self.last else ("a", scores)
            lines += self._summary(symbol, layer, values)
        return Part(self.story(), lines + self.loss_lines(chosen))

    def loss_lines(self, chosen: Place) -> list[Working]:
        scores, loss = self.terms.scores[-1][0], self.terms.loss.loss[0]
        pairs = list(zip(scores.tolist(), self.targets.tolist(), strict=True))
        total = "Σ " if len(pairs) > 1 else ""
        if self.loss.optimum == "log loss":
            return self._log_loss(chosen)
        lines = []
        if squash := self.loss.squash:
            outputs, f = self.terms.loss.output[0], squash.symbol
            for k in self._shown_units(self.last, chosen):
                rule = f"{self.name('o', self.last, k)} = {f}({self.name('a', self.last, k)})"
                lines.append(_line(rule, f"{f}({number(scores[k])})", outputs[k]))
            pairs = list(zip(outputs.tolist(), self.targets.tolist(), strict=True))
            rule, parts = f"{total}(o − t)² / 2", [f"({_beside(o, t)} − {_beside(t, o)})² / 2" for o, t in pairs]
        elif self.loss.optimum == "least squares":
            rule, parts = f"{total}(a − y)² / 2", [f"({_beside(a, y)} − {_beside(y, a)})² / 2" for a, y in pairs]
        elif self.loss.optimum == "hinge":
            rule, parts = f"{total}max(0, 1 − y a)", [f"max(0, 1 − {factor(y)}·{factor(a)})" for a, y in pairs]
        else:
            return [_line("L", "", loss)]
        first_two = self.loss.terms(scores[None, :2], self.targets[None, :2]).loss[0]
        return [*lines, _line(f"L = {rule}", _sum(parts, first_two, loss, len(parts)), loss)]

    def _log_loss(self, chosen: Place) -> list[Working]:
        scores, p, loss = self.terms.scores[-1][0], self.terms.loss.output[0], self.terms.loss.loss[0]
        if len(scores) == 1:
            lines = [_line(f"p = σ({self.name('a', self.last, 0)})", f"σ({number(scores[0])})", p[0])]
            own = "p" if self.y else "1 − p"
        elif not self.loss.joint_slopes:  # each class against the rest
            lines = [
                _line(f"p[{k + 1}] = σ({self.name('a', self.last, k)})", f"σ({number(scores[k])})", p[k])
                for k in self._shown_units(self.last, chosen)
            ]
            each = self.loss.terms(scores[:, None], self.targets[:, None]).loss
            parts = [f"(−ln({_beside(math.exp(-part), 1)}))" if part < 700 else number(part) for part in each]
            numbers = _sum(parts, each[:2].sum(), loss, len(parts))
            return [*lines, _line("L = Σ −ln(p if t = 1, else 1 − p)", numbers, loss)]
        else:
            total = np.exp(scores).sum()
            lines = []
            for k in self._shown_units(self.last, chosen):
                rule = f"p[{k + 1}] = exp({self.name('a', self.last, k)}) / Σ exp(a)"
                lines.append(_line(rule, f"exp({number(scores[k])}) / {number(total)}" if total else "", p[k]))
            own = f"p[{int(self.y) + 1}]"
        chance = math.exp(-loss)  # of the point's own class; 1 − p would lose its digits
        return [*lines, _line(f"L = −ln({own})", f"−ln({_beside(chance, 1)})" if chance else "", loss)]

    def _backward(self, chosen: Place) -> Part:
        lines = []
        for layer in range(self.last, -1, -1):
            lines += [self.delta(layer, unit) for unit in self._shown_units(layer, chosen)]
            lines += self._summary("δ", layer, self.terms.deltas[layer][0])
        story = "A unit's δ is ∂L/∂a. A hidden unit gathers the δ of those it feeds, and multiplies by its own slope."
        return Part([story], lines)

    def delta(self, layer: int, unit: int) -> Working:
        terms, name, delta = self.terms, self.name("δ", layer, unit), self.terms.deltas[layer][0, unit]
        if layer == self.last:
            output, target = terms.loss.output[0, unit], self.targets[unit]
            if self.loss.optimum == "hinge":
                rule = "−y, since y a ≤ 1" if delta else "0, since y a > 1"
                return _line(f"{name} = {rule}", f"−{factor(target)}" if delta else "", delta)
            error = f"{_beside(output, target)} − {_beside(target, output)}"
            if self.loss.squash:
                slope = self.loss.squash.slope_symbols.replace("h²", "h·h")
                filled = slope.replace("h (", "h·(").replace("h", _beside(output, math.copysign(1, output)))
                return _line(f"{name} = (o − t) {slope.replace('h', 'o')}", f"({error})·{filled}", delta)
            numbers = error if self.loss.optimum else ""
            return _line(f"{name} = {self.loss.symbols.slope.strip('()')}", numbers, delta)
        onward, later = self.layers[layer + 1][:, 1 + unit], terms.deltas[layer + 1][0]
        rule, numbers = f"w {self.name('δ', layer + 1)}", _sum_of_products(onward, later, onward @ later)
        if len(later) > 1:
            rule, numbers = f"(Σ {rule})", f"({numbers})"
        slope = self.network.activation.slope_symbols.replace("h²", "h·h")  # here a raised 2 means layer 2
        if "h" in slope:
            h = terms.inputs[layer + 1][0, unit]
            rule += f" {slope}"
            numbers += "·" + slope.replace("h (", "h·(").replace("h", _beside(h, math.copysign(1, h)))
        return _line(f"{name} = {rule}", numbers, delta)

    def weight(self, index: int, place: Place) -> Part:
        layer, unit, source = place
        name, w = place.name(), "w" if source else "b"
        if not source and not self.problem.settings.bias:
            return Part([f"This network has no biases, so {name} stays 0."], [])
        if not source and self.problem.settings.fixed_bias:
            return Part([f"The biases are fixed, so {name} stays {number(self.step.before[index])}."], [])
        deltas = self.terms.deltas[layer][:, unit]
        inputs = self.terms.inputs[layer][:, source - 1] if source else np.ones(len(deltas))
        by = self.input_name(layer, source - 1) if source else "1"
        rule = f"∂L/∂{w} = ∂L/∂a · ∂a/∂{w} = {self.name('δ', layer, unit)}·{by}"
        chain = _line(rule, f"{factor(deltas[0])}·{factor(inputs[0])}", deltas[0] * inputs[0])
        story, lines = self._step(index, place, deltas * inputs)
        return Part(story, [self.delta(layer, unit), chain, *lines])

    def _gradient(self, place: Place, shares: Floats, value: Floats) -> tuple[str, str]:
        """In symbols and in numbers. `shares` are the first rows' ∂L/∂w, and `value` holds the weight."""
        rule, counts, rows = "∂L/∂w" if place.source else "∂L/∂b", self.counts, len(self.step.rows)
        parts = [(f"{number(counts[at])}·" if len(counts) else "") + factor(share) for at, share in enumerate(shares)]
        first_two = (shares * counts if len(counts) else shares)[:2].sum()
        numbers = _sum(parts, first_two, self.totals[place.layer][place.unit, place.source], rows)
        if rows > 1:
            _, symbols, share = batch_words(self.step)
            rule, numbers = symbols + rule, f"{share}({numbers})" if share else numbers
        elif len(counts):
            rule = f"c {rule}"
        if place.source:
            rule, numbers = working.with_penalties(self.step, rule, numbers, value)
        return f"g = {rule}", numbers

    def _step(self, index: int, place: Place, shares: Floats) -> Part:
        step, optimizer, rows = self.step, self.problem.optimizer, len(self.step.rows)
        rate_factor, one = self.network.rate_factors(optimizer)[place.layer], slice(index, index + 1)
        plan, rate = step.plan._replace(rate=step.plan.rate * rate_factor), step.lr * rate_factor
        mean = np.array([self.totals[place.layer][place.unit, place.source] / rows])
        memory = None if self.memory is None else self.memory[:, one]
        stepped = stepping.step(optimizer, plan, step.before[one], self.problem.is_bias[one], mean, memory, rows)

        story = ["The chain rule gives the followed point's share, and g gathers every point's."] if rows > 1 else []
        story += ["Each point counts c times."] if len(self.counts) else []
        story += working.scheduled_rate(step)
        if rate_factor != 1:
            story.append(f"To suit the target's size, this layer's η is {number(step.lr)}·{number(rate_factor)}.")
        lines = [_line(*self._gradient(place, shares, step.before[one]), stepped.gradient[0])]
        old, new = (() if each is None else each for each in (memory, stepped.memory))
        remembered, change = working.optimizer_lines(step, rate, stepped.gradient, old, new)
        lines += map(_finite, remembered)
        name, w, after = place.name(), "w" if place.source else "b", step.after[index]
        rule, numbers = f"{name} ← {w} − {optimizer.step}", f"{number(step.before[index])} − {change}"
        if not (stepped.threshold and place.source):
            return Part(story, [*lines, _line(rule, numbers, after)])
        times, halfway = working.summed(step), stepped.stepped[0]
        story.append(f"The L1 penalty then shrinks the weight towards 0 by η {times}λ₁, and stops at 0.")
        shrunk = _line(
            f"{name} ← shrink(w, η {times}λ₁)", f"shrink({number(halfway)}, {number(stepped.threshold)})", after
        )
        return Part(story, [*lines, _line(rule, numbers, halfway), shrunk])
