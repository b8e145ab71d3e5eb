"""The window's experiment: the one under way, or else the project's. GUI thread only."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.experiments.design import Design
from perceptron_gui.core.experiments.results import COLUMNS, Results
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.text import count
from perceptron_gui.experiments.running import Runner, models
from perceptron_gui.experiments.trials import trial
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.threads.jobs import Job
from perceptron_gui.session.project import Project, first_axes

_REDRAW_MS = 120  # between two looks at an experiment under way; more for a large table, which is slow to summarise


class Experimenter(QObject):
    changed = Signal()
    opened = Signal()  # a run's data is now the document's

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._document = context, context.document
        self._running: tuple[Runner, Job] | None = None
        self._so_far: Results | None = None
        self._opening: Job | None = None
        self._lines: tuple[Results, Job] | None = None  # whose lines are on the data, or on their way
        self._visit: tuple[Project, Project] | None = None  # the user's own project, and the run that took its place
        self._visited: Design | None = None  # the experiment that that run is of
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._look)
        context.jobs.changed.connect(self._notice_end)
        self._document.replaced.connect(self._abandon)
        self._document.changed.connect(self._follow)

    @property
    def results(self) -> Results | None:
        return self._so_far if self._running else self._document.project.experiment

    @property
    def is_running(self) -> bool:
        return self._running is not None

    @property
    def shows_lines(self) -> bool:
        return self._lines is not None

    @property
    def inputs(self) -> tuple[Dataset, Settings]:
        """For the next experiment. Looking at one run of the last does not replace the user's own."""
        project = self._document.project
        if self._visit is None or project.data is not self._visit[1].data:
            return project.data, project.settings
        own, run = self._visit
        changes = {name: getattr(project.settings, name) for name in project.settings.differences(run.settings)}
        return own.data, replace(own.settings, **changes)

    def start(self, design: Design) -> None:
        self.cancel()
        self._context.racing.end()  # the two share a place under the data
        runner = Runner(design)
        label = f"Training {count(design.runs * len(design.groups), 'run')}"
        self._running = runner, self._context.jobs.start(runner.run, lambda _: None, label)
        self._context.stop_experiment = self.cancel
        self._timer.start(_REDRAW_MS + design.runs * len(design.groups) // 1000)
        self.hide_lines()
        self._look()

    def cancel(self) -> None:
        """Stop, and keep the runs that are done."""
        if self._running:
            self._running[1].cancel()
            self._context.jobs.changed.emit()

    def discard(self) -> None:
        self._document.apply(replace(self._document.project, experiment=None))

    def open_run(self, group: int, run: int) -> None:
        """Put the run's data and settings in the document, as an edit that Undo takes back, and train to its end."""
        results, generation = self.results, self._document.generation
        if results is None:
            return
        design, updates = results.design, int(results.table[group, run, COLUMNS.index("updates")])

        def show(made: tuple[Dataset, Settings]) -> None:
            if generation == self._document.generation:
                self._visited = design
                self._show_run(*made, updates)
                name = design.run_name(group, run)
                self._context.informed.emit(f"This is the run with {name}. Undo returns to what you had.")

        if self._opening:
            self._opening.cancel()
        self._opening = self._context.jobs.start(lambda _: trial(design, group, run), show)

    def show_lines(self, group: int) -> None:
        """Draw the group's first runs over the data. Unless they were all trained on that data, open the first."""
        results = self.results
        if results is None:
            return

        def show(found: tuple[Model, ...]) -> None:
            self._context.run_lines = found
            self._context.refresh()

        self.hide_lines()
        job = self._context.jobs.start(lambda progress: models(results, group, progress), show, "Drawing the lines")
        self._lines, runs = (results, job), results.measured(group, "updates")[0]
        is_visiting = self._visited is results.design and self._visit and self._visit[1].data is self._document.data
        if len(runs) and results.design.data is not self._document.data and not is_visiting:
            self.open_run(group, int(runs[0]))
        self.changed.emit()

    def hide_lines(self) -> None:
        if self._lines:
            self._lines[1].cancel()
            self._lines, self._context.run_lines = None, ()
            self._context.refresh()
            self.changed.emit()

    def _show_run(self, data: Dataset, settings: Settings, updates: int) -> None:
        before, (own_data, own_settings) = self._document.project, self.inputs
        project = replace(before, data=data, settings=settings, threshold=None, note="", race=None)
        if (data.features, data.names) != (before.data.features, before.data.names):
            project = replace(project, axes=first_axes(data), pins=(), shelved=None)
        self._visit = Project(own_data, own_settings), project
        self._context.editor.select(None)
        self._document.apply(project)
        self._context.playback.reset()
        self._context.playback.seek(updates + 1)  # past the last update lies the clean epoch that ends the run
        self.opened.emit()

    def _look(self) -> None:
        if self._running:
            self._so_far = self._running[0].results
        self.changed.emit()

    def _notice_end(self) -> None:
        """However the job ended, and whichever Cancel button ended it, the project gets the runs that are done."""
        if self._running is None:
            return
        runner, job = self._running
        if job.cancelled or job not in self._context.jobs.running:
            self._running = self._so_far = self._context.stop_experiment = None
            self._timer.stop()
            if (results := runner.results).done:
                self._document.apply(replace(self._document.project, experiment=results))
            self.changed.emit()

    def _follow(self) -> None:
        if self._lines and self._lines[0] is not self.results:
            self.hide_lines()
        self.changed.emit()

    def _abandon(self) -> None:
        running, self._running, self._so_far, self._visit = self._running, None, None, None
        self._context.stop_experiment = self._visited = self._opening = None
        self._timer.stop()
        if running:
            running[1].cancel()
