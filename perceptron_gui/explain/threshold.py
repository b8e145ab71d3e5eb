"""The threshold between two classes, in words."""

from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.text import quoted


def threshold_text(threshold: float) -> str:
    """With every digit, since 0.99999 is not 1."""
    return exact(threshold).replace("-", "−")


def threshold_rule(model: Model) -> str:
    assert model.classes
    measure = "its probability" if model.has_probabilities else "the score"
    side = "at least" if model.later_wins else "above"
    return f"{quoted(model.classes[1])} is predicted when {measure} is {side} {threshold_text(model.threshold_in_use)}."
