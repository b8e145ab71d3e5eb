"""Each example does what its note says."""

from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.catalog.synthetic import Recipe, generate
from perceptron_gui.core.diagnosis.findings import diagnose
from perceptron_gui.core.geometry.boundaries import Plane
from perceptron_gui.core.support.progress import silent
from perceptron_gui.core.timeline import curve, history, mistakes
from perceptron_gui.core.timeline.gradients import gradient_sizes
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.experiments.bias_variance import of_fresh_samples
from perceptron_gui.explain.advice import advise
from perceptron_gui.session.framer import Framer
from perceptron_gui.views.scene import Scene

CHECKS = {}


def claims(name):
    return lambda check: CHECKS.setdefault(name, check)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_note_is_true(name):
    CHECKS[name](EXAMPLES[name].project())


def frame_of(project, *, trained=True, **changes):
    run = Run(Problem(project.data, project.with_settings(**changes).resolved))
    if trained:
        run.finish()
    return Framer(run).frame()


def fixed(project, words):
    frame = frame_of(project)
    return frame_of(
        project, **advise(frame.problem, frame.state, diagnose(frame.problem), samples=frame.curve).fixes[words]
    )


def wrong_by_hand(project, *weights):
    return frame_of(project, trained=False, init=weights).train.score.wrong


@claims("AND, by hand and then learnt")
def _(project):
    assert frame_of(project, trained=False).train.score.wrong
    assert not wrong_by_hand(project, -1.5, 1, 1)
    assert frame_of(project).state.outcome == "converged"


@claims("OR, by hand and then learnt")
def _(project):
    assert project.settings.init == (-1.5, 1, 1)
    assert [wrong_by_hand(project, bias, 1, 1) for bias in (-1.01, -0.99, -0.01, 0.01)] == [2, 0, 0, 1]
    assert frame_of(project).state.outcome == "converged"


@claims("Hang Li's three points")
def _(project):
    frame = frame_of(project)
    assert [step.points for step in history.steps(frame.stretches, 1, 99)] == list("1333133")
    assert frame.model.W.tolist() == [[-3, 1, 1]]


@claims("XOR needs a product")
def _(project):
    assert frame_of(project).state.outcome == "limit"
    assert fixed(project, "Try degree 2").state.outcome == "converged"


@claims("A narrow margin")
def _(project):
    narrow, wide = frame_of(project), frame_of(replace(project, data=generate(Recipe(shape="Separable", margin=1))))
    assert narrow.state.outcome == wide.state.outcome == "converged"
    assert narrow.state.updates > 100
    assert wide.state.updates < 10


@claims("The pocket on noisy data")
def _(project):
    frame = frame_of(project)
    assert frame.state.outcome == "limit"
    assert (np.diff(frame.curve[:, curve.WRONG]) <= 0).all()
    assert frame.curve[-1, curve.WRONG] < frame.curve[-1, curve.CURRENT_WRONG]


@claims("A rate too small, right and too large")
def _(project):
    (slow, wild), right = project.pins, frame_of(project)
    assert right.state.outcome == "converged"
    assert slow.curve[-1, curve.LOSS] > 2 * right.train.score.loss
    assert (np.diff(wild.curve[:, curve.LOSS]) > 0).all()


@claims("BGD against SGD")
def _(project):
    batch, frame = project.pins[0].curve[:, curve.LOSS], frame_of(project)
    assert (np.diff(batch) < 0).all()
    assert frame_of(project, epochs=1).train.score.loss < batch[20]
    assert frame.state.outcome == "limit"
    assert (np.diff(frame.curve[-40:, curve.LOSS]) > 0).sum() > 10


@claims("Why scaling matters")
def _(project):
    plain, scaled = frame_of(project), fixed(project, "Scale the features")
    assert plain.state.epoch == 1000
    assert plain.train.score.loss > 1.5 * scaled.train.score.loss
    assert scaled.state.outcome == "converged"
    assert scaled.state.updates < 100


def gap(model, data):
    return (model.scores(data.X)[:, 0] * (2 * data.values - 1)).min() / np.hypot(*model.W[0, 1:])


@claims("Step against sigmoid")
def _(project):
    assert 0 < 3 * gap(project.pins[0].model, project.data) < gap(frame_of(project).model, project.data)


@claims("The perceptron's line against the SVM's")
def _(project):
    frame = frame_of(project)
    assert frame.state.outcome == "converged"
    assert 0 < 3 * gap(project.pins[0].model, project.data) < gap(frame.model, project.data)
    assert gap(frame.model, project.data) > 0.8 * diagnose(frame.problem).margin


@claims("Momentum in a narrow valley")
def _(project):
    plain, frame = project.pins[0], frame_of(project)
    assert frame.state.outcome == "converged"
    assert plain.settings.lr == frame.settings.lr
    assert frame.state.updates < plain.curve[-1, curve.UPDATE] / 4
    moves = np.diff(plain.curve[:12, curve.PATH + 1])
    assert (moves[1:] * moves[:-1] < 0).all()


@claims("The lasso drops a feature")
def _(project):
    frame = frame_of(project)
    assert frame.state.outcome == "converged"
    assert dict(zip(frame.model.terms, frame.model.W[0, 1:] == 0, strict=True)) == {"area": False, "floor": True}
    assert (np.abs(project.pins[0].model.W[0, 1:]) > 0.01).all()


@claims("Iris, all three species")
def _(project):
    frame = frame_of(project)
    assert (frame.train.score.rows, frame.test.score.rows) == (120, 30)
    assert frame.test.score.accuracy > 0.9
    scene = Scene(frame.data, Plane.through(frame.data, project.axes), frame)
    assert not scene.plane.hidden
    assert [code for code, shape in sorted(scene.shapes(scene.bounds()).regions.items()) if shape] == [0, 1, 2]


@claims("Hang Li's dual form")
def _(project):
    frame = frame_of(project)
    assert (frame.problem.alpha(frame.kept).tolist(), frame.model.W[0, 0]) == ([2, 0, 5], -3)


@claims("Raschka's mistakes per epoch")
def _(project):
    assert mistakes.count(frame_of(project).stretches).epochs[:, mistakes.COUNT].tolist() == [2, 2, 3, 2, 1, 0]


@claims("XOR with two hidden units")
def _(project):
    frame = frame_of(project)
    assert (frame.train.score.wrong, len(frame.model.hidden[0]), frame.settings.optimizer) == (0, 2, "plain")


@claims("Mazur's backpropagation by hand")
def _(project):
    start, stepped = frame_of(project, trained=False), frame_of(project, epochs=1)
    assert round(start.train.score.loss, 9) == 0.298371109
    assert (start.model.W[0, 1], round(stepped.model.W[0, 1], 8)) == (0.4, 0.35891648)
    end = frame_of(project)
    assert (end.state.updates, round(end.train.score.loss, 6)) == (10_000, 0.000035)
    assert [W[:, 0].tolist() for W in end.model.layers] == [[0.35, 0.35], [0.6, 0.6]]


@claims("Vanishing gradients")
def _(project):
    sigmoid, relu = (each.sizes[0] for each in gradient_sizes(frame_of(project).stretches, True, silent))
    assert (np.diff(sigmoid) > 0).all()
    assert (sigmoid[0] < sigmoid[-1] / 100, relu[0] > relu[-1] / 10) == (True, True)


@claims("Han and Kamber's one row")
def _(project):
    start, stepped = frame_of(project, trained=False).model, frame_of(project, epochs=1).model
    assert (start.scores(project.data.X).round(3).item(), start.W[0, 1:].tolist()) == (0.474, [-0.3, -0.2])
    assert round((start.W[0, 0] - stepped.W[0, 0]) / 0.9, 4) == -0.1312
    assert stepped.W.round(3).tolist() == [[0.218, -0.261, -0.138]]
    assert stepped.hidden[0].round(3).tolist() == [[-0.408, 0.192, 0.4, -0.508], [0.194, -0.306, 0.1, 0.194]]


@claims("Why zeros fail")
def _(project):
    run = Run(Problem(project.data, project.resolved))
    run.advance(updates=1)
    _, *hidden = Framer(run).frame(detailed=True).explanation.passes.parts(1)["Backward"].working
    assert [line.result for line in hidden] == ["0"] * 4
    assert not any(W[:, 1:].any() for W in frame_of(project).model.layers)
    assert fixed(project, "Start at random").train.score.wrong == 0


@claims("Linear units add nothing")
def _(project):
    frame, X = frame_of(project), project.data.X
    plane = np.column_stack([np.ones(len(X)), X])
    assert plane @ np.linalg.lstsq(plane, frame.model.scores(X))[0] == pytest.approx(frame.model.scores(X))
    assert frame.train.score.wrong > 5
    assert fixed(project, "Use tanh").train.score.wrong <= 1


@claims("Overfitting")
def _(project):
    fits = [frame_of(project, degree=degree) for degree in range(12)]
    train, test = ([getattr(fit, part).score.rmse for fit in fits] for part in ("train", "test"))
    assert (fits[0].train.score.rows, train[11]) == (12, pytest.approx(0, abs=1e-8))
    assert train == sorted(train, reverse=True)
    assert np.argmin(test) == 3
    assert test[11] > 3 * test[3]
    assert frame_of(project, degree=11, l2=0.001).test.score.rmse < test[11] / 2


@claims("Bias and variance")
def _(project):
    for degree, terms in ((0, (0.50, 0.25)), (1, (0.21, 1.69))):
        found = of_fresh_samples(project.generator, 2, project.with_settings(degree=degree).resolved, silent)
        assert (found.squared_bias, found.variance) == pytest.approx(terms, rel=0.01, abs=0.005)


@claims("A network memorises noise")
def _(project):
    frame = frame_of(project)
    tested = frame.curve[:, curve.TEST_LOSS]
    assert (frame.train.score.wrong, frame.train.score.rows, frame.test.score.rows) == (0, 40, 40)
    assert tested[0] > tested.min() < tested[-1] / 2
    assert fixed(project, "Add an L2 penalty").test.score.loss < tested[-1] / 2


@claims("XOR from three threshold units")
def _(project):
    frame, X = frame_of(project), project.data.X
    assert (frame.train.score.wrong, frame.state.updates, frame.model.W[0, 2]) == (0, 0, -2)
    assert (frame.model.inputs(X) == np.column_stack([X.any(axis=1), X.all(axis=1)])).all()
    changed = frame_of(project, trained=False, init=(*project.settings.init[:-1], 0.0))
    assert changed.train.score.wrong == 1
    assert (changed.model.decide(changed.model.scores(X)) == X.any(axis=1)).all()


@claims("Handwritten digits")
def _(project):
    score = frame_of(project).test.score
    assert score.wrong < 0.1 * score.rows
