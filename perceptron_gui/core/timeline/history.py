"""A run's updates one by one, replayed from its checkpoints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.jit.rows import Order
from perceptron_gui.core.support.arrays import ROUNDING, Floats
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.timeline.run import Stretch, is_small, measured
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import Trainer

MOST_ROWS = 1_000_000  # a longer run's table lists every n-th update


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
    sample: Floats | None  # of the curve, where it was measured
    earlier: State  # a state before it, in the same epoch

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
        if len(self.rows) == 1:
            return str(problem.data.ids[problem.train.index[self.rows[0]]])
        return "all" if len(self.rows) == len(problem.train) else f"{len(self.rows)} points"

    @property
    def loss(self) -> float | None:
        return None if self.sample is None or np.isnan(self.sample[curve.LOSS]) else float(self.sample[curve.LOSS])

    @property
    def wrong(self) -> int | None:
        if self.sample is None or self.problem.data.classes is None:
            return None
        return round(float(self.sample[curve.WRONG]) * len(self.problem.train))

    @property
    def shown_weights(self) -> Floats:
        """The weights after it, in the data's units; with a kernel, the bias alone."""
        return self.problem.matrix(self.after)[:, :1] if self.problem.kernel else self.problem.model(self.after).W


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
            samples = measured(problem, trail.weights[chosen], trail.kept[chosen]) if measure and len(chosen) else None
            for place, at in enumerate(chosen):
                end, before = int(trail.ends[at]), trail.weights[at - 1] if at else earlier.parameters
                yield Step(
                    problem,
                    int(updates[at]),
                    earlier.epoch + 1,
                    trail.order[(end - 1) // problem.batch * problem.batch : end],
                    trainer.rate(earlier),
                    before,
                    np.where(np.abs(trail.weights[at]) < ROUNDING * np.abs(before), 0.0, trail.weights[at]),
                    trail.kept[at],
                    None if samples is None else samples[place],
                    earlier,
                )


def table(
    stretches: Sequence[Stretch], last: int, progress: Progress = silent, most: int = MOST_ROWS
) -> Iterator[list[object]]:
    """A header, then a row for each update up to `last`. None stands for a value that is unknown or not finite."""
    problem = stretches[0].problem
    classes = problem.data.classes is not None
    names = problem.weight_names("bias")
    if problem.kernel:
        names.append("alpha")
    yield ["update", "epoch", "point", "lr", *names, "loss", *(["misclassified"] if classes else [])]
    for step in steps(stretches, 1, last, every=max(1, -(-last // most)), progress=progress):
        weights = [value if np.isfinite(value) else None for value in (step.shown_weights.ravel() + 0.0).tolist()]
        if problem.kernel:
            weights.append(float(step.problem.alpha(step.after)[step.rows[0]]) if len(step.rows) == 1 else None)
        yield [step.update, step.epoch, step.points, step.lr, *weights, step.loss, *([step.wrong] if classes else [])]
