"""A network's diagram and its hidden space as matplotlib figures."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Polygon

from perceptron_gui.core.support.text import shorten
from perceptron_gui.figures.data import REGION_ALPHA
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import Entries, characters_across, legend, line_options, marker_options, scale
from perceptron_gui.views import styles
from perceptron_gui.views.network.diagram import CHARACTER_WIDTH, Diagram, Label
from perceptron_gui.views.network.hidden_space import MESH, HiddenSpace
from perceptron_gui.views.network.pictures import tile_pictures

_PIXELS_PER_INCH = 90  # the diagram is laid out as if on a screen


def draw(plot: Axes, picture: Picture, kind: str, heading: str = "") -> None:
    (_draw_diagram if kind == "network" else _draw_hidden_space)(plot, picture, heading)


def _draw_diagram(plot: Axes, picture: Picture, heading: str) -> None:
    scene, frame = picture.scene, picture.scene.frame
    assert frame
    assert frame.model
    model = frame.model
    plot.set_axis_off()
    plot.set_position((0.02, 0.08, 0.96, 0.83))  # which also takes it out of the automatic layout
    width, height = (side / plot.figure.dpi * _PIXELS_PER_INCH for side in plot.bbox.size)
    diagram = Diagram.of(model, scene.plane.axes, width, height, 0, scale())
    strokes = diagram.strokes(frame)
    edges = LineCollection(
        [curve for curve, _ in strokes],
        colors=[to_rgba(style.colour, style.alpha / 255) for _, style in strokes],
        linewidths=[line_options(style)["linewidth"] for _, style in strokes],
        zorder=1,
    )
    plot.add_collection(edges, autolim=False)
    for unit, pixels in tile_pictures(scene, picture.rect, diagram.tiles).items():
        x, y, side = diagram.tiles[unit]
        left, top, rounded = x - side / 2, y - side / 2, f"round,pad=0,rounding_size={side / 8}"
        border = FancyBboxPatch((left, top), side, side, rounded, fill=False, edgecolor=styles.MUTED, linewidth=0.8)
        border.set(zorder=3, clip_on=False)
        plot.add_artist(border)
        extent = left, left + side, top + side, top
        image = plot.imshow(pixels, extent=extent, origin="lower", aspect="auto", interpolation="bilinear", zorder=2)
        image.set_clip_path(border)

    def write(label: Label, ink: str, backing: str) -> None:
        text = shorten(label.text, max(3, int(label.room / CHARACTER_WIDTH / scale())))
        box = {"boxstyle": "round,pad=0.15", "facecolor": backing, "linewidth": 0}
        plot.text(label.x, label.y, text, ha=label.align, va="center", color=ink, fontsize="small", bbox=box)

    for label in diagram.labels:
        write(label, styles.MUTED, "none")
    for label in diagram.numbers(model):
        write(label, styles.INK, styles.PAPER)
    plot.set(xlim=(0, width), ylim=(height, 0))
    shape = "-".join(map(str, diagram.sizes))
    plot.set_title(", ".join(filter(None, [f"{shape} network", model.activation.label, heading])))
    keys = [Line2D([], [], color=ink, linewidth=3) for ink in (styles.POSITIVE_WEIGHT, styles.NEGATIVE_WEIGHT)]
    names = ["positive", "negative"]
    plot.legend(keys, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False, fontsize="small")


def _draw_hidden_space(plot: Axes, picture: Picture, heading: str) -> None:
    frame = picture.scene.frame
    assert frame
    space = HiddenSpace.of(frame)
    for code, rings in space.shapes.regions.items():
        plot.add_artist(Polygon(rings[0], facecolor=styles.class_colour(code), alpha=REGION_ALPHA, linewidth=0))
    plot.add_collection(LineCollection(space.mesh, **line_options(MESH), zorder=1), autolim=False)
    for style, places in space.groups:
        plot.plot(*places.T, **marker_options(style), zorder=2)
    boundary = LineCollection(space.shapes.lines, **line_options(styles.BOUNDARY), zorder=3)
    plot.add_collection(boundary, autolim=False)
    plot.set(xlim=space.rect[:2], ylim=space.rect[2:], xlabel=space.labels[0], ylabel=space.labels[1])
    plot.grid(not space.mesh)
    title = ", ".join(filter(None, ["Hidden space", heading]))
    plot.set_title("\n".join([title, *textwrap.wrap(space.caption, characters_across(plot))]))
    entries: Entries = [
        (Line2D([], [], **marker_options(styles.class_marker(code, 11))), shorten(name, 22))
        for code, name in enumerate(frame.data.names)
    ]
    if frame.problem.test:
        entries.append((Line2D([], [], **marker_options(styles.MarkerStyle(9, edge=styles.MUTED))), "hollow: test"))
    legend(plot, [*entries, (boundary, "boundary")])
