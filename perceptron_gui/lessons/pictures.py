"""What each picture of the stage shows at one moment. All of it comes from `views`, as the window's does."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.family import Objective, View
from perceptron_gui.core.support import Ints, silent
from perceptron_gui.core.timeline import mistakes
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.explain.phases import Unfolded
from perceptron_gui.lessons.pool import Pool
from perceptron_gui.session.arrangement import Measure, Page, Pane
from perceptron_gui.session.framer import MARKED, spread
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import annotations, confusion, data_plot, panes, race, series, thumbnails
from perceptron_gui.views.images.board import Board
from perceptron_gui.views.layers import Axis, Chart, Layer
from perceptron_gui.views.network import gradients
from perceptron_gui.views.network.diagram import KEYS
from perceptron_gui.views.network.hidden_space import HiddenSpace
from perceptron_gui.views.network.pictures import whole_diagram
from perceptron_gui.views.network.unfolding import Drawing
from perceptron_gui.views.screen import Screen
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.forces import force_layers, forces
from perceptron_gui.views.weights.surface import Surface, surface

Layouts = list[int]  # one picture, as the charts or the table in the pool that the page chooses among
_SIZES = (620, 370), (360, 370)  # pixels of a diagram: on a wide screen, and on a phone
_PIXELS, _CURVE_POINTS, _SURFACE_SIDE = np.array([500, 400]), 120, 32


def pictures(screen: Screen, pool: Pool, last: Screen) -> Iterator[tuple[str, Layouts]]:
    """By their titles. `last` is the end of the run, which gives a race its steady axes."""
    state, frame, lanes = screen.state, screen.state.frame, screen.state.transport.race
    is_network = View.NETWORK in state.views and not lanes
    yield panes.title(Pane.DATA, state), data(screen, pool)
    if state.view.measure is Measure.MISTAKES and frame and not lanes and mistakes.are_counted_in(frame.stretches):
        chart = series.mistakes_chart(mistakes.count(frame.stretches).until(frame.state), _CURVE_POINTS)
    else:
        chart = thumbnails.curve(state, _CURVE_POINTS, log=state.view.log)
    yield (
        panes.title(Pane.CURVE, state),
        [pool.chart(chart.plus(race.keys(lanes) if lanes else ()), lanes.race.title if lanes else "")],
    )
    if Pane.CONTOURS in (state.stage if is_network else state.panes) and thumbnails.plane_of(state):
        yield panes.title(Pane.CONTOURS, state), [_contours(screen, pool, last)]
    if is_network and frame and frame.model:
        yield "Network", _diagrams(pool, lambda size: ([*whole_diagram(screen.scene, screen.rect, size), *KEYS], ""))
        if sizes := state.result(Task.GRADIENTS):
            yield Page.GRADIENTS, [pool.chart(gradients.chart(sizes, frame.state.updates))]
        if state.view.page is Page.HIDDEN_SPACE and View.HIDDEN in state.views:
            yield Page.HIDDEN_SPACE, [pool.chart(HiddenSpace.of(frame).chart)]
    if Pane.CONFUSION in state.stage:
        matrix = panes.confusion(screen, of_test_rows=True)
        chart = thumbnails.chart(Pane.CONFUSION, screen, 1) or confusion.blank(state.data.names)
        chart = chart if matrix is None else confusion.chart(state.data.names, matrix)
        yield panes.title(Pane.CONFUSION, state), [pool.chart(chart)]
    if Pane.EXPERIMENT in state.panes and (found := thumbnails.chart(Pane.EXPERIMENT, screen, 1)):
        yield panes.title(Pane.EXPERIMENT, state), [pool.chart(found)]
    rows = race.table(lanes) if lanes else [["Rule", "Numbers", "Result"], *panes.told(state).working]
    yield "Table" if lanes else "Working", [pool.add({"rows": rows})]


def data(screen: Screen, pool: Pool, asked: Ints | None = None) -> Layouts:
    """`asked` has the ids of the next update's points."""
    scene, rect, lanes = screen.scene, screen.rect, screen.state.transport.race
    if scene.data.image:
        boards = {size: Board(scene.data, scene.frame, size, threshold=screen.state.threshold) for size in _SIZES}
        return _diagrams(pool, lambda size: (boards[size].layers, boards[size].title))
    shown = spread(np.arange(len(scene.xy[0])))
    if len(scene.data) > MARKED and (frame := scene.frame) and frame.model and scene.data.classes:
        wrong = frame.sample[frame.model.decide(frame.scores) != scene.data.codes[frame.sample]]
        scene = replace(scene, frame=replace(frame, wrong=wrong))
        shown = shown if scene.by_score else frame.sample
    sides, names = np.diff(np.reshape(rect, (2, 2)))[:, 0], scene.data.names
    layers = data_plot.signed_class_keys(names, screen.state.settings) + data_plot.points(scene, shown, screen.held_out)
    layers += data_plot.run(scene, replace(screen.extras, asked=asked), rect, sides / _PIXELS)
    layers = [replace(each, name="") if not each.listed and each.name in names else each for each in layers]
    layers += [*[data_plot.TEST_KEY] * (screen.held_out is not None), *(race.keys(lanes) if lanes else ())]
    aspect = sides[0] / sides[1] if annotations.suits_equal_axes(scene, rect) else 0
    return [pool.chart(data_plot.axes(scene, rect).plus(layers), scene.caption, aspect)]


def phase(unfolded: Unfolded, at: int, pool: Pool, *, hides: bool = False) -> Layouts:
    return _diagrams(pool, lambda size: (Drawing.of(unfolded, at, size, 1, hides).layers, ""))


def _diagrams(pool: Pool, draw: Callable[[tuple[int, int]], tuple[Sequence[Layer], str]]) -> Layouts:
    return [
        pool.chart(Chart(Rect(0, width, height, 0), Axis(""), Axis(""), layers), title, width / height, is_diagram=True)
        for (width, height), (layers, title) in zip(_SIZES, map(draw, _SIZES), strict=True)
    ]


def _contours(screen: Screen, pool: Pool, last: Screen) -> int:
    plane, lanes, ending = thumbnails.plane_of(screen.state), screen.state.transport.race, last.state.transport.race
    assert plane
    (frame, pair), names = plane, paths.learned_weights(plane[0])
    if lanes and ending:
        whole = race.Contours.of(ending, pair)
        rect, problem, held, caption = whole.view_rect(1.25), whole.problem, whole.held, whole.caption
        layers = [*race.path_layers(race.Contours.of(lanes, pair), rect), *race.keys(lanes)]
    else:
        found, problem, held = paths.Paths.of(frame, pair, screen.extras), frame.problem, paths.fixed_weights(frame)
        rect = found.view_rect(1.25)
        layers = replace(found, later=found.later[:0]).layers(rect)
        caption = "Errors" if problem.objective is Objective.ERRORS else "Loss"
        caption += f", in {frame.settings.units} units" * frame.settings.scale
        caption += ". Other weights are as now." * (len(names) > 2)
    heights = _surface(problem, tuple(np.where(np.isin(np.arange(len(held)), pair), 0, held)), pair, rect)
    layers += [] if lanes else force_layers(forces(frame, pair, rect, np.full(2, np.ptp(rect[2:]) / 400), heights))
    x, y = (Axis(names[at]) for at in pair)
    return pool.chart(Chart(rect, x, y, [*layers, *heights.layers]), caption, 1.25)


@lru_cache(maxsize=1)
def _surface(problem: Problem, held: tuple[float, ...], pair: paths.Pair, rect: Rect) -> Surface:
    return surface(problem, np.array(held), pair, rect, silent, _SURFACE_SIDE, most=4e6)
