"""What moves the weights, drawn over the loss surface: one update as arrows, and the shape of the penalty."""

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.annotations import arrow
from perceptron_gui.views.layers import Form, Layer, Lines
from perceptron_gui.views.styles import FORCES, Dash
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.paths import Pair
from perceptron_gui.views.weights.surface import Surface

_LONGEST = 0.24  # short arrows are magnified, up to this share of the plot's height
_MAGNIFICATIONS = [step * 10**power for power in range(4) for step in (1, 2, 5)]

# By its key in `styles.FORCES`, each thing's name in the legend and its (n, 2) lines.
Forces = dict[str, tuple[str, list[Floats]]]


def forces(frame: Frame, pair: Pair, rect: Rect, pixel: Floats, surface: Surface | None) -> Forces:
    """`pixel` is the width and height of a pixel in the plot's units."""
    found = _arrows(frame, pair, rect, pixel) | _penalty(frame, pair, rect, surface)
    return {key: (name, lines) for key, (name, lines) in found.items() if lines}


def force_layers(found: Forces) -> list[Layer]:
    layers: list[Layer] = []
    for key, (name, lines) in found.items():
        form = Form.ARROW if key != "zero" and FORCES[key].dash is Dash.SOLID else Form.PLAIN
        z = 3 + list(FORCES).index(key) / 10
        layers.append(Lines(lines, FORCES[key], form, name=name, listed=key != "zero", z=z))
    return layers


def _arrows(frame: Frame, pair: Pair, rect: Rect, pixel: Floats) -> Forces:
    """They start at the weights before the update, and share one scale, so that they add up as the rule says."""
    move = frame.explanation.move if frame.explanation else None
    if move is None or not np.isfinite(move.step if move.gradient is None else move.gradient).all():
        return {}
    parts = {} if move.gradient is None else {"gradient": ("−η·gradient", move.gradient)}
    if move.velocity is not None:
        parts["velocity"] = (f"−η·{'μ·' if frame.problem.optimizer.takes_momentum else ''}velocity", move.velocity)
    parts["step"] = ("step", move.step)
    if move.gradient is not None and frame.settings.optimizer == "plain" and not frame.settings.l1:
        parts = {"step": ("step = −η·gradient", move.step)}
    at, start = list(pair), move.start[list(pair)]
    longest = max(np.abs(part[at]).max() for _, part in parts.values())
    times = max((each for each in _MAGNIFICATIONS if each * longest <= _LONGEST * (rect.top - rect.bottom)), default=1)
    magnified = f" (×{times:,})" if times > 1 else ""
    return {key: (name + magnified, arrow(start, times * part[at], pixel)) for key, (name, part) in parts.items()}


def _penalty(frame: Frame, pair: Pair, rect: Rect, surface: Surface | None) -> Forces:
    """Two curves through the current weights. Where they cross, some move lowers both; at the optimum they touch."""
    settings = frame.settings
    if not settings.is_penalised or frame.model is None:
        return {}
    here = frame.state.parameters[list(pair)]
    if np.abs(here).max() > 20 * np.abs(rect).max():  # diverging
        return {}
    name = " + ".join(name for name, size in (("L1", settings.l1), ("L2", settings.l2)) if size)
    shape = paths.equal_penalty(frame, pair, here)
    free = frame.problem.is_bias[list(pair)]
    if free.sum() == 1:  # the bias is not penalised, so the shape is a strip along its axis
        along = np.reshape(rect, (2, 2)).T
        shape = [np.where(free, along, side * here) for side in (-1, 1)]
    zeros = [np.array([[0, rect.bottom], [0, rect.top]]), np.array([[rect.left, 0], [rect.right, 0]])]
    return {
        "zero": ("a weight of 0", zeros),
        "penalty": (f"equal {name} penalty", shape),
        "fit": ("equal unpenalised loss", surface.unpenalised_contour(here) if surface else []),
    }
