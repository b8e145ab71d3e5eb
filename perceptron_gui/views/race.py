"""What the plots and the table of a race show. The screen, the figures and the command all draw from this."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.support import Floats, count, number, percent, shorten, vector
from perceptron_gui.core.support.text import r_squared
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score
from perceptron_gui.explain.summary import threshold_text
from perceptron_gui.session.racetrack import RaceFrame, Standing
from perceptron_gui.views import styles
from perceptron_gui.views.layers import Chart, Form, Layer, Lines, Marks, near, upright
from perceptron_gui.views.network.diagram import flat_weights
from perceptron_gui.views.series import CurveView, placed
from perceptron_gui.views.weights.paths import Pair, steady_rect, thinned

_DIFFERENCE = "first difference"
_MOST_POINTS = 240  # in each curve and each path
_OUTCOMES = {"": "running", "converged": "converged", "diverged": "diverged", "refused": "cannot be trained"}
_OUTCOMES |= {"ended": "ended"}


def usual_view(frame: RaceFrame) -> CurveView:
    """Errors for the perceptron, and where the models differ, since their losses do not compare."""
    models = {each.settings.model for each in _problems(frame)}
    errors = frame.start is not None and (frame.start.problem.objective is Objective.ERRORS or len(models) > 1)
    return CurveView(errors, frame.by_epoch)


def curves_chart(
    frame: RaceFrame, view: CurveView, *, steady: bool = False, right: float = 0, within: Chart | None = None
) -> Chart:
    """An animation draws each moment `within` the axes of the last."""
    lines = {at: line for at, each in enumerate(frame.standings) if (line := view.line(each.curve, _MOST_POINTS))}
    chart = within or view.axes(list(lines.values()), [], diverged=True, steady=steady, right=right)
    layers = _traces(frame, {at: placed(line, chart, 20) for at, line in lines.items()})
    if frame.first_difference is not None:
        layers.append(Lines(upright([frame.first_difference], chart.rect), styles.EDIT, name=_DIFFERENCE, listed=False))
    return chart._replace(layers=layers)


def path_layers(contours: "Contours", rect: Rect) -> list[Layer]:
    return _traces(contours.frame, {at: line for at, path in contours.paths.items() for line in near(path, rect)})


def _traces(frame: RaceFrame, lines: dict[int, Floats]) -> list[Layer]:
    """A line for each contender, with its marker at the end."""
    layers: list[Layer] = []
    line_styles = styles.contender_lines(len(frame.standings))
    for at, line in lines.items():
        layers.append(Lines([line], line_styles[at], Form.TRACE, name="contender", listed=False, z=1))
        layers.append(Marks(line[-1:], styles.CONTENDER_MARKERS[at], name="contender", listed=False, z=2))
    return layers


def keys(frame: RaceFrame) -> list[Layer]:
    """The legend of all the plots. A contender needs only its value, and a word if it came to grief."""
    layers: list[Layer] = []
    line_styles = styles.contender_lines(len(frame.standings))
    for each, line, marker in zip(frame.standings, line_styles, styles.CONTENDER_MARKERS, strict=False):
        failed = f" ({outcome_word(each)})" if each.outcome in ("diverged", "refused") else ""
        layers.append(Lines([], line, marker=marker, name=shorten(each.contender.name, 30) + failed))
    return layers + [Lines([], styles.EDIT, name=_DIFFERENCE)] * (frame.first_difference is not None)


def outcome_word(standing: Standing) -> str:
    stopped = "stalled" if standing.state and standing.state.outcome == "converged" else "reached the limit"
    return _OUTCOMES.get(standing.outcome, stopped)


def table(frame: RaceFrame) -> list[list[str]]:
    """The header, and then a row for each contender."""
    has_classes = frame.start is None or frame.start.data.classes is not None
    has_test = any(each.contender.problem and each.contender.problem.test for each in frame.standings)
    # Beside one another, losses with their penalties would make a larger penalty look like a worse fit.
    is_penalised = any(each.settings.is_penalised for each in _problems(frame))
    measures = ("Errors", "Test score") if has_classes else ("R²", "Test R²")
    rows = [[frame.race.title, "Updates", "Unpenalised loss" if is_penalised else "Loss", *measures, "Outcome"]]
    for each in frame.standings:
        train, test = each.train, each.test
        errors = f"{train.wrong:,} of {train.rows:,}" if train and has_classes else _quality(train)
        updates = f"{each.state.updates:,}" if each.state else ""
        loss = number(train.data_loss or 0) if train else ""
        rows.append([each.contender.name, updates, loss, errors, _quality(test), outcome_word(each)])
    rows = rows if has_test else [[*row[:4], row[5]] for row in rows]
    if len(set(automatic_rates(frame))) > 1 or (frame.race.setting == "lr" and automatic_rates(frame)):
        problems = (each.contender.problem for each in frame.standings)
        rates = ["Rate", *(number(each.schedule.first, 2) if each else "" for each in problems)]
        return [[row[0], rate, *row[1:]] for row, rate in zip(rows, rates, strict=True)]
    return rows


def weights(frame: RaceFrame) -> list[str]:
    """Beside a recording, a line for each run's. Both have as many digits as it takes to tell them apart."""
    shown = [(each.contender.name, flat_weights(each.model)) for each in frame.standings if each.model]
    digits = next((n for n in range(4, 10) if len({vector(values, n, 9) for _, values in shown}) > 1), 4)
    return [f"{name}, bias first: {vector(values, digits, 9)}" for name, values in shown]


def automatic_rates(frame: RaceFrame) -> list[float]:
    """The first rate of each contender that chooses its own."""
    return [each.schedule.first for each in _problems(frame) if each.settings.lr is None]


def _problems(frame: RaceFrame) -> list[Problem]:
    return [each.contender.problem for each in frame.standings if each.contender.problem]


def _quality(score: Score | None) -> str:
    if score and score.accuracy is not None:
        return percent(score.accuracy)
    return r_squared(score.r2, 3) if score and score.r2 is not None and score.r2 > -1e100 else ""


def summary(frame: RaceFrame) -> str:
    """How the race stands, in a sentence or two."""
    if frame.start is None:
        return f"No contender can be trained. {frame.standings[0].message}"
    if frame.race.recording and all(each.state for each in frame.standings):
        if frame.first_difference is None:
            return "Your weights agree with ours wherever they were recorded."
        return f"Your run first differs from ours at {frame.unit} {frame.first_difference:,}."
    words = [outcome_word(each) for each in frame.standings]
    tally = ", ".join(f"{words.count(word)} {word}" for word in dict.fromkeys(words))
    said = f"The race {'ended after' if frame.is_over else 'has run'} {count(frame.moment, frame.unit)}: {tally}."
    starters = [each.contender for each in frame.standings if each.contender.problem]
    for each in starters:
        if each.threshold is not None:
            whose = "" if all(other.threshold is not None for other in starters) else f" of {each.name}"
            return f"{said} The errors{whose} are counted at a threshold of {threshold_text(each.threshold)}."
    return said


@dataclass(frozen=True, eq=False)
class Contours:
    """The contenders' paths in the plane of two weights, over the loss of one of them."""

    frame: RaceFrame
    pair: Pair
    paths: dict[int, Floats]  # (n, 2), by the contender's place in the race
    in_view: Floats  # the points that the view should contain; a diverging path is allowed to leave it
    host: Standing  # whose loss it is: the lowest, since the other weights are best held near an optimum

    @staticmethod
    def of(frame: RaceFrame, pair: Pair) -> "Contours":
        """Needs a contender in `frame.on_contours`."""
        shown = {at: frame.standings[at] for at in frame.on_contours}
        paths = {at: _path(_before_escape(each), pair) for at, each in shown.items()}
        in_view = np.vstack([np.zeros((1, 2)), *(paths[at][: 1 if _runs_away(shown[at]) else None] for at in shown)])
        host = min(shown.values(), key=lambda each: each.train.loss if each.train else np.inf)
        return Contours(frame, pair, paths, in_view.clip(-1e12, 1e12), host)

    def view_rect(self, aspect: float, shown: Rect | None = None) -> Rect:
        """The range for the axes. The current one, `shown`, is kept while it suits, so that the axes stay steady."""
        return steady_rect(self.in_view, aspect, shown, 0.15 * (shown.top - shown.bottom) if shown else 0, 0.8)

    @property
    def problem(self) -> Problem:
        assert self.host.contender.problem
        return self.host.contender.problem

    @property
    def held(self) -> Floats:
        """The values of the weights that are not on an axis."""
        return self.host.state.parameters if self.host.state and self.host.model else self.problem.first_parameters()

    @property
    def caption(self) -> str:
        problem = self.problem
        measure = "Errors" if problem.objective is Objective.ERRORS else "Loss"
        whose = f"{measure} of the run with {self.frame.race.title} = {shorten(self.host.contender.name, 24)}"
        others = ", at its other weights" if problem.size > 2 else ""
        units = f", in {problem.settings.units} units" if problem.settings.scale else ""
        left_out = sum(each.state is not None for each in self.frame.standings) - len(self.paths)
        missing = f" Not shown: {count(left_out, 'run')} whose weights mean something else." if left_out else ""
        return f"{whose}{others}{units}.{missing}"


def _runs_away(standing: Standing) -> bool:
    first = standing.curve[0, curve.LOSS]
    return standing.train is None or bool(first and standing.train.loss > 20 * first)


def _before_escape(standing: Standing) -> Floats:
    """A run that diverges is drawn until it is far away. Its later swings would scribble over every other path."""
    losses = standing.curve[:, curve.LOSS]
    far = np.flatnonzero(losses > 100 * losses[0])
    return standing.curve[: far[0] + 1] if len(far) and losses[0] and _runs_away(standing) else standing.curve


def _path(samples: Floats, pair: Pair) -> Floats:
    path = thinned(samples, _MOST_POINTS)[:, [curve.PATH + at for at in pair]]
    return np.asarray(path[~np.isnan(path).any(axis=1)])
