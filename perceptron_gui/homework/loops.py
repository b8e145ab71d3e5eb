"""Training loops that report after every batch: many students' side by side, or our own."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from perceptron_gui.core.rules.loss import Targets
from perceptron_gui.core.rules.stepping import pace_of
from perceptron_gui.core.support.arrays import ROUNDING, Bools, Floats, Ints
from perceptron_gui.core.training import kept_weights, randomness
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.homework import habits
from perceptron_gui.homework.habits import Cause


class Stepper(Protocol):
    weights: Floats  # (loops, parameters), in the units trained in

    def step(self, epoch: int, position: int) -> Bools:
        """Visit the batch at this place. Returns which loops count that as an update."""

    def keep(self, wanted: Bools) -> None:
        """Forget the other loops."""


def obstacle(problem: Problem) -> str:
    """What keeps `Loops` from replaying this problem, if anything does."""
    settings = problem.settings
    obstacles = {
        "a network": problem.network,
        f"a {settings.output_activation} output": problem.loss.squash,
        "a kernel": problem.kernel,
        "Newton's method": settings.method == "newton",
        "several targets": problem.data.more_targets,
        "more than two classes": problem.outputs > 1,
        f"the {settings.optimizer} optimiser": settings.optimizer != "plain",
        "the pocket or the average": settings.keep != "last",
        "random mistakes": settings.order == "random-mistake",
    }
    return next((words for words, applies in obstacles.items() if applies), "")


class Loops:
    """A plain loop for each set of causes. They run as the rows of one array, so that many cost little."""

    def __init__(self, problem: Problem, causes: Sequence[Sequence[Cause]], which: Ints, factors: Floats) -> None:
        """Loop i has `causes[which[i]]`, and `factors[i]` on its rate."""
        self._problem, self._plan = problem, problem.plan(first_state(problem))
        self._X = np.column_stack([np.ones(len(problem.train)), problem.train.X])
        self._order = np.arange(len(self._X), dtype=np.uint32)
        usual = {"tie": problem.tie, "mean": self._plan.mean, "bias_moves": self._plan.bias, "direction": 1}
        usual |= dict.fromkeys(("strict", "swapped", "labels", "sequence", "kept"), 0)
        chosen = [usual | {name: value for cause in each for name, value in cause.loop.items()} for each in causes]
        # Each is a column, with a row for each loop.
        self._of = {name: np.array([[loop[name]] for loop in chosen], np.float64)[which] for name in usual}
        self._of["factor"] = factors[:, None]
        self.weights = np.tile(problem.first_parameters(), (len(which), 1))
        self._gradient = np.zeros_like(self.weights)
        self._made = 0
        self._arrange()

    def keep(self, wanted: Bools) -> None:
        self.weights, self._gradient = self.weights[wanted], self._gradient[wanted]
        self._of = {name: column[wanted] for name, column in self._of.items()}
        self._arrange()

    def _arrange(self) -> None:
        """Split a step into turns. Each has some loops, their habits, and the weights that they move in it."""
        size = self._problem.size
        each, is_bias = np.arange(size), np.arange(size) == 0
        turn_of = np.array([0 * each, each, (each - 1) % size, is_bias, ~is_bias])  # a row for each `sequence`
        turns = turn_of[self._of["sequence"][:, 0].astype(int)]
        self._turns: list[tuple[Any, dict[str, Floats], Bools]] = []
        for turn in range(turns.max(initial=0) + 1):
            who = np.flatnonzero((turns == turn).any(axis=1)) if turn else slice(None)
            of = {name: column[who] for name, column in self._of.items()}
            of["moves"] = np.where(is_bias, of["bias_moves"], 1.0) * of["direction"] * of["factor"]
            self._turns.append((who, of, turns[who] == turn))
        self._keeps_gradients = bool(self._of["kept"].any())

    def step(self, epoch: int, position: int) -> Bools:
        problem, plan, settings = self._problem, self._plan, self._problem.settings
        if position == 0:
            self._gradient[self._of["kept"][:, 0] == habits.KEPT_IN_EPOCH] = 0
            if settings.order != "file" and settings.method != "bgd" and (settings.order == "shuffle" or not epoch):
                self._order = randomness.permutation(len(self._X), settings.seed, epoch)
        rows = self._order[position : position + plan.batch]
        X, y, counts = self._X[rows], problem.train.y[rows], problem.train.weights_of(rows)
        self.weights, updated = self.weights.copy(), np.ones(len(self.weights), bool)
        for turn, (who, of, moving) in enumerate(self._turns):
            W = self.weights[who]
            slopes, stepping = self._slopes(W, X, y, of)
            if stepping is not None:  # the perceptron steps only on a mistake
                updated = updated if turn else stepping
                moving = moving & updated[who, None]
            total = (slopes * counts if len(counts) else slopes) @ X
            if plan.l2:
                total[:, 1:] += len(rows) * plan.l2 * W[:, 1:]
            share = np.where(of["mean"], 1 / len(rows), 1.0)
            gradient = share * total
            if self._keeps_gradients:
                earlier = self._gradient[who]
                kept = np.where(of["kept"] == habits.KEPT_AND_DIVIDED, share, of["kept"] > 0)
                gradient += np.where(kept, kept * earlier, 0.0)
                self._gradient[who] = np.where(moving, gradient, earlier)
            rate = pace_of(plan, self._made).rate
            if decay := problem.schedule.decay:  # only our automatic rate decays; one that they chose does not
                rate = rate / (1 + decay * epoch * (of["factor"] == 1))
            change = rate * of["moves"] * gradient
            moved = W - change
            if problem.is_perceptron:  # what cancels on paper must be 0, or it would decide a tie
                moved[(np.abs(moved) < ROUNDING * np.abs(change)) & (of["strict"] == 0)] = 0
            if plan.l1:
                shrink = rate * of["factor"] * plan.l1 * share * len(rows)
                moved[:, 1:] -= np.clip(moved[:, 1:], -shrink, shrink)
            self.weights[who] = np.where(moving, moved, W)
        self._made += 1
        return updated

    def _slopes(self, W: Floats, X: Floats, y: Floats, of: dict[str, Floats]) -> tuple[Floats, Bools | None]:
        """(loops, rows): the loss's slope by the score. For the perceptron, also which loops made a mistake."""
        loss = self._problem.loss
        a = W[:, 1:] @ X[:, 1:].T + W[:, :1]
        if loss.predicts_quantity:
            return _slope_of(self._problem, a, np.broadcast_to(y, a.shape)), None
        t = np.where(of["swapped"], 1 - y, y)
        signs = np.where(of["labels"] == habits.ZERO_ONE, t, 2 * t - 1)
        if loss.learns_from_mistakes:
            a[(np.abs(a) < ROUNDING * (np.abs(W) @ np.abs(X).T)) & (of["strict"] == 0)] = 0
            wrong = np.where(a == 0, signs != of["tie"], signs * a < 0) | (signs == 0)
            return -signs * wrong, np.asarray(wrong.any(axis=1))
        if loss.targets is Targets.ZERO_ONE:
            # With 0/1 labels, −y σ(−y a) is 0 for the first class. With −1/+1 labels, p − y is 1 too large for it.
            slopes = _slope_of(self._problem, a, t)
            return slopes * np.abs(signs) + (1 - t) * (of["labels"] == habits.SIGNS), None
        slopes = _slope_of(self._problem, a, signs)
        if loss.has_corner:
            slopes[(signs * a > 1 - ROUNDING) & (of["strict"] == 1)] = 0
        return slopes, None


def _slope_of(problem: Problem, a: Floats, targets: Floats) -> Floats:
    return problem.loss.terms(a.reshape(-1, 1), targets.reshape(-1, 1)).slope.reshape(a.shape)


class OurLoop:
    """Our own training, for what `Loops` cannot replay. With a kernel its weights are the bias and each α."""

    def __init__(self, problem: Problem, loops: int) -> None:
        self._problem, self._state, self._loops = problem, first_state(problem), loops
        self._trainer = Trainer(problem, self._state)
        self._show()

    def step(self, epoch: int, position: int) -> Bools:
        before = self._state
        if not before.outcome:
            self._state, _ = self._trainer.advance(before, rows=self._problem.batch, updates=1)
        self._show()
        return np.full(self._loops, self._state.updates > before.updates)

    def keep(self, wanted: Bools) -> None:
        self._loops = int(wanted.sum())
        self._show()

    def _show(self) -> None:
        problem, weights = self._problem, kept_weights.kept(self._problem, self._state)
        self.weights = np.tile(
            np.where(problem.is_bias, weights, np.abs(weights)) if problem.kernel else weights, (self._loops, 1)
        )
