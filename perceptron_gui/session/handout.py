"""The table of updates, the working or the Gram matrix of a run, to paste into a sheet: with answers or with blanks."""

from dataclasses import dataclass

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.support.text import number, superscript
from perceptron_gui.core.timeline import history
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.explain.markup import MARKUPS, Cell, Markup
from perceptron_gui.explain.question import question_of
from perceptron_gui.explain.update import explain
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.update_table import LEADING, UpdateTable

MOST_ROWS, MOST_WORKED, MOST_COLUMNS = 200, 30, 20


@dataclass(frozen=True)
class Handout:
    part: str = "table"  # a key of `parts`
    markup: str = "LaTeX"  # a key of MARKUPS
    blanks: bool = False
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
    if View.GRAM in frame.problem.views and len(frame.problem.train) <= MOST_COLUMNS:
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
        return _table(UpdateTable(frame.problem, MOST_COLUMNS), steps, markup, handout)
    return "\n\n".join(_working(step, markup, handout) for step in steps)


def _table(table: UpdateTable, steps: list[Step], markup: Markup, handout: Handout) -> str:
    """Blanks leave the starting weights, and which point each update uses. Of a network, it lists one weight."""
    header, lines = list(table.header), [table.line_before(steps[0]), *map(table.line, steps)]
    if network := table.problem.network:
        weight = _followed(handout, table.problem)
        header.insert(len(LEADING), network.place(weight).name())
        for line, parameters in zip(lines, [steps[0].before, *(step.after for step in steps)], strict=True):
            line.insert(len(LEADING), number(parameters[weight]))
    given = len(LEADING) if handout.blanks else len(header)
    rows: list[list[Cell]] = [[*lines[0]]]
    rows += [[cell if at < given else None for at, cell in enumerate(line)] for line in lines[1:]]
    return markup.table(header, rows)


def _followed(handout: Handout, problem: Problem) -> int:
    """The chosen weight of a network, or else its first that is not a bias."""
    return handout.weight if handout.weight is not None and handout.weight < problem.size else 1


def _working(step: Step, markup: Markup, handout: Handout) -> str:
    """The story gives the answer away. With blanks the question takes its place, or only its first part is told."""
    explanation = explain(step)
    heading = markup.heading(f"Update {step.update:,}, epoch {step.epoch:,}.")
    if explanation.passes is None:
        story = markup.sentence(question_of(step).text if handout.blanks else " ".join(explanation.story))
        lines = "\n".join(markup.working(line, blank=handout.blanks) for line in explanation.working)
        return f"{heading} {story}\n\n{lines}"
    given = markup.sentence(f"η = {number(step.lr)}. {explanation.note}")
    blocks = [f"{heading} {given}", *_layers(step, markup)]
    told = explanation.passes.following(handout.row).parts(_followed(handout, step.problem))
    for at, (name, part) in enumerate(told.items()):
        story = "" if handout.blanks and at else markup.sentence(" ".join(part.story))
        blocks.append(f"{markup.heading(f'{name}.')} {story}".rstrip())
        blocks.append("\n".join(markup.working(line, blank=handout.blanks) for line in part.working))
    return "\n\n".join(filter(None, blocks))


def _layers(step: Step, markup: Markup) -> list[str]:
    """The weights that the update starts from: a table for each layer, with a row for each unit."""
    layers = step.problem.layers(step.before)
    if max(max(W.shape) for W in layers) > MOST_COLUMNS:
        return [markup.sentence("The weights are too many to list.")]
    blocks = [markup.sentence("The weights before it:")]
    for layer, W in enumerate(layers):
        source = f"h{superscript(layer)}" if layer else "x"
        header = [f"layer {layer + 1}", "b", *(f"from {source}[{at}]" for at in range(1, W.shape[1]))]
        blocks.append(markup.table(header, [[f"unit {unit}", *map(number, row)] for unit, row in enumerate(W, 1)]))
    return blocks


def _gram(frame: Frame, markup: Markup, blanks: bool) -> str:
    train = frame.problem.train  # with a kernel, its X is the Gram matrix
    points = [str(point) for point in frame.data.ids[train.index]]
    rows: list[list[Cell]] = [
        [point, *(None if blanks else number(value) for value in values)]
        for point, values in zip(points, train.X, strict=True)
    ]
    return markup.table(["point", *points], rows)
