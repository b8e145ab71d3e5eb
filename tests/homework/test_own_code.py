"""`watch`, `check_step` and `check_gradient`, on functions as students write them."""

from pathlib import Path

import numpy as np
import pytest

from perceptron_gui import InputError, check_gradient, check_step, watch
from perceptron_gui.files.project import load_project
from perceptron_gui.session.events import documents, editing, transport
from perceptron_gui.views import race
from tests.session.world import World

X, Y = np.array([[7.0, 3], [1, 3], [4, 7], [4, 1], [3, 5], [7, 6], [8, 2]]), np.array([1, -1, -1, 1, -1, 1, -1])


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def perceptron(w, b, x, y):
    return (w + 0.5 * y * x, b + 0.5 * y) if y * (w @ x + b) <= 0 else (w, b)


def in_place(w, b, x, y):
    if y * (w @ x + b) <= 0:
        w += 0.5 * y * x
        b += 0.5 * y
    return w, b


def by_entries(w, b, x, y):
    new = np.zeros_like(x)
    new[:], b = perceptron(w, b, x, y)
    return new, b


def zero_one(w, b, x, y):
    error = y - (1 if w @ x + b >= 0 else 0)
    return w + 0.5 * error * x, b + 0.5 * error


def descent(error, combine=np.mean):
    def step(w, b, X, y):
        e = error(X @ w + b, y)
        return w - 0.1 * combine(X * e[:, None], axis=0), b - 0.1 * combine(e)

    return step


HALF, LINEAR, LOGISTIC = {"lr": 0.5}, {"model": "linear", "lr": 0.1}, {"model": "logistic", "lr": 0.1}


@pytest.mark.parametrize(
    ("step", "settings", "verdict", "words"),
    [
        (perceptron, HALF, "right", "agrees"),
        (in_place, HALF, "right", "changes the arrays"),
        (zero_one, HALF | {"labels": (0, 1)}, "convention", "score of exactly 0"),
        (descent(lambda a, y: a - y), LINEAR, "right", "agrees"),
        (descent(lambda a, y: 2 * (a - y), np.sum), LINEAR, "convention", "without the half"),
        (descent(lambda a, y: sigmoid(a) - y), LOGISTIC, "right", "agrees"),
        (descent(lambda a, y: -y * sigmoid(-y * a)), LOGISTIC | {"labels": (-1, 1)}, "right", "agrees"),
        (descent(lambda a, y: -y * (y * a < 1)), {"model": "svm", "lr": 0.1}, "convention", "on the margin"),
        (by_entries, HALF, "slip", "whole numbers"),
        (zero_one, HALF, "slip", "labels"),
        (lambda w, b, x, y: (perceptron(w, b, x, y)[0], b), HALF, "slip", "never moves"),
        (lambda w, b, x, y: (w + y * x / 2, b + y / 2) if y * (w @ x + b) < 0 else (w, b), HALF, "slip", "score of 0"),
        (perceptron, {"lr": 0.3}, "differs", "Ours returns"),
        (descent(lambda a, y: y - a), LINEAR, "slip", "wrong way"),
        (descent(lambda a, y: a - y), LOGISTIC, "slip", "sigmoid"),
        (lambda w, b, x, y: 1 / 0, HALF, "differs", "ZeroDivisionError"),
        (lambda w, b, x, y: None, HALF, "differs", "the pair (w, b)"),
        (lambda w, b, x, y: (np.outer(w, x), b), HALF, "differs", "(2, 2)"),
        (lambda w, b, x, y: (w / 0, b), HALF, "differs", "NaN"),
    ],
)
def test_a_step_is_judged(step, settings, verdict, words):
    found = check_step(step, **settings)
    assert (found.verdict, words in found.message) == (verdict, True), found
    assert (found.example is None) == (verdict == "right")
    if found.example and found.example.yours:
        w, b, x, y, yours, ours = found.example
        assert np.allclose(np.append(*step(w.copy(), b, x, y)), np.append(*yours))
        assert not np.allclose(np.append(*yours), np.append(*ours))


def test_the_example_is_the_smallest():
    w, b, x, y, _, ours = check_step(zero_one, lr=0.5, labels=(0, 1)).example
    assert (w.tolist(), b, np.abs(x).sum(), y, ours[1]) == ([0, 0], 0, 1, 1, 0.5)


@pytest.mark.parametrize("w", [[0.0, 0], [1, -2], [1 / 7, 0], [1e-7, 300]])
def test_a_right_gradient_agrees_at_a_kink_and_away_from_it(w):
    pairs = [
        (lambda w: np.abs(w).sum(), np.sign),
        (lambda w: np.maximum(0, 1 - Y * (X @ w)).sum(), lambda w: -(Y * (Y * (X @ w) < 1)) @ X),
        (lambda w: 1e6 + ((X @ w - Y) ** 2).mean(), lambda w: 2 * X.T @ (X @ w - Y) / 7),
        (lambda w: np.float32(np.logaddexp(0, w / 9).sum()), lambda w: np.float32(sigmoid(w / 9) / 9)),
        (lambda w: (w**3).sum(), lambda w: 3 * w**2),
    ]
    for at, (loss, gradient) in enumerate(pairs):
        assert check_gradient(loss, gradient, w).agrees, at
    for at, (loss, gradient) in enumerate(pairs[:3]):
        assert not check_gradient(loss, lambda w, gradient=gradient: 1.01 * gradient(w), w).agrees, at


def test_the_worst_entry_is_named():
    def gradient(W):
        W *= 2
        W[1, 2] += 0.01
        return W

    W = np.arange(6).reshape(2, 3)
    found = check_gradient(lambda W: (W**2).sum(), gradient, W)
    assert (found.agrees, found.worst, W[1, 2]) == (False, (1, 2), 5)
    assert "0.5 times" in check_gradient(lambda w: w @ w, lambda w: w, [1, 2]).message


@pytest.mark.parametrize(
    ("loss", "gradient", "words"),
    [
        (lambda w: w[9], np.sign, "IndexError"),
        (lambda w: w, np.sign, "not one number"),
        (lambda w: np.log(-w[0]), np.sign, "NaN"),
        (np.sum, np.sum, "shape"),
        (np.sum, lambda w: None, "must be numbers"),
        (lambda w: np.random.default_rng().random(), np.sign, "each time"),
    ],
)
def test_a_faulty_function_gets_a_plain_message(loss, gradient, words):
    found = check_gradient(loss, gradient, [1.0, 2.0])
    assert (found.agrees, words in found.message) == (False, True), found


def watched(bias_steps=1, each="update", **settings):
    run, w, b = watch(X, Y, lr=0.5, **settings), np.zeros(2), 0.0
    for _ in range(4):
        for x, y in zip(X, Y, strict=True):
            if is_wrong := y * (w @ x + b) <= 0:
                w += 0.5 * y * x  # in place, so the log must copy
                b += 0.5 * y * bias_steps
            if each == "visit" or (each == "update" and is_wrong):
                run.log(w, b)
        if each == "epoch":
            run.log(w, b)
    return run


def opened(run, folder):
    run.save(folder / "mine.perceptron")
    world = World()
    world.do(documents.open_document, load_project(folder / "mine.perceptron"))
    return world


@pytest.mark.parametrize("each", ["update", "visit", "epoch"])
def test_a_watched_run_plays_beside_ours(each, tmp_path):
    assert watched(each=each).check().verdict == "right"
    world = opened(watched(each=each), tmp_path)
    assert "agree" in world.status.text
    for moment in (3, 1, 4):
        world.do(transport.seek, moment)
        ours, theirs = world.state.transport.race.standings
        assert np.array_equal(ours.model.W, theirs.model.W)
    wrong = watched(2, each)
    assert [cause.name for cause in wrong.check().causes] == ["bias-per-feature"]
    frame = opened(wrong, tmp_path).state.transport.race
    ours, theirs = frame.standings
    assert (frame.moment, frame.first_difference, theirs.model.W[0, 0]) == (1, 1, 2 * ours.model.W[0, 0])
    assert "w ← w + η y x" in [line.rule for line in frame.working.working]
    assert "first difference" in [each.name for each in race.curves_chart(frame, race.usual_view(frame)).layers]


def test_the_mark_follows_the_settings(tmp_path):
    world = opened(watched(), tmp_path)
    world.do(editing.set_settings, {"lr": 0.25})
    assert "first differs from ours at update 1" in world.status.text
    world.do(editing.set_settings, {"degree": 2})
    assert "do not fit" in world.state.transport.race.standings[1].message


def test_a_network_theta_and_losses_are_logged():
    start = [0.1, 0.5, -0.3, -0.2, 0.2, 0.4, 0.3, -0.6, 0.7]
    run = watch(X / 8, Y, hidden=2, method="bgd", optimizer="plain", lr=0.3, init=start)
    W1, b1, W2, b2 = np.array([[0.5, 0.2], [-0.3, 0.4]]), np.array([0.1, -0.2]), np.array([-0.6, 0.7]), 0.3
    theta_run, loss_run, theta = *(watch(X, Y, model="linear", lr=0.01) for _ in range(2)), np.zeros(3)
    for _ in range(5):
        H = np.tanh(X / 8 @ W1 + b1)
        out = (sigmoid(H @ W2 + b2) - (Y > 0)) / 7
        hidden = np.outer(out, W2) * (1 - H**2)
        W1, b1, W2, b2 = W1 - 0.3 * X.T / 8 @ hidden, b1 - 0.3 * hidden.sum(0), W2 - 0.3 * out @ H, b2 - 0.3 * out.sum()
        run.log(W1, b1, W2, b2)
        error = theta[0] + X @ theta[1:] - Y
        theta -= 0.01 * np.append(error.mean(), error @ X / 7)
        theta_run.log(theta)
        loss_run.log(loss=(error**2).mean())
    assert [each.check().verdict for each in (run, theta_run, loss_run)] == ["right"] * 3


def test_what_cannot_be_logged_is_refused():
    run = watch(X, Y)
    for call, words in (
        (run.check, "Nothing"),
        (lambda: run.log([1, 2, 3], 4), "4 numbers"),
        (lambda: run.log("w"), "numbers"),
    ):
        with pytest.raises(InputError, match=words):
            call()


def test_show_opens_the_project_in_another_process_and_does_not_wait(monkeypatch, tmp_path):
    started = []
    monkeypatch.setattr("subprocess.Popen", lambda command, **_: started.append(command))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    run = watch([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    run.log([3, 3], 1)
    run.show()
    assert started[0][1:3] == ["-m", "perceptron_gui"]
    assert load_project(Path(started[0][3])).project.race.recording.weights.tolist() == [[1, 3, 3]]
