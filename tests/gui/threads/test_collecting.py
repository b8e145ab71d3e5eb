import gc
import weakref

from PySide6.QtCore import QObject, QTimer

from perceptron_gui.gui.app import collect_garbage_on
from tests.gui.user import pump


def test_a_dialog_that_was_open_when_a_library_loaded_is_freed_with_its_table(start, tmp_path):
    (tmp_path / "li.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    user, owner = start(tmp_path / "li.csv"), QObject()
    table = weakref.ref(user.dialog.attempt.table)
    collect_garbage_on(owner)
    timer = owner.findChild(QTimer)
    timer.stop()
    try:
        timer.timeout.emit()
        user.dialog.reject()
        pump()
        timer.timeout.emit()
        gc.collect()
        assert gc.get_freeze_count()
        assert table() is None
    finally:
        gc.unfreeze()
