"""Copying the table of updates or the working as LaTeX or Markdown."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.threads.jobs import Latest
from perceptron_gui.gui.widgets.basic import Choice, named
from perceptron_gui.gui.widgets.layouts import row
from perceptron_gui.lessons import handout
from perceptron_gui.lessons.handout import Handout
from perceptron_gui.lessons.sheet import MARKUPS
from perceptron_gui.session.frame import Frame


class HandoutDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, frame: Frame, start: Handout) -> None:
        super().__init__(parent, "Copy for a handout", "Copy")
        self._job, self._frame, self._view = Latest(store.jobs), frame, store.state.view
        self.part = Choice("Part", "What to copy. It ends at the update on screen.", self._write).fitted()
        self.part.offer(handout.parts(frame), start.part)
        self.markup = Choice("Format", "The LaTeX needs amsmath and, for a plot, TikZ.", self._write).fitted()
        self.markup.offer({name: f"as {name}" for name in MARKUPS}, start.markup)
        self.preview = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Preview", "What will be copied.")
        choices = row(self.part, self.markup, None)
        self.fill(choices, self.preview, self.buttons(), spacing=10)
        self.resize(720, 460)
        self.finished.connect(self._job.cancel)
        self._write()

    @property
    def chosen(self) -> Handout:
        return Handout(self.part.value, self.markup.value, self._view.selected_weight, self._view.row)

    def _write(self, _: object = None) -> None:
        self.ok.setEnabled(False)
        self._job.start(partial(handout.write, self._frame, self.chosen), self._show, failed=self._fail)

    def _show(self, text: str) -> None:
        self.preview.setPlainText(text)
        self.ok.setEnabled(True)

    def _fail(self, error: InputError) -> None:
        self.preview.setPlainText(str(error))
