"""The learning rules. Start with `perceptron.py`, then `descent.py`, which every other model is trained by.

A model is a file here that defines `LOSS`, and an optimiser is a file in `optimizers/` that defines `OPTIMIZER`.
Naming the file below adds it to the window, the command and the API.
"""

from importlib import import_module

from perceptron_gui.core.rules import one_vs_rest, squashed
from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer

_MODELS = ["perceptron", "adaline", "logistic", "svm", "linear"]
_OPTIMIZERS = ["plain", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]

LOSSES: dict[str, Loss] = {name: import_module(f"{__name__}.{name}").LOSS for name in _MODELS}
# What takes the place of a model's loss, by the model and the choice of --output-activation or --multiclass.
VARIANTS = squashed.LOSSES | {("logistic", "one-vs-rest"): one_vs_rest.LOSS}
OPTIMIZERS: dict[str, Optimizer] = {
    name: import_module(f"{__name__}.optimizers.{name}").OPTIMIZER for name in _OPTIMIZERS
}


def predicts_quantity(model: str | None) -> bool:
    return model is not None and LOSSES[model].predicts_quantity
