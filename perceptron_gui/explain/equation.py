"""A model's equation: shortened for the screen, or whole, to copy as text or as LaTeX.

An equation is a claim too. It gets as many digits as it needs, evaluated as written, to give the model's own scores.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.features.terms import Factor
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, count, number, shorten
from perceptron_gui.explain.latex import words

_WHOLE, _EVERY = 6, 17  # digits: the fewest in an equation to copy, and all that a float has
_LATEX_FUNCTIONS = {
    "tanh": r"\tanh",
    "relu": r"\operatorname{ReLU}",
    "sigmoid": r"\sigma",
    "step": r"\operatorname{step}",
}


def digits_needed(model: Model, least: int) -> int:
    """The fewest that keep the scores of `model.samples` to about `least` digits of their range.

    From six digits on, the samples must keep their classes too.
    """
    if model.samples is None or not model.weighs_terms:
        return least if least < _WHOLE else _EVERY
    scores = model.scores(model.samples)
    allowed = 2 * 10.0 ** (1 - least) * (float(np.ptp(scores)) or float(np.abs(scores).max()))
    for digits in range(least, _EVERY):
        W = np.array([[float(_plain(value, digits)) for value in row] for row in model.scoring_weights.tolist()])
        rounded = replace(model, W=W, centred=model.centred and model.centred._replace(W=W)).scores(model.samples)
        keeps_classes = least < _WHOLE or not model.classes or (model.decide(rounded) == model.decide(scores)).all()
        if np.abs(rounded - scores).max() <= allowed and keeps_classes:
            return digits
    return _EVERY


def _plain(value: float, digits: int) -> str:
    if digits == _EVERY:
        return re.sub(r"e\+?(-?)0?", r"e\1", exact(value))
    return number(value, digits).replace("−", "-")


def _factors(model: Model, names: Sequence[str], minus: str = "-") -> list[str]:
    """Each feature as a factor: its name, or in the centred form "(year − 2020)"."""
    if not model.centred:
        return list(names)
    return [
        f"({name} {minus if centre > 0 else '+'} {exact(abs(centre))})" if centre else name
        for name, centre in zip(names, model.centred.centre, strict=True)
    ]


def centred_terms(model: Model) -> list[str]:
    """As `model.terms`, for the weights of the centred form if there is one."""
    return model.pipeline.term_names(tuple(_factors(model, model.features)))


def _term_names(model: Model, features: Sequence[str], minus: str = "-") -> list[str]:
    """A name that could be read as arithmetic, such as "column 1", is put in square brackets."""
    names = [name if re.fullmatch(r"[^\W\d][\w.₀-₉]*", name) else f"[{name}]" for name in features]
    return model.pipeline.term_names(tuple(_with_dates(model, names, _factors(model, names, minus), str)))


def _with_dates(model: Model, names: Sequence[str], factors: list[str], words: Callable[[str], str]) -> list[str]:
    """The factors, with each date as what it is in the sum: "(sold in days since 1970-01-01)"."""
    for each, place in zip(model.encoding.inputs, model.encoding.places, strict=True):
        if each.kind == "date":
            origin = each.text(model.centred.centre[place.start] if model.centred else 0, exactly=True)
            factors[place.start] = f"({names[place.start]}{words(f' in days since {origin}')})"
    return factors


def _signed_parts(W: Floats, names: Sequence[str], written: Callable[[float], str], times: str = " ") -> list[str]:
    """The terms of one output's sum, each but the first with its sign. Terms that are zero are left out."""
    parts = [written(weight) + times + name for weight, name in zip(W[1:], names, strict=False) if weight]
    if W[1 + len(names) :].any():
        parts.append("…")
    if W[0] or not parts:
        parts.append(written(W[0]))
    return [parts[0], *(f"{part[0]} {part[1:]}" if part[0] in "-−" else f"+ {part}" for part in parts[1:])]


def _short_parts(model: Model, output: int, digits: int, most: int) -> list[str]:
    W = model.scoring_weights[output]
    if model.kernel:
        return ["Σ αᵢ yᵢ K(xᵢ, x)", *([f"{'−' if W[0] < 0 else '+'} {number(abs(W[0]), digits)}"] if W[0] else [])]
    names = _term_names(model, [shorten(name, 40 if model.encoding.has_text else 24) for name in model.features], "−")
    if len(names) > most:
        names = names[: most - 1]
    else:
        digits = digits_needed(model, digits)
    parts = _signed_parts(W, names, lambda value: _plain(value, digits).replace("-", "−"))
    if model.squash:
        parts[0] = f"{model.squash.symbol}({parts[0]}"
        parts[-1] += ")"
    return parts


def formula(model: Model, output: int = 0, digits: int = 3, most: int = 6) -> str:
    """One output's score as text, such as "1.45 x₁ − 1.4 x₂ + 0.5", with at most `most` terms."""
    return " ".join(_short_parts(model, output, digits, most))


def equation(model: Model, digits: int = 3, most: int = 6) -> str:
    """The boundary, or the fitted line, in one line of text."""
    return " ".join(_equation_parts(model, digits, most))


def labelled(model: Model, classes: Sequence[str], most: int) -> tuple[str, list[str]]:
    """For a report: a heading, and the equation or else the score of each of the first `classes`."""
    if model.hidden:
        return "Network", [networkwords(model)]
    if model.outputs == 1:
        return "Boundary" if model.classes else "Fit", [equation(model, _WHOLE, most)]
    if model.more_targets:
        return "Fits", [f"{name} = {formula(model, k, _WHOLE, most)}" for k, name in enumerate(classes)]
    return "Scores", [f"{name}: {formula(model, k, _WHOLE, most)}" for k, name in enumerate(classes)]


def networkwords(model: Model) -> str:
    """Such as "2-4-1 network of tanh units, with 17 parameters"."""
    sizes = "-".join(map(str, [len(model.terms), *map(len, model.layers)]))
    kind = "ReLU" if model.settings.activation == "relu" else model.settings.activation
    return f"{sizes} network of {kind} units, with {sum(W.size for W in model.layers):,} parameters"


def _equation_parts(model: Model, digits: int, most: int) -> list[str]:
    if model.hidden:
        return [networkwords(model)]
    if model.more_targets:
        return [f"A fit for each of {count(model.outputs, 'target')}"]
    if model.outputs > 1:
        return [f"The highest of {count(model.outputs, 'score')} wins"]
    parts = _short_parts(model, 0, digits, most)
    if model.classes is None:
        return [f"{shorten(model.target, 24)} = {parts[0]}", *parts[1:]]
    return [*parts[:-1], f"{parts[-1]} = 0"]


def equation_lines(model: Model, lines: int) -> list[str]:
    """Every term, broken before signs into about equal lines."""
    parts = _equation_parts(model, 3, model.W.shape[1])
    size = math.ceil(len(parts) / lines)
    return [" ".join(parts[start : start + size]) for start in range(0, len(parts), size)]


def summary(model: Model) -> str:
    """For where the equation does not fit. Some of its terms would mislead, since a weight's size has units."""
    bias = " and a bias" if model.settings.bias else ""
    return equation(model) if model.outputs > 1 or model.hidden else count(model.W.shape[1] - 1, "weight") + bias


def _sums(model: Model, names: Sequence[str], unit: str, function: str, times: str) -> tuple[list[str], list[str]]:
    """A line for each hidden unit, and each output's sum. `unit` names one by its layer and number."""
    digits, lines = digits_needed(model, _WHOLE), []
    if model.kernel:
        names = [f"K(({', '.join(map(exact, row))}), z)" for row in model.kernel.rows]

    def total(weights: Floats) -> str:
        return " ".join(_signed_parts(weights, names, lambda value: _plain(value, digits), times))

    for layer, W in enumerate(model.layers[:-1], 1):
        units = [unit.format(layer, at + 1) for at in range(len(W))]
        lines += [f"{name} = {function}({total(weights)})" for name, weights in zip(units, W, strict=True)]
        names = units
    return lines, list(map(total, model.scoring_weights))


def as_text(model: Model) -> str:
    function = model.settings.activation.removesuffix("linear")
    lines, sums = _sums(model, _term_names(model, model.features), "h{}_{}", function, " ")
    if model.squash:
        sums = [f"{model.settings.output_activation}({total})" for total in sums]
    if model.more_targets:
        lines += [f"{name} = {total}" for name, total in zip(model.targets, sums, strict=True)]
    elif len(sums) > 1:
        lines += [f"score of {label} = {total}" for label, total in zip(model.classes or (), sums, strict=True)]
    else:
        lines.append(f"{sums[0]} = 0" if model.classes else f"{model.target} = {sums[0]}")
    return "\n".join([*lines, *kernel_definitions(model)])


def as_latex(model: Model) -> str:
    """For math mode, with amsmath."""
    plain = [_symbol(name) for name in model.features]
    symbols = _with_dates(model, plain, _factors(model, plain), words)
    names = [
        r"\,".join(_latex_factor(factor, symbols[factor.feature]) for factor in term)
        for term in model.pipeline.factors(len(symbols))
    ]
    lines, sums = _sums(model, names, "h^{{({})}}_{{{}}}", _LATEX_FUNCTIONS.get(model.settings.activation, ""), r"\,")
    if model.squash:
        sums = [f"{_LATEX_FUNCTIONS[model.settings.output_activation]}({total})" for total in sums]
    if model.more_targets:
        lines += [f"{_symbol(name)} &= {total}" for name, total in zip(model.targets, sums, strict=True)]
    elif len(sums) > 1:
        labels = (words(str(label)) for label in model.classes or ())
        lines += [f"a_{{{label}}} &= {total}" for label, total in zip(labels, sums, strict=True)]
    else:
        lines.append(f"{sums[0]} = 0" if model.classes else f"{_symbol(model.target)} = {sums[0]}")
    lines += map(words, kernel_definitions(model))
    whole = lines[0] if len(lines) == 1 else "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"
    # Users' text is inside \text{...}, and is left alone.
    pieces = re.split(r"(\\text\{(?>(?:\\.|[^{}]|\{(?:\\.|[^{}]|\{[^{}]*\})*\})*)\})", whole)
    pieces[::2] = [re.sub(r"(?<=\d)e\+?(-?)0?(\d+)", r" \\times 10^{\1\2}", piece) for piece in pieces[::2]]
    return "".join(pieces)


def _latex_factor(factor: Factor, symbol: str) -> str:
    forms = {"": symbol, "sqrt": rf"\sqrt{{{symbol}}}", "abs": rf"\left|{symbol}\right|"}
    base = forms.get(factor.function, rf"\{factor.function}({symbol})")
    return base + (f"^{{{factor.power}}}" if factor.power > 1 else "")


def kernel_definitions(model: Model) -> list[str]:
    """What K and z stand for; nothing without a kernel."""
    kernel, scaling = model.kernel, model.pipeline.scaling
    if kernel is None:
        return []
    inputs = _term_names(model, model.features)
    if scaling:
        parts = zip(inputs, scaling.mean, map(exact, scaling.deviation), strict=True)
        inputs = [f"({name} {'-' if mean > 0 else '+'} {exact(abs(mean))}) / {size}" for name, mean, size in parts]
    rule = f"exp(-{exact(kernel.gamma)} |r - z|^2)" if kernel.name == "rbf" else f"(1 + r.z)^{kernel.degree}"
    return [f"K(r, z) = {rule}", f"z = ({', '.join(inputs)})"]


def _symbol(name: str) -> str:
    if short := re.fullmatch(r"([A-Za-z])([0-9₀-₉]*)", name):
        return f"{short[1]}_{{{unicodedata.normalize('NFKC', short[2])}}}" if short[2] else short[1]
    return words(name)
