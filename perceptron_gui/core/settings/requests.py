"""Settings as a command or a call asks for them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings.declared import SPECS, Settings, flag
from perceptron_gui.core.support.errors import SettingError

_NO_GRADIENT = (
    "The perceptron's step has no gradient to send back, so it cannot have hidden layers. Use the logistic model."
)


def requested(given: Mapping[str, Any], data: Dataset) -> Settings:
    """The resolved settings that a command or a call asks for, refusing any that would have no effect."""
    given = {name: value for name, value in given.items() if value is not None or name not in SPECS}
    if "batch_size" in given:
        given.setdefault("method", "minibatch")
    asked = Settings.of(given)
    settings = asked.resolved(data)
    if asked.hidden and asked.model and asked.is_perceptron:
        raise SettingError(_NO_GRADIENT)
    for name in given:
        if not settings.uses(name):
            raise SettingError(f"{flag(name)} applies only to {SPECS[name].needs.words}.")
    if asked.test_size != settings.test_size:
        raise SettingError("--test-size cannot be used with --test-file.")
    if asked.order != settings.order:
        raise SettingError("--order random-mistake applies only to the perceptron with the sgd method.")
    return replace(settings, epochs=asked.epochs) if "epochs" in given else settings
