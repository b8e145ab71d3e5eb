"""A model's equation: shortened for the screen, or whole, to copy as text or as LaTeX."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from perceptron_gui.core.features.transforms import terms
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import count, number, shorten

_DIGITS = 6
_SPECIAL = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
}


def formula(model: Model, output: int = 0, digits: int = 3, most: int = 6) -> str:
    """One output's score as text, such as "1.45 x₁ − 1.4 x₂ + 0.5", with at most `most` terms."""
    bias, weights = model.W[output, 0], model.W[output, 1:]
    if model.kernel:
        parts = ["Σ αᵢ yᵢ K(xᵢ, x)"]
    else:
        shown = len(weights) if len(weights) <= most else most - 1
        names = model.pipeline.term_names(tuple(shorten(name, 24) for name in model.features))
        parts = [f"{number(weights[at], digits)} {names[at]}" for at in range(shown)]
        if shown < len(weights):
            parts.append("…")
    first, *rest = [*parts, number(bias, digits)]
    return first + "".join(f" − {part[1:]}" if part.startswith("−") else f" + {part}" for part in rest)


def equation(model: Model, digits: int = 3, most: int = 6) -> str:
    """The boundary, or the fitted line, in one line of text."""
    if model.classes is None:
        return f"{shorten(model.target, 24)} = {formula(model, 0, digits, most)}"
    if model.outputs > 1:
        return f"The highest of {count(model.outputs, 'score')} wins"
    return f"{formula(model, 0, digits, most)} = 0"


def equation_lines(model: Model, lines: int) -> list[str]:
    """Every term, broken before signs into about equal lines."""
    pieces = re.split(r" (?=[+−] )", equation(model, most=model.W.shape[1]))
    size = math.ceil(len(pieces) / lines)
    return [" ".join(pieces[start : start + size]) for start in range(0, len(pieces), size)]


def summary(model: Model) -> str:
    """For where the equation does not fit. Some of its terms would mislead, since a weight's size has units."""
    return equation(model) if model.outputs > 1 else f"{count(model.W.shape[1] - 1, 'weight')} and a bias"


def as_text(model: Model) -> str:
    names = [_similarity(model, at) for at in range(model.W.shape[1] - 1)] if model.kernel else model.terms
    sums = [_sum(W, names, lambda value: number(value, _DIGITS).replace("−", "-"), " ") for W in model.W]
    if len(sums) > 1:
        return "\n".join(f"score of {label} = {total}" for label, total in zip(model.classes or (), sums, strict=True))
    return f"{sums[0]} = 0" if model.classes else f"{model.target} = {sums[0]}"


def as_latex(model: Model) -> str:
    """For math mode, with amsmath."""
    if model.kernel:
        names = [_similarity(model, at) for at in range(model.W.shape[1] - 1)]
    else:
        symbols = [_symbol(name) for name in model.features]
        names = [
            r"\,".join(symbols[at] + (f"^{{{power}}}" if power > 1 else "") for at, power in Counter(term).items())
            for term in terms(len(symbols), model.settings.degree)
        ]
    sums = [_sum(W, names, _latex_number, r"\,") for W in model.W]
    if len(sums) > 1:
        lines = (
            f"a_{{{_words(str(label))}}} &= {total}" for label, total in zip(model.classes or (), sums, strict=True)
        )
        return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"
    return f"{sums[0]} = 0" if model.classes else f"{_symbol(model.target)} = {sums[0]}"


def _similarity(model: Model, at: int) -> str:
    """z is the standardised x."""
    assert model.kernel
    row = ", ".join(f"{value + 0.0:.{_DIGITS}g}" for value in model.kernel.rows[at])
    return f"K(({row}), {'z' if model.pipeline.scaling else 'x'})"


def _sum(W: Floats, names: list[str], written: Callable[[float], str], times: str) -> str:
    parts = [*(written(weight) + times + name for weight, name in zip(W[1:], names, strict=True)), written(W[0])]
    return parts[0] + "".join(f" - {part[1:]}" if part.startswith("-") else f" + {part}" for part in parts[1:])


def _latex_number(value: float) -> str:
    return re.sub(r"e(.+)", r" \\times 10^{\1}", number(value, _DIGITS).replace("−", "-"))


def _symbol(name: str) -> str:
    if short := re.fullmatch(r"([A-Za-z])([0-9₀-₉]*)", name):
        return f"{short[1]}_{{{unicodedata.normalize('NFKC', short[2])}}}" if short[2] else short[1]
    return _words(name)


def _words(text: str) -> str:
    return r"\text{" + "".join(_SPECIAL.get(letter, letter) for letter in text) + "}"
