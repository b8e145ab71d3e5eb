"""Bias and variance: fit a model to many fresh samples of a known curve f, and compare the fits g with their mean ḡ.

    bias²    = mean over x of (ḡ(x) − f(x))²
    variance = mean over x and over the fits of (g(x) − ḡ(x))²

Their sum is the expected squared error against f. Noise in the test rows would add its own variance.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from perceptron_gui.catalog.synthetic import CURVES, Curve
from perceptron_gui.core.experiments.design import Design, Generator, Group
from perceptron_gui.core.experiments.results import DIVERGED, Decomposition
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Floats, InputError, Progress, SettingError, listing, silent
from perceptron_gui.experiments.running import trained
from perceptron_gui.experiments.trials import KINDS, problem_of

_NODES = 96  # of Gauss-Legendre quadrature, which takes the means over x
_KEPT = 60  # fits, to draw
FRESH_SAMPLES = 1000  # in the window; descent is slower than an exact fit, and gets a tenth


def curve_of(generator: Generator | None) -> Curve:
    if generator is None or KINDS.get(generator.kind) not in CURVES:
        kinds = listing([kind for kind, shape in KINDS.items() if shape in CURVES])
        raise SettingError(f"Bias and variance need a known curve to sample from (--generate). Those are {kinds}.")
    return CURVES[KINDS[generator.kind]]


def check_decomposable(design: Design) -> None:
    curve_of(design.groups[0].generator)
    if design.repeats < 2:
        raise SettingError("Bias and variance need many fits to compare. Give --repeats, such as 1000.")


def decompose(design: Design, group: int, progress: Progress = silent) -> Decomposition | None:
    """Of the group's runs, which are made again. Those that diverge are left out, and if all do it is None."""
    curve, (nodes, weights) = curve_of(design.groups[group].generator), np.polynomial.legendre.leggauss(_NODES)
    x, shares = curve.reach * nodes, weights / 2
    count, mean, squares, first = 0, np.zeros(_NODES), np.zeros(_NODES), list[Floats]()
    for run in range(design.runs):
        fit = _fit(design, group, run, x, partial(progress, run / design.runs))
        if fit is None:
            continue
        count, away = count + 1, fit - mean  # Welford's running mean and sum of squares
        mean = mean + away / count
        squares += away * (fit - mean)
        first += [fit] if count <= _KEPT else []
    if not count:
        return None
    target, variances = curve.at(x), squares / count
    terms = float(shares @ (mean - target) ** 2), float(shares @ variances)
    return Decomposition(x, target, mean, np.sqrt(variances), np.array(first), count, *terms)


def of_fresh_samples(generator: Generator, rows: int, settings: Settings, progress: Progress) -> Decomposition:
    """For the window. `settings` must be resolved."""
    repeats = FRESH_SAMPLES if settings.method == "newton" else FRESH_SAMPLES // 10
    found = decompose(Design(None, (Group({}, settings, rows, generator),), repeats), 0, progress)
    if found is None:
        raise InputError("No fresh sample could be fitted with these settings, so there is no bias or variance.")
    return found


def _fit(design: Design, group: int, run: int, x: Floats, check: Callable[[], None]) -> Floats | None:
    """The run's values at x, unless it could not be trained or diverged."""
    problem = problem_of(design, group, run)
    if problem is None:
        return None
    (weights,), ((outcome, *_),) = trained(design, problem, group, range(run, run + 1), check)
    if outcome == DIVERGED:
        return None
    values = problem.model(weights).scores(x[:, None])[:, 0]
    return values if np.abs(values).max() < 1e100 else None
