"""Each layer's gradient against time, on a logarithmic axis."""

from collections.abc import Sequence

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.rules.network.activations import ACTIVATIONS
from perceptron_gui.core.timeline.gradients import Sizes
from perceptron_gui.views.layers import NOWHERE, Axis, Chart, Layer, Lines, upright
from perceptron_gui.views.styles import CURSOR, MUTED, PIN_COLOURS, Dash, LineStyle, MarkerStyle

_SMALLEST, _LARGEST = 1e-30, 1e30
CAPTION = "Each line is the root mean square of the gradients of one layer's weights."


def chart(runs: Sequence[Sizes], update: int) -> Chart:
    """The first run's lines are solid, and its rival's dashed."""
    every = np.concatenate([each.sizes.ravel() for each in runs])
    positive = every[(every > _SMALLEST) & (every < _LARGEST)]
    floor = float(10 ** np.floor(np.log10(positive.min()) - 0.3)) if len(positive) else 1e-3
    right = max(1.0, float(runs[0].updates[-1]))
    rect = Rect(-0.015 * right, 1.03 * right, floor / 1.5, 2 * float(positive.max(initial=10 * floor)))
    rival = f"the same with {ACTIVATIONS[runs[-1].activation].label} units"
    layers: list[Layer] = []
    for run, dash in zip(runs, (Dash.SOLID, Dash.DASHED), strict=False):
        for layer, (sizes, ink) in enumerate(zip(run.sizes.T, PIN_COLOURS, strict=False)):
            line = np.column_stack([run.updates, sizes.clip(floor, _LARGEST)])[np.isfinite(sizes)]
            name = "output" if layer == run.sizes.shape[1] - 1 else f"layer {layer + 1}"
            name = name if run is runs[0] else rival
            dot = MarkerStyle(8, ink) if len(line) == 1 else None
            if len(line):
                layers.append(Lines([line], LineStyle(ink, 2, dash), marker=dot, name=name, listed=name != rival))
    layers += [Lines([NOWHERE], LineStyle(MUTED, 2, Dash.DASHED), name=rival)] * (len(runs) > 1)
    layers.append(Lines(upright([update], rect), CURSOR, name="this update"))
    y = Axis("size of the gradient", floor=floor, has_zero=bool((every <= _SMALLEST).any()))
    return Chart(rect, Axis("update", counts=True), y, layers)
