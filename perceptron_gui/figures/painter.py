"""Paints layers with matplotlib."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Patch, PathPatch
from matplotlib.path import Path as Outline
from matplotlib.ticker import MaxNLocator

from perceptron_gui.core.support import shorten
from perceptron_gui.figures import style
from perceptron_gui.views.layers import Area, Bars, Chart, Form, Image, Layer, Lines, Marks, Text, legend
from perceptron_gui.views.network.diagram import CHARACTER_WIDTH
from perceptron_gui.views.styles import PAPER, Dash, LineStyle, MarkerStyle, Shape
from perceptron_gui.views.ticks import log_ticks

DASHES = {Dash.SOLID: "-", Dash.DASHED: "--", Dash.DOTTED: ":"}
# matplotlib's name for each shape, and a factor that makes all of them look equally large.
SYMBOLS = {
    Shape.CIRCLE: ("o", 1.0),
    Shape.TRIANGLE: ("^", 1.15),
    Shape.SQUARE: ("s", 1.0),
    Shape.DIAMOND: ("D", 1.0),
    Shape.TRIANGLE_DOWN: ("v", 1.15),
    Shape.PLUS: ("P", 1.0),
    Shape.STAR: ("*", 1.5),
    Shape.PENTAGON: ("p", 1.0),
}
# Points on paper for each pixel on screen. Markers shrink more than lines, since a figure's plot is the smaller.
_LINE_POINTS, _MARKER_POINTS = 0.8, 0.55


def paint_chart(plot: Axes, chart: Chart) -> None:
    set_axes(plot, chart)
    paint_with_legend(plot, chart.layers)


def paint_with_legend(plot: Axes, layers: Sequence[Layer]) -> None:
    paint(plot, layers)
    paint_legend(plot, layers)


def set_axes(plot: Axes, chart: Chart) -> None:
    rect = chart.rect
    if chart.y.floor is not None:
        low, high, floor = np.log10([rect.bottom, rect.top, chart.y.floor])
        ticks = log_ticks(low, high, 7, floor if chart.y.has_zero else None)
        plot.set_yscale("log")
        plot.set_yticks([10**exponent for exponent, _ in ticks], [text for _, text in ticks])
        plot.minorticks_off()
    for axis, wanted, (low, high), most in ((plot.xaxis, chart.x, rect[:2], 5), (plot.yaxis, chart.y, rect[2:], 10)):
        if wanted.scale:
            words = dict(wanted.scale.ticks(low, high, 4))
            axis.set_ticks(list(words), list(words.values()), parse_math=False)
        elif wanted.counts:
            axis.set_major_locator(MaxNLocator(most, integer=True))
    plot.set(xlim=rect[:2], ylim=rect[2:], xlabel=shorten(chart.x.title, 60), ylabel=shorten(chart.y.title, 45))


def paint(plot: Axes, layers: Iterable[Layer]) -> list[Artist]:
    """Returns what it added. The range of the axes must have been set."""
    added = []
    for layer in layers:
        for artist in _artists(plot, layer):
            artist.set_zorder(1.625 + layer.z / 40)  # matplotlib has the grid at 1.5 and the spines at 2.5
            added.append(artist)
    return added


def _artists(plot: Axes, layer: Layer) -> Iterable[Artist]:
    match layer:
        case Marks() if len(layer.places):
            return plot.plot(*layer.places.T, **_marker_options(layer.style))
        case Lines() if layer.form is Form.TRACE or layer.marker:
            return [artist for line in layer.lines for artist in plot.plot(*line.T, **_trace_options(layer))]
        case Lines() if lines := [line for line in layer.lines if len(line)]:
            return [plot.add_collection(LineCollection(lines, **_line_options(layer.style)), autolim=False)]
        case Area():
            rings = (Outline(np.vstack([ring, ring[:1]]), closed=True) for ring in layer.rings if len(ring))
            outline = Outline.make_compound_path(*rings)
            return [plot.add_artist(PathPatch(outline, facecolor=layer.colour, alpha=layer.opacity, linewidth=0))]
        case Bars():
            look: dict[str, Any] = {"color": layer.colour, "edgecolor": PAPER, "alpha": layer.opacity}
            return plot.bar(layer.edges[:-1], layer.heights, np.diff(layer.edges), align="edge", **look).patches
        case Image():
            return _image(plot, layer)
        case Text():
            text = shorten(layer.text, max(3, int(layer.room / CHARACTER_WIDTH / style.scale())))
            box = {"boxstyle": "round,pad=0.15", "facecolor": PAPER, "linewidth": 0}
            level = "center" if layer.lift is None else "bottom"
            return [plot.text(*layer.place, text, ha=layer.align, va=level, color=layer.colour, size="small", bbox=box)]
    return []


def _image(plot: Axes, layer: Image) -> list[Artist]:
    rect, smoothing = layer.rect, "bilinear" if layer.smooth else "nearest"
    image = plot.imshow(layer.pixels, extent=rect, origin="lower", aspect=plot.get_aspect(), interpolation=smoothing)
    if layer.border is None:
        return [image]
    side = rect.right - rect.left
    border = FancyBboxPatch((rect.left, min(rect[2:])), side, side, f"round,pad=0,rounding_size={side / 8}")
    border.set(fill=False, clip_on=False, edgecolor=layer.border.colour, linewidth=_LINE_POINTS * layer.border.width)
    plot.add_artist(border)
    image.set_clip_path(border)
    return [image, border]


def paint_legend(plot: Axes, layers: Iterable[Layer]) -> None:
    style.legend(plot, entries(layers))


def entries(layers: Iterable[Layer]) -> style.Entries:
    return [(_key(layer), layer.name) for layer in legend(layers)]


def _key(layer: Layer) -> Artist:
    if isinstance(layer, Marks):
        return Line2D([], [], **_marker_options(layer.style))
    return Line2D([], [], **_trace_options(layer)) if isinstance(layer, Lines) else Patch(color=layer.colour)


def _trace_options(layer: Lines) -> dict[str, Any]:
    return (_marker_options(layer.marker) if layer.marker else {}) | _line_options(layer.style)


def _line_options(line: LineStyle) -> dict[str, Any]:
    colour, dash = to_rgba(line.colour, line.alpha / 255), DASHES[line.dash_in_print or line.dash]
    return {"color": colour, "linewidth": _LINE_POINTS * line.width, "linestyle": dash}


def _marker_options(marker: MarkerStyle) -> dict[str, Any]:
    symbol, stretch = SYMBOLS[marker.shape]
    return {
        "linestyle": "",
        "marker": symbol,
        "markersize": _MARKER_POINTS * style.scale() * stretch * (marker.size_in_print or marker.size),
        "markerfacecolor": marker.fill or "none",
        "markeredgecolor": marker.edge or "none",
        "markeredgewidth": _MARKER_POINTS * marker.edge_width,
        "alpha": marker.opacity if marker.opacity < 1 else None,
    }
