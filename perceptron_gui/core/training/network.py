"""The layers of a problem's network: where each lies among the flat parameters, how they start, and their passes."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.rules.loss import Loss, decide
from perceptron_gui.core.rules.network import passes
from perceptron_gui.core.rules.network.activations import ACTIVATIONS
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer
from perceptron_gui.core.rules.schedules import Schedule, round_down
from perceptron_gui.core.rules.stepping import Plan
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Bools, Floats, Ints, frozen
from perceptron_gui.core.support.arrays import pieces
from perceptron_gui.core.support.text import superscript
from perceptron_gui.core.training import randomness
from perceptron_gui.core.training.rows import Rows

_ADAPTIVE_RATE, _PLAIN_RATE = 0.03, 0.5  # for a small network of a few rows


class Place(NamedTuple):
    """Where a parameter is. Each counts from 0."""

    layer: int
    unit: int
    source: int  # 0 for the bias, and otherwise the unit's input, from 1

    def name(self, bias: str = "b") -> str:
        layer, unit = superscript(self.layer + 1), self.unit + 1
        return f"w{layer}[{unit},{self.source}]" if self.source else f"{bias}{layer}[{unit}]"


class Network:
    usual_tolerance = 1e-4
    layout = "layer by layer and unit by unit, each unit's bias and then its weights"

    def __init__(self, settings: Settings, train: Rows, outputs: int) -> None:
        self._settings, self._train = settings, train
        self.activation = ACTIVATIONS[settings.activation]
        self.sizes = frozen([train.X.shape[1], *(settings.hidden or ()), outputs], np.int64)
        self.shapes = [(units, 1 + inputs) for inputs, units in pairwise(self.sizes.tolist())]
        self._ends = np.cumsum([math.prod(shape) for shape in self.shapes]).tolist()
        self.size: int = self._ends[-1]
        self.shape: tuple[int, int] = 1, self.size  # the loops take all the layers as one row

    def names(self, bias: str, terms: Sequence[str], classes: Sequence[str]) -> list[str]:
        return [self.place(index).name(bias) for index in range(self.size)]

    def layers(self, parameters: Floats) -> list[Floats]:
        """Views of the flat parameters: (units, 1 + inputs) for each layer, bias first."""
        spans = zip(pairwise([0, *self._ends]), self.shapes, strict=True)
        return [parameters[start:end].reshape(shape) for (start, end), shape in spans]

    def place(self, index: int) -> Place:
        layer = bisect_right(self._ends, index)
        return Place(layer, *divmod(index - self.index(Place(layer, 0, 0)), self.shapes[layer][1]))

    def index(self, place: Place) -> int:
        start: int = self._ends[place.layer - 1] if place.layer else 0
        return int(start + place.unit * self.shapes[place.layer][1] + place.source)

    @cached_property
    def is_bias(self) -> Bools:
        return np.concatenate([np.arange(units * width) % width == 0 for units, width in self.shapes])

    @cached_property
    def target_size(self) -> float:
        """A quantity's deviation. The start and the automatic rate are those for a standardised target."""
        return (math.sqrt(self._train.variance) or 1.0) if self._settings.loss.scores_a_quantity else 1.0

    def random_start(self) -> Floats:
        """Glorot's uniform weights, or He's for ReLU units. The biases are 0, but a quantity's starts at its mean."""
        settings = self._settings
        parameters = np.where(self.is_bias, 0.0, 2 * randomness.uniform(self.size, settings.seed, randomness.START) - 1)
        layers = self.layers(parameters)
        for W in layers:
            units, inputs = len(W), W.shape[1] - 1
            W *= math.sqrt(6 / (inputs if settings.activation == "relu" and W is not layers[-1] else inputs + units))
        if settings.loss.scores_a_quantity:
            layers[-1] *= self.target_size
            layers[-1][:, 0] = self._train.means * settings.bias
        return parameters

    def automatic_schedule(self, optimizer: Optimizer, plan: Plan) -> Schedule:
        """A rule of thumb, since the curvature changes as it learns: lower for wide layers and for small batches."""
        X, batches = self._train.X, math.ceil(len(self._train) / plan.batch)
        spread = max(1.0, math.sqrt(float(np.einsum("ij,ij->", X, X)) / X.size))  # of an input; 1 if it is scaled
        width, noise = max(1.0, self.sizes[:-1].max() / 16), min(1.0, math.sqrt(plan.batch / min(len(X), 32)))
        if optimizer.slows_itself:
            return Schedule(round_down(10 * _ADAPTIVE_RATE / width**0.75 / math.sqrt(spread)))
        if optimizer.usual_step:
            rate = 10 * optimizer.usual_step * _ADAPTIVE_RATE * noise / width**0.75 / math.sqrt(spread)
        else:
            steepness = 4 * self._settings.loss.curvature[0] * math.sqrt(width) * spread * noise**-2
            rate = 1 / (steepness / _PLAIN_RATE + plan.l2) / (1 if plan.mean else plan.batch)
            rate *= math.sqrt(1 - plan.momentum) / 2 if optimizer.takes_momentum else 1
        # It halves in about 3,000 updates, and sooner for many rows, which need fewer epochs.
        return Schedule(round_down(rate), round_down(min(batches / 3000, 1.0)) if batches > 1 else 0.0)

    def rate_factors(self, optimizer: Optimizer) -> Floats:
        """For each layer. They make the automatic rate act as it would on a standardised target."""
        size = self.target_size if self._settings.lr is None else 1.0
        hidden, output = (1.0, size) if optimizer.usual_step else (size**-2, 1.0)
        return frozen([hidden] * (len(self.shapes) - 1) + [output], np.float64)

    def scores(self, trail: Floats, X: Floats) -> Floats:
        """(len(trail), rows, outputs), for each row of parameters."""
        scores, scratch = np.empty((len(trail), len(X), self.sizes[-1])), passes.scratch_for(self.sizes, len(X), X)
        order, trail = np.arange(len(X), dtype=np.uint32), trail.copy()  # writable, as in training
        passes.score_rows(X, order, trail, self.sizes, self.activation.code, scratch, scores)
        return scores

    def rivals(self, parameters: Floats, rows: Rows, tie: int) -> Ints:
        predicted = decide(self.scores(parameters[None], rows.X)[0], later_wins=tie > 0)
        return np.where(predicted == rows.y, -1, predicted)

    def summed(self, loss: Loss, trail: Floats, rows: Rows) -> Floats:
        """(len(trail), 2): the summed loss with no penalty, and the count of wrong classes."""
        totals, outputs = np.zeros((len(trail), 2)), int(self.sizes[-1])
        targets = loss.targets_of(rows.y, outputs)
        with np.errstate(all="ignore"):
            for part in pieces(len(trail), len(rows) * outputs):
                scores = self.scores(trail[part], rows.X).reshape(-1, outputs)
                losses = loss.terms(scores, np.tile(targets, (len(trail[part]), 1))).loss.reshape(-1, len(rows))
                totals[part, 0] = (losses * rows.weights if len(rows.weights) else losses).sum(axis=1)
                if not loss.predicts_quantity:
                    totals[part, 1] = (decide(scores, False).reshape(-1, len(rows)) != rows.y).sum(axis=1)
        return totals

    def gradient_in(self, scratch: passes.Scratch) -> Floats:
        """The flat gradient that the loop has left there."""
        blocks = [scratch.first[0].T[: self.sizes[1]], *np.split(scratch.totals, np.cumsum(self.sizes[2:-1]))]
        return np.concatenate([block[:, :width].ravel() for block, (_, width) in zip(blocks, self.shapes, strict=True)])
