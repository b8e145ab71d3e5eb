"""Everything on the data plot that moves with the run: the line, regions, rings and the diagnosis."""

import math
from itertools import zip_longest

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.plotting.items import DASHED, DOTTED, Lines, Mark, Marks, Picture, Region, Sticks, Tag
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.views import annotations
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.scene import PIN_COLOURS, Scene, colour

Legend = list[tuple[str, str, str]]  # a sign, its colour and its meaning
_RINGS = {
    most: Mark(size, edge=theme.WRONG, width=width)
    for most, size, width in ((300, 21, 1.3), (1500, 14, 1.2), (6000, 8, 1), (math.inf, 5, 0.8))
}


class Overlays:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._regions: dict[int, Region] = {}
        self._shading = plot.add(Picture(-10))
        self._pins = [plot.add(Lines(2, ink, 1.6)) for ink in PIN_COLOURS]
        self._pinned: tuple[object, ...] = ()
        self._residuals = plot.add(Sticks(3, theme.WRONG, alpha=120))
        self._others = {
            "current": ("─", plot.add(Lines(15, theme.ACCENT, 1.3))),
            "before it": ("╌", plot.add(Lines(15, theme.MUTED, 1.3, DASHED))),
            "optimum": ("┈", plot.add(Lines(14, theme.GOOD, 2, DOTTED, 170))),
            "widest margin": ("╌", plot.add(Lines(14, theme.GOOD, 1.3, DASHED))),
            "w": ("➝", plot.add(Lines(21, theme.ACCENT, 2))),
        }
        self._line = plot.add(Lines(20, theme.INK, 2.4))
        self._proof = plot.add(Marks(8, Mark(30, theme.PROOF)))
        self.rings = plot.add(Marks(19, _RINGS[300]))
        self._batch = plot.add(Marks(23, Mark(29, edge=theme.ACCENT, width=2.4)))
        self._name = plot.add(Tag(24, theme.ACCENT, 17))
        self.lines: list[Floats] = []

    def draw(self, scene: Scene, extras: Extras) -> Legend:
        rect, rows = self._plot.shown_rect, len(scene.data)
        self._draw_model(scene, rect)
        if (pinned := (extras.pins, scene.plane, scene.by_score, rect)) != self._pinned:
            self._pinned = pinned
            for item, pin in zip_longest(self._pins, extras.pins.values()):
                item.show(scene.outline(pin.model if pin else None, rect))
        lines = annotations.lines(scene, extras, rect)
        lines["w"] = annotations.weight_vector(scene, extras, self._plot.pixel) if extras.vector else []
        legend = [("━", theme.INK, annotations.line_name(scene))] * bool(self.lines)
        for name, (sign, line) in self._others.items():
            line.show(lines.get(name, []))
            legend += [(sign, line.ink, name)] * bool(line.content)
        marked, name = annotations.updated(scene)
        self._batch.mark = self._batch.mark._replace(size=29 if name else 17)
        self._batch.show(marked)
        self._name.show((name, marked[0]) if name else ())
        self.rings.mark = next(mark for most, mark in _RINGS.items() if rows <= most)
        for each, content, entry in (
            (self.rings, annotations.misclassified(scene), ("◯", theme.WRONG, "misclassified")),
            (self._residuals, scene.residuals(rect), ("│", theme.WRONG, "residual")),
            (self._proof, annotations.proof(scene, extras), ("●", theme.PROOF, "proof")),
        ):
            each.show(content)
            legend += [entry] * bool(len(content))
        legend += [("○", theme.MUTED, "hollow: test")] * (scene.held_out is not None)
        legend += [("●", theme.MUTED, "size: α")] * bool(scene.model and scene.model.settings.kernel)
        pins = [("━", ink, shorten(name, 24)) for name, ink in zip(extras.pins, PIN_COLOURS, strict=False)]
        return legend + (pins if len(pins) <= 2 else [])  # more would not fit, and are listed under Compare

    def _draw_model(self, scene: Scene, rect: Rect) -> None:
        shapes, image = scene.shapes(rect), scene.shading(rect)
        self.lines = shapes.lines
        self._line.show(self.lines)
        regions = shapes.regions if image is None else {}
        for code in regions.keys() - self._regions.keys():
            self._regions[code] = self._plot.add(Region(-10, colour(code)))
        for code, item in self._regions.items():
            item.show(regions.get(code, []))
        self._shading.show(() if image is None else (rect, image))
