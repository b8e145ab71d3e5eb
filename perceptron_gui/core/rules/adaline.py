"""Adaline: linear regression on targets of −1 and +1. The sign of the score is the class."""

from dataclasses import replace

from perceptron_gui.core.rules import linear
from perceptron_gui.core.rules.loss import Targets

LOSS = replace(linear.LOSS, label="Adaline", targets=Targets.SIGNS)
