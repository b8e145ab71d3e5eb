"""Calling the student's own functions: their update beside ours, and their gradient beside their loss."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Floats, InputError, number, shorten, vector
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.homework.habits import Cause, Verdict, known_causes, rate_cause
from perceptron_gui.homework.loops import Loops
from perceptron_gui.homework.search import together

# The habits of a whole loop, which one step cannot show.
_OF_LOOPS = {"strict", "restarts", "kept", "resets", "stale", "counts", "stretch", "whole"}
_OF_LOOPS |= {"more_epochs", "stops_anywhere"}


class Example(NamedTuple):
    """An input, with both results as (w, b). `yours` is None if your function gave none."""

    w: Any
    b: Any
    x: Any
    y: Any
    yours: tuple[Floats, float] | None
    ours: tuple[Floats, float]


@dataclass(frozen=True, repr=False)
class StepReport:
    verdict: Verdict
    message: str
    example: Example | None = None

    def __repr__(self) -> str:
        return self.message


@dataclass(frozen=True, repr=False)
class GradientReport:
    agrees: bool
    message: str
    worst: int | tuple[int, ...] | None = None

    def __repr__(self) -> str:
        return self.message


def as_numbers(value: Any, what: str) -> Floats:
    """A copy, also of a PyTorch tensor."""
    try:
        array = np.array(value.detach().cpu().numpy() if hasattr(value, "detach") else value)
    except ValueError:  # rows of different lengths
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must be numbers, and not {shorten(repr(value))}.")
    return array


def _called(function: Callable[..., Any], name: str, *arguments: Any) -> tuple[Any, bool]:
    """Its result for copies of the arguments, and whether it changed those. Raises InputError if it raised."""
    copies = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
    try:
        with np.errstate(all="ignore"):
            result = function(*copies)
    except Exception as error:
        raise InputError(f"Your {name} raised {type(error).__name__}: {str(error).rstrip('.')}.") from error
    return result, not all(map(np.array_equal, copies, arguments))


def _inputs(settings: Settings, features: int) -> list[tuple[Floats, Floats, Floats]]:
    """The parameters, the rows and their class indices or quantities, smallest first. Many score exactly 0 or ±1."""
    unit, random = np.eye(1 + features)[[0, 1, -1]], np.random.default_rng(0)
    simplest = product([0 * unit[0], *unit, *-unit], unit[1:], (1.0, 0.0))
    found = [(W, np.array([x[1:]]), np.array([y])) for W, x, y in simplest]
    is_quantity = settings.loss.predicts_quantity
    for rows, decimals in product((1, 3, 4), [0] * 5 + [2] * 5):
        W, X = (random.uniform(-3, 3, shape).round(decimals) + 0.0 for shape in (1 + features, (rows, features)))
        y = random.uniform(-3, 3, rows).round(decimals) if is_quantity else random.integers(0, 2, rows)
        found += [(W, X, 1.0 * y)] if rows == 1 or settings.method != "sgd" else []
    return sorted(found, key=lambda each: (each[1].size, (each[0] % 1).any(), abs(each[0]).sum() + abs(each[1]).sum()))


def _their_step(step: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Floats, bool]:
    """The new bias and weights, and whether it changed its arguments."""
    result, changed = _called(step, "step", *arguments)
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise InputError(f"Your step must return the pair (w, b), and not {shorten(repr(result))}.")
    w, b = (as_numbers(each, "What your step returns") for each in result)
    if w.size != len(arguments[0]) or b.size != 1:
        given = arguments[0].shape
        raise InputError(f"Your step returns shapes of {w.shape} and {b.shape}, for a w of {given} and one b.")
    if not np.isfinite(new := np.append(b, w).astype(np.float64)).all():
        raise InputError("Your step returns NaN or infinity.")
    return new, changed


def compare_steps(
    step: Callable[..., Any], settings: Settings, labels: tuple[float, float], features: int
) -> StepReport:
    """`settings` must be resolved, and those of one plain layer."""
    names, classes = tuple(f"x{at}" for at in range(features)), None if settings.loss.predicts_quantity else ("0", "1")
    problems = [
        Problem(Dataset(X, y, names, "y", classes, np.arange(len(y))), replace(settings, init=tuple(W)), is_part=True)
        for W, X, y in _inputs(settings, features)
    ]
    # Each known cause, as it would be for each input. Some depend on the number of rows, or are unknown to one row.
    known = [[each for each in known_causes(problem) if not each.loop.keys() & _OF_LOOPS] for problem in problems]
    causes = [*known[-1], *([] if settings.lr == 1 else [rate_cause(problems[-1], 1 / (settings.lr or 1))])]
    usual = list(together([each for each in causes if each.is_convention], 2))
    sets = [*usual, *((one, *each) for one in causes if not one.is_convention for each in usual)]
    fits, first, remarks = np.ones(len(sets), bool), None, list[str]()
    for kind, problem in product((float, int), problems):
        W, X, y = problem.first_parameters(), problem.train.X, problem.train.y
        if kind is int and (np.hstack([W, X.ravel(), y]) % 1).any():
            continue
        loops, y = Loops(problem, sets), np.take(labels, y.astype(int)) if classes else y
        loops.step(0, 0)
        x, y = (X[0].astype(kind), kind(y[0])) if settings.method == "sgd" else (X.astype(kind), y.astype(kind))
        ours = loops.weights[0]
        example = Example(W[1:].astype(kind), kind(W[0]), x, y, None, (ours[1:], float(ours[0])))
        try:
            theirs, changed = _their_step(step, example[:4])
        except InputError as error:
            if kind is float:
                return StepReport(Verdict.DIFFERS, f"{error} {_given(example)}.", example)
            remarks.append("It fails on arrays of integers, so start from float weights.")  # but not silently
            continue
        remarks += ["It changes the arrays that it is given, so copy any that you keep."] * changed
        example = example._replace(yours=(theirs[1:], float(theirs[0])))
        agree = np.asarray(np.isclose(loops.weights, theirs, 1e-5, 1e-7).all(axis=1))
        if kind is int and fits.any() and not (fits & agree).any():
            cause = "Your step is cut off to whole numbers when its arrays hold integers. Make the result float."
            return StepReport(Verdict.SLIP, f"{cause} {_both(example)}", example)
        fits &= agree
        first = first or (None if agree[0] else example)
    verdict, said = _verdict([each for each, fit in zip(sets, fits, strict=True) if fit])
    return StepReport(verdict, " ".join([said, *([_both(first)] if first else ()), *dict.fromkeys(remarks)]), first)


def _verdict(fitting: list[tuple[Cause, ...]]) -> tuple[Verdict, str]:
    """From the sets of causes that give all of their results, the conventions first."""
    if fitting and not fitting[0]:
        return Verdict.RIGHT, "Your step agrees with ours on every input that we tried."
    if fitting and all(each.is_convention for each in fitting[0]):
        texts = (each.text for each in fitting[0])
        return Verdict.CONVENTION, " ".join(["Your step is right, by another convention.", *texts])
    fewest = [each for each in fitting if len(each) == min(map(len, fitting))]
    if len({each[0].name for each in fewest}) != 1:
        return Verdict.DIFFERS, "Your step differs from ours."
    return fewest[0][0].verdict, " Also: ".join(each.text for each in fewest[0])


def _given(example: Example) -> str:
    parts = (f"{name} = {np.asarray(value).tolist()}" for name, value in zip("wbxy", example, strict=False))
    return "It was given " + ", ".join(parts)


def _both(example: Example) -> str:
    yours, ours = (f"w = {vector(w, 6)}, b = {number(b, 6)}" for w, b in (example.yours or example.ours, example.ours))
    return f"{_given(example)}, and returned {yours}. Ours returns {ours}."


def compare_gradients(loss: Callable[..., Any], gradient: Callable[..., Any], w: Floats) -> GradientReport:
    try:
        theirs, slopes, allowed, is_kink = _differences(loss, gradient, w)
        if is_kink.any():  # at a corner many values would do, so those entries are judged just beside it
            beside = w + 1e-3 * np.maximum(1, np.abs(w)) * np.random.default_rng(0).uniform(0.3, 1, w.shape)
            there = _differences(loss, gradient, beside)[:3]
            theirs, slopes, allowed = np.where(is_kink, there, (theirs, slopes, allowed))
    except InputError as error:
        return GradientReport(False, str(error))
    apart = np.abs(theirs - slopes)
    is_wrong = apart > allowed
    kinks = " The loss has a corner here, so some entries were checked just beside it." * bool(is_kink.any())
    at = np.unravel_index((apart * is_wrong if is_wrong.any() else apart).argmax(), w.shape)
    worst = int(at[0]) if len(at) == 1 else tuple(map(int, at))
    if not is_wrong.any():
        return GradientReport(True, f"Your gradient agrees with the slope of your loss in every entry.{kinks}", worst)
    said = f"Your gradient differs from the slope of your loss in {is_wrong.sum():,} of {w.size:,} entries. "
    said += f"The worst is {list(map(int, at))}: you give {number(theirs[at], 6)}, "
    said += f"and the slope is {number(slopes[at], 6)}."
    factor = theirs[at] / slopes[at] if slopes[at] else 0
    if factor and w.size > 1 and (np.abs(theirs - factor * slopes) <= allowed * max(1, abs(factor))).all():
        said += f" Every entry is {number(factor)} times the slope."
    return GradientReport(False, said + kinks, worst)


def _differences(loss: Callable[..., Any], gradient: Callable[..., Any], w: Floats) -> tuple[Any, ...]:
    """Their gradient, the slopes from nudges, how far the two may differ, and where the loss has a corner."""

    def value(at: Floats) -> Floats:
        found = as_numbers(_called(loss, "loss", at)[0], "What your loss returns")
        if found.size != 1:
            raise InputError(f"Your loss returns the shape {found.shape}, and not one number.")
        if not np.isfinite(found).all():
            raise InputError("Your loss returns NaN or infinity, at or beside w.")
        return found.reshape(())

    here, theirs = value(w), as_numbers(_called(gradient, "gradient", w)[0], "What your gradient returns")
    if theirs.squeeze().shape != w.squeeze().shape:
        raise InputError(f"Your gradient has the shape {theirs.shape}, but w has {w.shape}.")
    if len(bad := np.argwhere(~np.isfinite(theirs))):
        raise InputError(f"Your gradient has NaN or infinity, first at {bad[0].tolist()}.")
    if value(w) != here:
        fault = "Your loss gives another value each time for the same w, so it has no slope."
        raise InputError(f"{fault} Fix its randomness.")
    rounding = float(np.finfo(here.dtype if here.dtype.kind == "f" else np.float64).eps)
    steps, rises = rounding ** (1 / 3) * np.maximum(1, np.abs(w)), np.empty((4, *w.shape))
    for at in np.ndindex(w.shape):
        for which, times in enumerate((1, -1, 4, -4)):
            nudged = w.copy()
            nudged[at] += times * steps[at]
            rises[(which, *at)] = (float(value(nudged)) - float(here)) / (times * steps[at])
    # On a smooth loss, the slopes to each side part in proportion to the nudge. At a corner they do not.
    near, far = np.abs(rises[0] - rises[1]), np.abs(rises[2] - rises[3])
    noise = 50 * rounding * abs(float(here)) / steps
    slopes = (rises[0] + rises[1]) / 2
    bend = np.abs((rises[2] + rises[3]) / 2 - slopes)
    allowed = noise + bend + max(1e-5, 10 * rounding**0.5) * np.abs(slopes) + 1e-9 * np.abs(slopes).max()
    return theirs.reshape(w.shape).astype(np.float64), slopes, allowed, (near > 0.4 * far) & (near > allowed)
