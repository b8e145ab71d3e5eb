"""What the estimators share. It sees a model's weights only as flat parameters.

An estimator is a `Classifier` or a `Regressor`, mostly also a `Descent`, with a `_model` and `_fitted_weights`. Each
field that it adds is passed on as the setting of that name.
"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self, TypedDict

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from perceptron_gui.api.results import Result
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.targets import check_class_count
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.transforms import Scaling
from perceptron_gui.core.settings import DEFAULTS, SPECS, Settings, check_method, parse, with_finish
from perceptron_gui.core.support import Floats, InputError, listing, quoted
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import Trainer, first_state

ClassWeight = str | Mapping[Any, float] | None
_HEAVIEST = 1e50  # so that a weighted sum of squares can be held


@dataclass(kw_only=True, eq=False, repr=False)
class Estimator(BaseEstimator):
    _model: ClassVar[str]

    method: str | None = DEFAULTS.method
    batch_size: int = DEFAULTS.batch_size
    lr: float | str = "auto"
    epochs: int = DEFAULTS.epochs
    finish: bool | None = DEFAULTS.finish
    max_updates: int | None = DEFAULTS.max_updates
    order: str = DEFAULTS.order
    seed: int = DEFAULTS.seed
    init: str | Sequence[float] = "zeros"
    scale: bool = True
    scaling: str = "standard"
    reduction: str = DEFAULTS.reduction
    degree: int = DEFAULTS.degree
    terms: str | Sequence[str] | None = DEFAULTS.terms
    centre: str = DEFAULTS.centre
    fit_intercept: bool = DEFAULTS.bias
    fixed_bias: bool = DEFAULTS.fixed_bias
    warm_start: bool = False

    def _fitted_weights(self) -> Floats:
        """The last fit's weights as the `init` setting takes them."""
        raise NotImplementedError

    def _class_weights(self, data: Dataset, counts: Floats | None) -> Floats | None:
        return None

    def __sklearn_is_fitted__(self) -> bool:
        return "_result" in vars(self)

    def _has_no_kernel(self) -> bool:
        """A kernel's weights belong to its training rows, so cannot go on with others."""
        return getattr(self, "kernel", None) is None

    def _goes_on(self, partial: bool) -> bool:
        """Whether this call starts from the last one's weights. If not, they are forgotten."""
        if not ((partial or self.warm_start) and self._has_no_kernel()):
            for name in ("_result", "_place"):
                self.__dict__.pop(name, None)
        return self.__sklearn_is_fitted__()

    def _train(self, data: Dataset, sample_weight: Any, partial: bool) -> Self:
        """To the end, or if `partial` for one more epoch."""
        asked = self._settings()
        settings = replace(asked, finish=asked.finish and not partial).resolved(data)
        check_method(asked, settings)
        if settings.terms and hasattr(self, "feature_names_in_"):
            data = replace(data, features=tuple(self.feature_names_in_))
        problem, start = self._prepared(data, settings, sample_weights(sample_weight, len(data)), partial)
        end = Trainer(problem, start).finish(start)
        result = Result(problem, end, None, brief=True)
        if result.outcome == "diverged":
            raise InputError(result.message)
        self._result, self._place = result, _place_of(settings, problem.pipeline, end)
        self.outcome_, self.n_iter_, self.n_updates_ = result.outcome, result.epochs, result.updates
        if result.outcome == "limit" and problem.settings.tol != 0 and settings.epochs and not partial:
            warnings.warn(result.message, ConvergenceWarning, stacklevel=4)
        return self

    def _settings(self) -> Settings:
        given = self.get_params()
        for name in ("warm_start", "class_weight"):
            given.pop(name, None)
        bias = parse("bias", given.pop("fit_intercept"), "fit_intercept")
        usual: dict[str, Any] = {each.name: each.default for each in fields(self)}
        chosen = {name: value for name, value in given.items() if not np.array_equal(value, usual.get(name, ()))}
        return Settings.of(given | {"model": self._model, "bias": bias, "finish": with_finish(chosen)["finish"]})

    def _prepared(
        self, data: Dataset, settings: Settings, counts: Floats | None, partial: bool
    ) -> tuple[Problem, State]:
        """Row i counts `counts[i]` times."""
        if counts is not None and not counts.all():
            data, counts = data.without(np.flatnonzero(counts == 0)), counts[counts > 0]
        fits_one_batch = bool(settings.hidden) and settings.method == "minibatch" and len(data) <= settings.batch_size
        is_one_mean = (settings.method in ("bgd", "newton") or fits_one_batch) and settings.reduction == "mean"
        if counts is not None and is_one_mean:
            counts = counts / counts.mean()  # which gives the mean over the repeated rows
        weights = self._class_weights(data, counts)
        if counts is not None:
            weights = counts if weights is None else counts * weights

        place: Place | None = vars(self).get("_place")
        if partial and settings.has_threshold_units:
            raise InputError("A step has no gradient, so partial_fit cannot train it.")
        if partial and place and all(getattr(settings, name) == value for name, value in place["settings"].items()):
            settings = replace(settings, epochs=State(**place["state"]).epochs_begun + 1, max_updates=None, tol=0.0)
            # `Pipeline.fit` makes the other parts from the settings.
            fitted = Pipeline(scaling=Scaling(*place["scaling"]) if place["scaling"] else None, centre=place["centre"])
            problem = Problem(data, settings, None, fitted, weights, is_part=True)
            return problem, _state_at(place, problem)

        if partial:
            settings = replace(settings, epochs=1, max_updates=None, tol=0.0)
        if is_warm := self.__sklearn_is_fitted__():
            settings = replace(settings, init=tuple(self._fitted_weights().tolist()))
        pipeline = None if counts is None else Pipeline.fit(data.X, data.features, settings, weights=counts)[0]
        problem = Problem(data, settings, None, pipeline, weights, is_part=partial)
        try:
            return problem, first_state(problem)
        except InputError:
            if is_warm:
                raise InputError("The last fit's weights do not suit these parameters. Fit a clone instead.") from None
            raise

    def __getstate__(self) -> dict[str, Any]:
        """Plain values only, so that a pickle does not depend on where the classes inside live."""
        state = dict(super().__getstate__())
        return state | {"_result": self._result.__getstate__()} if "_result" in state else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if isinstance(state.get("_result"), dict):
            result = Result.__new__(Result)
            result.__setstate__(state["_result"])
            state = state | {"_result": result}
        super().__setstate__(state)

    def _scores(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self._result.scores(rows)

    def _rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False, dtype=np.float64))


@dataclass(kw_only=True, eq=False, repr=False)
class Descent(Estimator):
    tol: float | None = DEFAULTS.tol
    l2: float = DEFAULTS.l2
    l1: float = DEFAULTS.l1
    optimizer: str = DEFAULTS.optimizer
    momentum: float = DEFAULTS.momentum
    schedule: str = DEFAULTS.schedule


class Regressor(RegressorMixin, Estimator):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._fit(X, y, sample_weight, partial=False)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """One more epoch, over these rows. The first call fixes the scaling."""
        return self._fit(X, y, sample_weight, partial=True)

    def _fit(self, X: Any, y: Any, sample_weight: Any, partial: bool) -> Self:
        X, y = validate_data(self, X, y, reset=not self._goes_on(partial), dtype=np.float64, y_numeric=True)
        return self._train(as_dataset(X, y.astype(np.float64), None, self._model), sample_weight, partial)

    def predict(self, X: Any) -> Floats:
        return self._scores(X)


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(ClassifierMixin, Estimator):
    class_weight: ClassWeight = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._fit(X, y, None, sample_weight, partial=False)

    @available_if(Estimator._has_no_kernel)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """One more epoch, over these rows. The first call lists all the `classes`, and fixes the scaling."""
        if classes is None and not self.__sklearn_is_fitted__():
            raise InputError("classes must be passed on the first call to partial_fit.")
        if self.class_weight == "balanced":
            raise InputError('partial_fit sees too few rows for class_weight="balanced". Give a dict of weights.')
        return self._fit(X, y, classes, sample_weight, partial=True)

    def _fit(self, X: Any, y: Any, classes: Any, sample_weight: Any, partial: bool) -> Self:
        goes_on = self._goes_on(partial)
        X, y = validate_data(self, X, y, reset=not goes_on, dtype=np.float64)
        check_classification_targets(y)
        classes = classes if partial else y
        if not goes_on:
            self.classes_: NDArray[Any] = np.unique(classes)
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"The classes are not those of the last fit: {self._class_names()}.")
        if partial and not (known := np.isin(y, self.classes_)).all():
            raise InputError(f"y holds {y[~known].tolist()[0]!r}, but the classes are {self._class_names()}.")
        if len(self.classes_) < 2:
            raise InputError(f"There is one class, {self._class_names()}, but training needs two classes.")
        check_class_count(len(self.classes_), "y")
        data = as_dataset(X, np.searchsorted(self.classes_, y), None, "linear")  # the codes as they are
        return self._train(replace(data, classes=tuple(range(len(self.classes_)))), sample_weight, partial)

    def _class_names(self) -> str:
        return listing([repr(label) for label in self.classes_.tolist()], 6)

    def _class_weights(self, data: Dataset, counts: Floats | None) -> Floats | None:
        return class_weights(self.class_weight, self.classes_, data.values, counts)

    def decision_function(self, X: Any) -> Floats:
        return self._scores(X)

    def predict(self, X: Any) -> NDArray[Any]:
        rows = self._rows(X)
        return np.asarray(self.classes_[self._result.predict(rows, warn=False)])


class ProbabilityClassifier(Classifier):
    """For the log loss."""

    def predict_proba(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self._result.probabilities(rows)

    def predict_log_proba(self, X: Any) -> Floats:
        """From the scores, so it stays finite where a probability rounds to 0."""
        scores = self._scores(X)
        if scores.ndim > 1 and not self._result._model.settings.loss.joint_slopes:  # a sigmoid for each class
            scores = -np.logaddexp(0, -scores)
        scores = np.column_stack([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores
        return np.asarray(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


class Place(TypedDict):
    """What `partial_fit` needs of the last call. Plain values only, since it is pickled with the estimator."""

    settings: dict[str, Any]  # those that cannot change during a run
    state: dict[str, Any]
    scaling: tuple[Floats, Floats] | None
    centre: Floats | None


def _place_of(settings: Settings, pipeline: Pipeline, state: State) -> Place:
    fixed = {name: getattr(settings, name) for name, spec in SPECS.items() if spec.restarts}
    scaling = (pipeline.scaling.mean, pipeline.scaling.deviation) if pipeline.scaling else None
    return Place(settings=fixed, state=state._asdict(), scaling=scaling, centre=pipeline.centre)


def _state_at(place: Place, problem: Problem) -> State:
    """At the start of an epoch over the problem's rows."""
    state = State(**place["state"])
    state = state._replace(outcome=None, epoch=state.epochs_begun, position=0, finish_from=0)
    if problem.settings.keep == "last":  # a finished fit may have kept an average in reserve
        return state._replace(store=None)
    if problem.settings.keep == "pocket" and state.store is not None:  # its errors were counted on other rows
        return state._replace(store_count=int(problem.measure(state.store[None], problem.train)[0, 1]))
    return state


def sample_weights(given: Any, rows: int) -> Floats | None:
    if given is None:
        return None
    given = np.full(rows, given) if np.isscalar(given) else given
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InputError(f"sample_weight must have one value for each of {rows:,} rows; its shape is {weights.shape}.")
    return _checked(weights, "sample_weight")


def class_weights(given: ClassWeight, classes: NDArray[Any], codes: Floats, counts: Floats | None) -> Floats | None:
    """The weight of each row's class. Row i counts `counts[i]` times towards the size of its class."""
    if given is None:
        return None
    own = codes.astype(np.int64)
    if isinstance(given, str) and given == "balanced":
        sizes = np.bincount(own, counts)
        return np.asarray(sizes.sum() / (np.count_nonzero(sizes) * sizes[own]))
    if not isinstance(given, Mapping):
        raise InputError(f'class_weight must be "balanced", a dict from class to weight, or None, not {quoted(given)}.')
    labels = classes.tolist()
    # A fold may lack a class, so a spare key is taken for a slip only if some class has none.
    if (spare := [key for key in given if key not in labels]) and any(label not in given for label in labels):
        names = listing([repr(label) for label in labels], 6)
        raise InputError(f"class_weight names {spare[0]!r}, but the classes are {names}.")
    return _checked(np.array([given.get(label, 1.0) for label in labels], np.float64), "class_weight")[own]


def _checked(weights: Floats, name: str) -> Floats:
    if not ((weights >= 0) & (weights <= _HEAVIEST)).all():
        raise InputError(f"Each value of {name} must be from 0 to {_HEAVIEST:g}.")
    if not weights.any():
        raise InputError(f"Every value of {name} is zero, so there is nothing to learn from.")
    return weights
