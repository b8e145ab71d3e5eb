"""What the dialogs share. No dialog blocks the event loop: each calls a function when it is answered."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QHBoxLayout, QLineEdit, QMessageBox, QWidget

from perceptron_gui.core.support import InputError, quoted
from perceptron_gui.files.atomic import stamp
from perceptron_gui.gui.widgets.basic import button, named
from perceptron_gui.gui.widgets.layouts import Item, column, row
from perceptron_gui.gui.widgets.typed import typed_number, typed_whole_number, with_local_mark

Answers = Mapping[str, Callable[[], object] | None]  # each button's text, and what it does
_STEPS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ok = button(verb, f"{verb.rstrip('…')}. (Enter)", self.accept, "primary")
        self.ok.setDefault(True)

    def fill(self, *items: Item, spacing: int = 6) -> None:
        self.setLayout(column(*items, spacing=spacing, margins=(14, 14, 14, 14)))

    def buttons(self) -> QHBoxLayout:
        self.cancel = button("Cancel", "Close this, and change nothing. (Escape)", self.reject)
        return row(None, self.cancel, self.ok)


def ask(parent: QWidget, question: str, answers: Answers) -> QMessageBox:
    """Show a question with a button for each answer. Enter chooses the first answer, and Escape the last."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Perceptron", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = [box.addButton(text, QMessageBox.ButtonRole.ActionRole) for text in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    for each, callback in zip(buttons, answers.values(), strict=True):
        if callback:
            each.clicked.connect(lambda _=False, callback=callback: callback())
    box.open()
    return box


def choose_file(
    parent: QWidget,
    title: str,
    start: Path,
    filters: list[str],
    chosen: Callable[[Path], object],
    *,
    save: bool = False,
    suffix: str = "",
    may: Callable[[Path], bool] = lambda path: True,
) -> None:
    """Ask for a file or, with no `filters`, a folder, and pass it to `chosen`.

    For opening, `start` is a folder. For saving it is the suggested file, and a name typed without a suffix gets that
    of the selected filter. If `suffix` is given, it is added to any name that ends otherwise. `may` can refuse a
    name before anything is asked about it.
    """

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        if suffix and path.suffix.lower() != suffix:
            path = path.with_name(path.name + suffix)
        if not may(path):
            return
        if not save or stamp(path) is None:
            chosen(path)
            return
        again = partial(choose_file, parent, title, path, offered(path), chosen, save=True, suffix=suffix, may=may)
        answers: Answers = {"Choose another name": again, "Replace": partial(chosen, path), "Cancel": None}
        ask(parent, f"{quoted(path.name)} already exists in {path.parent}. Replace it?", answers)

    def offered(path: Path) -> list[str]:
        return sorted(filters, key=lambda name: f"*{path.suffix.lower()})" not in name)

    dialog = QFileDialog(parent, title, str(start.parent if save else start))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    if save:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # The dialog would ask about the name as typed, which may not be the file that is written.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setDefaultSuffix(start.suffix)
        dialog.selectFile(start.name)
        dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(name.rpartition(".")[2].rstrip(")")))
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile if filters else QFileDialog.FileMode.Directory)
    dialog.accepted.connect(accepted)
    dialog.open()


class NumberField(QLineEdit):
    """A dialog's field for one number. Qt's spin boxes drop keys that they do not expect, and so read 0,5 as 5.

    Up and Down change the number by `step`. If that is an int, the number must be whole.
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
        self.setText(with_local_mark(f"{value:.12g}"))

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
            low, high = self._span
            self.show_value(min(max(round(self.value + _STEPS[event.key()] * self._step, 9), low), high))
        else:
            super().keyPressEvent(event)


def form(rows: Iterable[tuple[str, QWidget]]) -> QFormLayout:
    made = QFormLayout()
    for title, field in rows:
        made.addRow(title, field)
    return made
