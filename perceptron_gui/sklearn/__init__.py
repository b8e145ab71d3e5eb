"""scikit-learn estimators over the same training as the window. Needs the `sklearn` extra.

The parameters are the settings of `perceptron_gui.train`. One that has no effect, such as `gamma` without the rbf
kernel, is ignored here, so that a grid search may cross them. Pickles name these classes, so they stay in this file.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.settings import DEFAULTS, Settings
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.sklearn.base import Classifier, Descent, Estimator, ProbabilityClassifier, Regressor

__all__ = [
    "SVM",
    "Adaline",
    "LinearRegression",
    "LogisticRegression",
    "NetworkClassifier",
    "NetworkRegressor",
    "Perceptron",
]


class _Linear(Estimator):
    """One weighted sum for each output."""

    def _fitted_weights(self) -> Floats:
        return np.column_stack([self.intercept_, np.atleast_2d(self.coef_)]).ravel()


class _LinearClassifier(_Linear):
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
class Perceptron(Classifier, _LinearClassifier):
    """The perceptron: plain, pocket or averaged, for any number of classes, with or without a kernel."""

    _model = "perceptron"

    tie: str = DEFAULTS.tie
    keep: str = DEFAULTS.keep
    kernel: str | None = DEFAULTS.kernel
    kernel_degree: int = DEFAULTS.kernel_degree
    gamma: float | None = DEFAULTS.gamma


@dataclass(kw_only=True, eq=False, repr=False)
class Adaline(Classifier, Descent, _LinearClassifier):
    """Least squares on labels of -1 and +1."""

    _model = "adaline"


@dataclass(kw_only=True, eq=False, repr=False)
class LogisticRegression(ProbabilityClassifier, Descent, _LinearClassifier):
    """Logistic regression; with more than two classes, softmax."""

    _model = "logistic"


@dataclass(kw_only=True, eq=False, repr=False)
class SVM(Classifier, Descent, _LinearClassifier):
    """The hinge loss; with more than two classes, each against the rest. `l2` is 1 / (C × rows)."""

    _model = "svm"


class LinearRegression(Regressor, Descent, _Linear):
    """Least squares by gradient descent; with `l1`, the lasso."""

    _model = "linear"

    def _publish(self) -> None:
        super()._publish()
        self.coef_, self.intercept_ = self._result.weights, self._result.bias


@dataclass(kw_only=True, eq=False, repr=False)
class _Network(Descent):
    """Hidden layers, trained by backpropagation."""

    hidden: int | Sequence[int] = (16,)
    activation: str = DEFAULTS.activation
    init: str | Sequence[float] = "random"
    optimizer: str = "adam"

    def _settings(self) -> Settings:
        settings = super()._settings()
        if not settings.hidden:
            raise InputError("hidden must give the units of at least one layer, such as (16,).")
        return settings

    @property
    def coefs_(self) -> list[Floats]:
        """(inputs, units) for each layer, as in scikit-learn's own networks. The first is in the data's units."""
        return [layer["weights"].T for layer in self._result.layers or ()]

    @property
    def intercepts_(self) -> list[Floats]:
        return [layer["bias"] for layer in self._result.layers or ()]

    def _fitted_weights(self) -> Floats:
        layers = zip(self.intercepts_, self.coefs_, strict=True)
        return np.concatenate([np.column_stack([bias, weights.T]).ravel() for bias, weights in layers])


@dataclass(kw_only=True, eq=False, repr=False)
class NetworkClassifier(_Network, ProbabilityClassifier):
    """A network on the log loss; with more than two classes, softmax."""

    _model = "logistic"


@dataclass(kw_only=True, eq=False, repr=False)
class NetworkRegressor(_Network, Regressor):
    """A network on the squared error."""

    _model = "linear"
