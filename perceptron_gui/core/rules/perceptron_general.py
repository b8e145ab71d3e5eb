"""For any batch and classes: a mistaken row is added to its own class, and taken from the rival that beat it."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.jit.rows import UNWEIGHTED
from perceptron_gui.core.rules.loss import decide
from perceptron_gui.core.support import ROUNDING, Bools, Floats, Ints
from perceptron_gui.core.support.arrays import affine


class Mistakes(NamedTuple):
    scores: Floats  # (rows, outputs)
    rivals: Ints  # the best class besides each row's own
    mistakes: Bools
    signs: Floats  # (rows, outputs): the y of the rule for a mistake, and 0 for a row that is right
    direction: Floats  # (outputs, 1 + features): Σ y, then Σ y x. The weights move by η times this.


def rule(W: Floats, X: Floats, y: Floats, tie: int, row_weights: Floats = UNWEIGHTED) -> Mistakes:
    scores = affine(X, W[:, 1:], W[:, 0])
    by_class = scores if len(W) > 1 else np.column_stack([np.zeros(len(X)), scores])  # of two, class 0 scores 0
    classes, rows, own = np.arange(by_class.shape[1]), np.arange(len(X)), y.astype(np.int64)
    rivals = decide(np.where(classes == own[:, None], -np.inf, by_class), later_wins=tie > 0)
    lead = by_class[rows, own] - by_class[rows, rivals]
    tied = np.abs(lead) <= ROUNDING * np.abs(by_class[rows, own])
    mistakes = np.where(tied, (own - rivals) * tie <= 0, lead < 0)
    signs = np.where(mistakes[:, None], 1.0 * (classes == own[:, None]) - (classes == rivals[:, None]), 0.0)
    signs = signs if len(W) > 1 else signs[:, 1:]  # two classes share one output, that of class 1
    weighted = signs * row_weights[:, None] if len(row_weights) else signs
    return Mistakes(scores, rivals, mistakes, signs, np.column_stack([weighted.sum(axis=0), weighted.T @ X]))
