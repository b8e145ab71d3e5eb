"""What the dialogs share. No dialog blocks the event loop: each calls a function when it is answered."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QHBoxLayout, QMessageBox, QWidget

from perceptron_gui.gui.widgets.basic import button, row


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ok = button(verb, f"{verb.rstrip('…')}. (Enter)", self.accept, "primary")
        self.ok.setDefault(True)

    def buttons(self) -> QHBoxLayout:
        return row(None, button("Cancel", "Close this, and change nothing. (Escape)", self.reject), self.ok)


def ask(parent: QWidget, question: str, answers: dict[str, Callable[[], object] | None]) -> None:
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


def choose_file(
    parent: QWidget,
    title: str,
    start: Path,
    filters: list[str],
    chosen: Callable[[Path], object],
    *,
    save: bool = False,
) -> None:
    """Ask for a file, and pass it to `chosen`.

    For opening, `start` is a folder. For saving it is the suggested file, and a name typed without a suffix gets that
    of the selected filter.
    """
    dialog = QFileDialog(parent, title, str(start.parent if save else start))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    if save:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(start.suffix)
        dialog.selectFile(start.name)
        dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(name.rpartition(".")[2].rstrip(")")))
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()
