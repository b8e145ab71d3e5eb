"""The way from the data's columns to the rule's inputs."""

from dataclasses import dataclass, replace

from perceptron_gui.core.data.dataset import check_magnitude
from perceptron_gui.core.features.transforms import Kernel, Scaling, expand, term_names
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Products, then scaling, then a kernel. It is fitted on the training rows, and travels with the weights."""

    degree: int = 1
    scaling: Scaling | None = None
    kernel: Kernel | None = None

    @staticmethod
    def fit(X: Floats, settings: Settings, earlier: "Pipeline | None" = None) -> "tuple[Pipeline, Floats]":
        """The pipeline for these training rows, and the rows after it.

        The scaling of an `earlier` pipeline is kept, so that the weights keep their meaning when the data is edited.
        """
        Z = expand(X, settings.degree)
        if settings.degree > 1:
            check_magnitude(Z, f"the degree-{settings.degree} features")
        scaling = earlier.scaling if earlier else None
        if settings.scale and not earlier:
            scaling = Scaling.fit(Z)
        Z = scaling.apply(Z) if scaling else Z
        if not settings.kernel:
            return Pipeline(settings.degree, scaling), Z
        kernel = Kernel(settings.kernel, settings.kernel_degree, settings.gamma or 1 / Z.shape[1], Z)
        similarities = kernel.apply(Z)
        check_magnitude(similarities, "the kernel matrix")
        return Pipeline(settings.degree, scaling, kernel), similarities

    def apply(self, X: Floats) -> Floats:
        """(rows, inputs): what the weights multiply."""
        Z = expand(X, self.degree)
        Z = self.scaling.apply(Z) if self.scaling else Z
        return self.kernel.apply(Z) if self.kernel else Z

    def term_names(self, features: tuple[str, ...]) -> list[str]:
        """A name for each column after the products."""
        return term_names(features, self.degree)

    def to_data_units(self, W: Floats) -> Floats:
        """(outputs, 1 + terms): the weights that give the same scores without the scaling."""
        return self.scaling.to_data_units(W) if self.scaling else W

    def from_data_units(self, W: Floats) -> Floats:
        return self.scaling.from_data_units(W) if self.scaling else W

    def unscaled(self) -> "Pipeline":
        """The pipeline that weights in the data's units need."""
        return replace(self, scaling=None, kernel=None)
