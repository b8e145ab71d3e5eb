import gc
import sys
from functools import cache

import pytest
from PySide6.QtCore import Qt, QThread
from PySide6.QtWidgets import QApplication

from perceptron_gui.gui import store
from perceptron_gui.gui.app import SWITCH_INTERVAL
from perceptron_gui.gui.style import theme
from tests.gui.user import User, pump


@pytest.fixture(scope="session")
def themed(qapp):
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    theme.install(qapp)
    usual = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store, "warm_up", cache(store.warm_up))  # its loops stay loaded from one window to the next
        yield
    sys.setswitchinterval(usual)


@pytest.fixture
def start(qtbot, themed):
    """Opens windows. pytest-qt fails the test on an exception in a slot, and this on a leaked thread or window."""
    users = []

    def start(*arguments):
        users.append(User(*arguments))
        return users[-1]

    gc.disable()  # as the app does: a collection on another thread would destroy Qt objects there
    yield start
    for user in users:
        user.window.close_without_asking()
        assert not any(thread.isRunning() for thread in user.window.findChildren(QThread))
        user.close()
    users.clear()
    gc.collect()
    gc.enable()
    pump()
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def li(start, tmp_path):
    """Hang Li's three points, opened from a file, with his settings."""
    (tmp_path / "li.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    user = start(tmp_path / "li.csv")
    user.accept()
    user.press(user.window.settings.folds["More settings"])
    user.window.settings.fields["scale"].click()
    user.set(order="As listed")
    return user
