"""An experiment on the stage."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QSizePolicy

from perceptron_gui.core.experiments.results import COLUMNS, DIVERGED, Results
from perceptron_gui.core.support import Progress, number, shorten
from perceptron_gui.files.experiment import save_runs
from perceptron_gui.gui.experiments.dialog import ExperimentDialog, Form
from perceptron_gui.gui.io.exporting import Exporting
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Choice, Paragraph, button
from perceptron_gui.gui.widgets.layouts import StageCard, row
from perceptron_gui.session.events import experiments, visits
from perceptron_gui.views.experiment import Curves, Histogram, measure_name, statistics_text, tally_text, usual_measure
from perceptron_gui.views.screen import Screen

_FIGURES = ["PNG (*.png)", "SVG (*.svg)", "PDF (*.pdf)"]


def _inputs(screen: Screen) -> tuple[object, ...]:
    state = screen.state
    return state.experiments, state.experiment, state.running, state.view.lines_of


class ExperimentCard(StageCard):
    def __init__(self, store: Store, exporting: Exporting) -> None:
        super().__init__(store)
        self._exporting, self._form = exporting, Form()
        self._shown: Results | None = None
        self._measure: str | None = None  # None until the user chooses
        self._group: int | None = None  # None for the curves through all groups
        tip = "The project keeps its earlier experiments."
        self.earlier = Choice("Experiment", tip, store.taking(experiments.show)).fitted()
        self.measure = Choice("Measure", "What to show of each run.", self._choose_measure).fitted()
        self.group = Choice("Runs shown", "The curve through all values, or one value's histogram.", self._choose_group)
        self.group.setMinimumContentsLength(12)
        self.lines = button("Lines", "Draw the first runs' lines over the data.", self._toggle_lines, checkable=True)
        self.diverged = button("Diverged", "Open the first run that diverged.", self._open_diverged)
        self.menu = QMenu(self)
        self.menu.addAction("Runs as CSV…", self.export_runs)
        self.menu.addAction("Figure…", self.export_figure)
        self.export = button("Export", "Save the runs or this plot.", self.menu)
        self.cancel = button("Cancel", "Stop, and keep the runs that are done.", store.doing(experiments.stop))
        tip = "Remove the experiment from the project. Undo brings it back."
        self.discard = button("×", tip, store.doing(experiments.remove))
        self.plot, self.summary, self.legend = ExperimentPlot(), Paragraph("muted"), Legend()
        self.plot.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        tools = self.diverged, self.lines, self.export, self.cancel, self.discard
        for each in (*tools, self.earlier, self.measure, self.group):
            each.setObjectName("small")
        foot = row(self.earlier, None, *tools, spacing=4)
        self.fill(row(self.measure, self.group, None, spacing=4), self.plot, self.legend, self.summary, foot)
        self.plot.picked.connect(lambda found: store.do(experiments.open_run, *found))
        self.plot.hovered.connect(self._describe)
        store.watch(self._refresh, _inputs, while_shown=self)

    def ask(self) -> None:
        """Set up a new experiment."""
        dialog = ExperimentDialog(self.window(), *visits.inputs_for_experiment(self._store.state), self._form)
        dialog.chosen.connect(self._store.taking(experiments.start))
        dialog.open()

    def export_runs(self) -> None:
        if results := self._shown:
            self._exporting.export("runs.csv", ["CSV (*.csv)"], lambda path, report: save_runs(results, path, report))

    def export_figure(self) -> None:
        results, measure, group = self._shown, self.measure.value, self._group

        def write(path: Path, progress: Progress) -> None:
            from perceptron_gui.figures.experiment import draw, save_drawn

            assert results
            save_drawn(draw(results, measure, group), results, path, progress)

        if results:
            self._exporting.export("experiment.png", _FIGURES, write)

    def _choose_measure(self, measure: str) -> None:
        self._measure = measure
        self._draw()

    def _choose_group(self, group: int | None) -> None:
        self._group = group
        if self._store.state.view.lines_of is not None:
            self._store.do(experiments.show_lines, group)
        self._draw()

    def _toggle_lines(self) -> None:
        self._store.do(experiments.show_lines, self._group or 0 if self.lines.isChecked() else None)

    def _open_diverged(self) -> None:
        if self._shown:
            first = self._group or 0
            groups = slice(None) if self._group is None else slice(first, first + 1)
            group, run = np.argwhere(self._shown.table[groups, :, 0] == DIVERGED)[0].tolist()
            self._store.do(experiments.open_run, first + group, run)

    def _refresh(self) -> None:
        state = self._store.state
        results = state.experiment
        running = results is not None and results.design is state.running
        names = {each.design: f"Experiment {at}" for at, each in enumerate(state.experiments, 1)}
        self.earlier.offer(names, results and results.design)
        is_listed = results in state.experiments  # and not a slide's own
        self.earlier.setVisible(is_listed and len(state.experiments) > 1)
        if results and not (self._shown and self._shown.design is results.design):
            self._measure, self._group = None, None if results.design.varied else 0
        is_new, self._shown = results is not self._shown, results
        self.cancel.setVisible(running)
        self.discard.setVisible(is_listed and not (running or state.view.presenting))
        self.export.setVisible(not state.view.presenting)
        self.export.setEnabled(not running)
        self.lines.setEnabled(not running)
        self.lines.setChecked(state.view.lines_of is not None)
        if is_new:
            self._draw()

    def _draw(self) -> None:
        results, group = self._shown, self._group
        if results is None:
            return
        offered = results.comparable_measures or ["updates"]
        measure = next(each for each in (self._measure, usual_measure(results), *offered) if each in offered)
        self.measure.offer({name: measure_name(results.design, name) for name in offered}, measure)
        names = {at: shorten(each.name) for at, each in enumerate(results.design.groups)}
        self.group.offer({None: "All values", **names}, group)
        self.group.setVisible(bool(results.design.varied))
        self.lines.setVisible(group is not None)
        self.diverged.setVisible(bool(results.tallies[slice(None) if group is None else group, DIVERGED].any()))
        self.plot.show_results(results, measure, group)
        self.legend.show_keys(self.plot.layers, results.design)
        self._describe(None)

    def _describe(self, pointed: tuple[int, int] | None) -> None:
        """The statistics of the group that is shown or pointed at, and which run a click would open."""
        results, measure = self._shown, self.measure.value
        if results is None:
            return
        group = pointed[0] if pointed else self._group
        found = None if group is None else results.statistics(group, measure)
        about = "Points are means, and bands one deviation either side." if group is None else ""
        hint = "Click a point to open its run." if self._group is None else "Click a bar to open one of its runs."
        if pointed:
            value = results.table[pointed[0], pointed[1], COLUMNS.index(measure)]
            hint = f"Click to open {results.design.run_name(*pointed)}" + (f": {number(value)}" if value >= 0 else "")
        first = f"{measure_name(results.design, measure)}: {statistics_text(found)}" if found else about
        self.summary.show_text(f"{first}\n{tally_text(results, group)}. {hint if results.measures else ''}")


class ExperimentPlot(Plot):
    """The histogram or the curves of an experiment. What is picked or hovered is a group and a run."""

    def __init__(self) -> None:
        super().__init__("Experiment", left=54, grid="y")
        self.chart: Histogram | Curves | None = None
        self._group = 0

    def show_results(self, results: Results, measure: str, group: int | None) -> None:
        if group is None:
            self.chart = Curves.of(results, measure)
            self.show_chart(self.chart.chart())
        else:
            self.chart, self._group = Histogram.of(results, group, measure), group
            self.show_chart(self.chart.chart(results.design, measure))

    def _run_at(self, position: QPointF) -> tuple[int, int] | None:
        if self.chart is None or not self.covers(position):
            return None
        place = self.place_of(position)
        if isinstance(self.chart, Curves):
            return self.chart.run_at(place, self.pixel)
        run = self.chart.run_at(*place)
        return None if run is None else (self._group, run)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (found := self._run_at(event.position())):
            self.picked.emit(found)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first press has already picked the run."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._run_at(event.position())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if found else Qt.CursorShape.ArrowCursor)
        self.hovered.emit(found)
