"""The way from the data's columns to the rule's inputs."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_gui.core.data.dataset import check_magnitude
from perceptron_gui.core.data.encoding import Encoding
from perceptron_gui.core.features import terms as chosen
from perceptron_gui.core.features import transforms
from perceptron_gui.core.features.terms import Factor, Term
from perceptron_gui.core.features.transforms import Kernel, Scaling
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Floats, InputError, limits, number


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Encoding, centring, products, scaling, a kernel. Fitted on the training rows; saved with the weights."""

    degree: int = 1
    scaling: Scaling | None = None
    kernel: Kernel | None = None
    centre: Floats | None = None  # subtracted from the features before their products are formed
    encoding: Encoding | None = None  # comes first, and is applied where a table is read: `apply` takes its features
    terms: tuple[Term, ...] | None = None  # chosen ones, in place of the products

    @staticmethod
    def fit(
        X: Floats,
        features: tuple[str, ...],
        settings: Settings,
        earlier: "Pipeline | None" = None,
        weights: Floats | None = None,
    ) -> "tuple[Pipeline, Floats]":
        """The pipeline for these training rows, and the rows after it.

        An `earlier` pipeline gives the centre and scaling, so that the weights keep their meaning across an edit.
        `weights` says how many times each row counts in the scaling.
        """
        if settings.degree != 1 or settings.terms or not settings.scale:  # as in `apply`
            X = np.asarray(X, np.float64)
        if settings.degree > 1:
            with np.errstate(over="ignore"):
                check_magnitude(np.abs(X).max(axis=1) ** settings.degree, f"the degree-{settings.degree} features")
        centre = earlier.centre if earlier else None
        if settings.centres and not earlier and (np.abs(X.mean(axis=0)) > X.std(axis=0)).any():
            centre = transforms.round_centre(X)
        terms = earlier.terms if earlier else None
        if settings.terms and not terms:
            terms = chosen.parse(settings.terms, features)
        unscaled = Pipeline(settings.degree, centre=centre, terms=terms)
        unscaled.check_terms(X, features)
        Z = unscaled.apply(X) if terms or settings.degree != 1 else X
        scaling = earlier.scaling if earlier else None
        if settings.scale and not earlier:
            fit = {"min-max": Scaling.min_max, "shared": Scaling.shared}.get(settings.scaling)
            scaling = fit(Z) if fit else Scaling.fit(Z, weights)
            scaling = scaling if settings.learns_bias else scaling.uncentred()
        Z = scaling.apply(Z) if scaling else Z
        if not settings.kernel:
            return replace(unscaled, scaling=scaling), Z
        kernel = Kernel(settings.kernel, settings.kernel_degree, settings.gamma or 1 / Z.shape[1], Z)
        similarities = kernel.apply(Z)
        check_magnitude(similarities, "the kernel matrix")
        return replace(unscaled, scaling=scaling, kernel=kernel), similarities

    def apply(self, X: Floats) -> Floats:
        """(rows, inputs): what the weights multiply."""
        if self.degree != 1 or self.terms or not self.scaling:  # scaling converts bytes as it goes
            X = np.asarray(X, np.float64)
        if self.terms:
            Z = chosen.values(self.terms, X)
        else:
            Z = transforms.expand(X if self.centre is None else X - self.centre, self.degree)
        Z = self.scaling.apply(Z) if self.scaling else Z
        return self.kernel.apply(Z) if self.kernel else Z

    def term_names(self, features: tuple[str, ...]) -> list[str]:
        """A name for each column after the products."""
        if self.degree == 1 and not self.terms:
            return list(features)
        return [chosen.name(term, features) or "1" for term in self.factors(len(features))]

    def term_count(self, features: int) -> int:
        return len(self.terms) if self.terms else transforms.term_count(features, self.degree)

    def factors(self, features: int) -> list[Term]:
        """What each column is a product of."""
        if self.terms:
            return list(self.terms)
        powers = map(Counter, transforms.products(features, self.degree))
        return [tuple(Factor("", feature, power) for feature, power in each.items()) for each in powers]

    @property
    def is_linear(self) -> bool:
        """Whether each term is just a feature."""
        return self.degree == 1 and all(term == (Factor("", term[0].feature, 1),) for term in self.terms or ())

    def check_terms(self, X: Floats, features: tuple[str, ...]) -> None:
        """Refuse rows on which a chosen term has no value."""
        if self.terms and len(X) * len(self.terms) > limits.EXPANDED_CELLS:
            raise InputError(f"These terms would make over {limits.EXPANDED_CELLS:,} numbers. Choose fewer.")
        for term in self.terms or ():
            for part in [*((factor,) for factor in term if factor.function), term]:
                value = chosen.values([part], np.asarray(X, np.float64))[:, 0]
                if len(bad := np.flatnonzero(~(np.abs(value) <= limits.MAGNITUDE))):
                    function, feature, _ = part[0]
                    fault = "has no value" if len(part) == 1 and function in ("log", "sqrt") else "is too large"
                    raise InputError(
                        f"The term {chosen.name(part, features)} {fault} where {features[feature]} is "
                        f"{number(X[bad[0], feature])}. Choose other terms, or leave such rows out."
                    )

    def to_data_units(self, W: Floats) -> Floats:
        """(outputs, 1 + terms): the weights that give the same scores without the centring and the scaling."""
        W = self.scaling.to_data_units(W) if self.scaling else W
        with np.errstate(over="ignore", invalid="ignore"):
            return W if self.centre is None else W @ self._uncentring

    @cached_property
    def _uncentring(self) -> Floats:
        assert self.centre is not None
        return transforms.shift_matrix(-self.centre, self.degree)

    def from_data_units(self, W: Floats) -> Floats:
        W = W if self.centre is None else W @ transforms.shift_matrix(self.centre, self.degree)
        return self.scaling.from_data_units(W) if self.scaling else W

    def unscaled(self) -> "Pipeline":
        """The pipeline that weights in the data's units need."""
        return replace(self, scaling=None, kernel=None, centre=None)
