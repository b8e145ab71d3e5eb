"""Above the panels during predict, then reveal: the question, a field for an answer, and the reply."""

import html

from PySide6.QtWidgets import QFrame, QLineEdit

from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import button, coloured, label, row, tooltip

_INVITATION = "Step, or the right arrow, shows the next update's point. A second Step reveals the result."


class QuizBar(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("note")
        self._context, self._quiz = context, context.quiz
        self.text = label(wrap=True, rich=True)
        self.field = QLineEdit()
        self.field.setAccessibleName("Your answer")
        self.field.setToolTip(tooltip("Type the new weights and press Enter, or reveal them without an answer."))
        self.field.textEdited.connect(self._type)
        self.field.returnPressed.connect(self._quiz.step)
        self.go = button("Ask", "Show the next point, or reveal what its update does. (Right)", self._quiz.step)
        self.stop = button("✕", "Stop predicting.", self._quiz.toggle, "flat")
        layout = row(self.text, self.field, self.go, self.stop, margins=(12, 5, 8, 5))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        context.watch(self._refresh)

    def _type(self, text: str) -> None:
        self._quiz.typed = text

    def _refresh(self) -> None:
        quiz, question, zoom = self._quiz, self._quiz.question, theme.look.zoom
        self.setVisible(quiz.is_on and not self._context.racing.is_on)
        if not quiz.is_on:
            return
        # Room for two lines is kept, so that the plots hold still from a question to its answer.
        self.text.setMinimumHeight(2 * self.text.fontMetrics().lineSpacing() + 2)
        ink = {True: theme.GOOD, False: theme.WRONG, None: theme.INK}[quiz.is_right]
        parts = [html.escape(question.text).replace(" = ", "&nbsp;=&nbsp;")] if question else []
        parts += [f"<b>{coloured(quiz.reply, ink)}</b>"] if quiz.reply else []
        self.text.setText(" ".join(parts) or ("" if quiz.is_asking else _INVITATION))
        self.go.setText("Reveal" if quiz.is_asking else "Ask")
        self.go.setFixedWidth(round(76 * zoom))
        names = question.names if question else []
        if not names and self.field.hasFocus():
            self.go.setFocus()
        if self.field.text() != quiz.typed:
            self.field.setText(quiz.typed)
        self.field.setPlaceholderText(", ".join(names))
        self.field.setFixedWidth(round(140 * zoom))
        self.field.setVisible(bool(names))
