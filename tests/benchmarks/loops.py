"""Training and reading against scikit-learn, NumPy and pandas."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Perceptron, SGDClassifier, SGDRegressor

from perceptron_gui import read_data, train
from perceptron_gui.core.geometry.boundaries import Plane
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.figures.picture import Page, Picture
from perceptron_gui.figures.saving import save_figure
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.frames import table_of_frame
from perceptron_gui.files.tables.reading import read
from perceptron_gui.files.tables.text.layout import Format
from perceptron_gui.session.framer import Framer
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.series import CurveView
from tests.benchmarks.measuring import Row, ms, noisy, race
from tests.making import problem

SHAPES = [(1_000_000, 2), (100_000, 100), (10_000, 784)]


def against_scikit_learn():
    for rows, features in SHAPES:
        X, labels, quantity = noisy(rows, features)
        for order in ("file", "shuffle"):
            theirs = {"max_iter": 20, "tol": None, "shuffle": order == "shuffle", "penalty": None}
            ours = partial(train, X, epochs=20, order=order, scale=False, method="sgd")
            pairs = {
                "Perceptron": (partial(ours, labels, lr=1), partial(Perceptron(**theirs).fit, X, labels)),
                "SGD": (
                    partial(ours, quantity, model="linear", lr=1e-4, tol=0),
                    partial(SGDRegressor(learning_rate="constant", eta0=1e-4, **theirs).fit, X, quantity),
                ),
            }
            is_narrow_in_order = features == 2 and order == "file"
            if is_narrow_in_order:
                averaging = SGDClassifier(loss="perceptron", learning_rate="constant", eta0=1, average=True, **theirs)
                pairs["Averaged perceptron"] = (
                    partial(ours, labels, lr=1, keep="average"),
                    partial(averaging.fit, X, labels),
                )
            for name, pair in pairs.items():
                assert pair[0]().epochs == 20
                us, them = race(*pair, rounds=3)
                aim = (2.5 if name.startswith("Averaged") else 4) if is_narrow_in_order else 2
                measured = f"{them / us:.1f}x ({ms(us)} against {ms(them)})"
                yield Row(f"{name}, {rows:,} x {features}, {order}", measured, f"{aim}x", them >= aim * us)


def wide_epoch():
    for rows, features in SHAPES[1:]:
        X, labels, quantity = noisy(rows, features)
        ours = partial(train, X, order="file", scale=False, method="sgd")
        runs = {
            "Perceptron": partial(ours, labels, lr=1),
            "SGD": partial(ours, quantity, model="linear", lr=1e-4, tol=0),
        }
        for name, run in runs.items():
            short, long, reads = race(partial(run, epochs=5), partial(run, epochs=35), partial(_read_often, X, 30))
            times = (long - short) / reads
            measured = f"{times:.1f}x one read ({ms((long - short) / 30)} against {ms(reads / 30)})"
            yield Row(f"{name} epoch, {rows:,} x {features}, file", measured, "1.3x", times <= 1.3)


def _read_often(X, times):
    for _ in range(times):
        X.max()


# Our settings, and the same for scikit-learn.
VARIANTS = {
    "SVM": ({"model": "svm", "l2": 1e-4}, {"penalty": "l2", "alpha": 1e-4}),
    "L1": ({"model": "linear", "l1": 1e-3}, {"penalty": "l1", "alpha": 1e-3}),
    "No bias": ({"model": "linear", "bias": False}, {"fit_intercept": False}),
    "Class weights": ({"model": "svm", "class_weight": "balanced"}, {"class_weight": "balanced"}),
    "Rate / √t": ({"model": "linear", "schedule": "inverse-sqrt"}, {"learning_rate": "invscaling", "power_t": 0.5}),
}


def penalties_and_schedules():
    """In processor time, which counts each of our threads and none of the machine's other work."""
    usual = {"max_iter": 20, "tol": None, "penalty": None, "learning_rate": "constant", "eta0": 1e-4}
    for rows, features in SHAPES:
        X, labels, quantity = noisy(rows, features)
        for name, (settings, parameters) in VARIANTS.items():
            y, estimator = (labels, SGDClassifier) if settings["model"] == "svm" else (quantity, SGDRegressor)
            ours = partial(train, X, y, epochs=20, scale=False, method="sgd", lr=1e-4, tol=0, **settings)
            assert ours().epochs == 20
            theirs = partial(estimator(**usual | parameters).fit, X, y)
            us, them = race(ours, theirs, rounds=3, clock=time.process_time)
            measured = f"{them / us:.1f}x ({ms(us)} against {ms(them)})"
            yield Row(f"{name}, {rows:,} x {features}, shuffle", measured, "2x", them >= 2 * us)


def _expression(X, y, epochs):
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        w -= 1e-7 * (X.T @ (X @ w - y))


def bgd_epoch():
    for rows, features in SHAPES:
        X, _, y = noisy(rows, features)
        ours = partial(train, X, y, model="linear", lr=1e-3, tol=0, scale=False)
        short, long, numpy = race(partial(ours, epochs=30), partial(ours, epochs=80), partial(_expression, X, y, 50))
        us, them, aim = (long - short) / 50, numpy / 50, 1.5 if features == 2 else 1
        measured = f"{them / us:.1f}x NumPy's speed ({ms(us)} against {ms(them)})"
        yield Row(f"BGD epoch, {rows:,} x {features}", measured, f"{aim}x", aim * us <= them)


def _as_a_student(X, y, epochs):
    X, theta = np.column_stack([np.ones(len(X)), X]), np.zeros(1 + X.shape[1])
    for _ in range(epochs):
        theta -= 0.01 / len(y) * (X.T @ (X @ theta - y))
    return theta


def homework_bgd():
    """The whole call of `train`, in processor time."""
    X, _, y = noisy(100, 2)
    ours = partial(train, X, y, model="linear", lr=0.01, epochs=1500, tol=0, scale=False)
    ours(epochs=200_000)  # so that the loop is compiled
    assert np.allclose(ours().weights, _as_a_student(X, y, 1500)[1:])
    us, student = race(ours, partial(_as_a_student, X, y, 1500), rounds=9, clock=time.process_time)
    measured = f"{student / us:.1f}x a NumPy loop ({ms(us)} against {ms(student)})"
    yield Row("BGD, 1,500 epochs of 100 x 2", measured, "2x", student >= 2 * us)


def reading():
    X, y, _ = noisy(1_000_000, 2)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "points.csv"
        pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "kind": np.where(y > 0, "yes", "no")}).to_csv(path, index=False)
        us, them = race(partial(read_data, path), partial(pd.read_csv, path))
    measured = f"{us / them:.1f}x pandas's time ({ms(us)} against {ms(them)})"
    yield Row("Reading 1,000,000 rows", measured, "1.5x", us <= 1.5 * them)


def encoding():
    X, _, y = noisy(1_000_000, 2)
    random = np.random.default_rng(0)
    texts = {f"text{size}": random.choice([f"kind {at}" for at in range(size)], len(X)) for size in (2, 3, 5, 8, 12)}
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], **texts, "y": y + X[:, 0]})
    ours = partial(_encode, frame)
    theirs = partial(_dummies, frame)
    assert ours().shape == theirs().shape
    us, them = race(ours, theirs, rounds=3)
    measured = f"{us / them:.1f}x pandas's time ({ms(us)} against {ms(them)})"
    yield Row("Encoding 1,000,000 rows, five text columns", measured, "2x", us <= 2 * them)


def _encode(frame):
    return read(table_of_frame(frame), Format(), Choice()).dataset().X


def _dummies(frame):
    return pd.get_dummies(frame.drop(columns="y"), drop_first=True, dtype=float)


def animation():
    run = Run(problem(*noisy(200, 2)[:2], epochs=20))
    run.finish()
    scene = Scene(run.problem.data, Plane.through(run.problem.data, (0, 1)), Framer(run).frame())
    export = partial(save_figure, Picture(scene, scene.bounds(), CurveView(errors=True)), Page(seconds=8))
    with tempfile.TemporaryDirectory() as folder:
        gif, png = race(partial(export, Path(folder) / "a.gif"), partial(export, Path(folder) / "a.png"), rounds=3)
    yield Row("A GIF of 100 frames", f"{gif / png:.0f}x one PNG ({ms(gif)} against {ms(png)})", "20x", gif <= 20 * png)
