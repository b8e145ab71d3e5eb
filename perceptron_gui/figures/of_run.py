"""The picture of a run, or of a race, that has no window to choose its view."""

from dataclasses import replace

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.diagnosis.findings import Diagnosis
from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.figures.picture import Picture
from perceptron_gui.session import compare
from perceptron_gui.session.arrangement import Mode
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.project import first_axes
from perceptron_gui.session.racetrack import RaceFrame
from perceptron_gui.session.saved import Saved
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.race import usual_view
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.series import CurveView


def picture_of(run: Run, found: Diagnosis | None, saved: Saved | None, threshold: float | None, kind: str) -> Picture:
    """The run's figure. A project gives its axes, its view and its pins."""
    data, frame = run.problem.data, Framer(run).frame(detailed=kind in ("backpropagation", "pictures"))
    scene = Scene(data, _plane(data, saved), frame)
    view = saved.arrangement.mode if saved else Mode.AUTO
    if scene.plane.hidden and frame.model and (view is Mode.SCORE or (view is Mode.AUTO and scene.slice_misleads())):
        scene = replace(scene, by_score=True)
    rect = _rect(scene, saved)
    pins = compare.named(saved.project.pins if saved else (), frame.settings)
    return Picture(scene, rect, CurveView.usual(frame.settings), Extras(pins, found, margin=True, threshold=threshold))


def picture_of_race(data: Dataset, frame: RaceFrame, saved: Saved | None) -> Picture:
    scene = Scene(data, _plane(data, saved))
    return Picture(scene, _rect(scene, saved), usual_view(frame), race=frame)


def _plane(data: Dataset, saved: Saved | None) -> Plane:
    return Plane.through(data, saved.project.axes if saved else first_axes(data))


def _rect(scene: Scene, saved: Saved | None) -> Rect:
    """The part that the project had in view, if that can be used, and otherwise all of the points."""
    return (saved.usable_rect if saved and not scene.by_score else None) or scene.bounds()
