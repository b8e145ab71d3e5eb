"""A result as a matplotlib figure. This is imported when first needed, because matplotlib is slow to load."""

import numpy as np
from matplotlib.figure import Figure

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import listing, quoted
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.figures import still
from perceptron_gui.figures.of_run import picture_of
from perceptron_gui.figures.picture import KINDS, Page

_KINDS = [kind for kind in KINDS if kind != "race"]


def figure_of(problem: Problem, end: State, threshold: float | None, kind: str) -> Figure:
    """Train again, this time with the curves that a figure needs."""
    if kind not in _KINDS:
        raise InputError(f"There is no plot of {quoted(kind)}. The kinds are {listing(_KINDS, len(_KINDS))}.")
    page = Page(kind, dpi=100)
    page.check_suits(problem.data, problem.settings)
    run = Run(problem)
    run.finish()
    if not np.array_equal(run.state.parameters, end.parameters, equal_nan=True):
        raise InputError("The data has changed since this result was trained, so it cannot be drawn. Train again.")
    return still.figure_of(picture_of(run, None, None, threshold, page.kind), page)
