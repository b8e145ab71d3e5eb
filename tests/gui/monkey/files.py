"""Loading data, other programs' changes to files, and closing."""

import os
import threading
from contextlib import suppress

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.lessons.page import save_page
from perceptron_gui.lessons.worksheet import save_worksheet
from perceptron_gui.session.unsaved import snapshot
from tests.gui.monkey.texts import TABLES
from tests.gui.user import LEFT, User, until

LOADING = [("sample", name) for name in SAMPLES] + [("example", name) for name in EXAMPLES]


def load(monkey):
    monkey.table = monkey.choose(list(TABLES))
    QApplication.clipboard().setText(TABLES[monkey.table])
    if monkey.dice.random() < 0.3:
        monkey.user.window.filing.open_path(monkey.folder / monkey.table)
    else:
        monkey.user.window.menu_actions[monkey.choose([*LOADING, *["paste_table"] * 12])].trigger()


def test_points(monkey):
    monkey.user.window.menu_actions["open_test_points"].trigger()
    if isinstance(dialog := monkey.user.dialog, QFileDialog):
        monkey.user.type(dialog.findChild(QLineEdit, "fileNameEdit"), monkey.folder / monkey.table)


def change_file(monkey):
    """Another program adds a row to a table, or touches the open project."""
    if (path := monkey.user.state.file.path) and monkey.dice.random() < 0.5:
        os.utime(path, (0, monkey.dice.randrange(10**9)))
    else:
        text = TABLES[monkey.table]
        (monkey.folder / monkey.table).write_text(text + text.splitlines(keepends=True)[-1] * monkey.dice.randrange(3))


def close_in_export(monkey):
    """Ask to close while a file is being written. The window must ask, and stay if told to."""
    release, window = threading.Event(), monkey.user.window
    if window.store.jobs.writing:
        return
    window.store.jobs.start(lambda _: release.wait(60), lambda _: None, "Writing", writes=monkey.folder / "slow.csv")
    try:
        window.close()
        question = monkey.user.dialog
        assert "still being written" in question.text()
        QTest.mouseClick(next(each for each in question.buttons() if each.text().startswith("Keep")), LEFT)
    finally:
        release.set()
    until(lambda: not window.store.jobs.writing)
    assert window.isVisible()


def hand_out(monkey):
    """Write a web page, with little room, or a worksheet. Either may be refused, with a reason."""
    state = monkey.user.state
    with suppress(InputError):
        if state.frame and monkey.dice.random() < 0.6:
            save_worksheet(state.frame, monkey.folder / "sheet.tex")
        elif (saved := snapshot(state)).run and len(saved.project.slides) < 3:
            save_page(saved, monkey.folder / "page.html", most_bytes=1)


def reopen(monkey):
    """Close the window, often in mid-run, and open another."""
    monkey.user.close()
    monkey.user = User()
    monkey.watch_over(monkey.user)
