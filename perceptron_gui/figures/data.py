"""The data plot as a matplotlib figure."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from matplotlib.ticker import MaxNLocator

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.progress import silent
from perceptron_gui.core.support.text import shorten
from perceptron_gui.explain.equation import equation_lines, summary
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import Entries, characters_across, line_options, marker_options
from perceptron_gui.views import annotations, band, styles
from perceptron_gui.views.density import MOST_MARKERS, density
from perceptron_gui.views.markers import marker_groups

REGION_ALPHA = 0.1
_LEGEND_MARKER_SIZE = 11  # pixels


def draw_points(plot: Axes, picture: Picture) -> Entries:
    """Draw the axes and the points. Too many points become a density image."""
    scene, rect = picture.scene, picture.rect
    plot.set(xlim=rect[:2], ylim=rect[2:], xlabel=shorten(scene.labels[0], 60), ylabel=shorten(scene.labels[1], 45))
    equal = annotations.suits_equal_axes(scene, rect) if picture.equal_axes is None else picture.equal_axes
    plot.set_aspect("equal" if equal else "auto")
    if not scene.by_score and scene.data.classes and len(scene.data.features) == 1:
        plot.yaxis.set_major_locator(MaxNLocator(integer=True))  # this axis is the class
    for axis, scale, (low, high) in zip((plot.xaxis, plot.yaxis), scene.scales, (rect[:2], rect[2:]), strict=True):
        if scale:
            ticks = dict(scale.ticks(low, high, 4))
            axis.set_ticks(list(ticks), list(ticks.values()), parse_math=False)
    (x, y), names = scene.xy, scene.data.names or ("samples",)
    at = np.arange(len(x))
    if len(x) > MOST_MARKERS:
        colours = np.array([styles.class_rgb(code) for code in range(len(names))])
        found = density(x, y, scene.data.values, colours, rect, (360, 320), silent)
        at = found.rows if found.image is None else at[:0]
        if found.image is not None:
            plot.imshow(found.image, **_filling(plot, rect), interpolation="nearest", zorder=2)
    for style, places in marker_groups(scene, at, scene.held_out):
        plot.plot(*places.T, **marker_options(style), zorder=2)

    def key(style: styles.MarkerStyle) -> Line2D:
        return Line2D([], [], **marker_options(style))

    test_codes = scene.codes(at)[scene.hollow(scene.held_out, at)]
    entries: Entries = []
    for code, name in enumerate(names):
        entries.append((key(styles.class_marker(code, _LEGEND_MARKER_SIZE)), shorten(name, 22)))
        if code in test_codes:
            hollow = styles.class_marker(code, _LEGEND_MARKER_SIZE, hollow=True)
            entries.append((key(hollow), f"{shorten(name, 22)} (test)"))
    if scene.importance is not None:
        entries.append((key(styles.MarkerStyle(_LEGEND_MARKER_SIZE, styles.MUTED)), "size: α"))
    return entries


def draw_run(plot: Axes, picture: Picture, heading: str = "") -> Entries:
    """Draw everything that depends on the weights. `heading` goes above the equation in the title."""
    scene, rect, extras = picture.scene, picture.rect, picture.extras
    shapes, shading = scene.shapes(rect), scene.shading(rect)
    if shading is not None:
        plot.imshow(shading, **_filling(plot, rect), interpolation="bilinear", zorder=0)
    regions = shapes.regions if shading is None else {}
    for code, rings in regions.items():
        _fill(plot, rings, styles.class_colour(code), REGION_ALPHA)
    entries: Entries = []

    def add_lines(lines: list[Floats], label: str, style: styles.LineStyle, z: float) -> None:
        if lines:
            drawn = LineCollection(lines, **line_options(style), zorder=z)
            entries.append((plot.add_collection(drawn, autolim=False), label))

    def add_marks(places: Floats, label: str, style: styles.MarkerStyle, z: float) -> None:
        if len(places):
            (drawn,) = plot.plot(*places.T, **marker_options(style), zorder=z)
            entries.append((drawn, label))

    add_lines(shapes.lines, annotations.line_name(scene, moving=bool(heading)), styles.BOUNDARY, 4)
    bands = band.bands(scene, extras, rect)
    for each in bands:
        _fill(plot, each.rings, each.colour, styles.BAND_ALPHA / 255)
        edges = LineCollection(each.edges, **line_options(styles.BAND_EDGE._replace(colour=each.colour)), zorder=1)
        plot.add_collection(edges, autolim=False)
    if any(each.edges for each in bands):
        entries.append((Line2D([], [], **line_options(styles.BAND_EDGE)), band.EDGE_NAME))
    add_marks(band.ringed(scene, extras), band.RING_NAME, styles.margin_ring(len(scene.data)), 3)
    others = annotations.lines(scene, extras, rect)
    pixels = 130 * np.array(plot.get_position().size) * plot.figure.bbox.size / plot.figure.dpi  # as if on a screen
    others["w"] = annotations.weight_vector(scene, extras, np.diff(np.reshape(rect, (2, 2)))[:, 0] / pixels)
    for name, lines in others.items():
        add_lines(lines, name, styles.ANNOTATION_LINES[name], 3)
    add_lines(list(scene.residuals(rect)), "residuals", styles.RESIDUAL, 1)
    for (name, pin), style in zip(extras.pins.items(), styles.PINNED_BOUNDARIES, strict=False):
        add_lines(scene.outline(pin.model, rect), name, style, 2.5)
    wrong = annotations.misclassified(scene, picture.extras.threshold)
    add_marks(wrong, "misclassified", styles.misclassified_ring(len(scene.data)), 3)
    add_marks(annotations.proof(scene, extras), "proof", styles.PROOF_MARKER, 1)
    places, name = annotations.updated(scene)
    label = "this update" if heading or not name else name
    add_marks(places, label, styles.UPDATED_POINT if name else styles.UPDATED_BATCH, 5)
    title = [heading, _equation(plot, picture), *textwrap.wrap(scene.caption, characters_across(plot))]
    plot.set_title("\n".join(filter(None, title)))
    return entries


def _fill(plot: Axes, rings: list[Floats], colour: str, alpha: float) -> None:
    outline = Outline.make_compound_path(*(Outline(np.vstack([ring, ring[:1]]), closed=True) for ring in rings))
    plot.add_artist(PathPatch(outline, facecolor=colour, alpha=alpha, linewidth=0, zorder=0))


def _filling(plot: Axes, rect: Rect) -> dict[str, Any]:
    """The arguments with which `imshow` fills the plot, and leaves its proportions alone."""
    return {"extent": rect, "origin": "lower", "aspect": plot.get_aspect()}


def _equation(plot: Axes, picture: Picture) -> str:
    """The model's equation on up to three lines, or a summary if it does not fit."""
    model = picture.scene.model
    if model is None:
        return ""
    if model.hidden:
        return textwrap.fill(summary(model), characters_across(plot))
    if len(model.W) == 1 and not model.kernel and model.classes and not model.W[0, 1:].any():
        return "No line: the weights are zero"
    if model.W.shape[1] <= 12 or model.kernel:
        for lines in (1, 2, 3):
            parts = equation_lines(model, lines)
            if max(map(len, parts)) <= characters_across(plot):
                return "\n".join(parts)
    return summary(model)
