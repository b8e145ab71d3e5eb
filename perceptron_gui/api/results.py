"""What `train` and `load_weights` return."""

import warnings
from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.api.tables import new_rows
from perceptron_gui.core.data.dataset import Dataset, Label
from perceptron_gui.core.evaluation import full_score
from perceptron_gui.core.models.family import View
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.models.threshold import checked
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Floats, InputError, Ints, count, listing, quoted
from perceptron_gui.core.timeline import curve, mistakes
from perceptron_gui.core.timeline.run import Run, Stretch
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score, State
from perceptron_gui.core.training.trainer import first_state
from perceptron_gui.explain.baseline import extrapolation, shortfall
from perceptron_gui.explain.equation import equation
from perceptron_gui.explain.summary import result_lines, threshold_text
from perceptron_gui.explain.verdict import newton_hint, verdict
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.weights.stored import from_dict, to_dict
from perceptron_gui.files.weights.writers import save_weights
from perceptron_gui.session.project import Project

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Weights:
    """A trained model. `weights` and `bias` are in the data's own units.

    With more than two classes, or several `targets`, there is a row of weights and a bias for each. `weights` is None
    with a poly or rbf kernel, and both are None after divergence. A network has `layers` in their place: for each, a
    dict of its `bias` (one a unit) and its `weights` (a row a unit).
    """

    def __init__(self, model: Model, usable: bool = True) -> None:
        self._model, self._usable = model, usable
        self.features, self.target = list(model.features), model.target
        self.classes: list[Label] | None = None if model.classes is None else list(model.classes)
        W = (model.W[0] if len(model.W) == 1 else model.W) + 0.0
        bias = float(W[0]) if W.ndim == 1 else W[:, 0]
        self.bias: float | Floats | None = bias if usable and not model.hidden else None
        self.weights: Floats | None = W[..., 1:] if usable and model.weighs_terms else None

    @property
    def targets(self) -> list[str]:
        return list(self._model.targets)

    @property
    def layers(self) -> list[dict[str, Floats]] | None:
        if not self._usable or not self._model.hidden:
            return None
        return [{"bias": W[:, 0] + 0.0, "weights": W[:, 1:] + 0.0} for W in self._model.layers]

    def __getstate__(self) -> dict[str, Any]:
        """Plain values only, so that a pickle does not depend on where the classes inside live."""
        scores = {name: asdict(value) for name, value in vars(self).items() if isinstance(value, Score)}
        return vars(self) | scores | {"_model": to_dict(self._model)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        scores = {name: Score(**state[name]) for name in ("train", "test") if isinstance(state.get(name), dict)}
        stored = state["_model"]  # in the first release's pickles, an object of `core/model.py`
        vars(self).update(state, **scores, _model=from_dict(stored) if isinstance(stored, dict) else stored.current)

    def __repr__(self) -> str:
        return f"<Weights: {equation(self._model)}>"

    @property
    def threshold(self) -> float | None:
        """Between two classes, if one was chosen: a probability for logistic regression, and otherwise a score."""
        return self._model.threshold

    def scores(self, X: Any) -> Floats:
        """w·x + b for each row, or a quantity's prediction. Each output has a column; X's are matched by name."""
        scores = self._trained().scores(self._rows(X))
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any, *, threshold: float | None = None, warn: bool = True) -> NDArray[Any]:
        """The label, the quantity or the quantities of each row. A `threshold` takes the place of the weights' own.

        A curved model gives a warning for rows far outside its training range, unless `warn` is False.
        """
        model = self._trained()
        if threshold is not None:
            model = model.with_threshold(checked(threshold, model.settings, len(self.classes or ()), "threshold"))
        rows = self._rows(X)
        if warn and (caution := extrapolation(model, rows)):
            warnings.warn(caution, stacklevel=2)
        scores = model.scores(rows)
        if model.more_targets:
            return scores
        return scores[:, 0] if self.classes is None else np.array(self.classes)[model.decide(scores)]

    def probabilities(self, X: Any) -> Floats:
        """For logistic regression: a column for each class."""
        if not self._model.has_probabilities:
            raise InputError("Only logistic regression gives probabilities.")
        return self._model.probabilities(self._trained().scores(self._rows(X)))

    def save(self, path: PathLike) -> None:
        """Write the weights as .json, .csv, .npz or .py, by the suffix."""
        save_weights(self._trained(), path)

    def _trained(self) -> Model:
        if not self._usable:
            raise InputError("The run diverged, so it has no weights. Train again with a lower learning rate.")
        return self._model

    def _rows(self, X: Any) -> Floats:
        rows = new_rows(self._model, X)
        self._model.pipeline.check_terms(rows, self._model.features)
        return rows


class Result(Weights):
    """The weights, and how the run went.

    `outcome` is "converged", "limit" or "diverged", and `message` says so in a sentence. `train` and `test` have
    `rows`, `loss`, `data_loss` (without penalties), `baseline`, and `r2` or else `accuracy`, `precision`, `recall` and,
    for two classes, `auc`.
    `curve`, if it was asked for, maps names to arrays of equal length, and `mistakes` then has the perceptron's
    count for each epoch.
    """

    mistakes: Ints | None = None
    _run: tuple[Dataset, Settings, State] | None = None  # for `plot`. A pickle leaves this and the next out.
    _race: Project | None = None  # that it ran in

    def __init__(
        self,
        problem: Problem,
        state: State,
        samples: Floats | None,
        threshold: float | None = None,
        *,
        brief: bool = False,
    ) -> None:
        """`brief` leaves out the measures that cost more passes over the rows."""
        usable = state.outcome != "diverged"
        W = kept(problem, state) if usable else np.zeros(problem.size)
        super().__init__(problem.model(W).with_threshold(threshold), usable)
        self._run = None if brief else (problem.data, problem.settings, state)
        self.epochs, self.updates = state.epochs_begun, state.updates
        parts = {"train": problem.train, "test": problem.test}
        scores = {name: problem.score(W, rows) for name, rows in parts.items() if usable and rows}
        ending = verdict(problem, state, scores.get("train"))
        self.outcome, self.message = ending.outcome, f"{ending.text} {newton_hint(problem, state, ending)}".strip()
        self._pending: dict[str, Callable[[], Score]] = {}
        if brief or not usable:
            self.train, self.test = scores.get("train"), scores.get("test")
        else:
            for name, rows in parts.items():
                if rows:
                    self._pending[name] = full_score(problem, W, self._model, rows, scores[name])
            train, test = (scores["train"], scores.get("test")) if threshold is None else (self.train, self.test)
            if train and threshold is not None:
                self.message += f" At a threshold of {threshold_text(threshold)}, it misclassifies {train.wrong:,}."
            self.message = f"{self.message} {shortfall(problem, train, test)}".strip()
        if usable and problem.test and problem.test.unseen:
            fate = "Left out" if self.classes is None else "Counted as wrong"
            self.message += f" {fate}: {count(problem.test.unseen, 'test row')} with a value that training never saw."
        self.alpha = problem.alpha(W) if problem.kernel and usable else None
        self.curve: dict[str, Floats] | None = None
        if samples is not None:
            columns = {"update": curve.UPDATE, "epoch": curve.EPOCH, "loss": curve.LOSS, "test_loss": curve.TEST_LOSS}
            columns |= {"error": curve.WRONG, "test_error": curve.TEST_WRONG} if self.classes else {}
            names = [name for name in columns if problem.test or "test" not in name]
            self.curve = {name: samples[:, columns[name]].copy() for name in names}
            if View.MISTAKES in problem.views:
                tally = mistakes.count([Stretch(problem, first_state(problem), state)], thinned=False)
                self.mistakes = tally.until(state)[:, mistakes.COUNT].astype(np.int64)
                self.curve["mistakes"] = np.append(0.0, self.mistakes)[np.ceil(self.curve["epoch"]).astype(np.int64)]

    def plot(self, kind: str = "both") -> "Figure":
        """A matplotlib figure: the data and the error curve, or another kind that --plot-of takes.

        The run is replayed for it, which takes about as long as `train` with `curve=True`.
        """
        from perceptron_gui.figures.picture import KINDS, Page, picture_of
        from perceptron_gui.figures.saving import figure_of

        if kind not in (kinds := [each for each in KINDS if each != "race"]):
            raise InputError(f"There is no plot of {quoted(kind)}. The kinds are {listing(kinds, len(kinds))}.")
        page = Page(kind, dpi=100)
        return figure_of(picture_of(self._replayed(page.check_suits), None, None, self.threshold, kind), page)

    def _replayed(self, check: Callable[[Dataset, Settings], None] = lambda *_: None) -> Run:
        """Train again, this time with the curves that a figure needs."""
        if self._run is None:
            raise InputError("A copied or pickled result has no data to draw. Train again to plot it.")
        data, settings, end = self._run
        check(data, settings)
        (run := Run(Problem(data, settings))).finish()
        if not np.array_equal(run.state.parameters, end.parameters, equal_nan=True):
            raise InputError("The data has changed since this result was trained, so it cannot be drawn. Train again.")
        return run

    def __str__(self) -> str:
        return "\n".join([self.message, *(result_lines(self._model, self.train, self.test) if self.train else ())])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """What a notebook shows."""
        printer.text(str(self))

    @cached_property
    def train(self) -> Score | None:
        return self._pending.pop("train")()

    @cached_property
    def test(self) -> Score | None:
        return self._pending.pop("test")() if "test" in self._pending else None

    def __getstate__(self) -> dict[str, Any]:
        vars(self).update(train=self.train, test=self.test)  # which leaves nothing pending
        return {name: value for name, value in super().__getstate__().items() if name not in ("_run", "_race")}

    def __repr__(self) -> str:
        return f"<Result: {self.message}>"
