"""Above the panels during predict, then reveal: the question, a field for an answer, and the reply."""

import html

from PySide6.QtWidgets import QLineEdit

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Card, button, coloured, label, named, row
from perceptron_gui.gui.widgets.typed import typed_numbers
from perceptron_gui.session.events import quiz, stepping
from perceptron_gui.views.screen import Screen

_ABOUT_PHASES = "Step, or the right arrow, shows the next formula. A second Step reveals its result."
_INVITATION = "Step, or the right arrow, shows the next update's point. A second Step reveals the result."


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
