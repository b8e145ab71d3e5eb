"""A network's diagram and its hidden space as matplotlib figures."""

import textwrap

from matplotlib.axes import Axes

from perceptron_gui.figures.painter import entries, paint, paint_chart
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import characters_across, scale
from perceptron_gui.views.network.diagram import KEYS, Diagram
from perceptron_gui.views.network.hidden_space import HiddenSpace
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
    plot.set(xlim=(0, width), ylim=(height, 0))
    units = diagram.units(tile_pictures(scene, picture.rect, diagram.tiles))
    paint(plot, [*diagram.strokes(frame), *units, *diagram.labels, *diagram.numbers(model)])
    shape = "-".join(map(str, diagram.sizes))
    plot.set_title(", ".join(filter(None, [f"{shape} network", model.activation.label, heading])))
    keys, names = zip(*entries(KEYS), strict=True)
    plot.legend(keys, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False, fontsize="small")


def _draw_hidden_space(plot: Axes, picture: Picture, heading: str) -> None:
    assert picture.scene.frame
    space = HiddenSpace.of(picture.scene.frame)
    paint_chart(plot, space.chart)
    plot.grid(not space.has_mesh)
    title = ", ".join(filter(None, ["Hidden space", heading]))
    plot.set_title("\n".join([title, *textwrap.wrap(" ".join(space.sentences), characters_across(plot))]))
