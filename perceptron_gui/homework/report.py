"""What a check found, in words. The command, the API and the window all say the same."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Bools, Floats
from perceptron_gui.core.support.text import count, number
from perceptron_gui.explain.explanation import Explanation
from perceptron_gui.homework.habits import Cause
from perceptron_gui.homework.readings import Each, Reading, misfit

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
        reading = self.reading
        words = {Each.VISIT: "visit", Each.EPOCH: "epoch"}.get(reading.each, "update")
        rows = f"a row for each {words}" if reading.due[-1] == len(reading.due) else f"a row for each numbered {words}"
        parts = ["the start" if reading.skipped else "", "the last weights" if reading.each >= Each.END else rows]
        units = f", in {self.units} units" if reading.scaled else ""
        return f"Read as {', then '.join(filter(None, parts))}, with the bias {reading.bias}{units}."

    @property
    def _slack(self) -> Floats:
        return np.asarray(self.reading.slack[self.row - 1 - self.reading.skipped])

    @property
    def differs(self) -> Bools:
        """For each weight."""
        return misfit(self.ours[:, None], self.theirs[:, None], self._slack[:, None]) > 1

    def cells(self) -> list[tuple[str, str, str, bool]]:
        """Each weight's name, their value, ours, and whether they differ. Of many, those that differ are shown."""
        differs, cells = self.differs, []
        for at in sorted(np.argsort(~differs, kind="stable")[:_MOST_SHOWN]):
            pair = self.theirs[at], self.ours[at]
            apart = (digits for digits in range(6, 17) if number(pair[0], digits) != number(pair[1], digits))
            digits = next(apart, 6) if differs[at] else 6
            theirs, ours = (number(value, digits) if np.isfinite(value) else "overflow" for value in pair)
            cells.append((self.names[at], "not given" if np.isinf(self._slack[at]) else theirs, ours, differs[at]))
        return cells


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """Public: `agrees`, `first_difference`, `causes`, `explanations` and `message`."""

    rows: int
    comparison: Comparison
    explanations: tuple[tuple[Cause, ...], ...] = ()  # each is a cause or a pair that reproduces every row
    obstacle: str = ""  # why no cause was looked for
    ran_out: bool = False  # of time, before every cause was tried

    @property
    def agrees(self) -> bool:
        return self.comparison.agrees

    @property
    def first_difference(self) -> int | None:
        return None if self.agrees else self.comparison.row

    @property
    def causes(self) -> list[Cause]:
        return list({cause.text: cause for causes in self.explanations for cause in causes}.values())

    @property
    def is_right(self) -> bool:
        """Whether their code is sound. It is not called so while a slip would explain their rows too."""
        return self.agrees or (bool(self.causes) and all(cause.is_convention for cause in self.causes))

    @property
    def switch(self) -> dict[str, Any]:
        """The settings that make our run give their rows, if there are any."""
        for causes in self.explanations:
            if all(cause.settings for cause in causes):
                return {name: value for cause in causes for name, value in cause.settings.items()}
        return {}

    @property
    def headline(self) -> str:
        if self.agrees:
            rows = "Your weights agree" if self.rows == 1 else f"All {self.rows:,} of your rows agree"
            return f"{rows} with ours, up to update {self.comparison.update:,}."
        if self.is_right:
            return f"Your code is right. It differs from row {self.first_difference:,} only by convention."
        return f"Row {self.first_difference:,} is the first that differs from ours."

    @property
    def findings(self) -> list[str]:
        """A paragraph for each explanation, or one on why there is none."""
        if self.agrees:
            return []
        if self.obstacle:
            return [f"With {self.obstacle} we can compare the weights, but cannot look for the cause."]
        if self.explanations:
            told = [" Also: ".join(cause.text for cause in causes) for causes in self.explanations]
            return [told[0], *(f"This gives the same rows too: {text}" for text in told[1:])]
        if self.ran_out:
            return ["No cause was found in the time allowed. Give the weights after each of the first few updates."]
        advice = (
            "Check the arithmetic of that row, and that the model, the start and the order of the points are yours."
        )
        if len(self.comparison.reading.due) == 1:
            advice = "Check that the settings are yours, and give the weights after each update to see where they part."
        return [f"No convention or slip that we know reproduces your rows, alone or in a pair. {advice}"]

    @property
    def message(self) -> str:
        return " ".join([self.headline, *self.findings])

    def __repr__(self) -> str:
        comparison = self.comparison
        lines = [self.headline, *self.findings, comparison.layout]
        if not self.agrees:
            table = [(f"Row {comparison.row:,}", "yours", "ours", False), *comparison.cells()]
            width = max(len(name) for name, *_ in table)
            lines += [f"  {name:<{width}} {a:>12} {b:>12}{'  *' * bool(differs)}" for name, a, b, differs in table]
            lines.append(comparison.moment)
        return "\n".join(lines)
