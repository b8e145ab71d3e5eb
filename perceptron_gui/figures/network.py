"""A network's diagram, its update, its gradients and its hidden space, and weights as pictures, in matplotlib."""

import textwrap
from collections.abc import Iterable

from matplotlib.axes import Axes

from perceptron_gui.core.support import Progress, silent
from perceptron_gui.core.timeline.gradients import gradient_sizes
from perceptron_gui.explain.phases import Kind, unfold
from perceptron_gui.figures.painter import entries, paint, paint_chart
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import characters_across, scale
from perceptron_gui.session.arrangement import Arrangement, Page
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.images.board import Board
from perceptron_gui.views.layers import Layer, keys
from perceptron_gui.views.network import gradients
from perceptron_gui.views.network.diagram import KEYS, layer_sizes
from perceptron_gui.views.network.hidden_space import HiddenSpace
from perceptron_gui.views.network.pictures import whole_diagram
from perceptron_gui.views.network.unfolding import Drawing

_PIXELS_PER_INCH = 90  # the diagram is laid out as if on a screen


def draw(plot: Axes, picture: Picture, kind: str, heading: str = "", progress: Progress = silent) -> None:
    frame, chosen = picture.scene.frame, picture.arrangement or Arrangement()
    assert frame
    if kind == "gradients":
        sizes = gradient_sizes(frame.stretches, chosen.compares_activations, progress)
        paint_chart(plot, gradients.chart(sizes, frame.state.updates))
    elif kind == "backpropagation":
        _draw_phase(plot, frame, chosen)
    else:
        (_draw_diagram if kind == "network" else _draw_hidden_space)(plot, picture, heading)


def _in_pixels(plot: Axes, bottom: float, height: float) -> tuple[float, float]:
    """Have the plot fill the page's width, with no axes and with y downwards. Returns its size."""
    plot.set_axis_off()
    plot.set_position((0.02, bottom, 0.96, height))  # which also takes it out of the automatic layout
    across, down = (side / plot.figure.dpi * _PIXELS_PER_INCH for side in plot.bbox.size)
    plot.set(xlim=(0, across), ylim=(down, 0))
    return across, down


def _draw_phase(plot: Axes, frame: Frame, chosen: Arrangement) -> None:
    """The one that the window has unfolded, or else the gradients, with every δ and output."""
    assert frame.explanation
    assert frame.explanation.passes
    weight = 1 if chosen.selected_weight is None else chosen.selected_weight
    unfolded = unfold(frame.explanation.passes.following(chosen.row), weight)
    kinds = [each.kind for each in unfolded.phases]
    at = min(chosen.phase, len(kinds) - 1) if chosen.page is Page.BACKPROPAGATION else kinds.index(Kind.GRADIENTS)
    layers, phase = Drawing.of(unfolded, at, _in_pixels(plot, 0.2, 0.68), scale()).layers, unfolded.phases[at]
    paint(plot, layers)
    width = characters_across(plot)
    plot.set_title(textwrap.fill(f"Update {frame.state.updates:,}. {phase.sentence}", width), parse_math=False)
    formula = textwrap.fill(f"{' = '.join(filter(None, phase.line[:2]))} {phase.equals} {phase.line.result}", width)
    plot.text(0.5, -0.12, formula, ha="center", va="top", transform=plot.transAxes)
    _legend_below(plot, keys(layers).values())


def draw_pictures(plot: Axes, picture: Picture) -> None:
    scene, size = picture.scene, _in_pixels(plot, 0.06, 0.87)
    board = Board(scene.data, scene.frame, size, scale(), threshold=picture.extras.threshold)
    paint(plot, board.layers)
    plot.set_title(board.title)
    if found := keys(board.layers):
        _legend_below(plot, found.values())


def _legend_below(plot: Axes, layers: Iterable[Layer]) -> None:
    marks, names = zip(*entries(layers), strict=True)
    plot.legend(marks, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, frameon=False, fontsize="small")


def _draw_diagram(plot: Axes, picture: Picture, heading: str) -> None:
    model = picture.scene.frame and picture.scene.frame.model
    assert model
    paint(plot, whole_diagram(picture.scene, picture.rect, _in_pixels(plot, 0.08, 0.83), scale()))
    shape = "-".join(map(str, layer_sizes(model)))
    plot.set_title(", ".join(filter(None, [f"{shape} network", model.activation.label, heading])))
    _legend_below(plot, KEYS)


def _draw_hidden_space(plot: Axes, picture: Picture, heading: str) -> None:
    assert picture.scene.frame
    space = HiddenSpace.of(picture.scene.frame)
    paint_chart(plot, space.chart)
    plot.grid(not space.has_mesh)
    title = ", ".join(filter(None, ["Hidden space", heading]))
    plot.set_title("\n".join([title, *textwrap.wrap(" ".join(space.sentences), characters_across(plot))]))
