"""A setting's value as the sidebar writes it, and as people type it."""

import textwrap
from collections.abc import Callable
from typing import Any

from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.settings import SPECS, parse
from perceptron_gui.core.support.errors import InputError, SettingError
from perceptron_gui.core.support.limits import LISTED_WEIGHTS
from perceptron_gui.core.support.text import shorten, vector
from perceptron_gui.gui.widgets.typed import typed_number, typed_numbers, typed_whole_number

_READERS: dict[type, Callable[[str], Any]] = {int: typed_whole_number, float: typed_number, tuple: typed_numbers}


def field_text(name: str, value: Any) -> str:
    if name == "test_size":
        return f"{100 * value:g} %"
    if isinstance(value, tuple) and len(value) > LISTED_WEIGHTS:
        return f"{len(value):,} weights"
    if isinstance(value, tuple):
        return ", ".join(exact(float(each)) for each in value)
    if isinstance(value, float):
        return exact(value)
    return "" if value is None else str(value)


def described(name: str, value: Any) -> str:
    """The setting and its value in a few words, such as "L2 penalty: 0.01"."""
    spec = SPECS[name]
    if isinstance(value, bool):
        words = "on" if value else "off"
    elif isinstance(value, tuple):
        words = vector(value, most=4)
    elif name == "terms" and value:
        words = textwrap.fill(shorten(value, 120), 24)  # a label breaks lines only at spaces, and a product has none
    else:
        words = spec.choices.get(value) or field_text(name, value) or spec.unset
    return f"{spec.label}: {words}"


def typed_value(name: str, text: str) -> Any:
    """Raises SettingError if the text is not a value of this setting. A share may be 20, 20% or 0.2."""
    spec, text = SPECS[name], text.strip()
    value: Any = text or {"test_size": 0}.get(name, "")
    if spec.kind in _READERS and any(map(str.isdigit, text)):  # words, such as "auto", are for `parse` to judge
        try:
            value = _READERS[spec.kind](text)
        except InputError as error:
            raise SettingError(f"{spec.label}: {error}") from None
    if name != "test_size":
        return parse(name, value, spec.label)
    try:
        return parse(name, value / 100 if isinstance(value, float) and value >= 1 and "%" not in text else value)
    except SettingError:
        raise SettingError(f"{spec.label} must be from 0 to {100 * spec.high:g} %.") from None
