"""Everything on the data plot besides the points and regions, for the screen and for figures alike."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.session.project import Pin
from perceptron_gui.views.scene import Scene

if TYPE_CHECKING:
    from perceptron_gui.core.diagnosis.findings import Diagnosis

_NOWHERE = np.empty((0, 2))


@dataclass(frozen=True)
class Extras:
    """What is shown besides the run itself."""

    pins: dict[str, Pin] = field(default_factory=dict)
    diagnosis: "Diagnosis | None" = None
    margin: bool = False
    vector: bool = False


def lines(scene: Scene, extras: Extras, rect: Rect) -> dict[str, list[Floats]]:
    """By their words in the legend."""
    frame, diagnosis, found = scene.frame, extras.diagnosis, {}
    if frame and scene.model:
        found["current"] = scene.outline(frame.current, rect)
        found["before it"] = scene.outline(frame.explanation.before if frame.explanation else None, rect)
        if diagnosis and diagnosis.optimum is not None:
            found["optimum"] = scene.outline(frame.problem.model(diagnosis.optimum), rect)
    if frame and diagnosis and diagnosis.widest is not None and extras.margin:
        shift = np.eye(1, diagnosis.widest.shape[1])
        edges = (frame.problem.primal_model(diagnosis.widest + side * shift) for side in (-1, 0, 1))
        found["widest margin"] = [line for edge in edges for line in scene.outline(edge, rect)]
    return found


def line_name(scene: Scene) -> str:
    frame = scene.frame
    if frame and frame.settings.keep != "last":
        return frame.settings.keep
    if scene.by_score and not scene.data.classes:
        return "perfect fit"
    return "after this update" if frame and frame.explanation else "boundary" if scene.data.classes else "fit"


def misclassified(scene: Scene) -> Floats:
    return scene.places(scene.frame.wrong) if scene.frame and scene.model else _NOWHERE


def updated(scene: Scene) -> tuple[Floats, str]:
    """The point or batch of this update; and a lone point's name."""
    step = scene.frame.explanation if scene.frame and scene.model else None
    places = scene.places(step.rows) if step else _NOWHERE
    return places, f"point {scene.data.ids[step.rows[0]]}" if step and len(places) == len(step.rows) == 1 else ""


def proof(scene: Scene, extras: Extras) -> Floats:
    """The points that no line can separate, once the run has ended."""
    frame, diagnosis = scene.frame, extras.diagnosis
    if frame and frame.verdict and frame.problem.is_perceptron and diagnosis and diagnosis.witnesses is not None:
        return scene.places(scene.data.locate(diagnosis.witnesses))
    return _NOWHERE


def weight_vector(scene: Scene, extras: Extras, pixel: Floats) -> list[Floats]:
    """An arrow from the origin, as textbooks draw it. `pixel` is a pixel's size in the plot's units."""
    model = scene.model
    if not (extras.vector and model and model.straight and model.classes) or len(model.W) > 1 or scene.by_score:
        return []
    tip = scene.plane.lines(model)[0, 1:] / pixel
    length = float(np.hypot(*tip))
    if length < 1:
        return []
    along = tip / length
    tip, side = along * min(length, 20_000), np.array([-along[1], along[0]])
    head = np.array([tip - 11 * along + 5 * side, tip, tip - 11 * along - 5 * side])
    return [np.array([(0, 0), tip]) * pixel, head * pixel]
