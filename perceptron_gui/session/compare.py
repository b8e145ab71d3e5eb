"""Runs side by side: pins and their names."""

from collections.abc import Sequence

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import SPECS, Settings
from perceptron_gui.core.support import Floats, Progress, number
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.project import Pin

MOST_PINS = 8
_METHODS = {"bgd": "BGD", "sgd": "SGD", "minibatch": "Mini-batch"}
_OFF_ON = {"scale": ("unscaled", "scaled"), "finish": ("not finished", "finished"), "bias": ("no bias", "with bias")}


def pin(frame: Frame) -> Pin:
    """The run up to the moment shown."""
    samples = frame.curve[frame.curve[:, curve.UPDATE] <= frame.state.updates]
    return pin_of(frame.problem, None if frame.state.outcome == "diverged" else frame.model, samples)


def pin_of(problem: Problem, model: Model | None, samples: Floats) -> Pin:
    """`samples` becomes the pin's own, with its path changed to the data's units."""
    pipeline = problem.pipeline
    if pipeline.scaling and samples.shape[1] > curve.PATH:
        samples[:, curve.PATH :] = problem.to_data_units(samples[:, curve.PATH :])
    return Pin(model, problem.settings, samples)


def named(pins: Sequence[Pin], current: Settings) -> dict[str, Pin]:
    """Each under a name that shows what differs between the runs, the one on screen included."""
    every = [current, *(pin.settings for pin in pins)]
    used = {name: [getattr(each, name) for each in every if each.uses(name)] for name in SPECS}
    differing = [name for name, values in used.items() if any(value != values[0] for value in values[1:])]
    if any(SPECS[name].is_how for name in differing):  # which is what switches finishing off
        differing = [name for name in differing if name != "finish"]
    found: dict[str, Pin] = {}
    for at, pinned in enumerate(pins, 1):
        parts = [_describe(pinned.settings, name) for name in differing if pinned.settings.uses(name)]
        name = ", ".join(parts or [f"Run {at}"]) + (" (diverged)" if pinned.model is None else "")
        found[f"{name} #{at}" if name in found else name] = pinned
    return found


def _describe(settings: Settings, name: str) -> str:
    value, spec = getattr(settings, name), SPECS[name]
    if name in ("method", "model"):
        return _METHODS.get(value) or spec.choices[value]
    if name in _OFF_ON:
        return _OFF_ON[name][bool(value)]
    if name == "hidden":
        return "hidden " + "-".join(map(str, value)) if value else "no hidden layer"
    if isinstance(value, tuple):
        return "from " + ", ".join(number(part, 3) for part in value[:9]) + "…" * (len(value) > 9)
    label = "rate" if name == "lr" else spec.label.lower()
    return f"{label} {spec.unset if value is None else number(value) if isinstance(value, float) else value}"


def run_all(data: Dataset, contenders: Sequence[Settings], progress: Progress) -> list[Pin]:
    """Train each to its end."""
    pins = []
    for at, settings in enumerate(contenders):
        run = Run(Problem(data, settings))
        while not run.state.outcome:
            progress((at + run.state.epoch / max(1, settings.epochs)) / len(contenders))
            run.advance(rows=int(np.ceil(5e7 * len(data) / run.problem.cost)))
        pins.append(pin(Framer(run).frame()))
    return pins
