"""What the data plot shows. The screen and the exported figure both draw this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.geometry import boundaries
from perceptron_gui.core.geometry.boundaries import Plane, Rect, Shapes
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Bools, Floats, Ints, count, quoted
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.styles import class_rgb
from perceptron_gui.views.ticks import Scale, scale_of


@dataclass(frozen=True, eq=False)
class Scene:
    """The points and the model, projected onto two axes.

    There are two projections. The slice plots two features, and holds the others at their means. The score view plots
    each point's score, which takes every feature into account.
    """

    data: Dataset
    plane: Plane
    frame: Frame | None = None  # if given, it must be from a run on `data`
    by_score: bool = False  # the score view, rather than the slice

    @property
    def model(self) -> Model | None:
        return self.frame.model if self.frame and self.frame.has_weights else None

    @cached_property
    def rows(self) -> Ints | None:
        """The indices of the rows that are shown, or None if all are. The score view shows a sample of large data."""
        return self.frame.sample if self.by_score and self.frame else None

    @cached_property
    def xy(self) -> tuple[Floats, Floats]:
        """The x and y coordinates of each row that is shown."""
        if not (self.by_score and self.frame):
            return self.data.column(self.plane.axes[0]), self.data.column(self.plane.axes[1])
        frame = self.frame
        if self.data.classes is None:
            return frame.scores[:, 0], self.data.values[frame.sample]
        assert frame.across is not None
        if frame.scores.shape[1] == 1:
            return frame.across, frame.scores[:, 0]
        # With several classes, plot the score of the point's own class minus the best of the others.
        own = self.data.values[frame.sample][:, None] == np.arange(frame.scores.shape[1])
        return frame.across, frame.scores[own] - np.where(own, -np.inf, frame.scores).max(axis=1)

    def places(self, rows: Ints) -> Floats:
        """The (n, 2) coordinates of these rows of the data, leaving out any that are not shown."""
        at = rows if self.rows is None else np.flatnonzero(np.isin(self.rows, rows))
        return np.column_stack([self.xy[0][at], self.xy[1][at]])

    def features_of(self, row: int) -> Floats:
        """A row as the model sees it, with its gaps filled from the run's training rows."""
        return np.asarray((self.frame.problem.X if self.frame else self.data.X)[row])

    def codes(self, at: Ints) -> Ints:
        """The class of each point, or 0 in regression. `at` indexes `xy`."""
        rows = at if self.rows is None else self.rows[at]
        return self.data.values[rows].astype(np.int64) if self.data.classes else np.zeros(len(at), np.int64)

    @property
    def sizes_by_alpha(self) -> bool:
        """Whether the model has a weight for each training point, which the point's size then shows."""
        return bool(self.frame and not self.frame.problem.family.has_own_weights and self.frame.has_weights)

    @property
    def importance(self) -> Floats | None:
        """With a kernel, each shown row's alpha as a share of the largest. Otherwise None."""
        if self.frame is None or not self.sizes_by_alpha:
            return None
        problem, alpha = self.frame.problem, np.zeros(len(self.data))
        alpha[problem.train.index] = problem.alpha(self.frame.kept)
        alpha /= alpha.max() or 1
        return alpha if self.rows is None else alpha[self.rows]

    @property
    def held_out(self) -> Ints | None:
        """The sorted ids of the test rows, or None if there are none."""
        if not (self.frame and self.frame.problem.test):
            return None
        from_file = self.frame.data.test_ids
        return self.frame.problem.split.held_out if from_file is None else from_file

    def hollow(self, held_out: Ints | None, at: Ints) -> Bools:
        """Whether each point is a test row, and so has a hollow marker. `at` indexes `xy`."""
        if held_out is None:
            return np.zeros(len(at), bool)
        ids = self.data.ids[at if self.rows is None else self.rows[at]]
        return np.asarray(held_out[np.searchsorted(held_out, ids).clip(max=len(held_out) - 1)] == ids)

    @property
    def labels(self) -> tuple[str, str]:
        data = self.data
        if not self.by_score:
            x, y = (each.name if (each := data.inputs.input_of(axis)) else data.target for axis in self.plane.axes)
            return x, y
        if data.classes is None:
            return f"predicted {data.target}", f"actual {data.target}"
        if len(data.classes) > 2:
            return "main direction of the features", "own score − best rival's score"
        straight = self.model and self.model.straight
        return "spread along the boundary" if straight else "main direction of the features", "score"

    @property
    def scales(self) -> tuple[Scale | None, Scale | None]:
        """For each axis, how it is marked if it shows a category or dates."""
        if self.by_score or self.data.encoding is None:
            return None, None
        x, y = (scale_of(self.data.encoding, axis) for axis in self.plane.axes)
        return x, y

    @property
    def caption(self) -> str:
        which = f"Of {len(self.data.targets)} targets, this is {quoted(self.data.target)}. "
        return (which * bool(self.data.more_targets) + self._how_to_read).strip()

    @property
    def _how_to_read(self) -> str:
        if not self.by_score:
            hidden = count(self.plane.hidden, "other feature")
            return f"The line is a slice, with {hidden} held at the mean." if self.plane.hidden and self.model else ""
        shown = len(self.xy[0])
        part = f" {shown:,} of {len(self.data):,} points are shown." if shown < len(self.data) else ""
        if self.data.classes is None:
            return f"A perfect fit would lie on the line.{self._features_used}{part}"
        if len(self.data.classes) > 2:
            return f"Points below the line are misclassified.{self._features_used}{part}"
        return f"A point's side of the line is its prediction.{self._features_used}{part}"

    @property
    def _features_used(self) -> str:
        """A sentence, where the weights show it. L1, or a choice of terms, can leave features out."""
        line = self.model.line if self.model else None
        if line is None:
            return ""
        used, every = int(line[:, 1:].any(axis=0).sum()), len(self.data.features)
        return " All features count." if used == every else f" Features with a weight: {used:,} of {every:,}."

    def bounds(self) -> Rect:
        """A range for the axes that contains every point."""
        x, y = self.xy
        if self.by_score and self.data.classes is None:
            x = y = np.concatenate([x, y])
        elif self.by_score:
            y = np.append(y, 0.0)
        elif 0 < len(x) <= 10 and self.data.classes:
            # In a textbook exercise the first boundaries pass near the origin, so include it if it is close.
            x, y = (np.append(v, 0.0) if np.abs(v).max() <= 3 * np.ptp(v) else v for v in (x, y))
            return Rect.around(x, y, 0.3)
        return Rect.around(x, y)

    def shapes(self, rect: Rect) -> Shapes:
        """The model's boundary or fitted line, and the region of each class unless `shading` shows it."""
        if self.model is None:
            return Shapes()
        if not self.by_score:
            return boundaries.shapes(self.model, self.plane, rect, filled=not self.model.has_probabilities)
        if self.data.classes is None:
            return Shapes(boundaries.segment(np.array([0.0, 1, -1]), rect.corners))
        level = float(np.clip(0, rect.bottom, rect.top))
        halves = {0: [rect._replace(top=level).corners], 1: [rect._replace(bottom=level).corners]}
        line = boundaries.segment(np.array([0.0, 0, 1]), rect.corners)
        return Shapes(line, halves if len(self.data.classes) == 2 else {})

    def outline(self, model: Model | None, rect: Rect) -> list[Floats]:
        """The boundary of another model, such as a pinned one. Empty if it cannot be drawn in this view."""
        if model is None or self.by_score or len(model.features) != len(self.data.features):
            return []
        is_same_task = (model.classes is None) == (self.data.classes is None)
        return boundaries.outline(model, self.plane, rect) if is_same_task else []

    def threshold_line(self, threshold: float, rect: Rect) -> list[Floats]:
        """Where the prediction changes at this threshold, for two classes."""
        if self.model is None or len(self.data.names) != 2:
            return []
        cut = self.model.with_threshold(threshold).cut
        if self.by_score:
            return boundaries.segment(np.array([-cut, 0, 1]), rect.corners)
        return boundaries.level_lines(self.model, self.plane, rect, cut)

    def shading(self, rect: Rect) -> NDArray[np.uint8] | None:
        """For logistic regression, an RGBA image (bottom row first) that is stronger where a class is more probable."""
        model = self.model
        if model is None or not model.has_probabilities or self.by_score:
            return None
        scores = boundaries.grid_scores(model, self.plane, rect, 96)[2]
        scores = np.where(np.isnan(scores), 0, scores)  # no score, no colour
        if scores.shape[2] == 1:  # the same in a few quick steps, since 2p − 1 is tanh(a / 2)
            image = np.array([[*class_rgb(code), 0] for code in (0, 1)], np.uint8).take(scores[:, :, 0] > 0, axis=0)
            image[:, :, 3] = 70 * np.tanh(np.minimum(np.abs(scores[:, :, 0]), 10).astype(np.float32) / 2)
            return np.asarray(image)
        p = model.probabilities(scores.reshape(-1, scores.shape[2]))
        even = 1 / p.shape[1]
        colours = np.array([[*class_rgb(code), 0] for code in range(p.shape[1])], np.uint8)
        image = colours.take(p.argmax(axis=1), axis=0)
        image[:, 3] = 70 * (np.asfortranarray(p).max(axis=1) - even) / (1 - even)  # NumPy is slow along short rows
        return np.asarray(image).reshape(*scores.shape[:2], 4)

    def residuals(self, rect: Rect) -> Floats:
        """For regression, (n, 2, 2) segments from each sample to its prediction."""
        if self.model is None or self.frame is None or self.data.classes is not None:
            return np.empty((0, 2, 2))
        starts = self.places(self.frame.sample)
        height = rect.top - rect.bottom
        ends = np.column_stack([starts[:, 0], self.frame.scores[:, 0].clip(rect.bottom - height, rect.top + height)])
        return np.stack([starts, ends], axis=1)

    def slice_misleads(self) -> bool:
        """Whether the slice gives a false picture of the model.

        It does if it classifies over a tenth of the points differently from the full model or, in regression, if its
        mean squared difference from the full model is over a tenth of the target's variance.
        """
        model, frame = self.model, self.frame
        if model is None or frame is None or not self.plane.hidden:
            return False
        x, y = (self.data.column(axis)[frame.sample] for axis in self.plane.axes)
        sliced = model.scores(self.plane.lift(x, y))
        if model.classes is None:
            return bool(((sliced - frame.scores)[:, 0] ** 2).mean() > 0.1 * y.var())
        return bool((model.decide(sliced) != model.decide(frame.scores)).mean() > 0.1)
