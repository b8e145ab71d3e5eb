"""What a plot on screen holds, by the names of its layers."""

import numpy as np

from perceptron_gui.views.layers import NOWHERE, Lines, Marks


def named(plot, name):
    return [layer for layer in plot.layers if layer.name == name]


def lines(plot, name):
    return [line for layer in named(plot, name) if isinstance(layer, Lines) for line in layer.lines]


def marks(plot, name):
    return np.vstack([NOWHERE, *(layer.places for layer in named(plot, name) if isinstance(layer, Marks))])
