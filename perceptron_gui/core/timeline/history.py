"""A run's updates one by one, replayed from its checkpoints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.jit.rows import Order
from perceptron_gui.core.rules.stepping import Plan, pace_of
from perceptron_gui.core.support import ROUNDING, Floats, Ints, Progress, silent
from perceptron_gui.core.timeline.run import Stretch, is_small
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.solver import Solver
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import Trail, Trainer

MOST_ROWS = 1_000_000  # a longer run's table lists every n-th update
# A network's table has at most this many cells. One with more weights than this has each layer's length instead.
_MOST_CELLS, _MOST_WEIGHTS = 20_000_000, 1_000


@dataclass(frozen=True, eq=False)
class Step:
    """One update. `before`, `after` and `kept` are flat parameters, in the units trained in."""

    problem: Problem
    update: int
    epoch: int  # from 1
    rows: Order  # the batch, as indices into the training rows
    lr: float
    before: Floats
    after: Floats
    kept: Floats
    measures: Floats | None  # the loss and errors of `after`, and then of `kept`; None where that would take too long
    earlier: State  # a state before it, in the same epoch
    solver: type[Solver] | None = None  # if it is not an update of the perceptron or of descent

    @property
    def plan(self) -> Plan:
        """One whose first update is this."""
        return self.problem.plan(self.earlier._replace(updates=self.update - 1))

    @property
    def memory_before(self) -> Floats | None:
        """The optimiser's. The loops do not record it, so it is replayed."""
        state, trainer = self.earlier, Trainer(self.problem, self.earlier)
        while state.memory is not None and state.updates < self.update - 1 and not state.outcome:
            state, _ = trainer.advance(state, updates=self.update - 1 - state.updates)
        return state.memory

    @property
    def points(self) -> str:
        problem = self.problem
        if self.solver and self.earlier.finish_from:
            return f"all ({self.solver.name})"
        if len(self.rows) == 1:
            return str(problem.data.ids[problem.train.index[self.rows[0]]])
        return "all" if len(self.rows) == len(problem.train) else f"{len(self.rows)} points"

    def measured(self, *, kept: bool = False) -> tuple[float | None, int | None]:
        """The loss and the count of errors: of the weights after it or, with `kept`, of the pocket or the average."""
        if self.measures is None or not abs(self.measures[int(kept), 0]) < 1e150:
            return None, None
        loss, wrong = self.measures[int(kept)]
        return float(loss), None if self.problem.data.classes is None else int(wrong)


def frozen_copy(stretches: Sequence[Stretch]) -> list[Stretch]:
    """For another thread to replay while the run goes on."""
    return [replace(stretch, checkpoints=list(stretch.checkpoints)) for stretch in stretches]


def steps(
    stretches: Sequence[Stretch], first: int, last: int, *, every: int = 1, progress: Progress = silent
) -> Iterator[Step]:
    """Updates `first` to `last`. Those of a large problem are measured only if they are few."""
    for stretch in stretches:
        problem, final = stretch.problem, min(last, stretch.end.updates)
        if final < first:
            continue
        trainer, state = Trainer(problem, stretch.start), stretch.before(first)
        measure = is_small(problem) or (last - first) // every * problem.cost < 2e8
        while state.updates < final and not state.outcome:  # the replay of a saved run can end before the run did
            progress(state.updates / last)
            earlier, skip = state, max(first - 1 - state.updates, 0)
            state, trail = trainer.advance(state, updates=skip or final - state.updates, trace=not skip)
            if skip or not trail:
                continue
            updates = earlier.updates + 1 + np.arange(len(trail.ends))
            chosen = np.flatnonzero((updates % every == 0) | (updates == last))
            measures = _measures(problem, trail, chosen) if measure and len(chosen) else None
            plan = problem.plan(earlier)
            for place, at in enumerate(chosen):
                end, before = int(trail.ends[at]), trail.weights[at - 1] if at else earlier.parameters
                rows = trail.order[0 if trail.solver else (end - 1) // problem.batch * problem.batch : end]
                lr = trail.rate if trail.solver else pace_of(plan, int(at)).rate
                after = np.where(np.abs(trail.weights[at]) < ROUNDING * np.abs(before), 0.0, trail.weights[at])
                update, epoch, own = int(updates[at]), earlier.epoch + 1, None if measures is None else measures[place]
                yield Step(problem, update, epoch, rows, lr, before, after, trail.kept[at], own, earlier, trail.solver)


def _measures(problem: Problem, trail: Trail, chosen: Ints) -> Floats:
    own = problem.measure(trail.weights[chosen], problem.train)
    kept = own if problem.settings.keep == "last" else problem.measure(trail.kept[chosen], problem.train)
    return np.stack([own, kept], axis=1)


def table(
    stretches: Sequence[Stretch], last: int, progress: Progress = silent, most: int = MOST_ROWS
) -> Iterator[list[object]]:
    """A header, then a row for each update up to `last`. None stands for a value that is unknown or not finite."""
    problem = stretches[0].problem
    classes = problem.data.classes is not None
    summarised = bool(problem.network) and problem.size > _MOST_WEIGHTS
    layers = len(problem.layers(stretches[0].start.parameters))
    names = [f"length of layer {at + 1}" for at in range(layers)] if summarised else problem.weight_names("bias")
    most = min(most, _MOST_CELLS // len(names)) if problem.network else most
    if problem.kernel:
        names.append("alpha")
    scores, keep = ["loss", "misclassified"] if classes else ["loss"], problem.settings.keep
    kept_scores = [] if keep == "last" else [f"{keep} {name}" for name in scores]
    yield ["update", "epoch", "point", "lr", *names, *scores, *kept_scores]
    for step in steps(stretches, 1, last, every=max(1, -(-last // most)), progress=progress):
        shown = step.problem.listed_weights(step.after) + 0.0
        if summarised:
            shown = np.array([np.hypot.reduce(W[:, 1:].ravel()) for W in problem.layers(shown)])
        weights = [value if np.isfinite(value) else None for value in shown.tolist()]
        if problem.kernel:
            weights.append(float(step.problem.alpha(step.after)[step.rows[0]]) if len(step.rows) == 1 else None)
        values = [*step.measured()[: len(scores)], *step.measured(kept=True)[: len(kept_scores)]]
        yield [step.update, step.epoch, step.points, step.lr, *weights, *values]
