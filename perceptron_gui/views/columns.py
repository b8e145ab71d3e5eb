"""Encoded data in the words of its table: a category by its name, and a date as a date."""

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.encoding import Encoding
from perceptron_gui.core.support import shorten, vector

_MOST_DESCRIBED = 5


def describe_row(data: Dataset, row: int, axes: tuple[int, ...] = ()) -> str:
    """A row's features in a few words. The columns that are on these `axes` come first."""
    encoding = data.encoding
    if encoding is None:
        return vector(data.X[row], 6, _MOST_DESCRIBED)
    on_axes = [encoding.owners[axis] for axis in axes if axis < len(data.features)]
    order = list(dict.fromkeys([*on_axes, *range(len(encoding.inputs))]))
    parts = []
    for at in order[: _MOST_DESCRIBED - 1]:
        each, value = encoding.inputs[at], data.input_value(row, at)
        parts.append(f"{shorten(each.name, 14)} {'missing' if value is None else shorten(each.text(value), 19)}")
    return ", ".join(parts) + (", …" if len(order) > len(parts) else "")


def short_features(encoding: Encoding, most: int) -> list[str]:
    """The features' names in about `most` characters. A long column name never crowds out its category."""
    names = []
    for each in encoding.inputs:
        if each.kind == "category":
            names += [f"{shorten(each.name, most - 7)}={shorten(name, most - 7)}" for name in each.categories[1:]]
        else:
            names.append(shorten(each.name, most))
    return names
