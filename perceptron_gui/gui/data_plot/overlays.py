"""The parts of the data plot that change during a run: the boundary, regions, rings and the diagnosis."""

from itertools import zip_longest

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.data_plot.band import BandOverlay
from perceptron_gui.gui.plotting.items import Image, Lines, Marks, Region, Segments, TextLabel
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.views import annotations, styles
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.network.diagram import unit_name
from perceptron_gui.views.network.pictures import Pixels, response
from perceptron_gui.views.scene import Scene

Legend = list[tuple[str, str, str]]  # a sign, its colour and its meaning
# For each of `styles.ANNOTATION_LINES`: its sign in the legend, and its place in the drawing order.
_SIGNS_AND_Z = {
    "current": ("─", 15),
    "before it": ("╌", 15),
    "optimum": ("┈", 14),
    "widest margin": ("╌", 14),
    "threshold": ("╌", 16),
    "first-layer unit": ("─", 13),
    "its line": ("━", 17),
    "target": ("╌", 14),
    "other runs": ("─", 2),
    "w": ("➝", 21),
}


class Overlays:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._regions: dict[int, Region] = {}
        self._shading = plot.add(Image(-10))
        self._pins = [plot.add(Lines(2, style)) for style in styles.PINNED_BOUNDARIES]
        self._pinned: tuple[object, ...] = ()
        self._residuals = plot.add(Segments(3, styles.RESIDUAL))
        self._others = {
            name: (sign, plot.add(Lines(z, styles.ANNOTATION_LINES[name]))) for name, (sign, z) in _SIGNS_AND_Z.items()
        }
        self._line = plot.add(Lines(20, styles.BOUNDARY))
        self.lanes = [plot.add(Lines(20, style)) for style in styles.CONTENDER_LINES]
        self.band = BandOverlay(plot)
        self._proof = plot.add(Marks(8, styles.PROOF_MARKER))
        self.rings = plot.add(Marks(19, styles.misclassified_ring(0)))
        self._batch = plot.add(Marks(23, styles.UPDATED_POINT))
        self._name = plot.add(TextLabel(24, theme.ACCENT, 17))
        self.lines: list[Floats] = []
        self.response: Pixels | None = None  # of the unit under the mouse, in place of the classes' shading

    def draw(self, scene: Scene, extras: Extras) -> Legend:
        """Update every item for this scene, and return the legend for those that are visible."""
        rect, rows = self._plot.shown_rect, len(scene.data)
        self.response = response(scene, rect, extras.unit, theme.shade)
        self._draw_model(scene, rect)
        if (pinned := (extras.pins, scene.plane, scene.by_score, rect)) != self._pinned:
            self._pinned = pinned
            for item, pin in zip_longest(self._pins, extras.pins.values()):
                item.show(scene.outline(pin.model if pin else None, rect))
        for item, model in zip_longest(self.lanes, extras.lanes):
            item.show(scene.outline(model, rect))
        lines = annotations.lines(scene, extras, rect)
        lines["w"] = annotations.weight_vector(scene, extras, self._plot.pixel) if extras.vector else []
        legend: Legend = []
        if self.lines:
            legend.append(("━", styles.BOUNDARY.colour, annotations.line_name(scene)))
        legend += self.band.draw(scene, extras)
        if self.response is not None and scene.model and extras.unit:
            legend.append(("■", styles.POSITIVE_WEIGHT, shorten(unit_name(scene.model, extras.unit), 24)))
        for name, (sign, line) in self._others.items():
            line.show(lines.get(name, []))
            if line.content:
                legend.append((sign, line.style.colour, name))
        marked, name = annotations.updated(scene) if extras.asked is None else annotations.asked(scene, extras.asked)
        self._batch.mark = styles.UPDATED_POINT if name else styles.UPDATED_BATCH
        self._batch.show(marked)
        self._name.show((name, marked[0]) if name else ())
        self.rings.mark = styles.misclassified_ring(rows)
        for each, content, entry in (
            (self.rings, annotations.misclassified(scene, extras.threshold), ("◯", theme.WRONG, "misclassified")),
            (self._residuals, scene.residuals(rect), ("│", theme.WRONG, "residual")),
            (self._proof, annotations.proof(scene, extras), ("●", theme.PROOF, "proof")),
        ):
            each.show(content)
            if len(content):
                legend.append(entry)
        if scene.held_out is not None:
            legend.append(("○", theme.MUTED, "hollow: test"))
        if scene.model and scene.model.settings.kernel:
            legend.append(("●", theme.MUTED, "size: α"))
        return legend

    def _draw_model(self, scene: Scene, rect: Rect) -> None:
        shapes, image = scene.shapes(rect), scene.shading(rect) if self.response is None else self.response
        self.lines = shapes.lines
        self._line.show(self.lines)
        regions = shapes.regions if image is None else {}
        for code in regions.keys() - self._regions.keys():
            self._regions[code] = self._plot.add(Region(-10, styles.class_colour(code)))
        for code, item in self._regions.items():
            item.show(regions.get(code, []))
        self._shading.show(() if image is None else (rect, image))
