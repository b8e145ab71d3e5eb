"""Trained weights in the data's units: scores, classes and the equation. NumPy only, so any thread may use it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_gui.core.data.dataset import Label
from perceptron_gui.core.features.transforms import Kernel, Scaling, decide, expand, term_names
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.arrays import Floats, Ints, affine
from perceptron_gui.core.support.text import count, number, shorten, subscript

_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Model:
    # (outputs, 1 + terms), bias first. With a kernel the terms are the kernel's rows, and the weights alpha y.
    W: Floats
    features: tuple[str, ...]
    target: str
    classes: tuple[Label, ...] | None
    settings: Settings
    kernel: Kernel | None = None  # only a curved one: the linear kernel is folded into W
    scaling: Scaling | None = None  # only with a kernel, where it cannot be folded into W

    @property
    def straight(self) -> bool:
        """True if scores are linear in the features, so that boundaries are straight."""
        return self.kernel is None and self.settings.degree == 1

    @cached_property
    def terms(self) -> list[str]:
        """What each weight multiplies. Not meaningful with a kernel."""
        return term_names(self.features, self.settings.degree)

    def numbered(self) -> "Model":
        """With the features called x₁, x₂ and so on, where their names are too long to show."""
        features = tuple(f"x{subscript(at + 1)}" for at in range(len(self.features)))
        return replace(self, features=features, target="y")

    def inputs(self, X: Floats) -> Floats:
        """(rows, terms): what the weights multiply."""
        Z = expand(X, self.settings.degree)
        return self.kernel.apply(self.scaling.apply(Z) if self.scaling else Z) if self.kernel else Z

    def scores(self, X: Floats) -> Floats:
        """(rows, outputs)."""
        scores = np.empty((len(X), len(self.W)))
        rows = max(1, _CELLS_AT_ONCE // self.W.shape[1])
        for start in range(0, len(X), rows):
            part = slice(start, start + rows)
            scores[part] = affine(self.inputs(X[part]), self.W[:, 1:], self.W[:, 0])
        return scores

    def decide(self, scores: Floats) -> Ints:
        return decide(scores, self.settings.tie == "positive")

    def probabilities(self, scores: Floats) -> Floats:
        """(rows, classes), as logistic regression reads the scores."""
        if scores.shape[1] == 1:
            scores = np.column_stack([np.zeros(len(scores)), scores])
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def formula(self, output: int = 0, digits: int = 3, most: int = 6) -> str:
        """One output's score as text, such as "1.45 x₁ − 1.4 x₂ + 0.5", with at most `most` terms."""
        bias, weights = self.W[output, 0], self.W[output, 1:]
        if self.kernel:
            parts = ["Σ αᵢ yᵢ K(xᵢ, x)"]
        else:
            shown = len(weights) if len(weights) <= most else most - 1
            names = term_names(tuple(shorten(name, 24) for name in self.features), self.settings.degree)
            parts = [f"{number(weights[at], digits)} {names[at]}" for at in range(shown)]
            parts += ["…"] * (shown < len(weights))
        first, *rest = [*parts, number(bias, digits)]
        return first + "".join(f" − {part[1:]}" if part.startswith("−") else f" + {part}" for part in rest)

    def equation(self, digits: int = 3, most: int = 6) -> str:
        """The boundary, or the fitted line, in one line of text."""
        if self.classes is None:
            return f"{shorten(self.target, 24)} = {self.formula(0, digits, most)}"
        if len(self.W) > 1:
            return f"The highest of {count(len(self.W), 'score')} wins"
        return f"{self.formula(0, digits, most)} = 0"

    def equation_lines(self, lines: int) -> list[str]:
        """Every term, broken before signs into about equal lines."""
        pieces = re.split(r" (?=[+−] )", self.equation(most=self.W.shape[1]))
        size = -(-len(pieces) // lines)
        return [" ".join(pieces[start : start + size]) for start in range(0, len(pieces), size)]

    @property
    def summary(self) -> str:
        """For where the equation does not fit. Some of its terms would mislead, since a weight's size has units."""
        return self.equation() if len(self.W) > 1 else f"{count(self.W.shape[1] - 1, 'weight')} and a bias"
