"""One moment of a run, complete and frozen: what the worker sends, and every plot, panel and export draws."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Bools, Floats, Ints
from perceptron_gui.core.timeline.run import Stretch
from perceptron_gui.core.training import kept_weights
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Fit, State
from perceptron_gui.explain.explanation import Explanation
from perceptron_gui.explain.verdict import Verdict


@dataclass(frozen=True, eq=False)
class Page:
    """The table of updates around this one, as text."""

    header: list[str]
    updates: list[int]
    cells: list[list[str]]
    parameters: list[Floats]  # after each update, in the units trained in


@dataclass(frozen=True, eq=False)
class Frame:
    stretches: list[Stretch]  # a copy of the whole run, for replay on any thread
    index: int  # of the stretch shown
    state: State
    playing: bool
    estimated: bool  # `train`, `test` and `wrong` come from a sample of the rows, to keep a fast run fast
    lr: float
    # None once the weights are too large to draw or to score.
    model: Model | None
    current: Model | None  # the weights being trained, where pocket or average returns others
    kept: Floats  # `model`'s parameters in the units trained in
    train: Fit | None
    test: Fit | None
    wrong: Ints  # some or all of the misclassified rows, as indices into the data
    sample: Ints  # some or all of the rows, as indices into the data...
    scores: Floats  # ...and their scores
    across: Floats | None  # ...and, with hidden features, their place on the axis that is plotted against the score
    curve: Floats
    verdict: Verdict | None  # None until the run has ended here
    explanation: Explanation | None
    page: Page | None
    withheld: str = ""  # why there is no explanation and no page, even when paused
    worst: Ints | None = None  # of pictures: the test rows, or else the training rows, that are most surely wrong

    @property
    def problem(self) -> Problem:
        return self.stretches[self.index].problem

    @property
    def data(self) -> Dataset:
        return self.problem.data

    @property
    def settings(self) -> Settings:
        return self.problem.settings

    @property
    def keeps(self) -> str:
        """Which weights `model` has: "last", "pocket" or "average"."""
        return kept_weights.kind(self.problem, self.state)

    @property
    def sample_is_test(self) -> Bools:
        """Whether each row of `sample` is a test row, held out or from a test file."""
        held = self.problem.held_out
        if not len(held):
            return np.zeros(len(self.sample), bool)
        return np.asarray(held[np.searchsorted(held, self.sample).clip(max=len(held) - 1)] == self.sample)

    @property
    def first_update(self) -> int:
        return self.stretches[0].start.updates

    @property
    def head(self) -> State:
        return self.stretches[-1].end

    @property
    def is_past(self) -> bool:
        """True if the data or the settings were edited after this moment."""
        return self.index < len(self.stretches) - 1

    @property
    def is_untrained_edit(self) -> bool:
        """True if the data has changed since these weights were learnt."""
        stretch = self.stretches[self.index]
        return stretch.cause == "data" and self.state.updates == stretch.start.updates and not self.state.outcome

    @property
    def has_weights(self) -> bool:
        """False at a start from zero, where there is nothing to draw yet."""
        state = self.state
        return self.model is not None and bool(state.updates or state.outcome or any(map(np.any, self.model.layers)))

    @property
    def ties(self) -> int:
        """Training points exactly on the line that are predicted rightly, and yet are mistakes to the rule."""
        strict = self.settings.uses("tie") and self.settings.tie == "mistake" and self.keeps == "last"
        if not strict or not self.kept.any() or self.scores.shape != (len(self.data), 1):
            return 0
        rows = self.problem.train
        return int(((self.scores[rows.index, 0] == 0) & (rows.y == 0)).sum())

    @property
    def marks(self) -> list[tuple[int, str]]:
        """The update after which each edit came, and what it changed."""
        return [(stretch.start.updates, stretch.cause) for stretch in self.stretches if stretch.cause]
