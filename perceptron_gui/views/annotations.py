"""The lines and markers that are drawn over the points of the data plot."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.diagnosis.findings import Diagnosis
from perceptron_gui.core.experiments.results import Decomposition
from perceptron_gui.core.geometry import boundaries
from perceptron_gui.core.geometry.boundaries import Rect, segment
from perceptron_gui.core.geometry.contours import Contours
from perceptron_gui.core.models.family import Objective, objective_of
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules.loss import Targets
from perceptron_gui.core.support import ROUNDING, Floats, Ints
from perceptron_gui.explain.equation import summary
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Pin
from perceptron_gui.views import styles
from perceptron_gui.views.layers import NOWHERE
from perceptron_gui.views.network.diagram import Unit
from perceptron_gui.views.network.pictures import first_layer_lines
from perceptron_gui.views.scene import Scene


@dataclass(frozen=True)
class Extras:
    """What is shown besides the current run: pinned runs, the diagnosis, the margins, w and the threshold."""

    pins: dict[str, Pin] = field(default_factory=dict)
    diagnosis: Diagnosis | None = None
    margin: bool = False
    vector: bool = False
    threshold: float | None = None
    band: bool | None = None  # the learned line's margin; None draws it for the SVM alone
    unit_lines: bool = False  # of a network's first layer
    unit: Unit | None = None  # the one under the mouse
    runs: tuple[Model, ...] = ()  # of an experiment
    fits: Decomposition | None = None  # to fresh samples
    lanes: tuple[Model | None, ...] = ()  # each contender's model in a race; None if it has no weights
    asked: Ints | None = None  # the ids of the next update's points, while its result is to be predicted


def lines(scene: Scene, extras: Extras, rect: Rect) -> dict[str, list[Floats]]:
    """The boundaries other than the model's own, by their names in the legend. Each is a list of (n, 2) arrays."""
    frame, diagnosis, found = scene.frame, extras.diagnosis, {}
    if frame and scene.model:
        found["current"] = scene.outline(frame.current, rect)
        if frame.explanation and not _is_solved_at_once(frame):
            found["before it"] = scene.outline(frame.explanation.before, rect)
        if extras.unit_lines:
            found["first-layer unit"] = first_layer_lines(scene, rect)
        if extras.unit:
            found["its line"] = first_layer_lines(scene, rect, extras.unit)
        if extras.threshold is not None:
            found["threshold"] = scene.threshold_line(extras.threshold, rect)
        if diagnosis and diagnosis.optimum_model and not _is_solved_at_once(frame):
            found["optimum"] = scene.outline(diagnosis.optimum_model, rect)
    if frame and diagnosis and diagnosis.widest is not None and extras.margin:
        # The margin's edges are where the score is -1 and +1, so they differ from its centre only in the bias.
        shift = np.eye(1, diagnosis.widest.shape[1])
        edges = (frame.problem.primal_model(diagnosis.widest + side * shift) for side in (-1, 0, 1))
        found["widest margin"] = [line for edge in edges for line in scene.outline(edge, rect)]
    if target := target_line(scene, rect):
        found["target"] = target
    if extras.runs and not scene.by_score and extras.runs[0].features == scene.data.features:
        found["other runs"] = [line for model in extras.runs for line in scene.outline(model, rect)]
    return found


def _is_solved_at_once(frame: Frame) -> bool:
    """The normal equation's fit is the optimum, and owes nothing to the line before it."""
    return frame.settings.method == "newton" and frame.state.updates == 1 and frame.state.outcome == "converged"


def target_line(scene: Scene, rect: Rect) -> list[Floats]:
    """The line that labelled generated points."""
    line = scene.data.target_line
    if line is None or scene.by_score:
        return []
    return segment(np.array([line[0], *(line[1 + axis] for axis in scene.plane.axes)]), rect.corners)


def suits_equal_axes(scene: Scene, rect: Rect) -> bool:
    """Whether both axes get one scale, which keeps right angles right. Drawn classes do, unless they lie in a strip."""
    is_plane = scene.data.drawn and scene.data.classes is not None and not scene.by_score
    return is_plane and 0.2 < (rect.right - rect.left) / (rect.top - rect.bottom) < 5


def line_name(scene: Scene, *, moving: bool = False) -> str:
    """The legend's name for the model's own line. If it is `moving`, the name holds for every update."""
    frame = scene.frame
    if frame and frame.keeps != "last" and not (moving and frame.settings.keep == "last"):
        return frame.keeps
    if scene.by_score and not scene.data.classes:
        return "perfect fit"
    if frame and frame.explanation and not moving and not _is_solved_at_once(frame):
        return "after this update"
    return "boundary" if scene.data.classes else "fit"


def in_place_of_equation(model: Model) -> str:
    """A few words if the equation is not worth writing out, and otherwise ""."""
    if model.weighs_terms and len(model.W) == 1 and model.classes and not model.W[0, 1:].any():
        return "No line: the weights are zero"
    return summary(model) if model.weighs_terms and model.W.shape[1] > 12 else ""


def misclassified(scene: Scene, threshold: float | None = None) -> Floats:
    """The (n, 2) coordinates of the misclassified points. At a threshold, of those that the frame has scores for."""
    frame, model = scene.frame, scene.model
    if frame is None or model is None:
        return NOWHERE
    if threshold is None or len(scene.data.names) != 2:
        return scene.places(frame.wrong)
    predicted = model.with_threshold(threshold).decide(frame.scores)
    return scene.places(frame.sample[predicted != frame.data.values[frame.sample]])


def updated(scene: Scene, asked: Ints | None) -> tuple[Floats, str]:
    """The (n, 2) places of the points that this update used, or of the `asked` ids. One alone also gets a label."""
    if asked is not None:
        places = scene.places(scene.data.locate(asked))
        return places, f"next: point {asked[0]}" if len(places) == len(asked) == 1 else ""
    step = scene.frame.explanation if scene.frame and scene.model else None
    places = scene.places(step.rows) if step else NOWHERE
    return places, f"point {scene.data.ids[step.rows[0]]}" if step and len(places) == len(step.rows) == 1 else ""


def proof(scene: Scene, extras: Extras) -> Floats:
    """The (n, 2) coordinates of a few points that no line can separate. Empty until the run has ended."""
    frame, diagnosis = scene.frame, extras.diagnosis
    witnesses = diagnosis.witnesses if diagnosis else None
    if frame and frame.verdict and frame.problem.objective is Objective.ERRORS and witnesses is not None:
        return scene.places(scene.data.locate(witnesses))
    return NOWHERE


def weight_vector(scene: Scene, extras: Extras, pixel: Floats) -> list[Floats]:
    """The weight vector as an arrow from the origin."""
    model = scene.model
    if not (extras.vector and model and model.straight and model.classes) or len(model.W) > 1 or scene.by_score:
        return []
    return arrow(np.zeros(2), scene.plane.lines(model)[0, 1:], pixel)


def arrow(start: Floats, vector: Floats, pixel: Floats) -> list[Floats]:
    """An arrow's shaft and head, or nothing if it is too short to see.

    `pixel` is the width and height of a pixel in the plot's units, so that the head has a fixed size on screen.
    """
    tip = vector / pixel
    length = float(np.hypot(*tip))
    if length < 1:
        return []
    along = tip / length
    tip, side = along * min(length, 20_000), np.array([-along[1], along[0]])
    head = tip + min(1, length / 30) * np.array([5 * side - 11 * along, (0, 0), -5 * side - 11 * along])
    return [start + np.array([(0, 0), tip]) * pixel, start + head * pixel]


class Band(NamedTuple):
    """The margin band of the learned line: where the score is between −1 and +1."""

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
