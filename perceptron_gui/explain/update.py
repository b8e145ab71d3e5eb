"""The working that each family gives for one update."""

from perceptron_gui.core.models.family import KERNEL, LINEAR, NETWORK
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.explain.backpropagation import explain_network
from perceptron_gui.explain.explanation import Explanation
from perceptron_gui.explain.solving import explain_solved
from perceptron_gui.explain.working import explain_one_layer

_EXPLAINERS = {LINEAR: explain_one_layer, KERNEL: explain_one_layer, NETWORK: explain_network}


def explain(step: Step) -> Explanation:
    """It passes over the batch, so do not call it on the GUI thread."""
    return explain_solved(step) if step.solver else _EXPLAINERS[step.problem.family](step)
