"""What a check found, in words. The command, the API and the window all say the same."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Bools, Floats, count, number
from perceptron_gui.core.training.state import Recording
from perceptron_gui.explain.explanation import Explanation
from perceptron_gui.homework.habits import Cause, Verdict
from perceptron_gui.homework.readings import AT_THE_END, Each, Reading, misfit

_MOST_SHOWN = 12  # weights


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison:
    """One of the student's rows beside ours: the first that differs, or else the last."""

    agrees: bool
    row: int  # from 1
    reading: Reading
    names: list[str]
    theirs: Floats
    ours: Floats
    slack: Floats
    update: int  # the updates that we had made by then
    epoch: int
    updated: bool  # whether we made one since their row before
    has_ended: bool  # our run makes no more updates, though their table goes on
    working: Explanation | None  # of our latest update
    their_model: Model | None  # None if it cannot be drawn
    our_model: Model | None
    units: str  # the word for scaled features

    @property
    def moment(self) -> str:
        if self.has_ended:
            return f"Our run is over by then, after {count(self.update, 'update')}."
        if not self.updated:
            return f"We make no update there, in epoch {self.epoch:,}."
        return f"That is our update {self.update:,}, in epoch {self.epoch:,}."

    @property
    def layout(self) -> str:
        """Which numbers were taken for what."""
        reading, written = self.reading, self.reading.written
        due, are_losses = reading.due[reading.due != AT_THE_END], written.has_losses
        each = {Each.VISIT: "visit", Each.EPOCH: "epoch"}.get(reading.each, "update")
        each = f"numbered {each}" if len(due) and due[-1] != len(due) else each
        rows = f"{'the loss or the errors' if are_losses else 'the weights'} after each {each}"
        has_last = written.says_end or not len(due)
        parts = ["the start" * reading.skipped, rows * bool(len(due)), "the last weights" * has_last]
        how = f", {reading.layout}" if np.isfinite(written.slack[:, :-1]).any() else ""
        units = f", in {self.units} units" if reading.scaled else ""
        return f"Took {written.source} for {', then '.join(filter(None, parts))}{how}{units}."

    @property
    def differs(self) -> Bools:
        """For each weight."""
        return misfit(self.ours[:, None], self.theirs[:, None], self.slack[:, None]) > 1

    def cells(self) -> list[tuple[str, str, str, bool]]:
        """Each weight's name, their value, ours, and whether they differ. Of many, those that differ are shown."""
        differs, cells = self.differs, []
        for at in sorted(np.argsort(~differs, kind="stable")[:_MOST_SHOWN]):
            pair = self.theirs[at], self.ours[at]
            apart = (digits for digits in range(6, 17) if number(pair[0], digits) != number(pair[1], digits))
            digits = next(apart, 6) if differs[at] else 6
            theirs, ours = (number(value, digits) if np.isfinite(value) else "overflow" for value in pair)
            cells += [(self.names[at], theirs, ours, differs[at])] if np.isfinite(self.slack[at]) else []
        return cells


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """Public: `verdict`, `agrees`, `first_difference`, `causes`, `explanations` and `message`."""

    comparison: Comparison
    reading: Reading  # the one that is explained
    explanations: tuple[tuple[Cause, ...], ...] = ()  # each is a set of causes that gives every row
    obstacle: str = ""  # why no cause was looked for
    ran_out: bool = False  # of time, before every cause was tried
    is_unclear: bool = False  # the explanations blame different things
    may_be_shuffled: bool = False
    recording: Recording | None = None  # of their weights, to play beside our run

    def __post_init__(self) -> None:
        if self.is_unclear:
            object.__setattr__(self, "explanations", ())

    @property
    def agrees(self) -> bool:
        return self.comparison.agrees

    @property
    def verdict(self) -> Verdict:
        if not self.explanations:
            return Verdict.RIGHT if self.agrees else Verdict.DIFFERS
        return max((cause.verdict for cause in self.causes), key=list(Verdict).index)

    @property
    def first_difference(self) -> int | None:
        return None if self.agrees else self.comparison.row

    @property
    def causes(self) -> list[Cause]:
        return list({cause.text: cause for causes in self.explanations for cause in causes}.values())

    @property
    def moment(self) -> int:
        """Of the row that is compared, on the recording's clock."""
        return self.comparison.epoch if self.recording and self.recording.by_epoch else self.comparison.update

    @property
    def switch(self) -> dict[str, Any]:
        """The settings that make our run give their rows, if there are any."""
        changes = ({name: v for each in causes for name, v in each.settings.items()} for causes in self.explanations)
        return next(filter(None, changes), {})

    @property
    def headline(self) -> str:
        rows = len(self.comparison.reading.written.values)
        if self.agrees:
            agree = "Your numbers agree" if rows == 1 else f"All {rows:,} of your rows agree"
            return f"{agree} with ours, up to update {self.comparison.update:,}."
        if self.verdict is Verdict.CONVENTION:
            return f"A correct program gives these numbers. From row {self.first_difference:,}, a convention differs."
        if rows == 1:
            return "Your numbers differ from ours."
        return f"Row {self.first_difference:,} is the first that differs from ours."

    @property
    def findings(self) -> list[str]:
        """A paragraph for each explanation, or one on why there is none."""
        if self.explanations or self.agrees:
            told = [" Also: ".join(cause.text for cause in causes) for causes in self.explanations]
            return [*told[:1], *(f"This gives the same rows too: {text}" for text in told[1:])]
        more = "Give the weights after each of the first few updates, with more digits."
        if self.obstacle:
            return [f"With {self.obstacle} we can compare the weights, but cannot look for the cause."]
        if self.may_be_shuffled:
            advice = "To be sure, do not shuffle."
            return [f"A correct loop that takes the points in another order gives your rows. {advice}"]
        if self.is_unclear:
            return [f"These rows are too few to tell why. {more}"]
        if self.ran_out:
            return [f"The time allowed ran out before every way to read and replay your rows was tried. {more}"]
        advice = "That need not be a mistake: check that the model, the start and the order of the points are yours."
        advice += f" {more}" if self.comparison.reading.is_one_row else ""
        return [f"No convention or slip that we know gives your rows. {advice}"]

    @property
    def message(self) -> str:
        return " ".join([self.headline, *self.findings, self.comparison.layout])

    def __repr__(self) -> str:
        comparison = self.comparison
        lines = [self.headline, *self.findings, comparison.layout]
        if not self.agrees:
            table = [(f"Row {comparison.row:,}", "yours", "ours", False), *comparison.cells()]
            width = max(len(name) for name, *_ in table)
            lines += [f"  {name:<{width}} {a:>12} {b:>12}{'  *' * bool(differs)}" for name, a, b, differs in table]
            lines.append(comparison.moment)
        return "\n".join(lines)
