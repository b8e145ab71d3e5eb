"""The way from the data's columns to the rule's inputs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_gui.core.data.dataset import check_magnitude
from perceptron_gui.core.data.encoding import Encoding
from perceptron_gui.core.features.centring import round_centre, shift_matrix
from perceptron_gui.core.features.transforms import Kernel, Scaling, expand, term_names
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Encoding, centring, products, scaling, a kernel. Fitted on the training rows; saved with the weights."""

    degree: int = 1
    scaling: Scaling | None = None
    kernel: Kernel | None = None
    centre: Floats | None = None  # subtracted from the features before their products are formed
    encoding: Encoding | None = None  # comes first, and is applied where a table is read: `apply` takes its features

    @staticmethod
    def fit(X: Floats, settings: Settings, earlier: "Pipeline | None" = None) -> "tuple[Pipeline, Floats]":
        """The pipeline for these training rows, and the rows after it.

        An `earlier` pipeline gives the centre and scaling, so that the weights keep their meaning across an edit.
        """
        if settings.degree > 1:
            with np.errstate(over="ignore"):
                check_magnitude(np.abs(X).max(axis=1) ** settings.degree, f"the degree-{settings.degree} features")
        centre = earlier.centre if earlier else None
        if settings.centres and not earlier and (np.abs(X.mean(axis=0)) > X.std(axis=0)).any():
            centre = round_centre(X)
        Z = expand(X if centre is None else X - centre, settings.degree)
        scaling = earlier.scaling if earlier else None
        if settings.scale and not earlier:
            scaling = Scaling.fit(Z)
        Z = scaling.apply(Z) if scaling else Z
        if not settings.kernel:
            return Pipeline(settings.degree, scaling, None, centre), Z
        kernel = Kernel(settings.kernel, settings.kernel_degree, settings.gamma or 1 / Z.shape[1], Z)
        similarities = kernel.apply(Z)
        check_magnitude(similarities, "the kernel matrix")
        return Pipeline(settings.degree, scaling, kernel), similarities

    def apply(self, X: Floats) -> Floats:
        """(rows, inputs): what the weights multiply."""
        Z = expand(X if self.centre is None else X - self.centre, self.degree)
        Z = self.scaling.apply(Z) if self.scaling else Z
        return self.kernel.apply(Z) if self.kernel else Z

    def term_names(self, features: tuple[str, ...]) -> list[str]:
        """A name for each column after the products."""
        return term_names(features, self.degree)

    def to_data_units(self, W: Floats) -> Floats:
        """(outputs, 1 + terms): the weights that give the same scores without the centring and the scaling."""
        W = self.scaling.to_data_units(W) if self.scaling else W
        with np.errstate(over="ignore", invalid="ignore"):
            return W if self.centre is None else W @ self._uncentring

    @cached_property
    def _uncentring(self) -> Floats:
        assert self.centre is not None
        return shift_matrix(-self.centre, self.degree)

    def from_data_units(self, W: Floats) -> Floats:
        W = W if self.centre is None else W @ shift_matrix(self.centre, self.degree)
        return self.scaling.from_data_units(W) if self.scaling else W

    def unscaled(self) -> "Pipeline":
        """The pipeline that weights in the data's units need."""
        return replace(self, scaling=None, kernel=None, centre=None)
