"""A model's whole equation, to copy as text or as LaTeX."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from perceptron_gui.core.features.transforms import terms
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import number

_DIGITS = 6
_SPECIAL = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
}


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
            r"\,".join(symbols[at] + f"^{{{power}}}" * (power > 1) for at, power in Counter(term).items())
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
    return f"K(({row}), {'z' if model.scaling else 'x'})"


def _sum(W: Floats, names: list[str], written: Callable[[float], str], times: str) -> str:
    parts = [*(written(weight) + times + name for weight, name in zip(W[1:], names, strict=True)), written(W[0])]
    return parts[0] + "".join(f" - {part[1:]}" if part.startswith("-") else f" + {part}" for part in parts[1:])


def _latex_number(value: float) -> str:
    return re.sub(r"e(.+)", r" \\times 10^{\1}", number(value, _DIGITS).replace("−", "-"))


def _symbol(name: str) -> str:
    if short := re.fullmatch(r"([A-Za-z])([0-9₀-₉]*)", name):
        return short[1] + f"_{{{unicodedata.normalize('NFKC', short[2])}}}" * bool(short[2])
    return _words(name)


def _words(text: str) -> str:
    return r"\text{" + "".join(_SPECIAL.get(letter, letter) for letter in text) + "}"
