"""Above the stage: a note, a warning that reading left out many rows, or the way back from an experiment's run."""

from PySide6.QtCore import Qt

from perceptron_gui.core.support.text import without_flags
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Card, button, label, row
from perceptron_gui.session.events import editing, points, visits

_VISIT = "The experiment's run with {}. What you try here is not saved."


class Note(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "note")
        self.text = label(wrap=True)
        self.dismiss = button("✕", "Remove this note.", self._remove, "flat")
        self.remedy = button("Change…", "Go back to the preview of the table.", None, "small")
        self.edit = button("Edit…", "Write your own note here.", None, "flat")
        tip = "Put this run's data and settings in your project. Undo takes that back."
        self.keep = button("Keep this run", tip, store.doing(visits.keep), "small")
        self.back = button("Back to my project", "It is as you left it.", store.doing(visits.go_back), "small")
        layout = row((self.text, 1), self.remedy, self.edit, self.dismiss, self.keep, self.back, margins=(12, 7, 8, 7))
        for each in (self.edit, self.dismiss):
            layout.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        store.watch(self._refresh, lambda screen: (screen.state.project, screen.state.visit, screen.state.quiz.is_on))

    def _remove(self) -> None:
        if self._store.state.project.data.warnings:
            self._store.do(points.dismiss_warnings)
        else:
            self._store.do(editing.write_note, "")

    def _refresh(self) -> None:
        project, visit = self._store.state.project, self._store.state.visit
        visit, is_editable = visit if visit and visit.design else None, not self._store.state.view.presenting
        note = project.own_note if project.race else project.shown_note  # an example's is about its single run
        warnings = without_flags("\n".join(project.data.warnings))
        self.text.setText(_VISIT.format(visit.name) if visit else warnings or note)
        self.remedy.setVisible(is_editable and bool(warnings) and not visit)
        self.edit.setVisible(is_editable and not (warnings or visit))
        self.dismiss.setVisible(is_editable and not visit)
        self.keep.setVisible(visits.can_keep(self._store.state))
        self.back.setVisible(visit is not None)
        is_asking = self._store.state.quiz.is_on and not (visit or warnings or self._store.state.is_racing)
        self.setVisible(bool(self.text.text()) and not is_asking)  # the question takes its place
