"""What the ROC plot shows, on screen and in a figure."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.evaluation import Ranking, rank
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Progress, number, silent
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import styles
from perceptron_gui.views.layers import Axis, Chart, Layer, Lines, Marks


class Rankings(NamedTuple):
    parts: dict[str, Ranking]  # "train" and, if rows are held out, "test"
    estimated: bool  # from a sample of the rows


def sampled(frame: Frame) -> Rankings:
    """From the scores that the frame already holds, which on small data are all of them. Quick at any size."""
    scores, y, held = frame.scores[:, 0], frame.data.values[frame.sample], frame.sample_is_test
    parts = {"train": ~held, "test": held} if frame.problem.test else {"train": ~held}
    return Rankings({name: Ranking.of(scores[at], y[at]) for name, at in parts.items()}, len(y) < len(frame.data))


def exact(frame: Frame, progress: Progress = silent) -> Rankings:
    """From every row, so do not call it on the GUI thread."""
    problem, model = frame.problem, frame.model
    assert model is not None
    parts = {"train": problem.train, "test": problem.test}
    return Rankings({name: rank(problem, model, rows, progress) for name, rows in parts.items() if rows}, False)


def chart(parts: dict[str, Ranking], model: Model | None) -> Chart:
    """A curve for each part of the rows that has both classes, with a dot at the model's threshold."""
    layers: list[Layer] = [Lines([np.array([[0.0, 0], [1, 1]])], styles.CHANCE, name="chance", listed=False)]
    curves = {name: ranking for name, ranking in parts.items() if ranking.auc is not None}
    for name, ranking in curves.items():
        layers.append(Lines([ranking.curve], styles.CURVES[name], name=f"{name}, AUC {area(ranking.auc)}", z=1))
    if model and curves:
        dots = np.vstack([operating_point(ranking, model) for ranking in curves.values()])
        layers.append(Marks(dots, styles.THRESHOLD_DOT, name=f"threshold {number(model.threshold_in_use, 6)}", z=2))
    return Chart(Rect(-0.04, 1.04, -0.05, 1.05), Axis("false positive rate"), Axis("true positive rate"), layers)


def operating_point(ranking: Ranking, model: Model) -> Floats:
    """(1, 2): the place on the curve of the model's threshold."""
    confusion = ranking.confusion(model)
    return np.asarray(confusion[:, 1] / confusion.sum(axis=1))[None]


def area(auc: float | None) -> str:
    """Only a perfect ranking is shown as 1."""
    return "–" if auc is None else f"{auc if auc == 1 else min(auc, 0.999):.3f}"
