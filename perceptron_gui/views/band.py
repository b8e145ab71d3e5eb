"""The margin band of the learned line: where the score is between −1 and +1."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.geometry import boundaries
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.geometry.contours import Contours
from perceptron_gui.core.models.family import Objective, objective_of
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules.loss import Targets
from perceptron_gui.core.support.arrays import ROUNDING, Floats
from perceptron_gui.views import styles
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.scene import Scene


class Band(NamedTuple):
    colour: str
    edges: list[Floats]  # each (points, 2)
    rings: list[Floats]  # the outline to fill; a ring inside another is a hole


def bands(scene: Scene, extras: Extras, rect: Rect) -> list[Band]:
    """One band or, where each class is trained against the rest, one in each class's colour."""
    model = _banded_model(scene, extras)
    if model is None or (scene.by_score and _against_the_rest(model)):
        return []
    x, y = np.array(rect[:2]), np.array(rect[2:])  # the corners are enough for a score that is linear
    if scene.by_score:
        return [_between(x, y, np.column_stack([y, y]), styles.BAND_EDGE.colour)]
    rivals = model.outputs > 1 and not _against_the_rest(model)
    x, y, scores = boundaries.grid_scores(model, scene.plane, rect, 2 if model.straight and not rivals else 120)
    if rivals:  # only differences of scores matter, so the edge is where the winner leads by 1
        ranked = np.sort(scores, axis=2)
        return [_between(x, y, ranked[:, :, -1] - ranked[:, :, -2], styles.BAND_EDGE.colour)]
    if model.outputs == 1:
        return [_between(x, y, scores[:, :, 0], styles.BAND_EDGE.colour)]
    return [_between(x, y, scores[:, :, code], styles.class_colour(code)) for code in range(model.outputs)]


def ringed(scene: Scene, extras: Extras) -> Floats:
    """The (n, 2) coordinates of the training points that do not clear the margin on their own side: y a ≤ 1."""
    model, frame = _banded_model(scene, extras), scene.frame
    if model is None or frame is None:
        return np.empty((0, 2))
    scores = frame.scores if model.outputs > 1 else np.column_stack([np.zeros(len(frame.scores)), frame.scores])
    own = scene.data.values[frame.sample][:, None] == np.arange(scores.shape[1])
    if _against_the_rest(model):
        clearance = np.where(own, scores, -scores).min(axis=1)
    else:
        clearance = scores[own] - np.where(own, -np.inf, scores).max(axis=1)
    return scene.places(frame.sample[(clearance <= 1 + ROUNDING) & ~frame.sample_is_test])


def _banded_model(scene: Scene, extras: Extras) -> Model | None:
    model = scene.model
    if model is None or model.classes is None:
        return None
    has_margin = model.settings.loss.optimum == "hinge"  # in its loss, and so has the band unasked
    return model if (has_margin if extras.band is None else extras.band) else None


def _against_the_rest(model: Model) -> bool:
    settings = model.settings
    return model.outputs > 1 and settings.loss.targets is Targets.SIGNS and objective_of(settings) is Objective.LOSS


def _between(x: Floats, y: Floats, scores: Floats, colour: str) -> Band:
    contours = Contours(x, y, scores)
    return Band(colour, contours.lines(-1) + contours.lines(1), contours.rings(-1, 1))
