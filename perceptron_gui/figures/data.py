"""The data plot."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.progress import silent
from perceptron_gui.core.support.text import shorten
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import ACCENT, GOOD, INK, MUTED, WRONG, Entries, letters, scale
from perceptron_gui.views import annotations
from perceptron_gui.views.density import MOST_MARKERS, density
from perceptron_gui.views.scene import PIN_COLOURS, colour, marker, rgb

_MARKERS = {
    "circle": "o",
    "triangle": "^",
    "square": "s",
    "diamond": "D",
    "down": "v",
    "plus": "P",
    "star": "*",
    "pentagon": "p",
}
_LINES = {
    "current": (ACCENT, 1, "-"),
    "before it": (MUTED, 1, "--"),
    "optimum": (GOOD, 1.5, ":"),
    "widest margin": (GOOD, 1, "--"),
    "w": (ACCENT, 1.6, "-"),
}


def draw_points(plot: Axes, picture: Picture) -> Entries:
    scene, rect = picture.scene, picture.rect
    plot.set(xlim=rect[:2], ylim=rect[2:], xlabel=shorten(scene.labels[0], 60), ylabel=shorten(scene.labels[1], 45))
    (x, y), names = scene.xy, scene.data.names or ("samples",)
    at = np.arange(len(x))
    if len(x) > MOST_MARKERS:
        colours = np.array([rgb(code) for code in range(len(names))])
        found = density(x, y, scene.data.values, colours, rect, (360, 320), silent)
        at = found.rows if found.image is None else at[:0]
        if found.image is not None:
            plot.imshow(found.image, extent=rect, origin="lower", aspect="auto", interpolation="nearest", zorder=2)
    codes, hollow = scene.codes(at), scene.hollow(scene.held_out, at)
    sizes = scale() * np.full(len(at), 6.0 if len(at) <= 300 else 4.5 if len(at) <= 1500 else 3)
    if (importance := scene.importance) is not None:
        sizes *= 0.6 + 1.6 * np.sqrt(importance[at])
    entries: Entries = []
    for code, name in enumerate(names):
        for held in (False, True):
            mine, shape, fill = (
                (codes == code) & (hollow == held),
                _MARKERS[marker(code)],
                "white" if held else colour(code),
            )
            if mine.any():
                plot.scatter(
                    x[at[mine]],
                    y[at[mine]],
                    sizes[mine] ** 2,
                    fill,
                    marker=shape,
                    edgecolors=colour(code),
                    linewidths=0.3 + 0.7 * held,
                    zorder=2,
                )
            if mine.any() or not held:
                key = Line2D([], [], marker=shape, color=colour(code), markerfacecolor=fill, linestyle="")
                entries.append((key, shorten(name, 22) + " (test)" * held))
    return entries + [(Line2D([], [], marker="o", color=MUTED, linestyle=""), "size: α")] * (importance is not None)


def draw_run(plot: Axes, picture: Picture, lead: str = "") -> Entries:
    """Whatever moves as the weights do. `lead` goes above the equation."""
    scene, rect, extras = picture.scene, picture.rect, picture.extras
    shapes, shading = scene.shapes(rect), scene.shading(rect)
    if shading is not None:
        plot.imshow(shading, extent=rect, origin="lower", aspect="auto", interpolation="bilinear", zorder=0)
    for code, rings in shapes.regions.items() if shading is None else ():
        outline = Outline.make_compound_path(*(Outline(np.vstack([ring, ring[:1]]), closed=True) for ring in rings))
        plot.add_artist(PathPatch(outline, facecolor=colour(code), alpha=0.1, linewidth=0, zorder=0))
    entries: Entries = []

    def add_lines(lines: list[Floats], label: str, ink: str, width: float, style: str, z: float) -> None:
        if lines:
            drawn = LineCollection(lines, colors=ink, linewidths=width, linestyles=style, zorder=z)
            entries.append((plot.add_collection(drawn, autolim=False), label))

    def add_marks(places: Floats, label: str, ink: str, size: float, fill: str, z: float) -> None:
        if len(places):
            entries.append(
                (
                    plot.plot(*places.T, "o", ms=size * scale(), mfc=fill, color=ink, mew=min(1, size / 8), zorder=z)[
                        0
                    ],
                    label,
                )
            )

    add_lines(shapes.lines, annotations.line_name(scene), INK, 2, "-", 4)
    others = annotations.lines(scene, extras, rect)
    others["w"] = annotations.weight_vector(scene, extras, np.diff(np.reshape(rect, (2, 2)))[:, 0] / 600)
    for name, lines in others.items():
        add_lines(lines, name, *_LINES[name], 3)
    add_lines(list(scene.residuals(rect)), "residuals", WRONG + "70", 0.8, "-", 1)
    for (name, pin), ink in zip(extras.pins.items(), PIN_COLOURS, strict=False):
        add_lines(scene.outline(pin.model, rect), name, ink, 1.5, "-", 2.5)
    ring = 12 if len(scene.data) <= 300 else 8 if len(scene.data) <= 1500 else 3
    add_marks(annotations.misclassified(scene), "misclassified", WRONG, ring, "none", 3)
    add_marks(annotations.proof(scene, extras), "proof", "#ffd43b", 16, "#ffd43b", 1)
    places, name = annotations.updated(scene)
    add_marks(places, "this update" if lead or not name else name, ACCENT, 16 if name else 10, "none", 5)
    title = [lead, _equation(plot, picture), *textwrap.wrap(scene.caption, letters(plot))]
    plot.set_title("\n".join(filter(None, title)))
    return entries


def _equation(plot: Axes, picture: Picture) -> str:
    model = picture.scene.model
    if model is None:
        return ""
    for lines in (1, 2, 3) if model.W.shape[1] <= 12 or model.kernel else ():
        if max(map(len, parts := model.equation_lines(lines))) <= letters(plot):
            return "\n".join(parts)
    return model.summary
