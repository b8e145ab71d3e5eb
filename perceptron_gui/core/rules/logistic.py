"""Logistic regression, and softmax for more than two classes: the loss is −log of the right class's probability."""

import math

import numpy as np

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.loss import Loss, LossTerms, Symbols, Targets
from perceptron_gui.core.support import Floats


def terms(a: Floats, t: Floats) -> LossTerms:
    # log(1 + eᵃ) makes p the sigmoid, and log Σ eᵃ makes it the softmax.
    log_total = np.logaddexp(0, a) if a.shape[1] == 1 else np.logaddexp.reduce(a, axis=1, keepdims=True)
    p = np.exp(a - log_total)
    slope = np.where(t == 1, np.expm1(a - log_total), p)  # p − t, still exact where p is nearly 1
    return LossTerms(output=p, slope=slope, loss=log_total[:, 0] - (t * a).sum(axis=1))


def probabilities(scores: Floats) -> Floats:
    if scores.shape[1] == 1:
        scores = np.column_stack([np.zeros(len(scores)), scores])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@inlined
def slope_and_loss(a: float, t: float) -> tuple[float, float]:
    # Written so that exp never overflows, and the loss stays exact where the sigmoid rounds to 0 or 1.
    sign = 2 * t - 1
    small = math.exp(-abs(a))
    probability_of_error = (small if sign * a > 0 else 1.0) / (1 + small)
    return -sign * probability_of_error, max(-sign * a, 0.0) + math.log1p(small)


@inlined
def softmax_slopes(a: Floats, own: int) -> float:
    top, total = a[0], 0.0
    for k in range(1, len(a)):
        top = max(top, a[k])
    shortfall: float = top - a[own]
    for k in range(len(a)):
        a[k] = math.exp(a[k] - top)
        total += a[k]
    for k in range(len(a)):
        a[k] = a[k] / total - (1.0 if k == own else 0.0)
    return shortfall + math.log(total)


LOSS = Loss(
    label="Logistic",
    targets=Targets.ZERO_ONE,
    symbols=Symbols(
        slope="(p − t)",
        target="t",
        output="The probabilities p are compared with t = 0 or 1",
        sentence="a = {a} and p = {link}(a) = {output}, so p − t = {slope}.",
        link=("σ", "softmax"),
    ),
    terms=terms,
    slope_and_loss=slope_and_loss,
    joint_slopes=softmax_slopes,
    curvature=(0.25, 0.5),
    final_curvature=0.02,  # near the optimum most rows are confident, and hardly bend the loss
    optimum="log loss",
    bounded_slope=True,
    probabilities=probabilities,
)
