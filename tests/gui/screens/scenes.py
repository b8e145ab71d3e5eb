"""What is put on screen. A scene is a generator of the user's actions, and yields a name wherever a picture is due."""

import numpy as np

from perceptron_gui.catalog.examples import EXAMPLES, picture_name
from perceptron_gui.core.training.state import Recording
from perceptron_gui.gui.experiments.dialog import Form
from perceptron_gui.session.arrangement import Page, Pane
from perceptron_gui.session.events import comparing, editing, staging, stepping, transport, viewing
from tests.gui.experiments.test_experiment_card import run


def example(name):
    def scene(user, folder):
        user.example(name)
        user.do(transport.seek, 3)
        yield "third-update"
        user.do(transport.seek, 10**9)
        yield "end"

    return scene


def each_pane(user):
    for pane in user.state.panes:
        user.do(staging.show, pane)
        yield pane.value


def panes_of(name):
    def scene(user, folder):
        user.example(name)
        user.do(transport.seek, 5)
        user.settle()
        yield from each_pane(user)

    return scene


def first(user, folder):
    user.menu("new")
    yield "empty"


def race(user, folder):
    user.example("Why scaling matters")
    user.example("A rate too small, right and too large")
    user.menu("sweep_rate")
    user.do(transport.seek, 40)
    yield "as-it-opens"
    yield from each_pane(user)


def watched(user, folder):
    user.example("Hang Li's three points")
    weights = np.array([[1.0, 3, 3], [0, 2, 2], [-2, 1, 1], [-3, 0, 0]])
    user.do(comparing.watch, Recording(weights, 0 * weights + 1e-6, np.arange(1, 5), False), 3)
    yield from each_pane(user)


def experiment(*arguments, **numbers):
    def scene(user, folder):
        user.example("The pocket on noisy data")
        user.window.cards.experiment._form = Form()  # the dialog would remember the last scene
        run(user, *arguments, **numbers)
        yield "results"
        user.window.cards.experiment.plot.picked.emit((0, 0))
        yield "one-run"

    return scene


def wide_table(user, folder):
    X = np.random.default_rng(0).normal(size=(200, 40)).round(2)
    names = [f"measurement number {at}" for at in range(40)]
    labels = np.where(X[:, :5].sum(axis=1) > 0, "malignant", "benign")
    rows = [[*names, "diagnosis"], *([*row, label] for row, label in zip(X, labels, strict=True))]
    (folder / "wide.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    user.menu("new")
    user.window.filing.open_path(folder / "wide.csv")
    user.accept()
    user.do(transport.seek, 60)
    user.settle()
    yield from each_pane(user)


def lecture(user, folder):
    user.example("Hang Li's three points")
    for keys in ("Right", "Right", "Home", "Q", "Ctrl+M", "PgDown", "PgDown"):
        user.keys(keys)
    yield "question"
    user.keys("PgDown")
    user.do(staging.share, Pane.WORKING)
    yield "answer"


def drawing(user, folder):
    user.sample("Your own drawings")
    yield "nothing-yet"
    user.menu("new")
    user.example("Handwritten digits")
    user.do(editing.set_settings, {"hidden": (30,), "epochs": 3})
    user.do(transport.seek, 10**9)
    user.settle()
    user.scribble([(0.2, 0.2), (0.8, 0.2), (0.4, 0.9)])
    yield "a-seven"


def backpropagation(name):
    def scene(user, folder):
        user.example(name)
        user.do(staging.show, Pane.NEURON)
        user.do(viewing.choose, page=Page.BACKPROPAGATION)
        yield "start"
        user.keys("Right")
        for at in range(len(user.state.unfolded.phases)):
            user.do(stepping.go_to, at)
            yield f"{at:02}"

    return scene


SCENES = {
    "first": first,
    **{picture_name(name).removesuffix(".png"): example(name) for name in EXAMPLES},
    "panes-of-classes": panes_of("Iris, all three species"),
    "panes-of-regression": panes_of("Momentum in a narrow valley"),
    "panes-of-a-network": panes_of("XOR with two hidden units"),
    "panes-of-pictures": panes_of("Handwritten digits"),
    "drawing": drawing,
    "unfolded-small": backpropagation("XOR with two hidden units"),
    "unfolded-mazur": backpropagation("Mazur's backpropagation by hand"),
    "unfolded-large": backpropagation("A network memorises noise"),
    "race": race,
    "watched": watched,
    "repeats": experiment(repeats=30),
    "folds": experiment(repeats=2, folds=5),
    "sweep": experiment(vary=("Epoch limit", "1, 3, 10"), repeats=5),
    "learning-curve": experiment("Random line", ("Training rows", "10, 20, 40"), repeats=10),
    "wide-table": wide_table,
    "slide": lecture,
}


def play(user, name, folder):
    """Yields each picture's name. The scene's work is dropped afterwards, so that the next asks nothing."""
    for moment in SCENES[name](user, folder):
        yield f"{name}-{moment}"
    user.window.menu_actions["new"].trigger()
    if user.dialog:
        user.answer("Discard")
    user.settle()
