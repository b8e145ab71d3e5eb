"""A dialog's field for one number. Qt's spin boxes drop keys that they do not expect, and so read 0,5 as 5."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.widgets.basic import named
from perceptron_gui.gui.widgets.typed import typed_number, typed_whole_number

_STEPS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class NumberField(QLineEdit):
    """Up and Down change the number by `step`. If that is an int, the number must be whole.

    While the text is unusable, `problem` says why, and `value` is the last usable number.
    """

    def __init__(self, name: str, tip: str, span: tuple[float, float], step: float, value: float) -> None:
        super().__init__()
        self._span, self._step = span, step
        self.value, self.problem = value, ""
        named(self, name, tip)
        self.textChanged.connect(self._read)
        self.show_value(value)

    def show_value(self, value: float) -> None:
        text = f"{value:.12g}"
        self.setText(text.replace(".", ",") if self.locale().decimalPoint() == "," else text)

    def _read(self, text: str) -> None:
        name, (low, high) = self.accessibleName(), self._span
        try:
            value = typed_whole_number(text) if isinstance(self._step, int) else typed_number(text)
        except InputError as error:
            self.problem = f"{name}: {error}"
            return
        if low <= value <= high:
            self.value, self.problem = value, ""
        else:
            self.problem = f"{name} must be from {low:,} to {high:,}."

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self.show_value(
                min(max(round(self.value + _STEPS[event.key()] * self._step, 9), self._span[0]), self._span[1])
            )
        else:
            super().keyPressEvent(event)
