"""Answers to whichever dialog is open."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
)

from perceptron_gui.gui.experiments.dialog import ExperimentDialog
from perceptron_gui.gui.homework.dialog import CheckDialog
from perceptron_gui.gui.preview.dialog import PreviewDialog
from tests.gui.monkey.texts import TABLES, TYPED
from tests.gui.monkey.widgets import control
from tests.gui.user import LEFT, PLAIN


def answer(monkey):
    dialog = monkey.user.dialog
    if isinstance(dialog, QFileDialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            path = monkey.folder / f"saved.{dialog.defaultSuffix()}"
        else:
            path = monkey.choose(sorted(path for path in monkey.folder.glob("[!.]*.*")))
        monkey.user.type(dialog.findChild(QLineEdit, "fileNameEdit"), path)
        if dialog.isVisible():  # its filter leaves that file out
            dialog.reject()
    elif isinstance(dialog, CheckDialog):
        homework(monkey, dialog)
    elif isinstance(dialog, QMessageBox):
        answer = monkey.choose(dialog.buttons())
        monkey.ledger.answer(answer.text())
        QTest.mouseClick(answer, LEFT)
    elif monkey.stuck > 20:  # random choices may never make a table fit to open
        QTest.keyClick(dialog, Qt.Key.Key_Escape)
    elif isinstance(dialog, ExperimentDialog):
        set_up_experiment(monkey, dialog)
    elif monkey.dice.random() < 0.4:
        QTest.keyClick(dialog, Qt.Key.Key_Return)
    elif isinstance(dialog, PreviewDialog) and monkey.dice.random() < 0.6:
        preview(monkey, dialog)
    else:
        control(monkey, dialog)


def preview(monkey, dialog):
    """Change a column's use, tick a box, or type missing codes."""
    columns, roll = dialog.columns, monkey.dice.random()
    if roll < 0.6:
        QTest.mouseClick(columns.viewport(), LEFT, PLAIN, QPoint(20, monkey.dice.randrange(90)))
        for menu in monkey.visible(QMenu, dialog):
            QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(monkey.dice.choice(menu.actions())).center())
            menu.close()
    elif roll < 0.8 and dialog.gaps.codes.isVisible():
        monkey.user.type(dialog.gaps.codes, monkey.choose(TYPED))
    elif boxes := monkey.visible(QCheckBox, dialog):
        monkey.choose(boxes).click()


def homework(monkey, dialog):
    """Paste weights, often the run's own or twice them, and often leave before the answer."""
    frame, text = monkey.user.frame, monkey.choose([*TYPED, *TABLES.values()])
    if frame and monkey.dice.random() < 0.7:
        text = str(frame.state.parameters * monkey.dice.choice([1, 2, -1]))
    dialog.text.setPlainText(text)
    dialog.by_hand.click()
    monkey.wait(lambda: not dialog.is_busy, monkey.dice.choice([0, 0.5]))
    monkey.tally["checks of homework"] += dialog.report is not None
    QTest.mouseClick(dialog.switch if dialog.switch.isVisible() else dialog.ok, LEFT)


def set_up_experiment(monkey, dialog):
    for choice in (dialog.source, *(choice for choice, _ in dialog.varied)):
        if choice.isVisible() and monkey.dice.random() < 0.4:
            monkey.user.pick(choice, choice.itemText(monkey.dice.choice([0, monkey.dice.randrange(choice.count())])))
    dialog.fields["folds"].setText(monkey.dice.choice(["1", "1", "3"]))
    monkey.user.type(dialog.fields["repeats"], monkey.choose(["1", "2", "25", "0"]))
    if dialog.isVisible():  # it cannot be run
        QTest.keyClick(dialog, Qt.Key.Key_Escape)
