"""The data plot as a matplotlib figure."""

import textwrap
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support.progress import silent
from perceptron_gui.explain.equation import equation_lines, summary
from perceptron_gui.figures.painter import set_axes
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import characters_across
from perceptron_gui.views import annotations, data_plot
from perceptron_gui.views.density import MOST_MARKERS, density
from perceptron_gui.views.layers import Layer


def set_data_axes(plot: Axes, picture: Picture) -> None:
    scene, rect = picture.scene, picture.rect
    set_axes(plot, data_plot.axes(scene, rect))
    equal = annotations.suits_equal_axes(scene, rect) if picture.equal_axes is None else picture.equal_axes
    plot.set_aspect("equal" if equal else "auto")


def points(picture: Picture) -> list[Layer]:
    """Too many become a density image."""
    scene, layers = picture.scene, list[Layer]()
    at = np.arange(len(scene.xy[0]))
    if len(at) > MOST_MARKERS:
        found = density(scene, picture.rect, (360, 320), str, silent)
        at = found.rows if found.image is None else at[:0]
        layers += data_plot.crowd(found)
    layers += data_plot.points(scene, at, scene.held_out)
    layers += data_plot.class_keys(scene.data.names, set(scene.codes(at)[scene.hollow(scene.held_out, at)].tolist()))
    return layers if scene.importance is None else [*layers, data_plot.ALPHA_KEY]


def run(plot: Axes, picture: Picture, heading: str = "") -> list[Layer]:
    """The layers that depend on the weights. It also sets the title, where `heading` goes above the equation."""
    scene, rect, extras = picture.scene, picture.rect, replace(picture.extras, asked=None, unit=None)
    pixels = 130 * np.array(plot.get_position().size) * plot.figure.bbox.size / plot.figure.dpi  # as if on a screen
    pixel = np.diff(np.reshape(rect, (2, 2)))[:, 0] / pixels
    title = [heading, _equation(plot, picture), *textwrap.wrap(scene.caption, characters_across(plot))]
    plot.set_title("\n".join(filter(None, title)))
    return data_plot.run(scene, extras, rect, pixel, in_print=True, moving=bool(heading))


def _equation(plot: Axes, picture: Picture) -> str:
    """The model's equation on up to three lines, or a summary if it does not fit."""
    model = picture.scene.model
    if model is None:
        return ""
    if View.NETWORK in model.family.views:
        return textwrap.fill(summary(model), characters_across(plot))
    if words := annotations.in_place_of_equation(model):
        return words
    for lines in (1, 2, 3):
        parts = equation_lines(model, lines)
        if max(map(len, parts)) <= characters_across(plot):
            return "\n".join(parts)
    return summary(model)
