"""A problem's one layer of weights: how it starts, and its passes over the rows. `network.py` has the same for many."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from perceptron_gui.core.jit.loops import in_parts
from perceptron_gui.core.rules import descent, perceptron, perceptron_loops
from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer
from perceptron_gui.core.rules.schedules import Schedule, automatic, weighted_rows
from perceptron_gui.core.rules.stepping import Plan
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Bools, Floats, Ints, count, frozen
from perceptron_gui.core.support.arrays import ONE_ROUNDING, affine
from perceptron_gui.core.training import randomness
from perceptron_gui.core.training.rows import Rows


class Linear:
    def __init__(self, settings: Settings, train: Rows, outputs: int) -> None:
        self._settings, self._train = settings, train
        self.shape = (outputs, 1 + train.X.shape[1])
        self.shapes, self.size = [self.shape], math.prod(self.shape)
        self.usual_tolerance = 1e-6 if settings.method == "bgd" and not settings.loss.has_corner else 1e-3

    @property
    def layout(self) -> str:
        kind = "targets" if self._settings.loss.predicts_quantity else "classes"
        each = f", for each of {self.shape[0]} {kind}" if self.shape[0] > 1 else ""
        return f"the bias, then {count(self.shape[1] - 1, 'weight')}{each}"

    def names(self, bias: str, terms: Sequence[str], classes: Sequence[str]) -> list[str]:
        names = [bias, *(f"w[{term}]" for term in terms)]
        return names if self.shape[0] == 1 else [f"{name} of {label}" for label in classes for name in names]

    def layers(self, parameters: Floats) -> list[Floats]:
        return [parameters.reshape(self.shape)]

    @cached_property
    def is_bias(self) -> Bools:
        return np.asarray(np.arange(self.size) % self.shape[1] == 0)

    def random_start(self) -> Floats:
        drawn = 0.01 * randomness.normal(self.size, self._settings.seed, randomness.START)
        return drawn if self._settings.bias else np.where(self.is_bias, 0.0, drawn)

    def automatic_schedule(self, optimizer: Optimizer, plan: Plan) -> Schedule:
        train, loss = self._train, self._settings.loss
        X, ones = weighted_rows(train.X, train.weights, plan.bias)
        target_size = math.sqrt(train.mean_square) if loss.scores_a_quantity else 1.0
        return automatic(X, ones, loss, optimizer, plan, self.shape[0], target_size or 1.0)

    def scores(self, trail: Floats, X: Floats) -> Floats:
        """(len(trail), rows, outputs), for each row of parameters."""
        return np.array([affine(X, W[:, 1:], W[:, 0], ONE_ROUNDING) for W in trail.reshape(-1, *self.shape)])

    def rivals(self, parameters: Floats, rows: Rows, tie: int) -> Ints:
        found = np.empty(len(rows), np.int64)
        perceptron_loops.find_rivals(rows.X, rows.y, frozen(parameters.reshape(self.shape), np.float64), tie, found)
        return found

    def summed(self, loss: Loss, trail: Floats, rows: Rows) -> Floats:
        """(len(trail), 2): the summed loss with no penalty, and the count of wrong classes."""
        weights = frozen(trail.reshape(-1, *self.shape), np.float64)

        def part(X: Floats, y: Floats, row_weights: Floats) -> Floats:
            totals = np.empty((len(weights), 2))
            if loss.learns_from_mistakes:
                perceptron_loops.measure(X, y, weights, row_weights, totals, perceptron.TIES[self._settings.tie])
            else:
                descent.measure(loss)(X, y.ravel(), weights, row_weights, totals)
            return totals

        with np.errstate(over="ignore", invalid="ignore"):
            totals: Floats = np.sum(in_parts(part, rows.X, rows.y, rows.weights), axis=0)
        if loss.predicts_quantity:
            totals[:, 1] = 0
        return totals

    def loss_and_gradient(self, parameters: Floats) -> tuple[float, Floats]:
        """Of the training rows' mean loss, with no penalty."""
        train, W = self._train, frozen(parameters.reshape(self.shape), np.float64)

        def part(X: Floats, y: Floats, row_weights: Floats) -> tuple[float, Floats]:
            total = np.zeros(W.shape)
            return descent.loss_and_gradient(self._settings.loss)(X, y.ravel(), W, row_weights, total), total.ravel()

        with np.errstate(over="ignore", invalid="ignore"):
            (loss, gradient), *others = in_parts(part, train.X, train.y, train.weights)
            for other_loss, other_gradient in others:
                loss, gradient = loss + other_loss, gradient + other_gradient
            return loss / len(train), gradient / len(train)
