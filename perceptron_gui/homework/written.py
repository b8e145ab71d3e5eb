"""From the printed numbers to tables of weights and losses: several, where the words leave it open."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.support import Bools, Floats, InputError, count, quoted
from perceptron_gui.homework.pasted import Kind, Numbers, claims_convergence, read_numbers

_WEIGHTS = Kind.WEIGHT, Kind.BIAS


@dataclass(frozen=True, eq=False)
class Written:
    values: Floats  # (rows, weights and then the loss)
    slack: Floats  # the same shape: how far the true value may lie from the written one. Infinite if none is written.
    is_apart: Bools  # (rows,): whether the biases were named or left out, and so have been put last
    counter: Floats  # (rows,): the epoch or update that each row says it is, or NaN
    says_start: bool = False  # of its first row
    says_end: bool = False  # of its last
    says_converged: bool = False
    counts_epochs: bool = False
    is_named: bool = True  # False if only their number suggests that they are weights
    source: str = ""  # which numbers these are, in words

    @property
    def has_losses(self) -> bool:
        return bool(np.isfinite(self.slack[:, -1]).any())

    @property
    def weight_rows(self) -> int:
        """Besides the start."""
        return int(np.isfinite(self.slack[:, :-1]).any(axis=1).sum()) - (self.says_start and not self.has_losses)


class _Row(NamedTuple):
    values: list[Decimal | None]
    is_apart: bool
    first: Numbers


def read_tables(text: str, size: int, biases: int) -> list[Written]:
    """The likeliest come first. `size` counts the model's weights with its `biases`."""
    numbers = read_numbers(text, size)
    if not numbers:
        raise InputError("There are no numbers in the weights. Give a row for each update or epoch, or only the last.")
    counters, seen = {}, np.nan
    for _, runs in groupby(numbers, attrgetter("line")):
        line = list(runs)
        seen = next((float(each.values[0]) for each in line if each.kind is Kind.COUNTER), seen)
        counters.update(dict.fromkeys(line, seen))
    named = _rows([each for each in numbers if each.kind in _WEIGHTS], size, biases)
    first, last = named[:1] if named and named[0].first.moment == "first" else [], list[_Row]()
    middle = named[len(first) :]
    while middle and middle[-1].first.moment == "last":
        last.insert(0, middle.pop())
    if len(last) > 2:  # "Results" above a whole table
        middle, last = middle + last, []
    kinds = [list(rows) for _, rows in groupby(sorted(middle, key=_style), _style)]
    bodies = [middle, *(rows for rows in kinds if 1 < len(rows) < len(middle))] if middle else []
    if not bodies:
        bodies = list(_unnamed_rows(numbers, size, biases, counters))
        bodies = [body for body in bodies if len(body) > 1 or not last]
    if {len(each) for each in bodies} == {1} and not last and any(_losses(numbers, size, counters, True)):
        bodies, last = [], bodies[0]  # the weights that go with a list of losses
    bodies += _losses(numbers, size, counters, bool(named or bodies or last))
    is_single = "tensor(" in text or "float32" in text
    tables = [_table(first[:1], body, last[-1:], counters, is_single) for body in [*bodies, *([[]] if last else ())]]
    if not tables:
        widest = max(sum(len(each.values) for each in line) for _, line in groupby(numbers, attrgetter("line")))
        raise InputError(
            f"No weights or losses were found. The longest line has {count(widest, 'number')}, but this model has "
            f"{size} with the bias. Check the features and the model, or print the weights as w = [...], b = ..."
        )
    counts_epochs = {each.words[-1] for each in numbers if each.kind is Kind.COUNTER and each.words} == {"epoch"}
    return [replace(each, says_converged=claims_convergence(text), counts_epochs=counts_epochs) for each in tables]


def _style(row: _Row) -> str:
    return " ".join(row.first.words)


def _rows(runs: Sequence[Numbers], size: int, biases: int) -> list[_Row]:
    """Put together the runs of each row, such as `w = ...` and then `b = ...`, or the numbers of a column."""
    rows: list[_Row] = []
    held: list[Numbers] = []

    def finish() -> None:
        weights = [value for each in held if each.kind is not Kind.BIAS for value in each.values]
        named = [value for each in held if each.kind is Kind.BIAS for value in each.values]
        if len(weights) + len(named) == size:
            is_apart = len(named) == biases
            values = [*weights, *named] if is_apart else [value for each in held for value in each.values]
            rows.append(_Row([*values], is_apart, held[0]))
        elif len(weights) == size - biases and not named:
            rows.append(_Row([*weights, *[None] * biases], True, held[0]))
        held.clear()

    for run in runs:
        parts = [run]
        if len(run.values) > size and len(run.values) % size == 0:
            parts = [replace(run, values=run.values[at : at + size]) for at in range(0, len(run.values), size)]
        for each in parts:
            is_again = biases == 1 and each.is_first and any(each.words[-1:] == old.words[-1:] != [] for old in held)
            if held and (is_again or sum(len(old.values) for old in [*held, each]) > size):
                finish()
            held.append(each)
            if sum(len(old.values) for old in held) == size:
                finish()
    finish()
    return rows


def _unnamed_rows(
    numbers: list[Numbers], size: int, biases: int, counters: dict[Numbers, float]
) -> Iterator[list[_Row]]:
    """Each way to find weights among numbers that no word names."""
    runs = [each for each in numbers if each.kind is Kind.UNNAMED]
    lines = [list(line) for _, line in groupby(runs, attrgetter("line"))]
    cells = [(line[0], [value for each in line for value in each.values]) for line in lines]
    width = Counter(len(values) for _, values in cells if len(values) >= size - biases).most_common(1)
    table = [(first, values) for first, values in cells if width and len(values) == width[0][0]]
    if table and len(table) < len(cells) and all(not first.words for first, _ in cells) and width[0][0] >= size:
        at = next(at for at, (_, values) in enumerate(cells) if len(values) != width[0][0])
        if at > 0 and size - biases <= len(cells[at][1]):
            shown = quoted(" ".join(map(str, cells[at][1])))
            amount = count(len(cells[at][1]), "number")
            raise InputError(f"Row {at + 1} of the weights, {shown}, has {amount}, but the first has {width[0][0]}.")
    spare = len(table[0][1]) - size if table else -1
    leading = [values[0] for _, values in table]
    counts = len(table) > 1 and all(each % 1 == 0 for each in leading if each.is_finite()) and leading[0] < leading[-1]
    if counts:
        counters.update({first: float(values[0]) for first, values in table})
    if spare == 0 or (spare > 0 and (len(table) > 1 or (spare == 1 and table[0][1][0] % 1 == 0))):
        for start in sorted(range(spare + 1), key=lambda at: at != int(counts or len(table) == 1)):
            yield [_Row(list(values[start : start + size]), False, first) for first, values in table]
    joined = _rows(runs, size, biases)
    if joined and spare != 0 and len(joined) * size >= sum(len(each.values) for each in runs) / 2:
        yield joined
    if table and len(table[0][1]) - counts * (spare > -biases) == size - biases:
        yield [_Row([*values[biases - size :], *[None] * biases], True, first) for first, values in table]


def _losses(
    numbers: list[Numbers], size: int, counters: dict[Numbers, float], has_weights: bool
) -> Iterator[list[_Row]]:
    """A table for each kind of loss or count that is printed more than once."""
    runs = [each for each in numbers if each.kind is Kind.LOSS and (each.moment != "last" or len(each.values) > 1)]
    unnamed = [each for each in numbers if each.kind is Kind.UNNAMED]
    on_line = Counter(each.line for each in unnamed)
    pairs = [each for each in unnamed if len(each.values) == 2]
    pairs = [each for each in pairs if each.values[0].is_finite() and each.values[0] % 1 == 0]
    if not runs and len(pairs) > 1 and all(on_line[each.line] == 1 for each in pairs):  # a counter, and then the loss
        runs = [replace(each, values=each.values[1:]) for each in pairs]
        counters.update({run: float(pair.values[0]) for run, pair in zip(runs, pairs, strict=True)})
    runs = runs or [each for each in unnamed if len(each.values) == on_line[each.line] == 1 or not has_weights]
    for _, same in groupby(sorted(runs, key=lambda each: each.words[-1:]), lambda each: each.words[-1:]):
        rows = [_Row([*[None] * size, value], True, each) for each in same for value in each.values]
        if len(rows) > 1 or not has_weights:
            yield rows


def _table(
    first: list[_Row], body: list[_Row], last: list[_Row], counters: dict[Numbers, float], is_single: bool
) -> Written:
    has_losses = bool(body) and body[0].values[0] is None
    first, parts = [] if has_losses else first, []
    for rows in filter(None, (first, body, last)):
        cells = [row.values if row.values[0] is None else [*row.values, None] for row in rows]
        values = np.array([[np.nan if value is None else value for value in row] for row in cells], np.float64)
        largest = np.where(np.isfinite(values), np.abs(values), 0).max(axis=1, keepdims=True)
        with np.errstate(over="ignore"):
            is_coarse = is_single or np.array_equal(values.astype(np.float32), values, equal_nan=True)
        arithmetic = (1e-5 if is_coarse else 1e-9) * largest  # their sums are rounded in another order than ours
        parts.append((values, _last_places(cells) / 2 + arithmetic))
    rows, names = [*first, *body, *last], [" ".join(row.first.words[-2:]) for row in (body or last)[:1]]
    source = f"the numbers after {quoted(names[0])}" if names[0] else "the numbers"
    return Written(
        np.vstack([values for values, _ in parts]),
        np.vstack([slack for _, slack in parts]),
        np.array([row.is_apart for row in rows]),
        np.array([counters.get(row.first, np.nan) for row in rows]),
        says_start=rows[0].first.moment == "first",
        says_end=bool(last),
        is_named=(body or last)[0].first.kind is not Kind.UNNAMED,
        source=source,
    )


def _last_places(numbers: list[list[Decimal | None]]) -> Floats:
    """The unit of each number's last digit, which is infinite where there is no number.

    Most printing drops final zeros, so a short number such as 3 or 0.5 is as precise as the rest of the table.
    """
    zero = Decimal(0)
    parts = [[(each if each is not None and each.is_finite() else zero).as_tuple() for each in row] for row in numbers]
    last = np.array([[part.exponent for part in row] for row in parts], np.float64).clip(-300, 300)
    digits = np.array([[len(part.digits) if any(part.digits) else 0 for part in row] for row in parts])
    finest = last.min() if last.min() < 0 or digits.max() > 2 else -1  # small whole numbers are exact
    usual = np.where(digits > 0, np.maximum(finest, last + digits - max(digits.max(), 2)), finest)
    is_short = (last >= 0) | ((digits < 3) & (last > -2))
    is_absent = np.array([[value is None for value in row] for row in numbers])
    return np.where(is_absent, np.inf, 10.0 ** np.where(is_short, np.minimum(last, usual), last))
