"""The gallery: ready projects, each with a note. A test runs each, and checks what its note claims."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from perceptron_gui.catalog import samples
from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.catalog.synthetic import Recipe, gate, generate, sine
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.experiments.design import Generator
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Progress, silent
from perceptron_gui.session import compare
from perceptron_gui.session.arrangement import Arrangement, Measure, Page, Pane, Tool
from perceptron_gui.session.project import Project, first_axes
from perceptron_gui.session.saved import Saved


@dataclass(frozen=True)
class Example:
    note: str
    data: Callable[[], Dataset]
    settings: Mapping[str, Any] = field(default_factory=dict)
    pinned: tuple[Mapping[str, Any], ...] = ()  # runs to compare with, as changes to the settings
    hint: str = ""  # what to try, in one line of the gallery
    generator: Generator | None = None  # of fresh samples, for bias and variance
    rect: Rect | None = None  # of the plot, where the points alone would frame it badly
    arrangement: Arrangement = field(default_factory=Arrangement)

    def project(self, progress: Progress = silent) -> Project:
        data = self.data()
        settings = Settings(**self.settings).unfinished(data)
        rivals = [replace(settings, **changes).resolved(data) for changes in self.pinned]
        pins, axes = tuple(compare.run_all(data, rivals, progress)), first_axes(data)
        return Project(data, settings, axes, pins, note=self.note, is_example=True, generator=self.generator)

    def document(self, project: Project, title: str) -> Saved:
        return Saved(project, rect=self.rect, title=title, arrangement=self.arrangement)


def picture_name(name: str) -> str:
    """Of the example's file in the gallery, which `make gallery` draws."""
    return "-".join(re.findall(r"[a-z]+", name.lower().replace("'", ""))) + ".png"


def _generated(**recipe: Any) -> Callable[[], Dataset]:
    return partial(generate, Recipe(**recipe))


SUBJECTS: dict[str, dict[str, Example]] = {}  # in the order of a course
SUBJECTS["The perceptron"] = {
    "AND, by hand and then learnt": Example(
        "Make AND yourself: drag the line, or type weights under the neuron, until no point has a red ring. "
        "A bias of −1.5 with both weights at 1 works. Then spoil it, press Train, and watch the rule mend it.",
        partial(gate, "AND"),
        {"order": "file", "init": (-0.5, 1.0, -1.0)},
        hint="Drag the line until no point is wrong.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.NEURON), controls=("lr",), tool=Tool.MOVE),
    ),
    "OR, by hand and then learnt": Example(
        "This is AND's line. OR takes the same weights, 1 and 1, and only another bias: anything between −1 and 0. "
        "Type one under the neuron or drag the line, or press Train to let the rule find its own.",
        partial(gate, "OR"),
        {"order": "file", "init": (-1.5, 1.0, 1.0)},
        hint="Change only the bias.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.NEURON), controls=("lr",), tool=Tool.MOVE),
    ),
    "Hang Li's three points": Example(
        "Example 2.1 of Hang Li's Statistical Learning Methods. Press Step and check each line of the working. "
        "The updates fall on points 1, 3, 3, 3, 1, 3, 3, and end at x₁ + x₂ − 3 = 0.",
        samples.hang_li,
        {"order": "file"},
        hint="Step, and check each line by hand.",
        arrangement=Arrangement(controls=("lr",)),
    ),
    "Hang Li's dual form": Example(
        "The same points in the dual form: each α counts its point's mistakes, and sets its size. "
        "Unfold the Gram matrix, then press Step. The run ends at α = (2, 0, 5) and b = −3.",
        samples.hang_li,
        {"order": "file", "kernel": "linear"},
        hint="Watch each α count its mistakes.",
        arrangement=Arrangement(controls=("lr",)),
    ),
    "Raschka's mistakes per epoch": Example(
        "Setosa against versicolor, as in Raschka's Python Machine Learning. Press Train: the epochs make "
        "2, 2, 3, 2, 1 and 0 mistakes. " + SAMPLES["Iris"].credit,
        partial(samples.iris, [0, 2], species=2),
        {"order": "file", "scale": False, "tie": "positive", "lr": 0.2},
        hint="Train, and count down to none.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.CURVE), controls=("lr",), measure=Measure.MISTAKES),
    ),
    "XOR needs a product": Example(
        "Press Train: the line circles for ever, because no line separates XOR. "
        "Then click Try degree 2. With the product x₁·x₂ as a feature, the same rule converges.",
        partial(gate, "XOR"),
        {"order": "file", "epochs": 20, "init": (-0.25, 0.5, 0.5)},
        hint="See a line fail, then try degree 2.",
        arrangement=Arrangement(controls=("degree",)),
    ),
    "A narrow margin": Example(
        "These classes almost touch. Press Train and count the updates: there are over a hundred. "
        "Then choose Samples > Generate > Separable with a margin of 1, which takes fewer than ten.",
        _generated(shape="Separable", size=100, margin=0.02),
        hint="Count how many updates it takes.",
        arrangement=Arrangement(controls=("order",)),
    ),
    "The pocket on noisy data": Example(
        "The classes overlap. Press Train: the thin line of the current weights never settles. The pocket, drawn "
        "thick, keeps the best weights so far: its error never rises, and it ends below the last weights' error.",
        _generated(shape="Blobs", size=120, noise=0.7),
        {"keep": "pocket", "epochs": 30},
        hint="Compare the best line with the last.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.CURVE), controls=("keep",)),
    ),
    "Iris, all three species": Example(
        "An averaged perceptron learns from the petals of 120 flowers, and is scored on 30 hollow ones that it "
        "never saw. Press Train. It gets over 90% of them right. Click a cell of the confusion matrix to find its "
        "flowers. " + SAMPLES["Iris"].credit,
        partial(samples.iris, [2, 3]),
        {"keep": "average", "test_size": 0.2, "epochs": 100},
        hint="Train, then click a cell of the matrix.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.CONFUSION), controls=("model", "keep")),
    ),
}
SUBJECTS["Gradient descent"] = {
    "A rate too small, right and too large": Example(
        "Two runs are pinned: at a rate of 0.005 descent crawls, and at 1.3 each step overshoots further. "
        "Press Train to see 0.3 converge, and compare the three paths and curves.",
        samples.offset_line,
        {"lr": 0.3, "epochs": 100},
        ({"lr": 0.005}, {"lr": 1.3}),
        hint="Compare the paths of three rates.",
        arrangement=Arrangement(stage=(Pane.CURVE, Pane.CONTOURS), controls=("lr",)),
    ),
    "BGD against SGD": Example(
        "BGD is pinned: one smooth step for each pass over the points. Press Train for SGD at the same rate. "
        "It gets further in one epoch than BGD in twenty, but then jitters about the optimum and never settles.",
        samples.offset_line,
        {"method": "sgd", "lr": 0.03, "epochs": 30, "tol": 0.0},
        ({"method": "bgd"},),
        hint="See a smooth path and a jittery one.",
        arrangement=Arrangement(stage=(Pane.CURVE, Pane.CONTOURS), controls=("method", "lr"), by_epoch=True),
    ),
    "Why scaling matters": Example(
        "Areas near 100 make the loss a narrow valley. Press Train: after 1,000 epochs the line is still wrong. "
        "Then click Scale the features. The valley becomes a round bowl, and fewer than 100 updates reach its floor.",
        samples.houses,
        {"scale": False},
        hint="Turn a narrow valley into a bowl.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.CONTOURS), controls=("scale",)),
    ),
    "Momentum in a narrow valley": Example(
        "Plain descent is pinned: it zigzags across the valley, then crawls along it. Press Step and watch the "
        "gradient and the velocity add up. Then press Train: at the same rate, "
        "momentum needs under a quarter of the updates.",
        samples.valley,
        {"optimizer": "momentum", "momentum": 0.7, "lr": 0.2},
        ({"optimizer": "plain"},),
        hint="Step, and add up the arrows.",
        arrangement=Arrangement(stage=(Pane.CONTOURS,), controls=("optimizer", "momentum", "lr")),
    ),
}
SUBJECTS["Losses and penalties"] = {
    "Step against sigmoid": Example(
        "The pinned perceptron stopped at the first line with no mistake, close to a point. Press Train: "
        "the sigmoid keeps pushing, and leaves a wider gap. Hover over the points, and the neuron gives probabilities.",
        _generated(shape="Separable", size=40, margin=0.6, seed=7),
        {"model": "logistic", "l2": 0.01},
        ({"model": "perceptron"},),
        hint="Hover to read off probabilities.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.NEURON), controls=("model",)),
    ),
    "The perceptron's line against the SVM's": Example(
        "The pinned perceptron stopped at the first line with no mistake. Press Train: the SVM goes on to the middle "
        "of the gap, over three times as far from the nearest point. Only the ringed points pull on its line.",
        _generated(shape="Separable", size=40, margin=0.6, seed=7),
        {"model": "svm", "l2": 0.2},
        ({"model": "perceptron"},),
        hint="Watch the line move mid-gap.",
        arrangement=Arrangement(controls=("model", "l2")),
    ),
    "The lasso drops a feature": Example(
        "The pinned run has an L2 penalty, and keeps both weights. Press Train for L1. The dotted contour of the loss "
        "meets the penalty's diamond at a corner, where the weight of floor is exactly 0.",
        samples.rents,
        {"l1": 1.0, "lr": 0.2, "init": (6.0, 0.0, 0.5)},
        ({"l1": 0.0, "l2": 1.0},),
        hint="See the path end at a corner.",
        arrangement=Arrangement(stage=(Pane.CONTOURS,), controls=("l1", "l2")),
    ),
}
SUBJECTS["Generalisation"] = {
    "Overfitting": Example(
        "Twelve noisy points on a cubic train the fit, and the hollow ones test it. Drag Degree up: the training error "
        "falls to 0, but the test error is lowest at 3 and then climbs. At degree 11, drag L2 penalty to tame it.",
        samples.dozen,
        {"method": "newton"},
        hint="Drag the degree, and find the dip.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.CURVE), controls=("degree", "l2")),
    ),
    "Bias and variance": Example(
        "Each grey line is fitted to two fresh points of sin(πx), as in Abu-Mostafa's Learning From Data. Lines have a "
        "bias² of 0.21 and a variance near 1.69. Drag Degree to 0: constants have 0.50 and 0.25, so they do better.",
        lambda: replace(sine(2, seed=0), drawn=False),
        {"method": "newton", "scale": False},
        hint="See why a constant beats a line.",
        generator=Generator("sine", test_rows=0),
        rect=Rect(-1.05, 1.05, -2, 2),
        arrangement=Arrangement(controls=("degree", "l2")),
    ),
}
_SIGMOID_LAYERS = {"model": "linear", "hidden": (2,), "activation": "sigmoid", "output_activation": "sigmoid"}
_BY_HAND = _SIGMOID_LAYERS | {"method": "sgd", "optimizer": "plain", "scale": False}
_MAZUR = (0.35, 0.15, 0.2, 0.35, 0.25, 0.3, 0.6, 0.4, 0.45, 0.6, 0.5, 0.55)  # his starting weights
SUBJECTS["Networks"] = {
    "XOR from three threshold units": Example(
        "Units like McCulloch and Pitts's, set by hand: one hidden unit is OR, the other AND, and the output is OR but "
        "not AND. Click the edge from AND, whose weight is −2, and type 0: the network is then OR, with a point wrong.",
        partial(gate, "XOR"),
        {"hidden": (2,), "activation": "step", "init": (-0.5, 1.0, 1.0, -1.5, 1.0, 1.0, -0.5, 1.0, -2.0)},
        hint="Type a weight, and watch the regions.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.NEURON), controls=("activation",)),
    ),
    "XOR with two hidden units": Example(
        "No line separates XOR, but each hidden unit draws its own, and the output unit combines the two. "
        "Press Train: all four points end up right. Then press U, and Step through an update part by part.",
        partial(gate, "XOR"),
        {"hidden": (2,), "optimizer": "plain"},
        hint="See two lines combine.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.NEURON), controls=("hidden", "activation")),
    ),
    "Mazur's backpropagation by hand": Example(
        "The numbers of Matt Mazur's A Step by Step Backpropagation Example: one row, two sigmoid outputs and fixed "
        "biases. The loss starts at 0.298371109. Step through an update: his w5, from the first hidden unit to o1, "
        "goes from 0.4 to 0.35891648. After 10,000 updates the loss is 0.000035.",
        samples.mazur,
        _BY_HAND | {"fixed_bias": True, "init": _MAZUR, "lr": 0.5, "order": "file", "tol": 0.0, "epochs": 10_000},
        hint="Check one update against your own.",
        arrangement=Arrangement(page=Page.BACKPROPAGATION, selected_weight=7, stage=(Pane.NEURON,), controls=("lr",)),
    ),
    "Han and Kamber's one row": Example(
        "The backpropagation example of Han and Kamber's Data Mining: Concepts and Techniques. The output is 0.474, "
        "and should be 1. Press Step: the output's δ is −0.1312, which is their Err with the other sign, and its "
        "weights go from −0.3 and −0.2 to −0.261 and −0.138.",
        samples.han_and_kamber,
        _BY_HAND | {"init": (-0.4, 0.2, 0.4, -0.5, 0.2, -0.3, 0.1, 0.2, 0.1, -0.3, -0.2), "lr": 0.9},
        hint="Step once, and compare each weight.",
        arrangement=Arrangement(page=Page.BACKPROPAGATION, stage=(Pane.NEURON,), controls=("lr",)),
    ),
    "Why zeros fail": Example(
        "This network starts from all zeros. Press Step and look under Backward: every hidden δ is 0. "
        "Press Train, and the weights stay 0. Then click Start at random, and the same network learns every point.",
        _generated(shape="Circles"),
        {"hidden": (4,), "init": "zeros"},
        hint="Step, and see that nothing moves.",
        arrangement=Arrangement(controls=("init",)),
    ),
    "Linear units add nothing": Example(
        "Press Train: with two layers of linear units the boundary is still straight, since a weighted sum of weighted "
        "sums is one too. Then click Use tanh, and the same layers bend it round the moons.",
        _generated(shape="Moons"),
        {"hidden": (4, 4), "activation": "linear", "epochs": 200},
        hint="Train, then switch to tanh.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.NEURON), controls=("activation",)),
    ),
    "Vanishing gradients": Example(
        "Five layers of sigmoids, with the same network of ReLUs dashed. Press Train. Each sigmoid layer shrinks the "
        "gradient on its way back, so at first layer 1's is under a hundredth of the output's. ReLU's are far closer.",
        _generated(shape="Moons"),
        {"hidden": (6,) * 5, "activation": "sigmoid", "optimizer": "plain", "method": "bgd", "lr": 0.1, "epochs": 60},
        hint="Compare the first layer with the last.",
        arrangement=Arrangement(
            stage=(Pane.NEURON,), controls=("activation",), page=Page.GRADIENTS, compares_activations=True
        ),
    ),
    "A network memorises noise": Example(
        "A large network, and a few noisy points of which half are held out. Press Train: it gets every training point "
        "right, while the test loss turns and climbs. Then click Add an L2 penalty, which lowers the test loss.",
        _generated(shape="Moons", size=80, noise=1.1, seed=4),
        {"hidden": (16, 16), "test_size": 0.5, "method": "bgd", "epochs": 500},
        hint="Watch the test loss turn and climb.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.CURVE), controls=("l2",)),
    ),
}
SUBJECTS["Pictures"] = {
    "Handwritten digits": Example(
        "Press Step: a digit is added to the weights of its own class, and taken from those of the others. Then press "
        "Train, watch them form, and draw a digit on the pad. It reads over 90% of the test digits. "
        + SAMPLES["Digits"].credit,
        SAMPLES["Digits"].load,
        {"model": "logistic", "method": "sgd", "lr": 0.05, "test_size": 0.2, "epochs": 10},
        hint="Train, then draw your own.",
        arrangement=Arrangement(stage=(Pane.DATA, Pane.PAD), controls=("model", "hidden")),
    ),
}
EXAMPLES = {name: example for subject in SUBJECTS.values() for name, example in subject.items()}
