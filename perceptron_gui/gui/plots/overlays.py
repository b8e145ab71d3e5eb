"""Everything on the data plot that moves with the run: the line, regions, rings and the diagnosis."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsPathItem

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.frame import Frame
from perceptron_gui.core.geometry import Rect
from perceptron_gui.core.project import Pin
from perceptron_gui.core.scene import PIN_COLOURS, Scene, colour
from perceptron_gui.gui import theme
from perceptron_gui.gui.plots.base import DASHED, DOTTED, Plot, path_of, pen, set_places

if TYPE_CHECKING:
    from perceptron_gui.core.diagnosis import Diagnosis

_NOWHERE = np.empty((0, 2))


@dataclass(frozen=True)
class Extras:
    pins: list[Pin] = field(default_factory=list)
    diagnosis: "Diagnosis | None" = None
    margin: bool = False
    vector: bool = False


class Overlays:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._regions: dict[int, QGraphicsPathItem] = {}
        self._shading = plot.add(pg.ImageItem(axisOrder="row-major"), -10)
        self._pins = [plot.add_path(2, pen(ink, 1.6)) for ink in PIN_COLOURS]
        self._residuals = plot.add(pg.PlotCurveItem(pen=pen(theme.WRONG, alpha=120), connect="pairs"), 3)
        self._optimum = plot.add_path(4, pen(theme.GOOD, 2, DOTTED, 170))
        self._margin = plot.add_path(4, pen(theme.GOOD, 1.3, DASHED))
        self._before = plot.add_path(5, pen(theme.MUTED, 1.3, DASHED))
        self._current = plot.add_path(5, pen(theme.ACCENT, 1.3))
        self.line = plot.add_path(20, pen(theme.INK, 2.4))
        self._vector = plot.add_path(21, pen(theme.ACCENT, 2))
        self._proof = plot.add_marks(8, 30, None, "#ffd43bb0")
        self.rings = plot.add_marks(22, 21, pen(theme.WRONG, 1.3))
        self._batch = plot.add_marks(23, 29, pen(theme.ACCENT, 2.4))
        self._name = plot.add(pg.TextItem(color=theme.ACCENT, anchor=(0.5, 1.55)), 24)
        self.lines: list[Floats] = []

    def draw(self, scene: Scene | None, extras: Extras) -> list[tuple[str, str, str]]:
        """Returns the legend: a sign, its colour and its meaning for each thing drawn."""
        rect = self._plot.shown_rect
        frame = scene.frame if scene and scene.model else None
        live = scene if frame else None
        self._draw_model(live, rect)
        for at, item in enumerate(self._pins):
            item.setPath(path_of(scene.outline(extras.pins[at].model, rect) if scene and at < len(extras.pins) else []))

        step = frame.explanation if frame else None
        marked = live.places(step.rows) if live and step else _NOWHERE
        self._batch.setSize(29 if len(marked) == 1 else 17)
        set_places(self._batch, marked)
        self._name.setVisible(len(marked) == 1)
        if live and step and len(marked) == 1:
            self._name.setText(f"point {live.data.ids[step.rows[0]]}")
            self._name.setPos(*marked[0])
        wrong = live.places(frame.wrong) if live and frame else _NOWHERE
        self.rings.setSize(21 if not live or len(live.data) <= 300 else 14 if len(live.data) <= 1500 else 8)
        set_places(self.rings, wrong)
        residuals = live.residuals(rect).reshape(-1, 2) if live else _NOWHERE
        self._residuals.setData(residuals[:, 0], residuals[:, 1], connect="pairs")

        kept = {"last": "after this update" if step else "line", "pocket": "pocket", "average": "average"}
        legend = [("━", theme.INK, kept[frame.settings.keep])] if frame and self.lines else []
        for item, lines, entry in (
            (
                self._current,
                live.outline(frame.current, rect) if live and frame else [],
                ("─", theme.ACCENT, "current"),
            ),
            (self._before, live.outline(step.before, rect) if live and step else [], ("╌", theme.MUTED, "before it")),
            (self._vector, self._arrow(live, rect) if live and extras.vector else [], ("➝", theme.ACCENT, "w")),
        ):
            item.setPath(path_of(lines))
            legend += [entry] * bool(lines)
        legend += [("◯", theme.WRONG, "misclassified")] * bool(len(wrong)) + [("│", theme.WRONG, "residual")] * bool(
            len(residuals)
        )
        legend += self._draw_diagnosis(scene, extras, rect)
        return legend + [("○", theme.MUTED, "hollow: test")] * bool(scene and scene.held_out is not None)

    def _draw_model(self, scene: Scene | None, rect: Rect) -> None:
        shapes, image = (scene.shapes(rect), scene.shading(rect)) if scene else (None, None)
        self.lines = shapes.lines if shapes else []
        self.line.setPath(path_of(self.lines))
        regions = shapes.regions if shapes and image is None else {}
        for code in regions.keys() - self._regions.keys():
            tint = QColor(colour(code))
            tint.setAlpha(24)
            self._regions[code] = self._plot.add_path(-10)
            self._regions[code].setBrush(tint)
        for code, item in self._regions.items():
            item.setPath(path_of(regions.get(code, [])))
        self._shading.setVisible(image is not None)
        if image is not None:
            self._shading.setImage(image, autoLevels=False)
            self._shading.setRect(QRectF(rect.left, rect.bottom, rect.right - rect.left, rect.top - rect.bottom))

    def _draw_diagnosis(self, scene: Scene | None, extras: Extras, rect: Rect) -> list[tuple[str, str, str]]:
        found, frame = extras.diagnosis, scene.frame if scene else None
        proof, optimum, margin = _NOWHERE, [], []
        if scene and frame and found:
            if found.witnesses is not None and frame.verdict and frame.problem.is_perceptron:
                proof = scene.places(scene.data.locate(found.witnesses))
            if found.optimum is not None and frame.has_weights:
                optimum = scene.outline(frame.problem.model(found.optimum), rect)
            if found.widest is not None and extras.margin:
                margin = [line for side in (-1, 0, 1) for line in _band(scene, frame, found.widest, side, rect)]
        set_places(self._proof, proof)
        self._optimum.setPath(path_of(optimum))
        self._margin.setPath(path_of(margin))
        entries = (("●", "#f0b400", "proof"), ("┈", theme.GOOD, "optimum"), ("╌", theme.GOOD, "widest margin"))
        return [entry for entry, drawn in zip(entries, (len(proof), len(optimum), len(margin)), strict=True) if drawn]

    def _arrow(self, scene: Scene, rect: Rect) -> list[Floats]:
        """The weight vector, from the origin, as textbooks draw it."""
        model = scene.model
        if model is None or not model.straight or len(model.W) > 1 or model.classes is None or scene.by_score:
            return []
        pixel = self._plot.pixel
        tip = scene.plane.lines(model)[0, 1:] / pixel
        length = float(np.hypot(*tip))
        if length < 1:
            return []
        along = tip / length
        tip, side = along * min(length, 20_000), np.array([-along[1], along[0]])
        head = np.array([tip - 11 * along + 5 * side, tip, tip - 11 * along - 5 * side])
        return [np.array([(0, 0), tip]) * pixel, head * pixel]


def _band(scene: Scene, frame: Frame, widest: Floats, side: int, rect: Rect) -> list[Floats]:
    shifted = widest.copy()
    shifted[0, 0] -= side
    return scene.outline(frame.problem.primal_model(shifted), rect)
