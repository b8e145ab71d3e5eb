import numpy as np
import pytest
from matplotlib.path import Path

from perceptron_gui import train
from perceptron_gui.catalog.synthetic import Recipe, generate
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.geometry.boundaries import Plane, Rect, grid_scores, shapes
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.timeline.run import Run
from tests.making import cloud, problem

RECT, PLANE = Rect(-5, 5, -4, 4), Plane((0, 1), np.zeros(2))


def model(W, degree=1):
    classes = tuple(range(max(2, len(W))))
    return Model(
        np.array(W, float), Pipeline(degree), ("a", "b"), "y", classes, Settings(model="perceptron", degree=degree)
    )


def test_a_vertical_line():
    (line,) = shapes(model([[-2, 1, 0]]), PLANE, RECT).lines
    assert sorted(line.tolist()) == [[2, -4], [2, 4]]


@pytest.mark.parametrize(("W", "region"), [([0, 0, 0], 0), ([1, 0, 0], 1), ([-1e12, 1, 1], 0)])
def test_no_line_in_view_leaves_one_region(W, region):
    found = shapes(model([W]), PLANE, RECT)
    assert (found.lines, list(found.regions)) == ([], [region])


@pytest.mark.parametrize(("outputs", "degree"), [(1, 1), (4, 1), (1, 2), (3, 2)])
def test_regions_hold_the_points_predicted_for_them(outputs, degree):
    random = np.random.default_rng(outputs)
    fitted = model(random.normal(size=(outputs, 3 * degree)), degree)
    places = random.uniform((-5, -4), (5, 4), (2000, 2))
    drawn = np.full(2000, -1)
    for code, rings in shapes(fitted, PLANE, RECT).regions.items():
        drawn[sum(Path(ring).contains_points(places) for ring in rings) % 2 == 1] = code
    assert (drawn == fitted.decide(fitted.scores(places))).mean() >= (1 if degree == 1 else 0.995)


@pytest.mark.parametrize(
    ("shape", "settings"),
    [("XOR", {"degree": 2}), ("Circles", {"degree": 2}), ("Moons", {"degree": 3}), ("Spirals", {"kernel": "rbf"})],
)
def test_each_curved_shape_defeats_a_line_and_can_be_solved(shape, settings):
    data = generate(Recipe(shape=shape))
    assert train(data).outcome == "limit"
    assert train(data, **settings).outcome == "converged"


@pytest.mark.parametrize(("features", "axes"), [(1, (0, 1)), (2, (0, 1)), (4, (3, 1))])
def test_the_quick_rbf_grid_equals_the_scores(features, axes):
    run = Run(problem(*cloud(features=features, classes=3), kernel="rbf", epochs=2))
    run.finish()
    fitted, plane = run.problem.model(run.state.parameters), Plane.through(run.problem.data, axes)
    x, y, scores = grid_scores(fitted, plane, RECT, 7)
    assert scores.reshape(49, 3) == pytest.approx(fitted.scores(plane.lift(np.tile(x, 7), np.repeat(y, 7))))
