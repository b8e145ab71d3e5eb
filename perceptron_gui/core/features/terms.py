"""Chosen terms, such as x1^2*x2 or sin(x2). Their text is parsed, and never evaluated."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.support import Floats, SettingError, count, limits, listing, quoted
from perceptron_gui.core.support.text import superscript

FUNCTIONS: dict[str, np.ufunc] = {name: getattr(np, name) for name in ("sin", "cos", "log", "exp", "sqrt", "abs")}
MOST_POWER = 30
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉" + _RAISED, "0123456789" * 2)


class Factor(NamedTuple):
    function: str  # one of FUNCTIONS, or "" for the feature itself
    feature: int
    power: int


Term = tuple[Factor, ...]


def values(terms: Sequence[Term], X: Floats) -> Floats:
    """(rows, terms). Where a term has no value, as log has none below 0, it is not finite."""
    columns = np.ones((len(X), len(terms)))
    with np.errstate(all="ignore"):
        for at, term in enumerate(terms):
            for function, feature, power in term:
                columns[:, at] *= (FUNCTIONS[function](X[:, feature]) if function else X[:, feature]) ** power
    return columns


def name(term: Term, features: Sequence[str]) -> str:
    """As people write it: x₁²·sin(x₂)."""
    return "·".join(_base(each, features) + (superscript(each.power) if each.power > 1 else "") for each in term)


def _base(factor: Factor, names: Sequence[str]) -> str:
    return f"{factor.function}({names[factor.feature]})" if factor.function else names[factor.feature]


def written(terms: Sequence[Term], features: Sequence[str]) -> str:
    """Text that `parse` reads back as these terms."""
    names = [f"x{at + 1}" for at in range(len(features))]
    if any(_Reader(each, features).feature() != at for at, each in enumerate(names)):  # a feature is itself called x2
        names = list(features)
    factors = ([_base(each, names) + (f"^{each.power}" if each.power > 1 else "") for each in term] for term in terms)
    return ", ".join(map("*".join, factors))


def parse(text: str, features: Sequence[str]) -> tuple[Term, ...]:
    """Raises SettingError, with a sentence that names what could not be read."""
    reader, terms = _Reader(text, features), list[Term]()
    seen: set[frozenset[Factor]] = set()
    while reader.rest:
        term = reader.term()
        if frozenset(term) in seen:  # in whatever order
            raise SettingError(f"The term {name(term, features)} is listed twice.")
        if len(terms) == limits.EXPANDED_FEATURES:
            raise SettingError(f"At most {limits.EXPANDED_FEATURES:,} terms can be chosen.")
        terms.append(term)
        seen.add(frozenset(term))
        if reader.rest and not reader.take(r"[,;]"):
            rule = "A term is a product of whole powers, such as x1^2*sin(x2), and commas separate terms."
            raise SettingError(f"Cannot read {quoted(reader.rest)} in the terms. {rule}")
    return tuple(terms)


class _Reader:
    def __init__(self, text: str, features: Sequence[str]) -> None:
        self.rest, self._features = text.strip(), features

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.match(pattern, self.rest, re.IGNORECASE):
            self.rest = self.rest[found.end() :].lstrip()
        return found

    def term(self) -> Term:
        powers: dict[tuple[int, str], int] = {}
        while not powers or self.take(r"[*·×]"):
            function, feature, power = self._factor()
            powers[feature, function] = powers.get((feature, function), 0) + power
        if max(powers.values()) > MOST_POWER:
            raise SettingError(f"A power in the terms can be at most {MOST_POWER}.")
        return tuple(Factor(function, feature, power) for (feature, function), power in powers.items())

    def _factor(self) -> Factor:
        function, feature = "", self.feature()
        if feature is None and (call := self.take(rf"({'|'.join(FUNCTIONS)})\s*\(")):
            function, feature = call[1].lower(), self.feature()
            if feature is not None and not self.take(r"\)"):
                raise SettingError(f"In the terms, {function} takes one feature, as in {function}(x1).")
        if feature is None:
            raise self._unknown()
        if raised := self.take(f"[{_RAISED[1:]}][{_RAISED}]{{0,5}}"):
            return Factor(function, feature, int(raised[0].translate(_DIGITS)))
        if not self.take(r"\^|\*\*|(?=⁰)"):
            return Factor(function, feature, 1)
        if not (power := self.take(r"[1-9][0-9]{0,5}(?![0-9.])")):
            raise SettingError(f"A power in the terms must be a whole number from 1 to {MOST_POWER}.")
        return Factor(function, feature, int(power[0]))

    def feature(self) -> int | None:
        """The feature that the text goes on with: the longest name that fits, or else xN."""
        fitting = [
            (len(each), self.rest.startswith(each), at)
            for at, each in enumerate(self._features)
            if self.rest[: len(each)].lower() == each.lower() and _ends_a_name(self.rest[len(each) :])
        ]
        if fitting:
            length, _, at = max(fitting)
            self.rest = self.rest[length:].lstrip()
            return at
        found = re.match(r"[xX]([0-9₀-₉]{1,9})", self.rest)
        number = int(found[1].translate(_DIGITS)) if found and _ends_a_name(self.rest[found.end() :]) else 0
        if not found or not 1 <= number <= len(self._features):
            return None
        self.rest = self.rest[found.end() :].lstrip()
        return number - 1

    def _unknown(self) -> SettingError:
        word, features = re.split(r"[,;*^)]", self.rest)[0].strip(), self._features
        numbered = "x1" if len(features) == 1 else f"x1 to x{len(features)}"
        cause = f"{quoted(word)} in the terms is not a feature." if word else "A feature is missing in the terms."
        known = f"{count(len(features), 'feature')}: {listing([quoted(each) for each in features], 6)}, or {numbered}"
        return SettingError(f"{cause} The data has {known}. The functions are {listing(list(FUNCTIONS))}.")


def _ends_a_name(following: str) -> bool:
    return re.match(rf"\s*($|[,;*·×^){_RAISED}])", following) is not None
