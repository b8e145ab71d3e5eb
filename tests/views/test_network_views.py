"""The diagram, the pictures and hidden space, against the model's own arithmetic."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from perceptron_gui.catalog.synthetic import Recipe, generate
from perceptron_gui.core.geometry.boundaries import Plane, Rect, unit_responses
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.figures.picture import Page, Picture
from perceptron_gui.figures.saving import render
from perceptron_gui.session.framer import Framer
from perceptron_gui.views.network.diagram import LINE_HEIGHT, Diagram, Unit, flat_weights
from perceptron_gui.views.network.hidden_space import HiddenSpace
from perceptron_gui.views.network.pictures import first_layer_lines, tile_pictures
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.series import CurveView


def scene_of(hidden, shape="Blobs", classes=2, **settings):
    data = generate(Recipe(shape=shape, size=30, classes=classes))
    run = Run(Problem(data, Settings(hidden=hidden, epochs=5, **settings).resolved(data)))
    run.finish()
    return Scene(data, Plane.through(data, (0, 1)), Framer(run).frame())


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", "linear"])
def test_the_grid_agrees_with_the_model(activation):
    scene = scene_of((3, 2), activation=activation, degree=2)
    x, y, layers = unit_responses(scene.model, scene.plane, scene.bounds())
    point = np.array([[x[7], y[31]]])
    for grid, exact in zip(layers, [*scene.model.layer_inputs(point), scene.model.scores(point)], strict=True):
        assert grid[:, 31, 7] == pytest.approx(exact[0], abs=1e-5)


def test_a_term_that_overflows_far_from_the_points_still_has_a_picture():
    data = generate(Recipe(shape="Blobs", size=30))
    data = replace(data, X=data.X / 1000)
    run = Run(Problem(data, Settings(hidden=(2,), epochs=1, terms="x1^8, x2").resolved(data)))
    run.finish()
    scene, unit = Scene(data, Plane.through(data, (0, 1)), Framer(run).frame()), Unit(0, 0)
    assert tile_pictures(scene, Rect(-1e37, 1e37, -1, 1), [unit])[unit][:, :, 3].min() == 255


def test_a_first_layer_line_is_where_its_unit_scores_zero():
    scene = scene_of((3,))
    lines = first_layer_lines(scene, scene.bounds())
    for ends, weights in zip(lines, scene.model.hidden[0], strict=True):
        assert weights[0] + ends @ weights[1:] == pytest.approx(0, abs=1e-9)


def test_each_edge_joins_the_units_of_its_weight_and_a_large_layer_is_cut_short():
    scene = scene_of((40, 3))
    model, names = scene.model, scene.frame.problem.weight_names("b")
    assert (names[0], names[1], names[-1]) == ("b¹[1]", "w¹[1,1]", "w³[1,3]")
    diagram = Diagram.of(model, (0, 1), 600, 500, 0)
    assert len(diagram.edges) == 2 * 8 + 8 * 3 + 3
    assert "8 of 40" in [label.text for label in diagram.labels]
    for index, curve in zip(diagram.edges, diagram.curves, strict=True):
        start, end = diagram.unit_at(*curve[0] - (2, 0)), diagram.unit_at(*curve[-1] + (2, 0))
        assert flat_weights(model)[index] == model.layers[start.layer][end.place, 1 + start.place]


@pytest.mark.parametrize("units", [1, 2, 5])
def test_in_hidden_space_one_straight_line_gives_the_predictions(units):
    frame = scene_of((3, units), "XOR").frame
    space = HiddenSpace.of(frame)
    ((start, end),) = next(each.lines for each in space.chart.layers if each.name == "boundary")
    sides = (space.places - start) @ ((end - start)[::-1] * (1, -1)) > 0
    assert len(set(sides == frame.model.decide(frame.scores))) == 1


def test_with_several_classes_the_misclassified_are_below_the_line():
    frame = scene_of((4,), "Spirals", classes=3).frame
    assert np.flatnonzero(HiddenSpace.of(frame).places[:, 1] < 0).tolist() == sorted(frame.wrong)


@pytest.mark.parametrize(("kind", "words"), [("network", "2-2-1 network"), ("hidden", "Hidden space")])
def test_figures_and_animations(kind, words):
    scene = scene_of((2,), "XOR")
    picture = Picture(scene, scene.bounds(), CurveView.usual(scene.frame.settings))
    assert words in render(picture, Page(kind), ".svg").decode()
    assert Image.open(io.BytesIO(render(picture, Page(kind, (4, 3), seconds=1), ".gif"))).n_frames == 6
    linear = scene_of(None)
    assert "hidden layers" in Picture(linear, scene.bounds(), picture.curve).obstacle(kind)


@pytest.mark.parametrize("height", range(180, 330, 10))
def test_no_bias_is_written_over_a_columns_title(height):
    model = scene_of((2,)).model
    diagram = Diagram.of(model, (0, 1), 520, height, 24)
    assert all(label.place[1] <= height - 1.5 * LINE_HEIGHT for label in diagram.numbers(model))
