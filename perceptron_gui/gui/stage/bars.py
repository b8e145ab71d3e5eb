"""The bars of words around the stage: the note and the question above it, and the update's caption below."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit

from perceptron_gui.core.support import InputError
from perceptron_gui.core.support.text import without_flags
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Elided, button, coloured, label, named
from perceptron_gui.gui.widgets.layouts import Card, column, row
from perceptron_gui.gui.widgets.typed import typed_numbers
from perceptron_gui.session.events import editing, points, quiz, stepping, visits
from perceptron_gui.views import panes
from perceptron_gui.views.screen import Screen

_VISIT = "The experiment's run with {}. What you try here is not saved."
_ABOUT_PHASES = "Step, or the right arrow, shows the next formula. A second Step reveals its result."
_INVITATION = "Step, or the right arrow, shows the next update's point. A second Step reveals the result."


class Note(Card):
    """A note, a warning that reading left out many rows, or the way back from an experiment's run."""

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


def _inputs(screen: Screen) -> tuple[object, ...]:
    state = screen.state
    return state.quiz, state.project, state.view, state.answers, state.is_racing


class QuizBar(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "note")
        self.text = label(wrap=True, rich=True)
        self.field = named(QLineEdit(), "Your answer", "Type your answer and press Enter, or reveal it without one.")
        self.field.textEdited.connect(self._type)
        step = store.doing(stepping.step, 1)
        self.field.returnPressed.connect(step)
        self.go = button("Ask", "Show the next point, or reveal what its update does. (Right)", step)
        self.go = button(
            "Ask", "Show the next point, or reveal what its update does. (Right)", store.doing(stepping.step, 1)
        )
        self.stop = button("✕", "Stop predicting.", store.doing(quiz.toggle), "flat")
        self.setLayout(row((self.text, 1), self.field, self.go, self.stop, margins=(12, 5, 8, 5)))
        self.hide()
        store.watch(self._refresh, _inputs)

    def _type(self, text: str) -> None:
        question = self._store.state.question
        try:
            numbers = typed_numbers(text, alone=len(question.names) == 1) if question and text.strip() else None
        except InputError as error:
            self._store.do(quiz.guess, text, error)
        else:
            self._store.do(quiz.guess, text, numbers)

    def _refresh(self) -> None:
        state = self._store.state
        asked, question, zoom = state.quiz, state.question, theme.look.zoom
        self.setVisible(asked.is_on and not state.is_racing)
        if not asked.is_on:
            return
        # Room for two lines is kept, so that the plots hold still from a question to its answer.
        self.text.setMinimumHeight(2 * self.text.fontMetrics().lineSpacing() + 2)
        ink = {True: theme.GOOD, False: theme.WRONG, None: theme.INK}[asked.is_right]
        parts = [html.escape(question.text).replace(" = ", "&nbsp;=&nbsp;")] if question else []
        parts += [f"<b>{coloured(asked.reply, ink)}</b>"] if asked.reply else []
        waiting = _ABOUT_PHASES if state.is_unfolding else state.project.shown_note or _INVITATION
        waiting = "The run has ended." if state.frame and state.frame.verdict and not state.is_unfolding else waiting
        self.text.setText(" ".join(parts) or ("" if asked.is_asking else html.escape(waiting)))
        self.go.setText("Reveal" if asked.is_asking else "Ask")
        self.go.setFixedWidth(round(76 * zoom))
        names = question.names if question else []
        if not names and self.field.hasFocus():
            self.go.setFocus()
        if self.field.text() != asked.typed:
            self.field.setText(asked.typed)
        self.field.setPlaceholderText(", ".join(names))
        self.field.setFixedWidth(round(140 * zoom))
        self.field.setVisible(bool(names))


class Caption(Card):
    """While the working is not on screen: one sentence and one formula about the update."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.sentence, self.formula = Elided(), Elided("strong")
        self.setLayout(column(self.sentence, self.formula, spacing=0, margins=(12, 4, 8, 4)))
        store.watch(self.refresh, lambda screen: (screen.state.frame, screen.state.view), while_shown=self)

    def refresh(self) -> None:
        """The longest form of each that fits on its line."""
        told, frame = panes.told(self._store.state), self._store.state.frame
        is_playing = frame and frame.playing
        waiting = (
            "Pause to see an update worked out." if is_playing else "Press Step, and the update is worked out here."
        )
        units = frame.settings.units if frame and frame.problem.pipeline.scaling else ""
        self.sentence.show_first_that_fits([*panes.sentences(told, frame)] or [waiting])
        self.formula.show_first_that_fits(panes.formulas(told, units))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()
