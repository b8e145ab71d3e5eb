"""What every trained model answers. A model is frozen and uses NumPy alone, so any thread may use it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from perceptron_gui.core.data.dataset import Label
from perceptron_gui.core.data.encoding import Encoding, Input, Origin
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.transforms import Kernel
from perceptron_gui.core.models.family import KERNEL, LINEAR, NETWORK, Family
from perceptron_gui.core.models.threshold import as_score, is_probability, usual
from perceptron_gui.core.rules.loss import decide
from perceptron_gui.core.rules.network.activations import ACTIVATIONS, Activation
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import ROUNDING, Floats, Ints
from perceptron_gui.core.support.arrays import ONE_ROUNDING, affine, pieces
from perceptron_gui.core.support.text import subscript


class Centred(NamedTuple):
    """The same scores, from the terms of x − centre."""

    centre: Floats
    W: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """A weighted sum of the pipeline's outputs. With a kernel those are similarities, and the weights are α y.

    In a network the `hidden` layers come between, and W is the output layer.
    """

    W: Floats  # (outputs, 1 + inputs), bias first
    pipeline: Pipeline
    features: tuple[str, ...]
    target: str
    classes: tuple[Label, ...] | None
    settings: Settings
    # Where W would lose the scores' digits to cancellation, they come from this.
    centred: Centred | None = None
    samples: Floats | None = None  # some training rows, on which a printed equation is checked; not saved
    threshold: float | None = None  # between two classes, if the user chose one; see `threshold.py`
    hidden: tuple[Floats, ...] = ()  # each (units, 1 + inputs), bias first
    origin: Origin | None = None
    # The training rows' medians, if they had no gaps and no encoding. Finding them is slow, and seldom needed.
    medians: Callable[[], list[float]] | None = None
    # Each feature's lowest and highest training value, (features, 2). None in weights that were saved without them.
    ranges: Callable[[], Floats] | None = None
    more_targets: tuple[str, ...] = ()  # of several quantities, those after `target`

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target, *self.more_targets)

    @property
    def output_names(self) -> tuple[str, ...]:
        """As the data's."""
        return tuple(map(str, self.classes)) if self.classes and self.outputs > 1 else self.targets

    @property
    def layers(self) -> tuple[Floats, ...]:
        return (*self.hidden, self.W)

    @property
    def activation(self) -> Activation:
        return ACTIVATIONS[self.settings.activation]

    @property
    def squash(self) -> Activation | None:
        """What turns a sum into the predicted quantity. Classes need none, since it would not change their order."""
        return self.settings.loss.squash if self.classes is None else None

    @property
    def family(self) -> Family:
        """A linear kernel is trained as a kernel, but gives a linear model."""
        return NETWORK if self.hidden else KERNEL if self.kernel else LINEAR

    @property
    def weighs_terms(self) -> bool:
        """Whether each of W's weights belongs to one of `terms`."""
        return self.family is LINEAR

    @property
    def outputs(self) -> int:
        """One for two classes, and otherwise one for each class or quantity."""
        return len(self.W)

    @property
    def kernel(self) -> Kernel | None:
        """Only a curved one: the linear kernel is folded into the weights."""
        return self.pipeline.kernel

    @property
    def line(self) -> Floats | None:
        """(outputs, 1 + features) in the data's units, if the scores are linear in the features."""
        if not self.weighs_terms or not self.pipeline.is_linear or self.squash:
            return None
        if not self.pipeline.terms:
            return self.W
        line = np.zeros((self.outputs, 1 + len(self.features)))
        line[:, [0, *(1 + term[0].feature for term in self.pipeline.terms)]] = self.W
        return line

    @property
    def straight(self) -> bool:
        return self.line is not None

    @cached_property
    def terms(self) -> list[str]:
        """What each weight of the first layer multiplies. Not meaningful with a kernel."""
        return self.pipeline.term_names(self.features)

    @cached_property
    def encoding(self) -> Encoding:
        """The columns that a table needs, and how they become the features."""
        return self.pipeline.encoding or Encoding.of_numbers(self.features)

    @cached_property
    def recipe(self) -> Encoding:
        """`encoding` with a value for every gap that can be filled. It may pass over the training rows."""
        if self.medians is None:
            return self.encoding
        pairs = zip(self.features, self.medians(), strict=True)
        return Encoding(tuple(Input(name, fill=median) for name, median in pairs), "median")

    def numbered(self) -> Self:
        """With the features called x₁, x₂ and so on, where their names are too long to show."""
        features = tuple(f"x{subscript(at + 1)}" for at in range(len(self.features)))
        return replace(self, features=features, target="y")

    def inputs(self, X: Floats) -> Floats:
        """(rows, inputs): what W multiplies."""
        return self.layer_inputs(X)[-1]

    def layer_inputs(self, X: Floats) -> list[Floats]:
        """The terms, and then each hidden layer's outputs."""
        inputs = [self.pipeline.apply(X)]
        with np.errstate(over="ignore", invalid="ignore"):
            for W in self.hidden:
                inputs.append(self.activation.output(inputs[-1] @ W[:, 1:].T + W[:, 0]))
        return inputs

    @property
    def scoring_weights(self) -> Floats:
        """Those that the scores come from: the centred form's if there is one, and otherwise W."""
        return self.centred.W if self.centred else self.W

    def scores(self, X: Floats) -> Floats:
        """(rows, outputs). For a quantity they are the predictions."""
        return self.squash.output(self.sums(X)) if self.squash else self.sums(X)

    def sums(self, X: Floats) -> Floats:
        """(rows, outputs): each output's w·x + b."""
        scores = np.empty((len(X), self.outputs))
        W = self.scoring_weights
        for part in pieces(len(X), sum(layer.shape[1] for layer in self.layers)):
            rows = X[part] - self.centred.centre if self.centred else X[part]
            scores[part] = affine(self.inputs(rows), W[:, 1:], W[:, 0], self.rounding)
        return scores

    @property
    def rounding(self) -> float:
        """A score this small beside its terms is 0. A quantity has no ties, so there it is as small as can be."""
        return ONE_ROUNDING if self.classes is None else ROUNDING

    def with_threshold(self, threshold: float | None) -> Self:
        """Only a model of two classes takes it."""
        threshold = threshold if len(self.classes or ()) == 2 else None
        return self if threshold == self.threshold else replace(self, threshold=threshold)

    @property
    def threshold_in_use(self) -> float:
        return usual(self.settings) if self.threshold is None else self.threshold

    @property
    def cut(self) -> float:
        """The score at which the prediction changes from one of two classes to the other."""
        return as_score(self.threshold_in_use, self.settings)

    @property
    def later_wins(self) -> bool:
        """Whether a tie goes to the later class."""
        return self.settings.tie == "positive"

    def decide(self, scores: Floats) -> Ints:
        return decide(scores - self.cut, self.later_wins)

    @property
    def has_probabilities(self) -> bool:
        return is_probability(self.settings)

    def probabilities(self, scores: Floats) -> Floats:
        """(rows, classes)."""
        link = self.settings.loss.probabilities
        assert link
        return link(scores)
