"""A run's first updates as an exercise that stands alone, and its key. All numbers are in the units trained in."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

import numpy as np

from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.core.support import Floats, InputError, Progress, count, listing, number, shorten, silent
from perceptron_gui.core.support.text import subscript
from perceptron_gui.core.timeline import history
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.explain.equation import kernel_definitions
from perceptron_gui.explain.explanation import Part, Working
from perceptron_gui.explain.rule import givens, perceptron_rule
from perceptron_gui.explain.summary import class_targets
from perceptron_gui.explain.update import explain
from perceptron_gui.files.atomic import PathLike, replacing
from perceptron_gui.lessons.sheet import BLANK, Block, Cell, Heading, Table, as_document, as_markdown
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import first_axes
from perceptron_gui.views import data_plot, styles
from perceptron_gui.views.layers import Axis, Chart, Lines, Text
from perceptron_gui.views.scene import Scene

MOST_ROWS, MOST_COLUMNS = 200, 20
MOST_UPDATES, _FEW_WEIGHTS, _FEW_UPDATES, _NUMBERED = 12, 6, 2, 30


def key_of(path: PathLike) -> Path:
    """Where the key of that worksheet goes."""
    if Path(path).suffix.lower() not in (".pdf", ".tex", ".md"):
        raise InputError(f"Cannot write {path}: the name of a worksheet must end in .pdf, .tex or .md.")
    return Path(path).with_stem(f"{Path(path).stem}-key")


def save_worksheet(frame: Frame, path: PathLike, progress: Progress = silent) -> str:
    """Returns sentences on what was written."""
    from perceptron_gui.lessons.printing import as_pdf

    key, sheet = key_of(path), Worksheet(frame, 1, progress)
    write = {".tex": as_document, ".md": as_markdown}.get(key.suffix.lower())
    both = [list(sheet.blocks(is_key=is_key)) for is_key in (False, True)]
    blank, answers = (f"{write(blocks)}\n".encode() if write else as_pdf(blocks) for blocks in both)
    with replacing(path) as first, replacing(key) as second:
        first.write(blank)
        second.write(answers)
    return f"The worksheet has {count(len(sheet.rows), 'row')} of the data. The answers are in {key.name}."


def replayed(frame: Frame, first: int, most: int, progress: Progress) -> list[Step]:
    """Up to the update on screen."""
    last = min(frame.state.updates, first + most - 1)
    if steps := list(history.steps(frame.stretches, first, last, progress=progress)):
        return steps
    raise InputError("There is no update to write out.")


def worked(step: Step, weight: int, row: int = 0, *, is_blank: bool = False) -> Iterator[Block]:
    """The story gives the answers away, so a blank has only the formulas."""
    told = explain(step)
    yield Heading(f"Update {step.update:,}" + f", epoch {step.epoch:,}" * (not is_blank))
    if told.passes and is_blank:
        yield f"Follow point {step.problem.data.ids[step.problem.train.index[told.passes.row]]} through the network."
    parts = told.passes.following(row).parts(weight) if told.passes else {"": Part(told.story, told.working)}
    for name, (story, lines) in parts.items():
        yield from filter(None, [" ".join([f"{name}."] * bool(name) + story * (not is_blank))])
        yield from (Working(line.rule, "", BLANK) if is_blank else line for line in lines)


def gram_matrix(problem: Problem) -> Table:
    points = [str(point) for point in problem.data.ids[problem.train.index]]
    return Table([["point", *points], *([at, *_given(row)] for at, row in zip(points, problem.train.X, strict=True))])


def _given(values: Floats) -> list[str]:
    return [number(each, 6) for each in values]


class Worksheet:
    """It ends at the update on screen, at an edit, or where a solver takes over from descent."""

    def __init__(self, frame: Frame, weight: int, progress: Progress) -> None:
        steps = replayed(frame, frame.first_update + 1, MOST_UPDATES, progress)
        self._weight, self._problem = weight, (problem := steps[0].problem)
        self._names = _weight_names(problem)
        most = MOST_UPDATES if len(self._names) <= _FEW_WEIGHTS else _FEW_UPDATES
        self._steps = [*takewhile(lambda step: step.problem is problem and not step.earlier.finish_from, steps[:most])]
        # A student finds the perceptron's mistakes, if the rows are few and are visited in the order listed.
        self._finds_mistakes = problem.is_perceptron and problem.batch == 1 and problem.settings.order == "file"
        used = np.unique(np.concatenate([np.zeros(0, np.int64), *(step.rows for step in self._steps)]))
        self._finds_mistakes &= len(problem.train) <= MOST_ROWS
        needs_all = self._finds_mistakes or problem.kernel or len(problem.train) <= MOST_UPDATES
        self.rows = np.arange(len(problem.train)) if needs_all else used
        is_wide = problem.train.X.shape[1] > MOST_COLUMNS
        if not self._steps or is_wide or max(len(self.rows), len(self._names)) > MOST_ROWS:
            raise InputError(
                f"That is too much to work by hand. A worksheet takes up to {MOST_ROWS} rows in its updates, "
                f"{MOST_ROWS} weights, and {MOST_COLUMNS} features or, with a kernel, points."
            )

    def blocks(self, *, is_key: bool) -> Iterator[Block]:
        problem, steps = self._problem, self._steps
        yield Heading("The key" if is_key else "Worksheet")
        has_plot = len(problem.data.features) <= (2 if problem.data.classes else 1) and not problem.data.image
        task = f"Make {count(len(steps), 'update')} by hand, and fill in the table to four significant digits."
        yield task + " Then draw the model on the plot." * has_plot
        yield from (Heading("The data"), *self._data())
        yield from (Heading("The rule"), " ".join(givens(steps[0], self._finds_mistakes)))
        if problem.is_perceptron or not is_key:
            yield from (
                perceptron_rule(problem) if problem.is_perceptron else worked(steps[0], self._weight, is_blank=True)
            )
        yield Heading("The weights after each update")
        yield from self._updates(is_key)
        yield from [self._plot(is_key)] if has_plot else ()
        for step in steps if is_key else ():
            yield from worked(step, self._weight)

    def _data(self) -> Iterator[Block]:
        problem, data, rows = self._problem, self._problem.data, self._problem.train.index[self.rows]
        terms = problem.pipeline.term_names(data.features)
        names = [f"x{subscript(at + 1)}" for at in range(len(terms))]
        meanings, scaling = [shorten(term, 30) for term in terms], problem.pipeline.scaling
        if scaling:
            parts = zip(meanings, _given(scaling.mean), _given(scaling.deviation), strict=True)
            meanings = [f"({term} − {mean}) / {size}".replace("− −", "+ ") for term, mean, size in parts]
        pairs = [*zip(names, meanings, strict=True)]
        pairs += [] if data.classes else [(problem.loss.symbols.target, listing([*map(shorten, data.targets)]))]
        if said := [
            f"{symbol} is {words}" for symbol, words in pairs if words not in (symbol, normalize("NFKC", symbol))
        ]:
            yield f"Here, {listing(said, len(said))}."
        columns = [("point", [*map(str, data.ids[rows])])]
        columns += zip(names, map(_given, problem.points[self.rows].T), strict=True)
        if len(counts := problem.train.weights_of(self.rows)):
            columns.append(("c", _given(counts)))
        if data.classes:
            columns.append(("class", [data.names[code] for code in data.codes[rows]]))
        else:
            columns += zip(data.targets, map(_given, data.all_values[rows].reshape(len(rows), -1).T), strict=True)
        if len(data.names) == 2:
            signs = [each.partition("= ")[2] for each in class_targets(problem.loss, 2)]
            columns.append((problem.loss.symbols.target, [signs[code] for code in data.codes[rows]]))
        yield Table(list(zip(*([name, *cells] for name, cells in columns), strict=True)))
        if problem.kernel:
            rule, *_ = kernel_definitions(problem.model(self._steps[0].before)) or ["K(r, z) = r·z"]
            yield from (f"{rule}. For each pair of points:", gram_matrix(problem))

    def _updates(self, is_key: bool) -> Iterator[Block]:
        problem, steps = self._problem, self._steps

        def cells(parameters: Floats, digits: int) -> list[str]:
            values = np.append(problem.alpha(parameters), parameters[problem.is_bias]) if problem.kernel else parameters
            values = values * (np.abs(values) > 1e-13 * np.abs(values).max())  # what cancels on paper is 0
            return [number(values[at], digits) for at in self._names]

        rows: list[list[Cell]] = [["update", "point", "η", *self._names.values()]]
        rows.append(["start", "", "", *cells(steps[0].before, 6)])
        for step in steps:
            if 1 < len(step.rows) < len(problem.train):
                points = problem.data.ids[problem.train.index[step.rows]].tolist()
                yield f"Update {step.update:,} uses points {listing(points, MOST_ROWS)}."
            point = None if self._finds_mistakes and not is_key else step.points
            answers = [each if is_key else None for each in cells(step.after, 4)]
            rows.append([str(step.update), point, number(step.lr, 6), *answers])
        yield Table(rows if len(self._names) <= _FEW_WEIGHTS else list(zip(*rows, strict=True)))

    def _plot(self, is_key: bool) -> Chart:
        """In the table's units, unless those are of terms. Its range depends only on the points."""
        problem, data, rows = self._problem, self._problem.data, self._problem.train.index[self.rows]
        scene = Scene(data, Plane.through(data, first_axes(data)))
        rect = scene.bounds() if len(rows) == len(data) else Rect.around(scene.xy[0][rows], scene.xy[1][rows], 0.3)
        chart, shift, size, scaling = data_plot.axes(scene, rect), np.zeros(2), np.ones(2), problem.pipeline.scaling
        if scaling and problem.points.shape[1] == (features := len(data.features)) and not problem.pipeline.terms:
            shift[:features], size[:features] = scaling.mean, scaling.deviation
            shown = Rect(*((np.reshape(rect, (2, 2)).T - shift) / size).T.ravel())
            chart = Chart(shown, Axis("x₁"), Axis("x₂") if features == 2 else chart.y)
        places, sizes = (scene.places(rows) - shift) / size, styles.point_sizes(len(rows))
        layers = [*data_plot.class_keys(data.names, set())]
        layers += data_plot.by_marker(places, scene.codes(rows), scene.hollow(None, rows), sizes, data.names)
        numbered = zip(data.ids[rows], places + np.array([0, np.ptp(chart.rect[2:]) / 50]), strict=True)
        layers += [Text(str(point), (x, y), styles.INK, lift=0) for point, (x, y) in numbered if len(rows) <= _NUMBERED]
        if is_key and np.abs(self._steps[-1].after).max() < 1e100:
            lines = [(line - shift) / size for line in scene.outline(problem.model(self._steps[-1].after), rect)]
            layers.append(Lines(lines, styles.BOUNDARY, name="the model" if lines else "no line in view"))
        return chart.plus(layers)


def _weight_names(problem: Problem) -> dict[int, str]:
    """By their places among the parameters or, with a kernel, the alphas and the biases. A bias comes last."""
    outputs = [f"[{shorten(name, 12)}]" for name in problem.data.output_names] if problem.outputs > 1 else [""]
    if problem.kernel:
        names = [f"α{subscript(point)}" for point in problem.data.ids[problem.train.index]]
        return dict(enumerate(names + [f"b{each}" for each in outputs] * problem.settings.bias))
    names = [(f"w{subscript(at)}" if at else "b") + each for each in outputs for at in range(problem.shape[1])]
    names = problem.weight_names("b") if problem.network else names
    order = np.argsort(problem.is_bias, kind="stable").tolist()
    return {at: names[at] for at in order if problem.settings.bias or not problem.is_bias[at]}
