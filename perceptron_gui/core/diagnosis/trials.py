"""Trying a change of settings on a run that has ended, to see whether it helps before it is recommended."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from perceptron_gui.core.diagnosis.findings import MOST_COPIED
from perceptron_gui.core.features.transforms import term_count
from perceptron_gui.core.settings import SPECS
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.timeline.run import LIMITS
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Outcome, Score, State
from perceptron_gui.core.training.trainer import UNLIMITED, Trainer, first_state

# A trial ends here at the latest: after about a second.
_MOST_EPOCHS, _MOST_WORK = 10_000, 500_000_000


class Trial(NamedTuple):
    outcome: Outcome | None  # None if the trial was cut short
    train: Score
    test: Score | None


def try_settings(problem: Problem, state: State, changes: Mapping[str, Any], progress: Progress) -> Trial | None:
    """As the window would: higher limits go on from `state`, and anything else starts anew. None if it fails.

    Nothing is tried on data so large that a second copy would matter.
    """
    says_how = any(SPECS[name].is_how and value is not None for name, value in changes.items())
    unfinished = replace(problem.settings, finish=False)
    settings = replace(unfinished if says_how else problem.settings, **changes).resolved(problem.data)
    if len(problem.data) * term_count(len(problem.data.features), settings.degree) > MOST_COPIED:
        return None
    try:
        if changes.keys() <= LIMITS:
            changed, state = problem.edited(problem.data, settings), state._replace(outcome=None, finish_from=0)
        else:
            changed = Problem(problem.data, settings)
            state = first_state(changed)
    except InputError:
        return None
    trainer, start, work = Trainer(changed, state), state, 0.0
    # One epoch of a slow model may outlast the trial.
    rows = 1 + _MOST_WORK // 20 // changed.size if changed.family.replays_slowly else UNLIMITED
    while not state.outcome and state.epoch - start.epoch < _MOST_EPOCHS and work < _MOST_WORK:
        progress(work / _MOST_WORK)
        state, _ = trainer.advance(state, rows=rows, updates=1000 if settings.keep == "pocket" else 10**9)
        passes = (state.visits - start.visits) / len(changed.train)
        if settings.keep == "pocket" or settings.order == "random-mistake":  # a pass for each update
            passes += state.updates - start.updates
        work = passes * changed.cost
    if state.outcome == "diverged":
        return None
    weights = kept(changed, state)
    test = changed.score(weights, changed.test) if changed.test else None
    return Trial(state.outcome, changed.score(weights, changed.train), test)
