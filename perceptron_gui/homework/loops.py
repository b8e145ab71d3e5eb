"""Training loops that report after every batch: many students' side by side, or our own."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from perceptron_gui.core.rules.stepping import pace_of
from perceptron_gui.core.support import ROUNDING, Bools, Floats, Ints
from perceptron_gui.core.training import kept_weights, randomness
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.homework import habits
from perceptron_gui.homework.habits import Cause


def obstacle(problem: Problem) -> str:
    """What keeps `Loops` from replaying this problem, if anything does."""
    settings = problem.settings
    obstacles = {
        "a kernel": problem.kernel,
        "Newton's method": settings.method == "newton",
        "a perceptron of more than two classes": problem.is_perceptron and problem.outputs > 1,
        f"the {settings.optimizer} optimiser": settings.optimizer != "plain",
        "a network's automatic rate": problem.network and settings.lr is None,
        "the pocket or the average": settings.keep != "last",
        "random mistakes": settings.order == "random-mistake",
    }
    return next((words for words, applies in obstacles.items() if applies), "")


class Loops:
    """A plain loop for each set of causes. They run as the rows of one array, so that many cost little.

    The causes set a loop's habits, which `habits.py` describes. One that no loop has costs nothing.
    """

    def __init__(self, problem: Problem, causes: Sequence[Sequence[Cause]], factors: Floats | float = 1.0) -> None:
        """`factors` multiply the rate."""
        self._problem, self._plan, rows = problem, problem.plan(first_state(problem)), len(problem.train)
        self._X, self._order = np.column_stack([np.ones(rows), problem.train.X]), np.arange(rows)[None]
        is_weight, ones = ~problem.is_bias, np.ones(problem.size)
        # Ours, each in the shape of one loop's. The others are 0 or None.
        usual: dict[str, Any] = {"tie": problem.tie, "low": problem.loss.other_class, "l2": 1, "penalises_idle": 1}
        usual |= {"mean": ones * self._plan.mean, "scored": ones, "penalised": is_weight, "counts": np.ones(rows)}
        usual |= {"stretch": np.ones(self._X.shape[1]), "shift": 0 * self._X[0], "source": np.arange(problem.size)}
        usual |= dict.fromkeys(("turn", "whole", "overwritten", "signless"), 0 * ones)
        self._usual = usual
        # Many differ only in their rate.
        places = {each: at for at, each in enumerate(dict.fromkeys(map(tuple, causes)))}
        which, causes = [places[tuple(each)] for each in causes], list(places)
        chosen = [{name: value for cause in each for name, value in cause.loop.items()} for each in causes]
        self._of: dict[str, Any] = {}
        for name in {name for loop in chosen for name in loop} - {"moves"}:
            kind = object if name in ("slope", "derivative", "stale") else float
            column = np.zeros((len(chosen), np.size(usual.get(name, 0))), kind)
            for at, loop in enumerate(chosen):
                column[at] = loop.get(name, usual.get(name, 0))
            self._of[name] = column[which]
        moves = [np.prod([ones, *(ones * cause.loop.get("moves", 1) for cause in each)], axis=0) for each in causes]
        self._of["factor"] = np.broadcast_to(np.reshape(factors, (-1, 1)), (len(which), 1))
        self._of["moves"] = self._of["factor"] * np.array(moves)[which] * (is_weight | self._plan.bias)
        self.weights = np.tile(problem.first_parameters(), (len(which), 1))  # in the units trained in
        # What each loop remembers.
        self._of |= {"start": self.weights, "earlier": self.weights, "gradient": 0 * self.weights}
        self._of |= {"totals": np.zeros((len(which), 3)), "waits": np.zeros((len(which), 1), bool)}
        self._made, self._groups = 0, dict[str, list[tuple[Any, Ints]]]()

    def habit(self, name: str) -> Any:
        """Each loop's value of it, or one for all."""
        return self._of.get(name, np.reshape(self._usual.get(name, 0), (1, -1)))

    def keep(self, wanted: Bools) -> None:
        """Forget the other loops."""
        self.weights, self._of = self.weights[wanted], {name: column[wanted] for name, column in self._of.items()}
        self._order, self._groups = self._order[wanted] if len(self._order) > 1 else self._order, {}
        for name in self._of.keys() & {"turn", "stretch", "slope", "strict", "kept", "source", "stale", "counts"}:
            if (self._of[name] == self._usual.get(name, 0)).all() and name != "stretch":
                del self._of[name]

    def _having(self, name: str) -> list[tuple[Any, Ints]]:
        """Each value of a habit that is a function or a word, with the loops that have it."""
        if name not in self._groups:
            column = self._of[name][:, 0] if name in self._of else np.empty(0)
            self._groups[name] = [(value, np.flatnonzero(column == value)) for value in set(column) - {0}]
        return self._groups[name]

    def _begin_epoch(self, epoch: int) -> None:
        of, settings = self._of, self._problem.settings
        if "resets" in of:
            self.weights = np.where(of["resets"], of["start"], self.weights)
        of |= {"earlier": self.weights, "totals": 0 * of["totals"], "waits": np.zeros_like(of["waits"])}
        of["gradient"] = of["gradient"] * (self.habit("kept") != habits.KEPT_IN_EPOCH)
        if "shuffles" in of:
            self._order = np.random.default_rng(epoch).random((len(self.weights), len(self._X))).argsort(axis=1)
        elif settings.order != "file" and settings.method != "bgd" and (settings.order == "shuffle" or not epoch):
            self._order = randomness.permutation(len(self._X), settings.seed, epoch).astype(np.int64)[None]

    def step(self, epoch: int, position: int) -> Bools:
        """Visit the batch at this place. Returns which loops count that as an update."""
        problem, plan, of = self._problem, self._plan, self._of
        if position == 0:
            self._begin_epoch(epoch)
        rows, rate = self._order[:, position : position + plan.batch], pace_of(plan, self._made).rate
        if decay := problem.schedule.decay:  # only our automatic rate decays; one that they chose does not
            rate = rate / (1 + decay * epoch * (of["factor"] == 1))
        share = np.where(self.habit("mean"), 1 / rows.shape[1], 1.0)
        updated = np.ones((len(self.weights), 1), bool)
        for turn in range(int(self.habit("turn").max()) + 1):
            W = self.weights
            total, stepped, totals = self._gradient(rows, rate * share * of["moves"])
            if not turn:
                updated, of["totals"] = stepped & ~of["waits"], of["totals"] + totals
            gradient = share * total
            moving = updated & (self.habit("turn") == turn)
            if "kept" in of:
                gradient += np.where(of["kept"] == habits.KEPT_AND_DIVIDED, share, of["kept"] > 0) * of["gradient"]
                of["gradient"] = np.where(moving, gradient, of["gradient"])
            change = rate * of["moves"] * gradient
            moved = np.where(self.habit("overwritten"), 0, W) - change
            if problem.is_perceptron:  # what cancels on paper must be 0, or it would decide a tie
                moved[(np.abs(moved) < ROUNDING * np.abs(change)) & (self.habit("strict") == 0)] = 0
            if plan.l1:
                shrink = rate * of["factor"] * plan.l1 * share * rows.shape[1] * ~problem.is_bias
                moved -= np.clip(moved, -shrink, shrink)
            moved = np.where(of["whole"], np.trunc(moved), moved) if "whole" in of else moved
            self.weights = np.where(moving, moved, W)
        if "restarts" in of:  # the rest of the epoch is left out
            of["waits"] = of["waits"] | (updated & (of["restarts"] > 0))
        self._made += 1
        return updated[:, 0]

    def _forward(self, W: Floats, rows: Ints) -> tuple[list[Floats], list[Floats], Floats, Floats]:
        """Each layer's inputs and weights, and the output's scores and targets. All have the loops first."""
        problem, X, y = self._problem, self._X[rows], self._problem.train.y[rows]
        if "stretch" in self._of:
            X = X * self._of["stretch"][:, None] + self._of["shift"][:, None]
        shapes = [layer.shape for layer in problem.layers(W[0])]
        scored = W * self._of["scored"] if "scored" in self._of else W
        parts = np.split(scored, np.cumsum([a * b for a, b in shapes])[:-1], axis=1)
        inputs, layers = [X], [part.reshape(len(W), *shape) for part, shape in zip(parts, shapes, strict=True)]
        for layer in layers:
            a = np.einsum("lri,lui->lru", inputs[-1], layer)
            if problem.network and layer is not layers[-1]:
                outputs = problem.network.activation.output(a)
                inputs.append(np.concatenate([np.ones((*a.shape[:2], 1)), outputs], axis=2))
        if problem.is_perceptron:
            terms, strict = X * layers[0], self.habit("strict")[:, :, None]
            a = np.where(np.abs(a) < ROUNDING * np.abs(terms).sum(axis=2, keepdims=True), 0, a)
            if "strict" in self._of:  # in the very order of their sum
                first, last = (each.cumsum(axis=2)[:, :, -1:] for each in (terms, np.roll(terms, -1, axis=2)))
                a = np.select([strict == habits.BIAS_FIRST, strict == habits.BIAS_LAST], [first, last], a)
        t = problem.loss.targets_of(y.reshape(-1, *y.shape[2:]), problem.outputs).reshape(*rows.shape, -1)
        if problem.data.classes:
            t = np.where((t > 0) != self.habit("swapped")[:, :, None], 1.0, self.habit("low")[:, :, None])
        return inputs, layers, a, np.broadcast_to(t, a.shape)

    def _terms(self, a: Floats, t: Floats) -> tuple[Floats, Floats]:
        """The slopes, NaN where a perceptron is right; and (loops, 3): the summed loss, squared error and mistakes."""
        problem = self._problem
        if problem.is_perceptron:
            wrong = np.where(a == 0, t != self.habit("tie")[:, :, None], t * a < 0) | (t == 0)
            slopes, errors, losses = np.where(wrong, -t, np.nan), 2.0 * wrong, np.maximum(0, -t * a)
        else:
            terms = problem.loss.terms(a.reshape(-1, a.shape[2]), t.reshape(-1, a.shape[2]))
            slopes, errors, losses = terms.slope.reshape(a.shape), terms.output.reshape(a.shape) - t, terms.loss
            wrong = (a > 0) != (t > 0)
        parts = (each.reshape(len(a), -1).sum(axis=1) for each in (losses, errors**2 / 2, wrong))
        return slopes, np.column_stack(list(parts))

    def _gradient(self, rows: Ints, steps: Floats) -> tuple[Floats, Bools, Floats]:
        """Summed over the rows; which loops update; and `_terms`'s sums. `steps` turns that sum into a change."""
        problem, of, W = self._problem, self._of, self.weights.copy()
        for since, who in self._having("stale"):
            W[who] = of["start" if since == "run" else "earlier"][who]
        inputs, layers, a, t = self._forward(W, rows)
        delta, totals = self._terms(a, t)
        for slope, who in self._having("slope"):
            delta[who] = slope(a[who], t[who], delta[who])
        counts = np.take_along_axis(self.habit("counts"), rows, axis=1)[:, :, None]
        updates = (counts > 0) & ~(np.isnan(delta) & problem.is_perceptron)
        row_weights = problem.train.weights[rows][:, :, None] if len(problem.train.weights) else 1
        delta = np.where(updates, delta, 0) * row_weights
        is_idle, parts, end = ~np.asarray(delta.any(axis=(1, 2)))[:, None], list[Floats](), problem.size
        for x, layer in zip(inputs[::-1], layers[::-1], strict=True):
            parts.insert(0, np.einsum("lru,lri->lui", delta, x).reshape(len(W), -1))
            if problem.network and layer is not layers[0]:
                start = end - parts[0].shape[1]
                onward = layer - (self.habit("uses_new_weights") * steps[:, start:end] * parts[0]).reshape(layer.shape)
                onward, end = np.where(self.habit("unweighted")[:, :, None], 1, onward)[:, :, 1:], start
                slopes = problem.network.activation.slope(x[:, :, 1:])
                for derivative, who in self._having("derivative"):
                    slopes[who] = derivative(x[who, :, 1:])
                delta = np.einsum("lru,lui->lri", delta, onward) * slopes
        total = np.hstack(parts)
        if "signless" in of:
            total = np.where(of["signless"], np.einsum("lru,lri->li", -np.abs(delta), inputs[0]), total)
        if "source" in of:
            total = np.take_along_axis(total, of["source"].astype(np.int64), axis=1)
        if self._plan.l2:
            l2 = self._plan.l2 * self.habit("l2") * self.habit("penalised")
            total += rows.shape[1] * (l2 * np.where(is_idle, self.habit("penalises_idle"), 1)) * self.weights
        return total, np.asarray(updates.any(axis=(1, 2)))[:, None], totals

    def losses(self) -> Floats:
        """(loops, kinds): each mean that a program might print, now or over the epoch, with or without the penalty."""
        rows = len(self._X)
        now = self._terms(*self._forward(self.weights, np.arange(rows)[None])[2:])[1] / rows
        during, l2 = self._of["totals"] / rows, self.habit("l2")
        penalties = [l2 * self._problem.penalty(W)[:, None] for W in (self.weights, self._of["earlier"])]
        return np.hstack([now, during, now[:, :1] + penalties[0], *(during[:, :1] + each for each in penalties)])


class OurLoop:
    """Our own training, for what `Loops` cannot replay. With a kernel its weights are the bias and each α."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._state = problem, first_state(problem)
        self._trainer = Trainer(problem, self._state)

    @property
    def weights(self) -> Floats:
        problem, weights = self._problem, kept_weights.kept(self._problem, self._state)
        return (np.where(problem.is_bias, weights, np.abs(weights)) if problem.kernel else weights)[None]

    def step(self, epoch: int, position: int) -> Bools:
        before = self._state
        if not before.outcome:
            self._state, _ = self._trainer.advance(before, rows=self._problem.batch, updates=1)
        return np.array([self._state.updates > before.updates])

    def keep(self, wanted: Bools) -> None:
        """There is only the one."""

    def habit(self, name: str) -> Any:
        return np.zeros((1, 1))

    def losses(self) -> Floats:
        problem, rows = self._problem, len(self._problem.train)
        loss, wrong = problem.measure(kept_weights.kept(problem, self._state)[None], problem.train)[0]
        return np.array([[loss, wrong / rows, self._state.epoch_updates / rows]])
