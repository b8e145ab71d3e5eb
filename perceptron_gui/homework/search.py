"""Find the fewest causes whose replay gives every one of the student's rows."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.support.arrays import Bools, Floats
from perceptron_gui.homework.following import Table
from perceptron_gui.homework.habits import Cause, known_causes, rate_cause
from perceptron_gui.homework.loops import Loops
from perceptron_gui.homework.readings import Each

_CELLS = 2_000_000  # loops × rows of a batch that are replayed at once
_ROUND_FACTORS = np.unique(np.outer(10.0 ** np.arange(-4, 4), [1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9]).round(8))
_ZOOM = 17  # factors tried in each narrowing of a range
# A replay with more freedom could match by chance, so it must match this many digits besides those that it fits.
_DIGITS_FOR_A_RATE, _DIGITS_FOR_ANY_STOP = 2.5, 7.0


class Trial(NamedTuple):
    causes: tuple[Cause, ...]  # besides the rate
    reading: int  # its place in `Table.readings`
    factor: float = 1.0


class Explanation(NamedTuple):
    causes: tuple[Cause, ...]
    reading: int


def explanations(table: Table) -> list[Explanation]:
    """Every single cause that reproduces the table or, if none does, every such pair."""
    known = known_causes(table.problem)
    singles = [(cause,) for cause in known]
    pairs = [pair for pair in combinations(known, 2) if not _clash(*pair)]
    stops = [at for at, reading in enumerate(table.readings) if reading.each is Each.ANY]
    stops = [at for at in stops if table.readings[at].digits.sum() >= _DIGITS_FOR_ANY_STOP]
    exact = [at for at, reading in enumerate(table.readings) if reading.each is not Each.ANY]
    digits = {at: table.readings[at].digits for at in exact}
    telling = [at for at in exact if digits[at].sum() - digits[at].max() >= _DIGITS_FOR_A_RATE]

    def trials(sets: Sequence[tuple[Cause, ...]], readings: list[int], *factors: float) -> list[Trial]:
        return [Trial(*each) for each in product(sets, readings, factors or [1.0])]

    found = _matching(table, trials(singles, exact)) + _with_a_rate(table, trials([()], telling))
    found = found or _matching(table, trials(singles, stops) + trials([()], stops, 2, 0.5))
    found = found or _matching(table, trials(pairs, exact)) + _with_a_rate(table, trials(singles, telling))
    found = found or _matching(table, trials(pairs, stops) + trials(singles, stops, 2, 0.5))
    # A factor of 14 on 7 rows is better told as a sum with a factor of 2.
    sums = [each for each in singles if each[0].name == "reduction"]
    found += _matching(table, trials(sums, [trial.reading for trial in found if not trial.causes], 2, 0.5))

    distinct: dict[frozenset[str], Explanation] = {}
    for causes, reading, factor in found:
        causes += (rate_cause(table.problem, factor),) if factor != 1 else ()
        distinct.setdefault(frozenset(cause.name for cause in causes), Explanation(causes, reading))
    return list(distinct.values())


def _clash(first: Cause, second: Cause) -> bool:
    return first.name == second.name or bool(first.loop.keys() & second.loop.keys())


def _replay(table: Table, trials: Sequence[Trial], factors: Floats) -> tuple[Bools, Floats, Floats]:
    """For (trials, n) factors, and in that shape: whether every row matches, how many do, and the next one's misfit."""
    which, flat = np.repeat(np.arange(len(trials)), factors.shape[1]), factors.ravel()
    causes, readings = [trial.causes for trial in trials], np.array([trial.reading for trial in trials])
    whole, rows, misfits = np.zeros(len(flat), bool), np.zeros(len(flat)), np.full(len(flat), np.inf)
    most = max(1, _CELLS // (table.problem.batch + table.problem.size**2))
    for start in range(0, len(flat), most):
        part = slice(start, start + most)
        if table.clock.has_time():
            reach = table.follow(Loops(table.problem, causes, which[part], flat[part]), readings[which[part]])
            whole[part], rows[part], misfits[part] = reach.whole, reach.rows, reach.misfit
    return whole.reshape(factors.shape), rows.reshape(factors.shape), misfits.reshape(factors.shape)


def _matching(table: Table, trials: list[Trial]) -> list[Trial]:
    whole = _replay(table, trials, np.array([trial.factor for trial in trials]).reshape(-1, 1))[0]
    return [trial for trial, matches in zip(trials, whole[:, 0], strict=True) if matches]


def _with_a_rate(table: Table, trials: list[Trial]) -> list[Trial]:
    """Those that match at some factor on the rate. Round factors are tried, and then ever closer around the best."""
    first = _ROUND_FACTORS
    if table.problem.loss.has_corner:  # the hinge's runs jump as the rate changes, which misleads the narrowing
        first = np.union1d(first, np.r_[np.arange(10, 100) / 100, np.arange(10, 100) / 10])
    factors, found = np.tile(first, (len(trials), 1)), []
    while trials and table.clock.has_time():
        going_on, ranges = [], []
        for trial, tried, whole, rows, misfits in zip(trials, factors, *_replay(table, trials, factors), strict=True):
            if whole.any():
                found.append(trial._replace(factor=float(tried[whole][misfits[whole].argmin()])))
                continue
            for low, high in _promising(tried, rows, misfits, 3 if len(tried) > _ZOOM else 1):
                going_on.append(trial)
                ranges.append(np.linspace(low, high, _ZOOM))
        trials, factors = going_on, np.array(ranges)
    # Nobody's rate is 1.003 times the right one: that would only be excusing a wrong last digit.
    found = [trial for trial in found if abs(trial.factor - 1) > 0.02]
    return _matching(table, [rounded for trial in found for rounded in _roundings(table, trial)]) + found


def _promising(factors: Floats, rows: Floats, misfits: Floats, most: int) -> list[tuple[float, float]]:
    """The ranges around the best factors, where the misfit falls steeply enough that it may reach a match."""
    rank = np.lexsort((misfits, -rows)).argsort()
    around = np.pad(rank, 1, constant_values=len(rank))
    dips = np.flatnonzero((rank < around[:-2]) & (rank < around[2:]))
    ranges = []
    for at in dips[rank[dips].argsort()][:most]:
        sides = [max(at - 1, 0), min(at + 1, len(factors) - 1)]
        low, high = factors[sides]
        steep = (rows[sides] < rows[at]).any() or misfits[at] - 1 < 0.75 * misfits[sides].max()
        if steep and np.isfinite(misfits[at]) and high - low > 1e-12 * high:
            ranges.append((low, high))
    return ranges


def _roundings(table: Table, trial: Trial) -> list[Trial]:
    """With the factor, or the rate that it makes, as a person would have typed it. The shortest come first."""
    units = (1.0, table.problem.schedule.first)
    factors = [float(f"{trial.factor * unit:.{digits}g}") / unit for digits in range(1, 6) for unit in units]
    return [trial._replace(factor=factor) for factor in dict.fromkeys(factors) if factor != 1]
