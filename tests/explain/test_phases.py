"""An update part by part: the numbers against plain NumPy, and stepping through them."""

import numpy as np
import pytest

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.core.settings import Settings
from perceptron_gui.explain.phases import Kind, nudged_slope, unfold
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session import unsaved
from perceptron_gui.session.events import clicker, documents, editing, quiz, stepping, transport, viewing
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.tasks import Task
from perceptron_gui.views.layers import Text
from perceptron_gui.views.network.unfolding import Drawing
from tests.session.world import World

X = np.array([[0.5, -1.0], [2.0, 0.3], [-0.7, 0.9]])
START = 0.1, 0.2, -0.3, -0.4, 0.5, 0.6, 0.7, -0.8, 0.9
BY_HAND = {"hidden": (2,), "optimizer": "plain", "method": "sgd", "order": "file", "scale": False, "lr": 0.5}


def unfolding(y=("a", "b", "a"), **settings):
    world, settings = World(), Settings(**BY_HAND | {"model": "logistic", "init": START} | settings)
    world.do(documents.open_document, Saved(Project(as_dataset(X, np.array(y), None, settings.model), settings)))
    world.do(stepping.toggle)
    world.do(stepping.step, 1)
    return world


def value(phase):
    return float(phase.line.result.replace("−", "-"))


def texts(state):
    layers = Drawing.of(state.unfolded, state.phase, (800, 400), 1, state.quiz.is_asking).layers
    return [each.text for each in layers if isinstance(each, Text)]


def test_each_phase_has_the_number_that_numpy_gives():
    W, v = np.reshape(START[:6], (2, 3)), np.array(START[6:])
    a = W @ [1, *X[0]]
    h = np.tanh(a)
    p = 1 / (1 + np.exp(-(out := v @ [1, *h])))
    delta = v[1] * p * (1 - h[0] ** 2)
    g = delta * X[0, 0]
    _, *phases = unfolding().state.unfolded.phases
    assert list(map(value, phases)) == pytest.approx(
        [a[0], h[0], out, p, -np.log(1 - p), p, delta, g, g, W[0, 1] - 0.5 * g], rel=6e-4
    )
    assert value(phases[-1]) == pytest.approx(W[0, 1] - 0.5 * g, rel=1e-8)


@pytest.mark.parametrize(
    ("model", "y"), [("logistic", "abc"), ("adaline", "aba"), ("svm", "abc"), ("linear", (0.5, 2.0, -1.0))]
)
def test_the_chain_rules_factors_and_a_nudge_give_each_gradient_of_each_row(model, y):
    state = unfolding(tuple(y), model=model, hidden=(3, 2), init="random", method="bgd").state
    for weight in range(state.frame.problem.size):
        slopes = []
        for row in range(3):
            unfolded = unfold(state.passes.following(row), weight)
            by_kind = {each.kind: each for each in unfolded.phases}
            factors = [float(each.split(" = ")[1].replace("−", "-")) for each in by_kind[Kind.CHAIN].factors]
            slopes.append(nudged_slope(unfolded.passes, unfolded.place))
            assert [value(by_kind[Kind.CHAIN]), np.prod(factors)] == pytest.approx(slopes[-1:] * 2, rel=2e-3, abs=1e-9)
        assert value(by_kind[Kind.BATCH]) == pytest.approx(np.mean(slopes), rel=1e-3, abs=1e-9)


def test_mazurs_numbers_are_on_the_diagram():
    world, example = World(), EXAMPLES["Mazur's backpropagation by hand"]
    world.do(documents.open_document, example.document(example.project(), ""))
    world.do(stepping.step, 1)
    results = {each.symbol: each.line.result for each in world.state.unfolded.phases}
    assert [results[name] for name in ("L", "δ¹[1]", "w²[1,1]")] == ["0.298371109", "0.008771", "0.35891648"]
    chain = next(each for each in world.state.unfolded.phases if each.kind is Kind.CHAIN)
    assert chain.line.numbers == "0.7414·0.1868·0.5933"


def test_an_optimisers_parts_are_named_and_t_is_only_the_target():
    phases = unfolding(optimizer="adam").state.unfolded.phases
    assert [each.sentence.split()[0] for each in phases if each.kind is Kind.OPTIMIZER] == ["Adam", "Adam"]
    assert "^t" not in phases[-1].line.rule


def test_step_and_back_go_through_the_phases_and_then_the_updates():
    world = unfolding()
    parts, seen = len(world.state.unfolded.phases), []
    for way in [1] * parts + [-1] * 2:
        world.do(stepping.step, way)
        seen.append((world.state.frame.state.updates, world.state.phase))
    assert seen[-4:] == [(1, parts - 1), (2, 0), (1, parts - 1), (1, parts - 2)]
    assert "0.2" in texts(world.state)
    world.do(clicker.click, 1)
    assert "0.2" not in texts(world.state)


def test_the_clicker_unfolds_two_updates_and_then_plays():
    world = unfolding()
    parts = len(world.state.unfolded.phases)
    for way in [1] * (parts + 2) + [-1]:
        world.do(clicker.click, way)
    assert (world.state.frame.state.updates, world.state.phase) == (2, 1)
    for _ in range(parts - 1):
        world.send(clicker.click, 1)
    assert world.state.transport.playing


def test_any_number_is_asked_for_and_not_shown_until_it_is_answered():
    world = unfolding()
    world.do(quiz.toggle)
    world.do(stepping.step, 1)
    assert (world.state.question.text, "a = 0.5" in texts(world.state)) == ("What is a¹[1]?", False)
    world.do(stepping.follow, 4)
    world.do(quiz.guess, "−0.75", [-0.75])
    world.do(stepping.step, 1)
    assert (world.state.quiz.is_right, "a = −0.75" in texts(world.state)) == (True, True)
    world.do(stepping.step, 1)
    world.do(quiz.guess, "0.6", [0.6])
    world.do(stepping.step, 1)
    assert (world.state.quiz.is_right, world.state.frame.state.updates) == (False, 1)


def test_the_phase_the_weight_and_the_row_are_saved(tmp_path):
    world = unfolding(method="bgd")
    world.do(viewing.choose, row=2)
    world.do(stepping.follow, 7, to_chain=True)
    shown = world.state.unfolded.phases[world.state.phase]
    save_project(unsaved.snapshot(world.state), tmp_path / "p")
    again = World()
    again.do(documents.open_document, load_project(tmp_path / "p"))
    assert again.state.unfolded.phases[again.state.phase] == shown
    assert shown.kind is Kind.CHAIN


def test_a_typed_weight_is_in_the_units_of_the_working():
    world = unfolding(scale=True)
    before = world.state.frame.kept.copy()
    world.do(editing.type_weight, 1, 0.25)
    before[1] = 0.25
    assert world.state.frame.kept == pytest.approx(before)


def test_a_gradients_size_is_that_of_the_step_that_plain_descent_takes():
    world, example = World(), EXAMPLES["Vanishing gradients"]
    world.do(documents.open_document, example.document(example.project(), ""))
    world.do(transport.seek, 60)
    own, _ = world.state.result(Task.GRADIENTS)
    world.do(transport.seek, 1)
    step = world.state.passes.step
    moves = step.problem.layers((step.before - step.after) / 0.1)
    assert own.sizes[0] == pytest.approx([np.sqrt((W[:, 1:] ** 2).mean()) for W in moves], rel=1e-6)
