"""The layers that views return, and the shortcuts that make them quick."""

from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.catalog.synthetic import Recipe, generate
from perceptron_gui.core.geometry import boundaries
from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.session.framer import Framer
from perceptron_gui.views import data_plot, series, styles
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.layers import legend
from perceptron_gui.views.scene import Scene

RECT, PIXEL = Rect(-6, 6, -5, 5), np.full(2, 0.02)


def scene_of(classes=2, noise=1.5, **settings):
    data = generate(Recipe(classes=classes, noise=noise))
    run = Run(Problem(data, Settings(epochs=5, **settings).resolved(data)))
    while not run.state.outcome:
        run.advance(updates=1000)
    return Scene(data, Plane.through(data, (0, 1)), Framer(run).frame())


def test_each_point_is_in_one_layer_with_the_marker_of_its_class():
    scene = scene_of(3, kernel="rbf", test_size=0.3)
    rows = np.arange(len(scene.data))
    found = {tuple(at): each.style for each in data_plot.points(scene, rows, scene.held_out) for at in each.places}
    sizes, tested = styles.point_sizes(len(rows), scene.importance), scene.frame.problem.test.index
    assert len(set(sizes)) > 2
    assert found == {
        tuple(scene.data.X[row]): styles.class_marker(int(scene.data.values[row]), sizes[row], row in tested)
        for row in rows
    }


def test_the_legend_names_only_what_is_drawn():
    scene = scene_of(model="svm", l2=0.1)
    near, far = (
        [each.name for each in legend(data_plot.run(scene, Extras(), rect, PIXEL))]
        for rect in (RECT, Rect(1e5, 1e5 + 1, 0, 1))
    )
    assert near.count("margin") == 1
    assert "margin" not in far
    assert "proof" not in near


def test_a_lane_keeps_its_colour_and_follows_the_range():
    scene = scene_of(model="logistic")
    extras = Extras(lanes=(None, scene.model))
    for rect in (RECT, Rect(-20, 20, -20, 20)):
        (lane,) = data_plot.run(replace(scene, frame=None), extras, rect, PIXEL)
        assert lane.style == styles.contender_lines(2)[1]
        assert scene.model.scores(lane.lines[0]) == pytest.approx(0, abs=1e-9)
        assert np.abs(lane.lines[0] / (rect.right, rect.top)).max(axis=1) == pytest.approx(1)


def test_no_errors_are_drawn_at_the_floor_of_a_log_axis():
    chart = series.live_chart(scene_of(noise=0.1).frame, [], series.CurveView(errors=True, log=True), 400)
    (line,) = next(each.lines for each in chart.layers if each.name == "train")
    assert chart.y.has_zero
    assert chart.rect.bottom < line[-1, 1] == chart.y.floor < line[0, 1]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_grid_of_an_rbf_kernel_agrees_with_the_model(classes):
    scene = scene_of(classes, kernel="rbf")
    x, y, scores = boundaries.grid_scores(scene.model, scene.plane, RECT)
    places = np.stack(np.meshgrid(x, y), axis=2).reshape(-1, 2)
    assert scores.reshape(len(places), -1) == pytest.approx(scene.model.scores(places), abs=1e-9)
