"""Whether a target is classes or a quantity, and the way from one to the other."""

import re
from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset, Label, check_magnitude
from perceptron_gui.core.rules import predicts_quantity
from perceptron_gui.core.support import Floats, InputError, limits, quoted
from perceptron_gui.core.support.arrays import distinct
from perceptron_gui.core.support.text import words

# These match the end of `words(name)`.
_CLASS_NAME = re.compile(r"(.* )?(class(es)?|labels?|category|species|digit|letter|cluster|type|kind|group)( id| no)?")
_QUANTITY_NAME = re.compile(
    r"(.* )?(prices?|costs?|charges?|fees?|fare|rent|salary|wages?|income|amount|sales|revenue|profit|value)"
    r"( usd| eur)?"
)


def exact(value: float) -> str:
    """The shortest text that reads back as this number; a whole number has no point."""
    return repr(float(value) + 0.0).removesuffix(".0")


def looks_like_classes(values: Floats) -> bool:
    """At most 10 distinct whole numbers, unless three or more rows all differ."""
    if len(np.unique(values[:1000])) > 10:
        return False
    found = distinct(values)
    return len(found) <= 10 and bool((found == np.floor(found)).all()) and not 3 <= len(values) == len(found)


def holds_classes(name: str, values: Floats) -> bool:
    """Whether a target of numbers is classes, and not a quantity."""
    name = words(name)
    if _CLASS_NAME.fullmatch(name):
        return bool((values == np.floor(values)).all())
    if not looks_like_classes(values):
        if name != "target" or len(np.unique(values[:1000])) > limits.CLASSES:
            return False
        found, counts = np.unique(values, return_counts=True)  # numbered from 0 or 1, and each about as common
        return _are_numbered(found) and bool(counts.min() >= max(3, counts.max() / 3))
    found = distinct(values)
    if _QUANTITY_NAME.fullmatch(name):
        return _are_numbered(found) or found.tolist() == [-1, 1]
    return len(found) < 3 or bool(np.ptp(found) < 1000)


def _are_numbered(found: Floats) -> bool:
    return len(found) > 0 and found[0] in (0, 1) and bool((np.diff(found) == 1).all())


def check_class_count(amount: int, target: str) -> None:
    if amount > limits.CLASSES:
        raise InputError(
            f"The target {quoted(target)} has {amount:,} different values, but the limit is {limits.CLASSES} classes. "
            "Choose another target (--target), or regression (--model linear) if it is a quantity."
        )


def for_model(data: Dataset, model: str | None) -> Dataset:
    """The data with its target as this model needs it."""
    if model is None or predicts_quantity(model) == (data.classes is None):
        return data
    if data.more_targets:
        raise InputError(f"Several targets need regression (--model linear), and {model} tells classes apart.")
    if data.classes is None:
        found, codes = np.unique(data.values, return_inverse=True)
        check_class_count(len(found), data.target)
        classes = tuple(map(exact, found)) or ("0", "1")  # a table whose rows were all deleted still needs some
        return replace(data, values=codes.astype(np.float64), classes=classes)
    values = np.array([_quantity(label, data.target) for label in data.classes])[data.codes]
    check_magnitude(values, quoted(data.target))
    return replace(data, values=values, classes=None)


def _quantity(label: Label, target: str) -> float:
    try:
        return float(label)
    except ValueError:
        held = f"{quoted(target)} holds text such as {quoted(label)}"
        raise InputError(f"Regression needs a target of numbers, but {held}.") from None
