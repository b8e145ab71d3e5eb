"""What is declared about one setting, and how its value is read and checked."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.support import SettingError, limits, quoted


class Needs(NamedTuple):
    """When a setting has an effect."""

    words: str  # completes "applies only to …"
    holds: Callable[[Any], bool]  # of resolved Settings


ALWAYS = Needs("", lambda settings: True)


@dataclass(frozen=True)
class Spec:
    label: str
    help: str
    kind: type = str  # tuple for starting weights, and list for the sizes of layers
    choices: Mapping[str, str] = field(default_factory=dict)  # value -> the window's word for it
    low: float = 0
    high: float = math.inf
    above: bool = False  # `low` itself is out of range
    unset: str = ""  # the word for None, where None is allowed
    needs: Needs = ALWAYS
    restarts: bool = False  # changing it cannot go on from the current weights
    is_how: bool = False  # it says how to train, and not what to fit; whoever gives it wants exactly that run


def read(spec: Spec, value: Any, called: str) -> Any:
    """The setting's value, from a value or its text. `called` is its name in the error."""
    if spec.kind is str and not spec.choices and value is not None:  # free text, or a list of its parts
        is_list = isinstance(value, list | tuple)
        return (", ".join(map(str, value)) if is_list else str(value)).strip() or None
    if isinstance(value, str):
        value = value.strip().lower().replace("−", "-")
    if spec.unset and (value is None or (isinstance(value, str) and value in ("", spec.unset))):
        return None
    try:
        return _convert(spec, value)
    except (TypeError, ValueError, ArithmeticError):
        raise SettingError(f"{called} must be {_expected(spec)}, not {quoted(value)}.") from None


def _convert(spec: Spec, value: Any) -> Any:
    if spec.choices or spec.kind is bool:
        if value not in (spec.choices or (True, False)):
            raise ValueError
        return spec.kind(value)
    if spec.kind is list:
        is_text = isinstance(value, str)
        parts = re.split(r"\s*[,;x×\s-]\s*", value.strip("()[], ")) if is_text else np.ravel(value).tolist()
        sizes = tuple(_convert(replace(spec, kind=int), part) for part in parts) if parts not in ([0], ["0"]) else ()
        if len(sizes) > limits.HIDDEN_LAYERS:
            raise ValueError
        return sizes or None
    if spec.kind is tuple:
        if isinstance(value, str) and value in ("zeros", "random"):
            return value
        numbers = tuple(map(_quotient, value.strip("()[]").split(",")) if isinstance(value, str) else map(float, value))
        if not numbers or not all(abs(number) <= 1e100 for number in numbers):
            raise ValueError
        return numbers
    if isinstance(value, str):
        value = int(value) if value.isdecimal() else _quotient(value)
    if not isinstance(value, Real) or isinstance(value, bool):
        raise TypeError
    number = spec.kind(value)
    if number != value or not spec.low <= number <= spec.high or (spec.above and number == spec.low):
        raise ValueError
    return number


def _quotient(text: str) -> float:
    """A number, or a fraction such as 1/118."""
    above, slash, below = text.partition("/")
    return float(above) / float(below) if slash else float(above)


def _expected(spec: Spec) -> str:
    if spec.choices:
        return "one of " + ", ".join(spec.choices)
    if spec.kind is bool:
        return "True or False"
    if spec.kind is tuple:
        return "zeros, random, or numbers separated by commas"
    if spec.kind is list:
        return f"up to {limits.HIDDEN_LAYERS} whole numbers from {spec.low:g} to {spec.high:g}, such as 4,3"
    noun = "a whole number" if spec.kind is int else "a number"
    span = f"above {spec.low:g} and at most {spec.high:g}" if spec.above else f"from {spec.low:g} to {spec.high:g}"
    return f"{noun} {span}" + (f", or {spec.unset}" if spec.unset else "")
