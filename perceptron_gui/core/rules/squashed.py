"""Squared loss on a sigmoid or tanh output: the loss is (o − t)² / 2, where o = f(a). Its slope is the delta rule's.

The slope has the factor f′(a), so it fades where the output is saturated, even on the wrong side. The loss therefore
has plateaus, and may have several valleys.
"""

import math
from dataclasses import replace

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.loss import Loss, LossTerms, Symbols, Targets
from perceptron_gui.core.rules.network.activations import ACTIVATIONS
from perceptron_gui.core.support import Floats


@inlined
def sigmoid_slope_and_loss(a: float, t: float) -> tuple[float, float]:
    o = (1 + math.tanh(a / 2)) / 2
    return (o - t) * (o * (1 - o)), (o - t) * (o - t) / 2


@inlined
def tanh_slope_and_loss(a: float, t: float) -> tuple[float, float]:
    o = math.tanh(a)
    return (o - t) * (1 - o * o), (o - t) * (o - t) / 2


def _losses(name: str, class_targets: Targets, curvature: float) -> dict[tuple[str, str], Loss]:
    f = ACTIVATIONS[name]

    def terms(a: Floats, t: Floats) -> LossTerms:
        o = f.output(a)
        return LossTerms(output=o, slope=(o - t) * f.slope(o), loss=((o - t) ** 2 / 2).sum(axis=1))

    loss = Loss(
        label=f"Regression with a {name} output",
        targets=Targets.QUANTITY,
        symbols=Symbols(
            slope="(o − t) " + f.slope_symbols.replace("h", "o"),
            target="t",
            output=f"The outputs o = {f.symbol}(w·x + b) are compared with t",
            sentence="a = {a} and o = {link}(a) = {output}, so {symbol} = {slope}.",
            link=(f.symbol, f.symbol),
        ),
        terms=terms,
        slope_and_loss=sigmoid_slope_and_loss if name == "sigmoid" else tanh_slope_and_loss,
        curvature=(curvature, curvature),
        final_curvature=curvature / 12,
        bounded_slope=True,
        squash=f,
    )
    adaline = replace(loss, label=f"Adaline with a {name} output", targets=class_targets)
    return {("linear", name): loss, ("adaline", name): adaline}


# By the model and its output's activation.
LOSSES = _losses("sigmoid", Targets.ZERO_ONE, curvature=0.078) | _losses("tanh", Targets.SIGNS, curvature=1.24)
