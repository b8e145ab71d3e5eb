"""The margin band, the arrows and the penalty's shape are where their definitions put them."""

from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.catalog.synthetic import Recipe, generate
from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.core.rules import OPTIMIZERS
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.progress import silent
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.session.framer import Framer
from perceptron_gui.views import annotations
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.weights.forces import forces
from perceptron_gui.views.weights.surface import surface

RECT, PIXEL = Rect(-5, 5, -5, 5), np.full(2, 1e-3)
BLOBS = generate(Recipe(size=60, noise=0.6))


def scene_of(data, **settings):
    run = Run(Problem(data, Settings(**{"epochs": 40, **settings}).resolved(data)))
    run.finish()
    return Scene(data, Plane.through(data, (0, 1)), Framer(run).frame(detailed=True))


@pytest.mark.parametrize("settings", [{}, {"degree": 2}, {"terms": "x2, x1"}, {"bias": False}, {"test_size": 0.4}])
def test_the_edges_score_one_and_the_rings_are_the_rows_that_step(settings):
    scene = scene_of(BLOBS, model="svm", l2=0.1, **settings)
    (found,) = annotations.bands(scene, Extras(), RECT)
    scores = scene.model.scores(np.vstack(found.edges))
    assert np.abs(scores) == pytest.approx(1, abs=0.01)
    assert scores.min() < 0 < scores.max()
    train = scene.frame.problem.train
    X = BLOBS.X[train.index]
    stepping = scene.model.scores(X)[:, 0] * (2 * train.y - 1) <= 1
    assert 0 < stepping.sum() < len(X)
    assert annotations.ringed(scene, Extras()).tolist() == X[stepping].tolist()
    assert not annotations.bands(scene, Extras(band=False), RECT)


def test_many_classes_have_a_band_each_or_one_between_rivals():
    data = generate(Recipe(classes=3, noise=0.5))
    scene = scene_of(data, model="svm", l2=0.1)
    bands = annotations.bands(scene, Extras(), RECT)
    assert len(bands) == 3
    for code, each in enumerate(bands):
        assert np.abs(scene.model.scores(np.vstack(each.edges))[:, code]) == pytest.approx(1)
    signs = np.where(data.values[:, None] == np.arange(3), 1, -1)
    assert len(annotations.ringed(scene, Extras())) == (signs * scene.model.scores(data.X) <= 1).any(axis=1).sum()
    scene = scene_of(data, model="logistic")
    assert not annotations.bands(scene, Extras(), RECT)
    (found,) = annotations.bands(scene, Extras(band=True), RECT)
    ranked = np.sort(scene.model.scores(np.vstack(found.edges)))
    assert ranked[:, 2] - ranked[:, 1] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("model", ["perceptron", "svm", "logistic", "linear"])
@pytest.mark.parametrize("term", ["log(x1)", "sqrt(x1)"])
def test_nothing_is_drawn_where_a_term_has_no_value(model, term):
    data = generate(Recipe(shape="Noisy line")) if model == "linear" else BLOBS
    scene = scene_of(replace(data, X=np.abs(data.X + 5)), model=model, terms=term)
    rect = Rect(-10, 10, -10, 10)
    shapes, bands = scene.shapes(rect), annotations.bands(scene, Extras(band=True), rect)
    drawn = [*shapes.lines, *(ring for rings in shapes.regions.values() for ring in rings)]
    drawn += [line for each in bands for line in each.edges + each.rings]
    assert shapes.lines
    assert np.vstack(drawn)[:, 0].min() >= 0
    if model == "logistic":
        opacity = scene.shading(rect)[:, :, 3]
        assert opacity[:, 48:].any()
        assert not opacity[:, :48].any()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_arrows_share_a_start_and_a_scale(optimizer):
    settings = {"model": "logistic", "optimizer": optimizer, "lr": 0.05, "l2": 0.1}
    before, frame = (scene_of(BLOBS, epochs=epochs, **settings).frame for epochs in (3, 4))
    found, start = forces(frame, (1, 2), RECT, PIXEL, None), before.state.parameters
    times = int(found["step"][0].partition("×")[2].strip(")").replace(",", ""))
    shafts = {key: found[key][1][0] for key in ("gradient", "velocity", "step") if key in found}
    assert all(shaft[0] == pytest.approx(start[1:]) for shaft in shafts.values())
    arrows = {key: (tip - tail) / times for key, (tail, tip) in shafts.items()}
    assert arrows["step"] == pytest.approx((frame.state.parameters - start)[1:])
    gradient = frame.problem.loss_and_gradient(start)[1][1:]
    assert arrows.get("gradient", arrows["step"]) == pytest.approx(-0.05 * gradient)
    assert ("velocity" in arrows) == (optimizer in ("momentum", "nesterov", "adam"))
    if optimizer in ("momentum", "nesterov"):
        assert arrows["gradient"] + arrows["velocity"] == pytest.approx(arrows["step"])


@pytest.mark.parametrize("settings", [{"l1": 0.1}, {"l2": 0.3}, {"l1": 0.1, "l2": 0.5, "reduction": "sum"}])
@pytest.mark.parametrize("pair", [(1, 2), (0, 1)])
def test_the_two_curves_keep_the_penalty_and_the_rest_of_the_loss(settings, pair):
    frame = scene_of(BLOBS, model="logistic", epochs=3, **settings).frame
    problem, here, rect = frame.problem, frame.state.parameters, Rect(-2, 2, -2, 2)
    found = forces(frame, pair, rect, PIXEL, surface(problem, here, pair, rect, silent))

    def along(key):
        trail = np.tile(here, (len(places := np.vstack(found[key][1])), 1))
        trail[:, pair] = places
        return trail

    assert problem.penalty(along("penalty")) == pytest.approx(problem.penalty(here)[0])
    assert [problem.unpenalised(each)[0] for each in along("fit")] == pytest.approx(
        [problem.unpenalised(here)[0]] * len(along("fit")), rel=0.02
    )
