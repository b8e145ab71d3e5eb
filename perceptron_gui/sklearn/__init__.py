"""scikit-learn estimators over the same training as the window. Needs the `sklearn` extra.

The parameters are the settings of `perceptron_gui.train`. One that has no effect, such as `gamma` without the rbf
kernel, is ignored here, so that a grid search may cross them. Pickles name these classes, so they stay in this file.
"""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.settings import DEFAULTS
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.sklearn.base import Classifier, Descent, Estimator, ProbabilityClassifier, Regressor

__all__ = ["SVM", "Adaline", "LinearRegression", "LogisticRegression", "Perceptron"]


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
