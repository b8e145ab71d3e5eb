"""Logistic regression with a sigmoid for each class, which tells it from the rest. The loss sums their log losses."""

from dataclasses import replace

import numpy as np

from perceptron_gui.core.rules import logistic
from perceptron_gui.core.rules.loss import LossTerms
from perceptron_gui.core.support import Floats


def terms(a: Floats, t: Floats) -> LossTerms:
    p, slope, loss = (each.reshape(a.shape) for each in logistic.terms(a.reshape(-1, 1), t.reshape(-1, 1)))
    return LossTerms(output=p, slope=slope, loss=loss.sum(axis=1))


def probabilities(scores: Floats) -> Floats:
    """The sigmoids, divided by their sum."""
    return logistic.probabilities(scores if scores.shape[1] == 1 else -np.logaddexp(0, -scores))


LOSS = replace(
    logistic.LOSS,
    label="Logistic (one vs rest)",
    symbols=logistic.LOSS.symbols._replace(link=("σ", "σ")),
    terms=terms,
    joint_slopes=None,
    curvature=(0.25, 0.25),
    probabilities=probabilities,
)
