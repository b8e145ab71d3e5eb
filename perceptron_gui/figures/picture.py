"""What a figure shows, and its size.

This module does not import matplotlib, which is slow to load, so the GUI thread can use it.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.diagnosis.findings import Diagnosis
from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.core.models.family import View, views_of
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import InputError
from perceptron_gui.core.timeline import mistakes
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.session import compare
from perceptron_gui.session.arrangement import Arrangement, Mode
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.project import first_axes
from perceptron_gui.session.racetrack import RaceFrame
from perceptron_gui.session.saved import Saved
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.race import usual_view
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.series import CurveView
from perceptron_gui.views.weights.paths import TOO_MANY, Pair, has_path

# Each kind of figure: its name in the window, and its usual size in inches.
KINDS = {
    "race": ("All plots of the race", (13.0, 4.8)),
    "both": ("Data and error curve", (11.0, 5.2)),
    "data": ("Data", (6.4, 5.6)),
    "error": ("Error curve", (6.0, 4.0)),
    "mistakes": ("Mistakes per epoch", (6.0, 4.0)),
    "weights": ("Paths of the weights", (11.0, 5.0)),
    "bars": ("Weights as bars", (6.0, 4.0)),
    "residuals": ("Residuals", (6.0, 4.0)),
    "roc": ("ROC curve", (5.0, 5.0)),
    "network": ("Network", (8.0, 5.2)),
    "hidden": ("Hidden space", (6.0, 5.6)),
    "backpropagation": ("Backpropagation", (9.0, 5.6)),
    "gradients": ("Gradients of the layers", (7.0, 4.6)),
    "pictures": ("Pictures", (8.0, 7.4)),
}
OF_NETWORKS = ("network", "hidden", "backpropagation", "gradients")
ANIMATED_KINDS = ("race", "both", "data", "error", "network", "hidden")
RACE_KINDS = ("race", "both", "data", "error", "weights")
SUFFIXES = (".png", ".svg", ".pdf", ".gif")
INCHES, DPI, SECONDS = (3, 40), (50, 600), (1, 60)
_MOST_PIXELS, _MOST_ANIMATED_PIXELS = 50_000_000, 2_500_000
# Why a model does not offer a view.
_NEEDS: dict[str, str] = {
    View.NETWORK: "That figure needs a network. Give it hidden layers (--hidden).",
    View.HIDDEN: "Hidden space needs classes.",
    View.MISTAKES: mistakes.NOT_COUNTED,
    View.RESIDUALS: "Residuals need a fitted regression.",
    View.ROC: "An ROC curve needs weights for two classes.",
    "race": "There is no race to draw.",
}
_NO_PICTURES = "That figure needs rows that are pictures. Give their height and width (--image-shape)."
_TOO_LARGE = "The weights have grown too large to draw."
NOT_OF_RACES = "A figure of a race shows the data, the error curves or the paths of the weights."


@dataclass(frozen=True)
class Picture:
    """Everything needed to draw any kind of figure. It is immutable, so it can be handed to another thread."""

    scene: Scene
    rect: Rect
    curve: CurveView
    extras: Extras = field(default_factory=Extras)
    pair: Pair | None = None
    output: int = 0  # the class whose bars are drawn
    equal_axes: bool | None = None  # whether the data's axes have one scale; None decides as the window would
    race: RaceFrame | None = None  # drawn in place of the scene's run and the pins
    arrangement: Arrangement | None = None  # the window's, for a network's phase, weight, row and rival

    @property
    def names(self) -> str:
        """All of the user's own text that a figure may show."""
        data, contenders = self.scene.data, self.race.race.names if self.race else []
        return " ".join((*data.features, *data.targets, *data.names, *self.extras.pins, *contenders))

    def obstacle(self, kind: str) -> str:
        """Why this kind of figure cannot be drawn, or an empty string if it can."""
        if self.race:
            no_paths = TOO_MANY if kind == "weights" and not self.race.on_contours else ""
            return no_paths if kind in RACE_KINDS else NOT_OF_RACES
        if kind == "race":
            return _NEEDS[kind]
        frame, model = self.scene.frame, self.scene.model
        if kind == "pictures":
            return "" if self.scene.data.image else _NO_PICTURES
        is_only_scored = frame and not frame.settings.epochs
        if kind == "data" or (kind in ("both", "error") and (self.extras.pins or is_only_scored)):
            return ""
        if frame and kind == "backpropagation" and View.NETWORK in frame.problem.views and not frame.explanation:
            return frame.withheld or "That figure is of one update, and none is worked out. Pause, or make one."
        if frame and kind in OF_NETWORKS:
            return _not_offered(kind, frame.problem.views) or ("" if frame.model else _TOO_LARGE)
        if frame is None or not (frame.head.updates or (model and kind in ("bars", "residuals", "roc"))):
            return "There is no run to draw yet. Press Train first."
        if kind == "mistakes" and not mistakes.are_counted_in(frame.stretches):
            return mistakes.NOT_COUNTED
        if kind == "weights" and not has_path(frame):
            return TOO_MANY
        if kind == "bars" and (model is None or not model.weighs_terms):
            return "Bars need weights, and a model without hidden layers or a poly or rbf kernel."
        if kind in ("residuals", "roc") and model is None:
            return _NEEDS[kind]
        return _not_offered(kind, frame.problem.views)


def _not_offered(kind: str, views: tuple[View, ...]) -> str:
    needed = View.NETWORK if kind in OF_NETWORKS and (kind != View.HIDDEN or View.NETWORK not in views) else kind
    return "" if needed in views else _NEEDS.get(needed, "")


@dataclass(frozen=True)
class Page:
    """The kind and size of a figure. A size or dpi of None means the default for that kind and format."""

    kind: str = "both"
    size: tuple[float, float] | None = None  # inches
    dpi: int | None = None
    seconds: float = 8  # the length of an animation

    @property
    def inches(self) -> tuple[float, float]:
        return self.size or KINDS[self.kind][1]

    @property
    def plots(self) -> int:
        return 2 if self.kind in ("both", "weights", "race") else 1

    def resolution(self, suffix: str) -> int:
        return self.dpi or (80 if suffix == ".gif" else 150)

    def check_suits(self, data: Dataset, settings: Settings) -> None:
        """Refuse, before any training, a kind of figure that no such run could give."""
        if self.kind == "pictures" and not data.image:
            raise InputError(_NO_PICTURES)
        if obstacle := _not_offered(self.kind, views_of(settings, len(data.names))):
            raise InputError(obstacle)

    def check(self, path: PathLike) -> str:
        """Return the path's suffix. Raises InputError if this page cannot be written in that format."""
        suffix = Path(path).suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"Cannot write {path}: the name of a figure must end in .png, .svg, .pdf or .gif.")
        pixels = self.inches[0] * self.inches[1] * self.resolution(suffix) ** 2
        most = _MOST_ANIMATED_PIXELS if suffix == ".gif" else _MOST_PIXELS
        if pixels > most:
            size = f"That is {pixels / 1e6:.1f} million pixels; the limit is {most / 1e6:g}."
            raise InputError(f"{size} Lower the size or the dpi.")
        if suffix == ".gif" and self.kind not in ANIMATED_KINDS:
            raise InputError("An animation shows the data, the error curve, both, the network or its hidden space.")
        return suffix


def picture_of(run: Run, found: Diagnosis | None, saved: Saved | None, threshold: float | None, kind: str) -> Picture:
    """Of a run that has no window to choose its view. A project gives its axes, its view and its pins."""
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
