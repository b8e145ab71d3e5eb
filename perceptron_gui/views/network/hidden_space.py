"""The points as the last hidden layer sees them. There the output layer is a linear model, with a straight boundary."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.geometry import boundaries
from perceptron_gui.core.geometry.boundaries import Plane, Rect, Shapes
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import data_plot, styles
from perceptron_gui.views.layers import Axis, Chart, Lines

MESH = styles.LineStyle(styles.MUTED, 0.8, alpha=70)
_RANGES = {"tanh": Rect(-1.15, 1.15, -1.15, 1.15), **dict.fromkeys(("sigmoid", "step"), Rect(-0.08, 1.08, -0.08, 1.08))}
_MESH_LINES, _MESH_POINTS = 9, 25


@dataclass(frozen=True, eq=False)
class HiddenSpace:
    places: Floats  # (n, 2), for the rows in the frame's `sample`
    chart: Chart
    has_mesh: bool  # a square grid over the data, as the layers have bent it
    sentences: list[str]  # of the caption

    @staticmethod
    def of(frame: Frame) -> "HiddenSpace":
        """For a network that tells classes apart."""
        model = frame.model
        assert model
        X, codes = frame.problem.X[frame.sample], frame.data.values[frame.sample].astype(np.int64)
        H, units = _outputs(model, X), len(model.hidden[-1])
        project: Callable[[Floats], Floats] | None = None  # if places depend on the hidden outputs alone
        W, said = model.W, ["Here the boundary is straight."]
        if units == 1:
            places, labels = np.column_stack([H, codes]), ("the last layer's unit", "class")
        elif units == 2:
            places, labels, project = H, ("the last layer's unit 1", "unit 2"), np.asarray
        elif model.outputs == 1:
            project = _score_and_rest(H, model.W[0])
            places, labels, W = project(H), ("spread along the boundary", "score"), np.array([[0.0, 0, 1]])
            said = [f"All {units} units count: a point's side of the line is its prediction."]
        else:
            own = codes[:, None] == np.arange(model.outputs)
            lead = frame.scores[own] - np.where(own, -np.inf, frame.scores).max(axis=1)
            places, W = np.column_stack([H @ _main_direction(H), lead]), np.array([[0.0, 0, 1]])
            labels = "main direction of the last layer", "own score − best rival's"
            said = ["Points below the line are misclassified."]
        rect = _RANGES.get(model.settings.activation) if units == 2 else None
        rect = rect or _steady_rect(places if units <= 2 else np.vstack([places, (places[0, 0], 0)]))
        names = ("h1", "h2")[:units]
        output_layer = replace(model, W=W, hidden=(), pipeline=Pipeline(), features=names)
        shapes = boundaries.shapes(output_layer, Plane((0, 1), np.zeros(len(names))), rect)
        if len(W) < model.outputs:  # the two sides are right and wrong, and not classes
            shapes = Shapes(shapes.lines)
        mesh = []
        if project and X.shape[1] == 2:
            mesh = list(project(_outputs(model, _square_grid(X))).reshape(-1, _MESH_POINTS, 2))
            said += ["The mesh is the plane, bent by the layers."] if units == 2 else []
        if len(X) < len(frame.data):
            said.append(f"{len(X):,} of {len(frame.data):,} points are shown.")
        held, classes = frame.sample_is_test, frame.data.names
        layers = [
            *data_plot.class_keys(classes, set()),
            *([data_plot.TEST_KEY] if frame.problem.test else []),
            *data_plot.regions(shapes.regions, classes),
            *data_plot.by_marker(places, codes, held, styles.point_sizes(len(X)), classes),
            Lines(mesh, MESH, name="the plane", listed=False, z=1),
            Lines(shapes.lines, styles.BOUNDARY, name="boundary", z=20),
        ]
        return HiddenSpace(places, Chart(rect, Axis(labels[0]), Axis(labels[1]), layers), bool(mesh), said)


def _outputs(model: Model, X: Floats) -> Floats:
    return np.nan_to_num(model.inputs(X)).clip(-1e100, 1e100)


def _main_direction(H: Floats) -> Floats:
    """The direction in which the rows are most spread."""
    centred = H - H.mean(axis=0)
    main = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    return np.asarray(main if main.sum() >= 0 else -main)  # or the picture would flip at random


def _score_and_rest(H: Floats, weights: Floats) -> Callable[[Floats], Floats]:
    """A projection onto the direction of most spread that the score does not show, and onto the score."""
    normal = weights[1:] / (np.abs(weights[1:]).max() or 1)
    main = _main_direction(H - np.outer(H @ normal, normal) / (normal @ normal or 1))
    return lambda rows: np.column_stack([rows @ main, rows @ weights[1:] + weights[0]])


def _square_grid(X: Floats) -> Floats:
    """The points of each line in turn."""
    few, many = np.meshgrid(np.linspace(0, 1, _MESH_LINES), np.linspace(0, 1, _MESH_POINTS), indexing="ij")
    shares = np.column_stack([few.ravel(), many.ravel()])
    return np.asarray(X.min(axis=0) + np.ptp(X, axis=0) * np.vstack([shares, shares[:, ::-1]]))


def _steady_rect(places: Floats) -> Rect:
    """Around the points, with its sides rounded outwards so that the axes do not move at every update."""
    spans = np.reshape(Rect.around(places[:, 0], places[:, 1]), (2, 2))
    steps = 2 ** np.floor(np.log2(np.maximum(np.diff(spans)[:, 0], 1e-6) / 3))
    (left, bottom), (right, top) = np.floor(spans[:, 0] / steps) * steps, np.ceil(spans[:, 1] / steps) * steps
    return Rect(float(left), float(right), float(bottom), float(top))
