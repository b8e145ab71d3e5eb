"""scikit-learn estimators over the same training as the window. Needs the `sklearn` extra.

The parameters are the settings of `perceptron_gui.train`. One that has no effect, such as `gamma` without the rbf
kernel, is ignored here, so that a grid search may cross them. Pickles name these classes, so they stay in this file.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.features.transforms import products
from perceptron_gui.core.settings import DEFAULTS, Settings
from perceptron_gui.core.support import Floats, InputError
from perceptron_gui.sklearn.base import Classifier, Descent, Estimator, ProbabilityClassifier, Regressor

__all__ = ["SVM", "Adaline", "LinearRegression", "LogisticRegression", "Perceptron"]
__all__ += ["NetworkClassifier", "NetworkRegressor"]


class _Linear(Estimator):
    """One weighted sum for each output."""

    @property
    def term_coef_(self) -> Floats:
        """A weight for each term, in the data's own units. A classifier has a row of them for each output."""
        if self._result.weights is None:
            raise AttributeError("There are no weights for the features with a poly or rbf kernel.")
        return np.atleast_2d(self._result.weights) if isinstance(self, Classifier) else self._result.weights

    @property
    def coef_(self) -> Floats:
        """A weight for each feature. scikit-learn takes it for that, so it does not exist if there are other terms."""
        if self._terms() is not None:
            raise AttributeError("coef_ does not exist with degree or terms. The weights are in term_coef_.")
        return self.term_coef_

    @property
    def feature_importances_(self) -> Floats:
        """For each feature, the length of the weights of the terms that it is in. RFE uses it if there is no coef_."""
        squares = (np.atleast_2d(self.term_coef_) ** 2).sum(axis=0)
        terms = self._terms() or [[at] for at in range(self.n_features_in_)]
        return np.sqrt([squares[[at in term for term in terms]].sum() for at in range(self.n_features_in_)])

    @property
    def intercept_(self) -> Floats | float | None:
        return np.array(self._result.bias, ndmin=1) if isinstance(self, Classifier) else self._result.bias

    def _terms(self) -> Sequence[Sequence[int]] | None:
        """The features in each term of the last fit. None if the terms are the features themselves."""
        pipeline = self._result._model.pipeline
        if pipeline.terms:
            return [[at for _, at, _ in term] for term in pipeline.terms]
        return products(self.n_features_in_, pipeline.degree) if pipeline.degree != 1 else None

    def _fitted_weights(self) -> Floats:
        return np.column_stack([np.array(self.intercept_, ndmin=1), np.atleast_2d(self.term_coef_)]).ravel()


@dataclass(kw_only=True, eq=False, repr=False)
class Perceptron(Classifier, _Linear):
    """The perceptron: plain, pocket or averaged, for any number of classes, with or without a kernel."""

    _model = "perceptron"

    tie: str = DEFAULTS.tie
    keep: str = DEFAULTS.keep
    kernel: str | None = DEFAULTS.kernel
    kernel_degree: int = DEFAULTS.kernel_degree
    gamma: float | None = DEFAULTS.gamma


@dataclass(kw_only=True, eq=False, repr=False)
class Adaline(Classifier, Descent, _Linear):
    """Least squares on labels of -1 and +1."""

    _model = "adaline"

    output_activation: str = DEFAULTS.output_activation


@dataclass(kw_only=True, eq=False, repr=False)
class LogisticRegression(ProbabilityClassifier, Descent, _Linear):
    """Logistic regression; with more than two classes, softmax."""

    _model = "logistic"

    multiclass: str = DEFAULTS.multiclass


@dataclass(kw_only=True, eq=False, repr=False)
class SVM(Classifier, Descent, _Linear):
    """The hinge loss; with more than two classes, each against the rest. `l2` is 1 / (C × rows)."""

    _model = "svm"


@dataclass(kw_only=True, eq=False, repr=False)
class LinearRegression(Regressor, Descent, _Linear):
    """Least squares; with `l1`, the lasso."""

    _model = "linear"

    output_activation: str = DEFAULTS.output_activation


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

    multiclass: str = DEFAULTS.multiclass


@dataclass(kw_only=True, eq=False, repr=False)
class NetworkRegressor(_Network, Regressor):
    """A network on the squared error."""

    _model = "linear"

    output_activation: str = DEFAULTS.output_activation
