"""How large each layer's gradient is over a network's run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.rules.network import backpropagation
from perceptron_gui.core.support import Floats, Progress
from perceptron_gui.core.timeline.run import Stretch
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import Trainer, first_state

_MOMENTS, MOST_ROWS = 60, 500


class Sizes(NamedTuple):
    activation: str
    updates: Floats  # (moments,)
    sizes: Floats  # (moments, layers): the root mean square of the gradient's entries


def gradient_sizes(stretches: Sequence[Stretch], with_rival: bool, progress: Progress) -> list[Sizes]:
    """Of the run and, `with_rival`, of as many updates with ReLU units or, if it has those, with sigmoids."""
    found = [_replayed(stretches, progress)]
    if with_rival:
        own = stretches[-1].problem
        settings = replace(own.settings, activation="sigmoid" if own.settings.activation == "relu" else "relu")
        rival = Problem(own.data, settings, own.split, own.pipeline)
        start = first_state(rival)
        found.append(_replayed([Stretch(rival, start, start._replace(updates=stretches[-1].end.updates))], progress))
    return found


def _replayed(stretches: Sequence[Stretch], progress: Progress) -> Sizes:
    first, last = stretches[0].start.updates, stretches[-1].end.updates
    moments, rows = np.unique(np.linspace(first, last, _MOMENTS).astype(np.int64)), list[Floats]()
    for stretch in stretches:
        trainer, state = Trainer(stretch.problem, stretch.start), stretch.start
        for moment in moments[len(rows) :][moments[len(rows) :] <= stretch.end.updates].tolist():
            state = max(state, stretch.before(moment + 1), key=lambda each: each.updates)
            while state.updates < moment and not state.outcome:
                progress(state.updates / last)
                state, _ = trainer.advance(state, updates=moment - state.updates)
            rows.append(_sizes(stretch.problem, state) * (1 if state.updates == moment else np.nan))
    return Sizes(stretches[-1].problem.settings.activation, moments.astype(np.float64), np.array(rows))


def _sizes(problem: Problem, state: State) -> Floats:
    """Of the mean loss over some of the training rows, without any penalty."""
    network, rows = problem.network, problem.train.taken(slice(None, None, -(-len(problem.train) // MOST_ROWS)))
    assert network
    with np.errstate(all="ignore"):
        layers = network.layers(state.parameters)
        totals = backpropagation.rule(problem.loss, layers, network.activation, rows.X, rows.y)
        return np.array([np.sqrt(np.mean((total[:, 1:] / len(rows)) ** 2)) for total in totals.totals])
