"""Each pane in small, with no axes and no words. None takes longer for more data, or for a larger network."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.session import compare
from perceptron_gui.session.arrangement import Measure, Pane
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import confusion, data_plot, panes, race, report, styles
from perceptron_gui.views.controls import errors_by_degree
from perceptron_gui.views.experiment import Curves, Histogram, usual_measure
from perceptron_gui.views.images import tiles
from perceptron_gui.views.images.board import first_layer
from perceptron_gui.views.layers import Area, Axis, Chart, Form, Layer, Lines, Marks, Text
from perceptron_gui.views.screen import Screen
from perceptron_gui.views.series import CurveView, live_chart
from perceptron_gui.views.styles import LineStyle, MarkerStyle, Shade
from perceptron_gui.views.weights import paths

_MOST_POINTS, _MOST_UNITS = 150, 4
_SQUARE = Rect(0, 1, 0, 1)


def thumbnail(pane: Pane, screen: Screen, aspect: float = 1.5, size: float = 0.4, shade: Shade = str) -> Chart:
    """`size` is that of its markers and lines, against the full picture's."""
    is_image = pane is Pane.DATA and screen.scene.data.image
    found = (_images(screen, aspect, shade) if is_image else chart(pane, screen, aspect)) or _plain(_SQUARE, [])
    return found._replace(layers=[_shrunk(each, size) for each in found.layers if not isinstance(each, Text)])


def chart(pane: Pane, screen: Screen, aspect: float) -> Chart | None:
    state, frame = screen.state, screen.state.frame
    match pane:
        case Pane.DATA:
            return _data(screen)
        case Pane.CURVE:
            found = curve(state, 60)
            return found.plus([Lines([found.rect.corners[[3, 0, 1]]], LineStyle(styles.FAINT, 4))])
        case Pane.CONTOURS:
            return _paths(screen, aspect)
        case Pane.NEURON:
            return _units(frame.model) if frame and frame.model else None
        case Pane.CONFUSION if state.data.classes:
            matrix = panes.confusion(screen, of_test_rows=True)
            return _empty_cells() if matrix is None else confusion.chart(state.data.names[:10], matrix[:10, :10])
        case Pane.CONFUSION:
            return report.residuals(frame) if frame and panes.scored(state) else None
        case Pane.EXPERIMENT if (results := state.experiment) and results.measures:
            measure = usual_measure(results) if usual_measure(results) in results.measures else results.measures[0]
            if results.design.varied:
                return Curves.of(results, measure).chart()
            return Histogram.of(results, 0, measure).chart(results.design, measure)
        case Pane.PAD:
            seven = np.array([[0.35, 0.8], [0.65, 0.8], [0.48, 0.2]])
            return _plain(_SQUARE, [Lines([seven], LineStyle(styles.MUTED, 5))])
        case Pane.WORKING:
            rows = [np.array([[0.1, y], [end, y]]) for y, end in ((0.8, 0.9), (0.6, 0.7), (0.4, 0.9), (0.2, 0.5))]
            return _plain(_SQUARE, [Lines(rows, LineStyle(styles.FAINT, 5))])
    return None


def _plain(rect: Rect, layers: list[Layer]) -> Chart:
    return Chart(rect, Axis(""), Axis(""), layers)


def _shrunk(layer: Layer, size: float) -> Layer:
    if isinstance(layer, Marks):
        style = layer.style._replace(size=max(3, layer.style.size * size), edge_width=layer.style.edge_width * size)
        return replace(layer, places=layer.places[:: 1 + len(layer.places) // _MOST_POINTS], style=style)
    if isinstance(layer, Lines):
        return replace(layer, style=layer.style._replace(width=max(1, layer.style.width * (0.3 + size))), marker=None)
    return layer


def _data(screen: Screen) -> Chart:
    scene, rect, rows = screen.scene, screen.rect, len(screen.scene.xy[0])
    run = data_plot.boundaries(screen.run_scene or scene, screen.extras, rect)
    points = data_plot.points(scene, np.arange(0, rows, 1 + rows // _MOST_POINTS), screen.held_out)
    return _plain(rect, [*run, *points])


def _images(screen: Screen, aspect: float, shade: Shade) -> Chart:
    """Some of the weights or, before there are any, of the pictures."""
    data, weights, room = screen.scene.data, first_layer(screen.scene.frame), tiles.box(0, 0, 100 * aspect, 100)
    assert data.image
    rows, make = (data.X[:6], tiles.of_rows) if weights is None else (weights[:6], tiles.of_weights)
    return _plain(room, make(data, rows, tiles.grid(len(rows), data.image, room, 3, 0), shade))


def curve(state: WindowState, most_points: int, *, log: bool = False) -> Chart:
    if results := state.result(Task.DEGREES):
        return errors_by_degree(results, state.settings.degree)
    frame = state.transport.race
    view = race.usual_view(frame) if frame else CurveView.usual(state.settings)
    if state.view.measure in (Measure.ERRORS, Measure.LOSS) and state.project.data.classes:
        view = replace(view, errors=state.view.measure is Measure.ERRORS)
    view = replace(view, log=log)
    if frame:
        return race.curves_chart(frame, view, right=frame.head)
    pins = list(compare.named(state.project.pins, state.settings).items())
    return live_chart(state.frame, pins, replace(view, by_epoch=state.view.by_epoch), most_points)


def plane_of(state: WindowState) -> tuple[Frame, paths.Pair] | None:
    """The frame whose loss lies under the paths, and the two weights on the axes."""
    lanes = state.transport.race
    frame = (lanes.start if lanes.on_contours else None) if lanes else state.frame
    if frame is None or not paths.has_path(frame) or len(paths.learned_weights(frame)) < 2:
        return None
    return frame, paths.default_pair(frame)


def _paths(screen: Screen, aspect: float) -> Chart | None:
    if (plane := plane_of(screen.state)) is None:
        return None
    if lanes := screen.state.transport.race:
        contours = race.Contours.of(lanes, plane[1])
        rect = contours.view_rect(aspect)
        return _plain(rect, race.path_layers(contours, rect))
    found = paths.Paths.of(*plane, screen.extras)
    rect = found.view_rect(aspect)
    return _plain(rect, found.layers(rect))


def _units(model: Model) -> Chart:
    """The first few units of each layer, joined by the signs of their weights."""
    first = int(bool(model.hidden) or not model.settings.bias)  # a lone neuron's diagram has its bias
    weights = [W[:_MOST_UNITS, first : first + _MOST_UNITS] for W in model.layers]
    sizes = [weights[0].shape[1], *map(len, weights)]
    columns = [
        np.column_stack([np.full(size, x), 0.5 + (np.arange(size)[::-1] - (size - 1) / 2) / max(3, *sizes)])
        for x, size in zip(np.linspace(0.15, 0.85, len(sizes)), sizes, strict=True)
    ]
    layers: list[Layer] = []
    for (inputs, units), W in zip(pairwise(columns), weights, strict=True):
        for sign, ink in ((1, styles.POSITIVE_WEIGHT), (-1, styles.NEGATIVE_WEIGHT), (0, styles.FAINT)):
            edges = [(inputs[source], units[unit]) for unit, source in np.argwhere(np.sign(W) == sign)]
            layers += [Lines(np.array(edges), LineStyle(ink), Form.HAIRS)] if edges else []
    return _plain(_SQUARE, [*layers, Marks(np.vstack(columns), MarkerStyle(18, styles.PAPER, styles.MUTED, 3), z=1)])


def _empty_cells() -> Chart:
    cells = [Rect(x + 0.01, x + 0.49, y + 0.01, y + 0.49).corners for x in (0, 0.5) for y in (0, 0.5)]
    return _plain(_SQUARE, [Area(cells, styles.FAINT, 0.2)])
