"""The table of updates, the working or the Gram matrix of a run, to paste into a sheet: with answers or with blanks."""

from dataclasses import dataclass

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.support.text import number
from perceptron_gui.core.timeline import history
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.explain.markup import MARKUPS, Cell, Markup
from perceptron_gui.explain.question import question_of
from perceptron_gui.explain.working import explain
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.update_table import LEADING, UpdateTable

MOST_ROWS, MOST_WORKED, MOST_COLUMNS = 200, 30, 20


@dataclass(frozen=True)
class Handout:
    part: str = "table"  # a key of `parts`
    markup: str = "LaTeX"  # a key of MARKUPS
    blanks: bool = False


def parts(frame: Frame) -> dict[str, str]:
    """What can be copied from this moment, each with a name that says how much of the run it covers."""
    first, last = frame.first_update + 1, frame.state.updates

    def span(most: int) -> str:
        return f"updates {first:,} to {min(last, first + most - 1):,}" if last > first else f"update {first:,}"

    found = {}
    if last >= first and not frame.withheld:
        found["table"] = f"The table of {span(MOST_ROWS)}"
        if not frame.problem.network:
            found["update"] = f"The working of update {last:,}"
        if not frame.problem.network and last > first:
            found["updates"] = f"The working of {span(MOST_WORKED)}"
    if frame.problem.kernel and len(frame.problem.train) <= MOST_COLUMNS:
        found["gram"] = "The Gram matrix"
    return found


def write(frame: Frame, handout: Handout, progress: Progress = silent) -> str:
    markup, first, last = MARKUPS[handout.markup], frame.first_update + 1, frame.state.updates
    if handout.part == "gram":
        return _gram(frame, markup, handout.blanks)
    first = last if handout.part == "update" else first
    last = min(last, first + (MOST_ROWS if handout.part == "table" else MOST_WORKED) - 1)
    steps = list(history.steps(frame.stretches, first, last, progress=progress))
    if not steps:
        raise InputError("These updates cannot be replayed. Reset, and train again.")
    if handout.part == "table":
        return _table(UpdateTable(frame.problem, MOST_COLUMNS), steps, markup, handout.blanks)
    return "\n\n".join(_working(step, markup, handout.blanks) for step in steps)


def _table(table: UpdateTable, steps: list[Step], markup: Markup, blanks: bool) -> str:
    """Blanks leave the starting weights, and which point each update uses."""
    given = len(LEADING) if blanks else len(table.header)
    rows: list[list[Cell]] = [[*table.line_before(steps[0])]]
    rows += [[cell if at < given else None for at, cell in enumerate(table.line(step))] for step in steps]
    return markup.table(table.header, rows)


def _working(step: Step, markup: Markup, blanks: bool) -> str:
    """The story gives the answer away, so with blanks the question takes its place."""
    explanation = explain(step)
    heading = markup.heading(f"Update {step.update:,}, epoch {step.epoch:,}.")
    story = markup.sentence(question_of(step).text if blanks else " ".join(explanation.story))
    lines = "\n".join(markup.working(line, blank=blanks) for line in explanation.working)
    return f"{heading} {story}\n\n{lines}"


def _gram(frame: Frame, markup: Markup, blanks: bool) -> str:
    train = frame.problem.train  # with a kernel, its X is the Gram matrix
    points = [str(point) for point in frame.data.ids[train.index]]
    rows: list[list[Cell]] = [
        [point, *(None if blanks else number(value) for value in values)]
        for point, values in zip(points, train.X, strict=True)
    ]
    return markup.table(["point", *points], rows)
