"""Runs side by side: pins, their names, races and sweeps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import SPECS, Settings
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import number
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.project import Pin

MOST_PINS = 8
_METHODS = {"bgd": "BGD", "sgd": "SGD", "minibatch": "Mini-batch"}


def pin(frame: Frame) -> Pin:
    """The run up to the moment shown."""
    samples = frame.curve[frame.curve[:, curve.UPDATE] <= frame.state.updates]
    pipeline = frame.problem.pipeline
    if pipeline.scaling and samples.shape[1] > curve.PATH:
        samples[:, curve.PATH :] = frame.problem.to_data_units(samples[:, curve.PATH :])
    return Pin(None if frame.state.outcome == "diverged" else frame.model, frame.settings, samples)


def named(pins: Sequence[Pin], current: Settings) -> dict[str, Pin]:
    """Each under a name that shows what differs between the runs, the one on screen included."""
    every = [current, *(pin.settings for pin in pins)]
    differing = [name for name in SPECS if len({getattr(each, name) for each in every if each.uses(name)}) > 1]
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
    if name == "scale":
        return "scaled" if value else "unscaled"
    if isinstance(value, tuple):
        return "from " + ", ".join(number(part, 3) for part in value)
    label = "rate" if name == "lr" else spec.label.lower()
    return f"{label} {spec.unset if value is None else number(value) if isinstance(value, float) else value}"


def race(frame: Frame) -> list[Settings]:
    """The three methods from the same start. A batch is at most a quarter of the rows, or it would be BGD again."""
    settings = frame.settings
    batch = min(settings.batch_size, max(2, len(frame.problem.train) // 4))
    return [replace(settings, method=method, batch_size=batch).resolved(frame.data) for method in _METHODS]


def sweep(frame: Frame) -> list[Settings]:
    """Five rates around the one in use."""
    rates = (float(f"{frame.problem.schedule.first * factor:.2g}") for factor in (0.01, 0.1, 1, 3, 10))
    return [replace(frame.settings, lr=min(rate, SPECS["lr"].high)) for rate in rates]


def run_all(
    data: Dataset, contenders: Sequence[Settings], progress: Progress, like: Problem | None = None
) -> list[Pin]:
    """Train each to its end, with the test rows and the scaling of `like`."""
    pins = []
    for at, settings in enumerate(contenders):
        run = Run(like.edited(data, settings) if like else Problem(data, settings))
        while not run.state.outcome:
            progress((at + run.state.epoch / settings.epochs) / len(contenders))
            run.advance(rows=int(np.ceil(5e7 * len(data) / run.problem.cost)))
        pins.append(pin(Framer(run).frame()))
    return pins
