"""Check my work: paste your weights, and see where and why they differ from ours."""

import html
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.geometry.boundaries import Plane
from perceptron_gui.core.models.family import Objective, objective_of
from perceptron_gui.core.settings import SPECS, Settings
from perceptron_gui.core.support import InputError, count, number
from perceptron_gui.gui.data_plot.points import Points
from perceptron_gui.gui.dialogs.base import Dialog, choose_file
from perceptron_gui.gui.inspector.update import working_text
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Jobs, Latest
from perceptron_gui.gui.widgets.basic import button, check_box, coloured, label, named, show_if_any
from perceptron_gui.gui.widgets.layouts import Scrolling, column, framed, row
from perceptron_gui.homework.habits import Verdict
from perceptron_gui.homework.pasted import read_text
from perceptron_gui.homework.report import Comparison, Report
from perceptron_gui.session.events import comparing, editing, viewing
from perceptron_gui.session.requests import homework_settings
from perceptron_gui.session.saved import Homework
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import data_plot
from perceptron_gui.views.layers import legend
from perceptron_gui.views.scene import Scene

_EXAMPLE = "Paste what your program printed: a row for each update or epoch, or only the last.\n\n[ 0.5 -1.2  3. ]"


class CheckDialog(Dialog):
    """The text is part of the project, so it is still there after a change of settings, and is saved."""

    def __init__(self, parent: QWidget, store: Store, preferences: Preferences) -> None:
        super().__init__(parent, "Check my work", "Close")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._store, self._preferences = store, preferences
        self.report: Report | None = None
        self._reading = Latest(store.jobs)
        self._pause = QTimer(self, singleShot=True, interval=300)  # in typing
        self._pause.timeout.connect(self._write)

        self.text = named(QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True), "Your weights")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.textChanged.connect(self._edited)
        self.open_file = button("Open…", "Read your weights from a text or CSV file.", self._choose_file, "small")
        tip = "As most homework does. Untick it to use the window's order and scaling."
        self.by_hand = check_box("Points as listed, and not scaled", tip, lambda _: self._write())
        self.compared_with = label(style="muted", wrap=True)
        self.headline, self.findings = label(style="heading", wrap=True), label(wrap=True)
        self.switch = button("Switch to my convention", "Change our settings to give your rows.", self._switch)
        self.play = button("Play beside ours", "Show both runs in the window, to rewind and compare.", self._play)
        self.numbers, self.working = label(rich=True), label(style="working", wrap=True, rich=True)
        self.layout_note, self.slice_note = label(style="muted", wrap=True), label(style="muted", wrap=True)
        self.plot = TwoLines(store.jobs)
        self._lay_out()
        self.finished.connect(self._end)
        store.watch(self._refresh, lambda screen: (screen.state.answers, screen.state.project), while_shown=self)

    def _lay_out(self) -> None:
        heading = row(label("Your weights", "heading"), None, self.open_file)
        left = framed(column(heading, self.text, self.by_hand, self.compared_with))
        left.setFixedWidth(round(290 * theme.look.zoom))
        offers = row(self.switch, self.play, None)
        parts = self.headline, self.findings, offers, self.numbers, self.working, self.layout_note
        words = Scrolling().fill(column(*parts, None, spacing=10, margins=(0, 0, 6, 0)))
        words.setMinimumWidth(300)
        plot = framed(column(self.plot, self.plot.key, self.slice_note, margins=(4, 4, 4, 8)), "card")
        self.fill(row(left, (words, 1), (plot, 1), spacing=14), row(None, self.ok), spacing=12)
        self.resize(1120, 560)

    def begin(self) -> None:
        homework = self._store.state.homework
        self.text.setPlainText(homework.text)
        self.by_hand.setChecked(homework.by_hand)
        self.open()
        self.text.setFocus()
        self._store.do(viewing.choose, checks_homework=True)
        self._write()

    @property
    def is_busy(self) -> bool:
        return self._reading.is_running or self._store.state.is_waiting_for(Task.HOMEWORK) or self._pause.isActive()

    def _end(self) -> None:
        self._store.do(viewing.choose, checks_homework=False)
        self._write()

    def _edited(self) -> None:
        self.switch.setEnabled(False)
        self._pause.start()

    def _write(self) -> None:
        self._pause.stop()
        self._store.do(viewing.write_homework, Homework(self.text.toPlainText(), self.by_hand.isChecked()))
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        answer, described = state.answers.get(Task.HOMEWORK), _described(homework_settings(state))
        self.compared_with.setText(f"Compared with: {described}. The main window sets these.")
        if not len(state.project.data):
            self._show_message("There are no points yet.", "Open or type the exercise's points first.")
        elif not state.homework.text.strip():
            self._show_message("Why do my weights differ?", "Paste or open yours, and we replay the run to see.")
        elif answer is None:
            self._show_message("Checking…", "")
        elif answer.error:
            self._refuse(answer.error)
        else:
            report: Report = answer.value
            is_convention = report.verdict is Verdict.CONVENTION
            self.switch.setText("Switch to my convention" if is_convention else "Make our run do the same")
            self._show_message(report.headline, "\n\n".join(report.findings), report)

    def _choose_file(self) -> None:
        def read(path: Path) -> None:
            self._reading.start(lambda _: read_text(path), self._take_text, failed=self._refuse)

        filters = ["Text (*.csv *.txt *.tsv *.dat *.log *.out)", "All files (*)"]
        choose_file(self, "Open your weights", self._preferences.folder, filters, read)

    def _take_text(self, text: str) -> None:
        self.text.setPlainText(text)
        self._write()

    def _switch(self) -> None:
        if self.report:
            self._store.do(editing.start_again_with, self._store.state.homework.overrides | self.report.switch)

    def _play(self) -> None:
        if self.report and self.report.recording:
            self._store.do(comparing.watch, self.report.recording, self.report.moment)
            self.accept()

    def _refuse(self, error: InputError) -> None:
        self._show_message("This cannot be checked.", str(error))

    def _show_message(self, headline: str, text: str, report: Report | None = None) -> None:
        self.report, comparison = report, report.comparison if report else None
        self.headline.setText(headline)
        self.switch.setEnabled(True)
        self.switch.setVisible(bool(report and report.switch))
        self.play.setVisible(bool(report and report.recording))
        show_if_any(self.findings, text)
        show_if_any(self.numbers, _numbers(comparison) if comparison else "")
        show_if_any(self.working, _working(comparison) if comparison and not comparison.agrees else "")
        show_if_any(self.layout_note, comparison.layout if comparison else "")
        project = self._store.state.project
        show_if_any(self.slice_note, self.plot.compare(comparison, project.data, project.axes))


def _described(settings: Settings) -> str:
    rate = settings.lr or (1 if objective_of(settings) is Objective.ERRORS else None)
    start = settings.init if isinstance(settings.init, str) else "your typed weights"
    method = SPECS["method"].choices[settings.method]
    return f"{settings.loss.label}, {method}, rate {number(rate) if rate else 'auto'}, starting from {start}"


def _numbers(comparison: Comparison) -> str:
    lines = [(f"<b>Row {comparison.row:,}</b>", "<b>Yours</b>", "<b>Ours</b>")]
    for name, theirs, ours, differs in comparison.cells():
        lines.append((html.escape(name), f"<b>{coloured(theirs, theme.WRONG)}</b>" if differs else theirs, ours))
    right = '<td align="right" style="padding-left:24px">'
    return "<table>" + "".join(f"<tr><td>{a}</td>{right}{b}</td>{right}{c}</td></tr>" for a, b, c in lines) + "</table>"


def _working(comparison: Comparison) -> str:
    paragraphs = [f"<b>{html.escape(comparison.moment)}</b>"]
    if working := comparison.working:
        paragraphs.append(html.escape(" ".join([*working.story, working.note])))
        paragraphs += map(working_text, working.working)
    return "".join(f'<div style="margin-bottom:5px">{paragraph}</div>' for paragraph in paragraphs)


class TwoLines(Plot):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__("Your line and ours", left=44)
        self.setMinimumSize(300, 220)
        self._points, self.key = Points(self, jobs), Legend()

    def compare(self, comparison: Comparison | None, data: Dataset, axes: tuple[int, int]) -> str:
        """Draw the points and any lines. Returns a note if those are slices."""
        scene, working = Scene(data, Plane.through(data, axes)), comparison.working if comparison else None
        theirs, ours = (comparison.their_model, comparison.our_model) if comparison else (None, None)
        self.show_chart(data_plot.compared(scene, theirs, ours, working.rows if working else None))
        self._points.show_points(scene, None)
        lines = legend(self.layers)
        self.key.show_keys(lines)
        return f"With {count(scene.plane.hidden, 'other feature')} at the mean." if lines and scene.plane.hidden else ""
