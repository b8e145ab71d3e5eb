"""An update as a question: what is given, what is asked for, and whether an answer is right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.support import Floats, InputError, Ints, count, listing, number, quoted, vector
from perceptron_gui.core.support.text import subscript
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.training.newton import Newton
from perceptron_gui.explain.summary import class_targets
from perceptron_gui.explain.working import marked_rows, point_words

_MOST_ASKED = 8  # numbers in an answer
_DIGITS = 6
_ROUNDED = 0.0051  # the share by which three significant digits can be off


@dataclass(frozen=True, eq=False)
class Question:
    update: int
    text: str
    points: Ints  # the ids of the point or batch; empty if the update uses every point
    # The weights that are asked for, bias last, in the units trained in. Empty if they are too many to type.
    names: list[str]
    before: Floats
    after: Floats

    @property
    def allowed(self) -> Floats:
        """How far each number of a right answer may be off."""
        moved = np.abs(self.after - self.before)
        allowed = _ROUNDED * np.maximum(np.abs(self.after), moved / 10)
        # However small the step is, a weight that is left where it was must not pass.
        return np.where(moved > 0, np.minimum(allowed, moved / 2), allowed)

    def judge(self, answer: Sequence[float]) -> tuple[bool, str]:
        """Whether the answer is right to three significant digits, and a sentence that says so."""
        if len(answer) != len(self.names):
            raise InputError(f"Type {count(len(self.names), 'number')}: {listing(self.names)}.")
        wrong = np.flatnonzero(np.abs(np.array(answer) - self.after) > self.allowed).tolist()
        if not wrong:
            return True, f"Right: {_values(self.names, self.after)}."
        right, given = ([number(value, _DIGITS) for value in values] for values in (self.after.tolist(), answer))
        faults = (f"{self.names[at]} is {right[at]}, not {given[at]}" for at in wrong)
        return False, f"Not right: {'; '.join(faults)}."

    @property
    def answer(self) -> str:
        return f"Update {self.update:,} gives {_values(self.names, self.after)}." if self.names else ""


def question_of(step: Step) -> Question:
    problem = step.problem
    names, before, after = _asked(step)
    by = f", by {step.solver.method}" if step.solver else ""
    sentences = [f"Update {step.update:,} uses {_given(step)}{by}."]
    if names:
        units = f"In {problem.settings.units} units, the weights are" if problem.pipeline.scaling else "Now"
        sentences.append(f"{units} {_values(names, before)}, and η = {number(step.lr, _DIGITS)}.")
        if problem.settings.fixed_bias:
            sentences.append(f"The bias stays {number(step.before[0], _DIGITS)}.")
        sentences.append(f"What {'are' if len(names) > 1 else 'is'} {listing(names)} after it?")
    else:
        sentences.append("Which way will the weights move?")
    points = problem.data.ids[marked_rows(step)]
    return Question(step.update, " ".join(sentences), points, names, before, after)


def _values(names: list[str], values: Floats) -> str:
    return ", ".join(f"{name} = {number(value, _DIGITS)}" for name, value in zip(names, values, strict=True))


def _given(step: Step) -> str:
    problem, data = step.problem, step.problem.data
    if len(step.rows) == len(problem.train) > 1:
        return f"all {count(len(step.rows), 'point')}"
    if len(step.rows) > 1:
        return f"points {listing(data.ids[problem.train.index[step.rows]].tolist())}"
    y = problem.train.y[step.rows[0]]
    if data.classes is None:
        target = f"has {problem.loss.symbols.target} = {vector(np.atleast_1d(y), _DIGITS)}"
    else:
        sign = class_targets(problem.loss, len(data.names))[int(y)]
        target = f"is {quoted(data.names[int(y)])}" + (f", so {sign}" if sign else "")
    return f"point {point_words(step, _DIGITS, _MOST_ASKED)}, which {target}"


def _asked(step: Step) -> tuple[list[str], Floats, Floats]:
    """The names of the weights to ask for, and their values before and after."""
    problem = step.problem
    columns, biases = np.arange(problem.shape[1] - 1), int(problem.settings.learns_bias)
    has_no_formula = step.solver not in (None, Newton)
    if problem.outputs > 1 or problem.network or has_no_formula or not np.isfinite(step.after).all():
        return [], np.empty(0), np.empty(0)
    symbol, numbers, before, after = "w", columns + 1, step.before[1:], step.after[1:]
    if problem.kernel:
        symbol, numbers = "α", problem.data.ids[problem.train.index]
        before, after = problem.alpha(step.before), problem.alpha(step.after)
        columns = columns if len(columns) < _MOST_ASKED else np.sort(step.rows).astype(np.int64)
    if len(columns) >= _MOST_ASKED:
        return [], np.empty(0), np.empty(0)
    names = [symbol + subscript(at) for at in numbers[columns].tolist()] + ["b"] * biases
    return names, np.append(before[columns], step.before[:biases]), np.append(after[columns], step.after[:biases])
