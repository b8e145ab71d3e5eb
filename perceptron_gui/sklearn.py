"""scikit-learn estimators over the same training as the window. Needs the `sklearn` extra.

The parameters are the settings of `perceptron_gui.train`. One that has no effect, such as `gamma` without the rbf
kernel, is ignored here, so that a grid search may cross them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from perceptron_gui.api.inputs import as_dataset
from perceptron_gui.api.results import Result
from perceptron_gui.core.settings import DEFAULTS, Settings
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.trainer import Trainer, first_state

__all__ = ["Adaline", "LinearRegression", "LogisticRegression", "Perceptron"]


@dataclass(kw_only=True, eq=False, repr=False)
class _Estimator(BaseEstimator):
    _model: ClassVar[str]

    method: str | None = DEFAULTS.method
    batch_size: int = DEFAULTS.batch_size
    lr: float | str = "auto"
    epochs: int = DEFAULTS.epochs
    max_updates: int | None = DEFAULTS.max_updates
    order: str = DEFAULTS.order
    seed: int = DEFAULTS.seed
    init: str | Sequence[float] = "zeros"
    scale: bool = True
    reduction: str = DEFAULTS.reduction
    degree: int = DEFAULTS.degree
    centre: str = DEFAULTS.centre

    def _train(self, X: Floats, y: NDArray[Any]) -> Self:
        data = as_dataset(X, y, None, self._model)
        problem = Problem(data, Settings.of({"model": self._model, **self.get_params()}).resolved(data))
        start = first_state(problem)
        result = Result(problem, Trainer(problem, start).finish(start), None, brief=True)
        if result.outcome == "diverged":
            raise InputError(result.message)
        self._result, self.outcome_ = result, result.outcome
        self.n_iter_, self.n_updates_ = result.epochs, result.updates
        return self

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

    def _rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False, dtype=np.float64))


class _Classifier(ClassifierMixin, _Estimator):
    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._train(X, codes)

    def decision_function(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self._result.scores(rows)

    def predict(self, X: Any) -> NDArray[Any]:
        rows = self._rows(X)
        return np.asarray(self.classes_[self._result.predict(rows)])

    @property
    def coef_(self) -> Floats:
        """In the data's own units."""
        if self._result.weights is None:
            raise AttributeError("coef_ does not exist with a poly or rbf kernel.")
        return np.atleast_2d(self._result.weights)

    @property
    def intercept_(self) -> Floats:
        return np.array(self._result.bias, ndmin=1)


@dataclass(kw_only=True, eq=False, repr=False)
class _Descent(_Estimator):
    tol: float | None = DEFAULTS.tol
    l2: float = DEFAULTS.l2


@dataclass(kw_only=True, eq=False, repr=False)
class Perceptron(_Classifier):
    """The perceptron: plain, pocket or averaged, for any number of classes, with or without a kernel."""

    _model = "perceptron"

    tie: str = DEFAULTS.tie
    keep: str = DEFAULTS.keep
    kernel: str | None = DEFAULTS.kernel
    kernel_degree: int = DEFAULTS.kernel_degree
    gamma: float | None = DEFAULTS.gamma


class Adaline(_Classifier, _Descent):
    """Least squares on labels of -1 and +1."""

    _model = "adaline"


class LogisticRegression(_Classifier, _Descent):
    """Logistic regression; with more than two classes, softmax."""

    _model = "logistic"

    def predict_proba(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self._result.probabilities(rows)


class LinearRegression(RegressorMixin, _Descent):
    """Least squares by gradient descent."""

    _model = "linear"

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self._train(X, y.astype(np.float64))
        self.coef_, self.intercept_ = self._result.weights, self._result.bias
        return self

    def predict(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self._result.scores(rows)
