"""The edits that the controls of a neuron or a network make: typed weights, and more or fewer units and layers."""

import numpy as np

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.limits import HIDDEN_LAYERS, HIDDEN_UNITS
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.widgets.typed import typed_number
from perceptron_gui.views.network.diagram import flat_weights

_FIRST_UNITS = 4


def add_layer(context: Context) -> None:
    """It is as wide as the one before."""
    hidden = context.document.settings.hidden or ()
    if len(hidden) < HIDDEN_LAYERS:
        context.document.set_settings({"hidden": (*hidden, hidden[-1] if hidden else _FIRST_UNITS)})


def remove_layer(context: Context) -> None:
    if hidden := context.document.settings.hidden:
        context.document.set_settings({"hidden": hidden[:-1] or None})


def change_units(context: Context, layer: int, more: int) -> None:
    """`layer` counts the hidden ones from 0. One that loses its last unit goes."""
    hidden = list(context.document.settings.hidden or ())
    if layer < len(hidden) and hidden[layer] + more <= HIDDEN_UNITS:
        hidden[layer] += more
        context.document.set_settings({"hidden": tuple(filter(None, hidden)) or None})


def type_weight(context: Context, index: int, text: str) -> bool:
    """Start again from the weights on screen, with this one changed. Returns False if the text is refused."""
    playback, settings = context.playback, context.document.settings
    model = playback.frame.model if playback.frame else None
    if model is None or model.settings.hidden != settings.hidden:
        return False
    weights = flat_weights(model)
    # The frame may not include the previous typed weight yet. If so, build on the settings, which do.
    if not playback.settled and isinstance(settings.init, tuple) and len(settings.init) == len(weights):
        weights = np.array(settings.init)
    try:
        weights[index] = typed_number(text)
    except InputError as error:
        context.refused.emit(str(error))
        return False
    context.editor.set_start(weights)
    return True
