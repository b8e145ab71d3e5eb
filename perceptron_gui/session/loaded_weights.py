"""Starting from saved weights: which of the data's columns and classes they mean.

Another program's come as named matrices: Theta1, Theta2 with the bias first, or W1, b1, W2, b2.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.features.terms import written
from perceptron_gui.core.features.transforms import products
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import parse
from perceptron_gui.core.support import Floats, InputError, count, listing, quoted
from perceptron_gui.core.timeline import curve
from perceptron_gui.session.compare import MOST_PINS
from perceptron_gui.session.project import Pin, Project

_LOADED = "Loaded the weights; Train goes on from them."
_OWN_POINTS = "The weights of a poly or rbf kernel belong to its own training points, so cannot be trained on."
_KEPT_SETTINGS = "model", "degree", "tie", "bias", "activation", "output_activation", "multiclass"
Matrices = Mapping[str, Floats]
NAME = re.compile(r"(theta|w|b)_?([0-9]{0,3})", re.IGNORECASE)


def with_loaded_weights(model: Model | Matrices, project: Project) -> tuple[Project, str]:
    """The project starting from these weights, and a sentence. A kernel's weights can only be shown, as a pin."""
    if not len(project.data):
        raise InputError("Open or draw the data first, and then load the weights.")
    if not isinstance(model, Model):
        start, notes = start_from_matrices(model, project.data)
        if start["hidden"]:
            notes.append("The file does not say what its units do, so check Activation and the output's settings.")
        project = project.with_settings(**start, degree=1, terms=None, kernel=None, bias=True)
        return project, " ".join([_LOADED, *notes])
    if not model.family.has_own_weights:
        if match(model.features, project.data.features, "features", []) != list(range(len(model.features))):
            raise InputError(f"These weights need the features in the order {listing(model.features)}.")
        pin = Pin(model, model.settings, np.full((1, curve.PATH), np.nan))
        said = "Pinned the weights' boundary. A kernel's weights belong to its own points, so cannot be trained on."
        return replace(project, pins=(*project.pins, pin)[-MOST_PINS:]), said
    if not project.data.drawn:  # drawn points can be redrawn for another kind of model
        match(model.features, project.data.features, "features", [])
    try:
        project = project.with_settings(model=model.settings.model)
    except InputError:
        kind = "tell classes apart" if model.classes else "predict a quantity"
        target = quoted(project.data.target)
        raise InputError(f"These weights {kind}, which does not suit the target {target}.") from None
    start, notes = starting_from(model, project.data)
    project = replace(project, threshold=threshold_on(model, project.data))
    return project.with_settings(**start, kernel=None), " ".join([_LOADED, *notes])


def starting_from(model: Model, data: Dataset) -> tuple[dict[str, Any], list[str]]:
    """The settings that start from these weights, and notes on how they were matched."""
    if not model.family.has_own_weights:
        raise InputError(_OWN_POINTS)
    notes: list[str] = []
    features = match(model.features, data.features, "features", notes)
    if model.pipeline.terms:
        moved = [tuple(f._replace(feature=features.index(f.feature)) for f in term) for term in model.pipeline.terms]
        first, chosen = model.layers[0], written(moved, data.features)
    else:
        place = {term: at for at, term in enumerate(products(len(features), model.settings.degree), 1)}
        columns = [0, *(place[tuple(sorted(features[at] for at in term))] for term in place)]
        first, chosen = model.layers[0][:, columns], None
    *hidden, W = first, *model.layers[1:]
    if model.classes is not None:
        classes = _classes(model, data, notes)
        W = W[classes] if len(W) > 1 else -W if classes[0] else W
    elif model.more_targets or data.more_targets:
        W = W[match(model.targets, data.targets, "targets", notes)]
    start = tuple((np.concatenate([layer.ravel() for layer in (*hidden, W)]) + 0.0).tolist())
    kept = {name: getattr(model.settings, name) for name in _KEPT_SETTINGS if model.settings.uses(name)}
    return {**kept, "terms": chosen, "hidden": model.settings.hidden, "init": start}, notes


def threshold_on(model: Model, data: Dataset) -> float | None:
    """The weights' threshold, mirrored if this data has the other class positive."""
    if model.threshold is None or not _classes(model, data, [])[0]:
        return model.threshold
    return min(1 - model.threshold, math.nextafter(1, 0)) if model.has_probabilities else -model.threshold


def _classes(model: Model, data: Dataset, notes: list[str]) -> list[int]:
    return match([str(label) for label in model.classes or ()], data.names, "classes", notes)


def match(saved: Sequence[str], here: Sequence[str], kind: str, notes: list[str]) -> list[int]:
    """For each name here, its place among the saved ones: by name or, if they share none, by position."""
    known = {name.casefold(): at for at, name in enumerate(saved)}
    known |= {name: at for at, name in enumerate(saved)}  # letter case may tell some apart
    found = [known.get(name, known[name.casefold()]) for name in here if name.casefold() in known]
    theirs, ours = (listing([quoted(name) for name in names], 6) for names in (saved, here))
    if len(saved) != len(here) or len(set(found)) not in (0, len(here)):
        raise InputError(f"The weights are for the {kind} {theirs}, but this data has {ours or 'none'}.")
    if not found:
        notes.append(f"Took the {kind} {ours} for {theirs}.")
    return found or list(range(len(here)))


def start_from_matrices(matrices: Matrices, data: Dataset) -> tuple[dict[str, Any], list[str]]:
    """The settings that start from these weights, and notes on how they were read."""
    thetas, weights, biases = (_named(matrices, letter) for letter in ("theta", "w", "b"))
    outputs, notes = len(data.output_names), list[str]()
    names, layers, inputs = thetas or weights, list[Floats](), len(data.features)
    if not names or (thetas and weights) or (weights and biases and biases.keys() != weights.keys()):
        raise InputError(f"The weights must be Theta1, Theta2… or W1, b1, W2, b2…, not {listing(list(matrices))}.")
    turned, square = list[bool](), list[int]()
    for at, (number, name) in enumerate(names.items()):
        W, b = np.atleast_2d(matrices[name]), matrices[biases[number]].ravel() if biases and weights else None
        width = inputs + bool(thetas)
        is_turned = W.shape[1] != width and W.shape[0] == width
        W = W.T if is_turned else W
        units = outputs if at == len(names) - 1 else len(W) if b is None else len(b)
        if W.shape != (units, width):
            raise InputError(
                f"{name} is {_shape(matrices[name])}, but {count(units, 'unit')} with {count(inputs, 'input')}"
                f"{' and a bias' * bool(thetas)} would need {units} × {width}."
            )
        if b is not None and len(b) != units:
            raise InputError(f"{biases[number]} is {_shape(matrices[biases[number]])}, but {name} needs {units} × 1.")
        if units == width > 1 and weights:
            square.append(at)
        elif units != width and matrices[name].ndim == 2:
            turned.append(is_turned)
        layers.append(W if thetas else np.column_stack([np.zeros(units) if b is None else b, W]))
        inputs = units
    by_column = bool(turned) and all(turned)  # a square matrix fits either way, so it goes as the others do
    for at in square:
        if by_column:
            layers[at][:, 1:] = layers[at][:, 1:].T.copy()
        way = "column" if by_column else "row"
        notes.append(f"{[*names.values()][at]} fits either way round. Took each {way} as a unit.")
    if weights and not biases:
        notes.append("The file has no biases, so they start at 0.")
    hidden = parse("hidden", [len(W) for W in layers[:-1]], "The hidden layers")
    start = parse("init", np.concatenate([W.ravel() for W in layers]).tolist(), "The weights")
    return {"hidden": hidden, "init": start}, notes


def _named(matrices: Matrices, letter: str) -> dict[int, str]:
    """The names that begin so, by their number and in its order."""
    found = (match for name in matrices if (match := NAME.fullmatch(name)) and match[1].lower() == letter)
    return dict(sorted((int(match[2] or 0), match[0]) for match in found))


def _shape(matrix: Floats) -> str:
    return " × ".join(map(str, np.atleast_2d(matrix).shape))
