"""Find the fewest causes whose replay gives every one of the student's rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.support import Bools, Floats
from perceptron_gui.homework.following import Table
from perceptron_gui.homework.habits import Cause, Verdict, known_causes, rate_cause
from perceptron_gui.homework.loops import Loops
from perceptron_gui.homework.readings import AT_THE_END

_CELLS = 4_000_000  # loops × numbers of a batch that are replayed at once
_ROUND_FACTORS = np.unique(np.outer(10.0 ** np.arange(-4, 4), [1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9]).round(8))
_ZOOM = 17  # factors tried in each narrowing of a range
# A replay with more freedom could match by chance, so it must match this many digits besides those that it fits.
_DIGITS_FOR_A_RATE, _DIGITS_FOR_ONE_ROW, _DIGITS_FOR_ANY_STOP = 2.5, 4.5, 7.0
_SHUFFLES, _SHORT_RUN = 400, 100


class Trial(NamedTuple):
    causes: tuple[Cause, ...]  # besides the rate and the reading's own
    reading: int  # its place in `Table.readings`
    factor: float = 1.0


class Explanation(NamedTuple):
    causes: tuple[Cause, ...]
    reading: int

    @property
    def faults(self) -> frozenset[str]:
        return frozenset(cause.name for cause in self.causes if not cause.is_convention)


def together(causes: Sequence[Cause], most: int) -> Iterator[tuple[Cause, ...]]:
    """Each set of up to so many that one loop can have, the smallest first."""
    for size in range(most + 1):
        yield from filter(_can_meet, combinations(causes, size))


def _can_meet(causes: tuple[Cause, ...]) -> bool:
    pairs = combinations(causes, 2)
    return not any(one.name == other.name or one.loop.keys() & other.loop.keys() - {"moves"} for one, other in pairs)


def explanations(table: Table, readings: list[int], *, of_faults: bool) -> list[Explanation]:
    """The simplest sets of conventions that give the table or, `of_faults`, the simplest that have more."""
    problem, known = table.problem, known_causes(table.problem)
    conventions, faults = ([each for each in known if each.is_convention == wanted] for wanted in (True, False))
    digits = {at: table.readings[at].digits for at in readings}
    has_any_stop = {at: table.is_open and table.readings[at].due[0] == AT_THE_END for at in readings}
    telling = [at for at in readings if digits[at].sum() - digits[at].max() >= _DIGITS_FOR_A_RATE]
    telling = [at for at in telling if not has_any_stop[at]]
    if not problem.is_perceptron:  # whose few numbers are exact
        least = {at: _DIGITS_FOR_ANY_STOP if has_any_stop[at] else _DIGITS_FOR_ONE_ROW * of_faults for at in readings}
        readings = [at for at in readings if not table.readings[at].is_one_row or digits[at].sum() >= least[at]]

    def trials(sets: Sequence[tuple[Cause, ...]], readings: list[int]) -> list[Trial]:
        return [Trial(*each) for each in product(sets, readings)]

    has_own_rate, usual = problem.settings.lr is None, list(together(conventions, 2))
    if of_faults:
        with_usual = [(fault, *each) for fault in faults for each in usual if _can_meet((fault, *each))]
        found = _matching(table, trials([*usual, *with_usual], readings))
        found += _with_a_rate(table, trials([(), *zip(each for each in conventions if each.name != "rate")], telling))
        if table.epochs * len(problem.train) > _SHORT_RUN * problem.batch:  # every pair would be run to its end
            readings = [at for at in readings if not table.readings[at].is_one_row]
            telling = [at for at in telling if not table.readings[at].is_one_row]
        found = found or _with_a_rate(table, trials(list(zip(faults)), telling))
        found = found or _matching(table, trials([each for each in together(faults, 2) if len(each) == 2], readings))
    else:
        found = _matching(table, trials(list(together(conventions, 4)), readings))
        rateless = [each for each in usual if all(one.name != "rate" for one in each)]
        found += _with_a_rate(table, trials(rateless, telling * has_own_rate))

    distinct: dict[frozenset[str], Explanation] = {}
    for causes, reading, factor in found:
        causes += (*table.readings[reading].causes, *([rate_cause(problem, factor)] if factor != 1 else ()))
        if not ((written := table.readings[reading].written).says_end or written.says_converged):  # it may be a part
            unsure = ("stops-early",) if table.readings[reading].is_one_row else ("stops-early", "epoch-short")
            causes = tuple(replace(each, verdict=Verdict.DIFFERS) if each.name in unsure else each for each in causes)
        if any(not cause.is_convention for cause in causes) == of_faults:
            distinct.setdefault(frozenset(cause.name for cause in causes), Explanation(causes, reading))

    def size(each: Explanation) -> tuple[int, int]:
        return len(each.faults), len(each.causes)

    if any(each.faults == {"epoch-short"} for each in distinct.values()):  # which says the same more exactly
        distinct = {names: each for names, each in distinct.items() if "stops-early" not in names}
    fewest = min(map(size, distinct.values()), default=None)
    return [each for each in distinct.values() if size(each) == fewest]


def also_giving(table: Table, found: list[Explanation]) -> list[Explanation]:
    """Those that give a second table too."""
    plain = [at for at, each in enumerate(table.readings) if all(cause.is_convention for cause in each.causes)]
    giving = {trial.causes for trial in _matching(table, [Trial(each.causes, at) for each in found for at in plain])}
    return [each for each in found if each.causes in giving]


def could_be_shuffled(table: Table, readings: list[int]) -> bool:
    """Whether a correct loop that takes the rows in some other order gives the table."""
    if table.problem.batch == len(table.problem.train):
        return False
    usual = list(together([each for each in known_causes(table.problem) if each.name in ("tie", "rate")], 2))
    shuffled = [Cause("order", "", Verdict.CONVENTION, loop={"shuffles": True}) for _ in range(_SHUFFLES)]
    readings = [at for at in readings if all(cause.is_convention for cause in table.readings[at].causes)]
    return bool(_matching(table, [Trial((one, *each), at) for one, each, at in product(shuffled, usual, readings)]))


def _replay(table: Table, trials: Sequence[Trial], factors: Floats) -> tuple[Bools, Floats, Floats]:
    """For (trials, n) factors, and in that shape: whether every row matches, how many do, and the next one's misfit."""
    places: dict[tuple[tuple[Cause, ...], float], int] = {}  # trials that differ only in their reading share a loop
    wanted = [(trial.causes, factor) for trial, row in zip(trials, factors.tolist(), strict=True) for factor in row]
    loop_of = np.array([places.setdefault(each, len(places)) for each in wanted])
    read_as, loops = np.repeat([trial.reading for trial in trials], factors.shape[1]), list(places)
    whole, rows, misfits = np.zeros(factors.size, bool), np.zeros(factors.size), np.full(factors.size, np.inf)
    most = max(1, _CELLS // (len(table.problem.train) * table.problem.size))
    for start in range(0, len(loops), most):
        part = (loop_of >= start) & (loop_of < start + most)
        causes, own = zip(*loops[start : start + most], strict=True)
        if table.clock.has_time():
            reach = table.follow(Loops(table.problem, causes, np.array(own)), loop_of[part] - start, read_as[part])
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
