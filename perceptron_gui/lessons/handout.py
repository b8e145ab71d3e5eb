"""What can be copied for a handout: the table of updates, the working, the Gram matrix, a worksheet or its key."""

from collections.abc import Iterator
from dataclasses import dataclass

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support import Progress, number, silent
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.lessons.sheet import MARKUPS, Block, Table
from perceptron_gui.lessons.worksheet import MOST_COLUMNS, MOST_ROWS, Worksheet, gram_matrix, replayed, worked
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.update_table import LEADING, UpdateTable

MOST_WORKED = 30


@dataclass(frozen=True)
class Handout:
    part: str = "table"  # a key of `parts`
    markup: str = "LaTeX"  # a key of MARKUPS
    weight: int | None = None  # of a network: the flat index of the one to follow
    row: int = 0  # and the row of each batch


def parts(frame: Frame) -> dict[str, str]:
    """What can be copied from this moment, each with a name that says how much of the run it covers."""
    first, last = frame.first_update + 1, frame.state.updates

    def span(most: int) -> str:
        return f"updates {first:,} to {min(last, first + most - 1):,}" if last > first else f"update {first:,}"

    found = {}
    if last >= first and not frame.withheld:
        found["table"] = f"The table of {span(MOST_ROWS)}"
        found["update"] = f"The working of update {last:,}"
        if last > first:
            found["updates"] = f"The working of {span(MOST_WORKED)}"
        found |= {"worksheet": "A worksheet, with blanks", "key": "The worksheet's key"}
    if View.GRAM in frame.problem.views and len(frame.problem.train) <= MOST_COLUMNS:
        found["gram"] = "The Gram matrix"
    return found


def write(frame: Frame, handout: Handout, progress: Progress = silent) -> str:
    return MARKUPS[handout.markup](list(blocks(frame, handout, progress)))


def blocks(frame: Frame, handout: Handout, progress: Progress = silent) -> Iterator[Block]:
    first, last = frame.first_update + 1, frame.state.updates
    weight = handout.weight if handout.weight is not None and handout.weight < frame.problem.size else 1
    if handout.part == "gram":
        yield gram_matrix(frame.problem)
    elif handout.part in ("worksheet", "key"):
        yield from Worksheet(frame, weight, progress).blocks(is_key=handout.part == "key")
    elif handout.part == "table":
        yield _table(UpdateTable(frame.problem, MOST_COLUMNS), replayed(frame, first, MOST_ROWS, progress), weight)
    else:
        for step in replayed(frame, last if handout.part == "update" else first, MOST_WORKED, progress):
            yield from worked(step, weight, handout.row)


def _table(table: UpdateTable, steps: list[Step], weight: int) -> Table:
    """Of a network, it lists one weight."""
    header, lines = list(table.header), [table.line_before(steps[0]), *map(table.line, steps)]
    if network := table.problem.network:
        header.insert(len(LEADING), network.place(weight).name())
        for line, parameters in zip(lines, [steps[0].before, *(step.after for step in steps)], strict=True):
            line.insert(len(LEADING), number(parameters[weight]))
    return Table([header, *lines])
