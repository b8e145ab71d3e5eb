from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest

from perceptron_gui.gui.widgets import grid
from perceptron_gui.session.events import points
from tests.gui.user import pump

ROWS = 50_000


@pytest.mark.parametrize(("keys", "selected"), [("Ctrl+A", ROWS), ("z", 0)])
def test_a_key_visits_only_the_cells_in_view(start, monkeypatch, keys, selected):
    visits = []
    for name in ("flags", "data"):
        original = getattr(grid._Cells, name)
        monkeypatch.setattr(grid._Cells, name, lambda *given, ask=original: visits.append(1) or ask(*given))
    user, X = start(), np.random.default_rng(0).normal(size=(ROWS, 2))
    user.do(points.edit, lambda data: replace(data, X=X, values=1.0 * (X[:, 0] > 0), ids=np.arange(1, ROWS + 1)))
    user.keys("Ctrl+T")
    table = user.window.table.grid
    table.setFocus()
    table.go_to(0, 0)
    visits.clear()
    QTest.keySequence(table, keys)
    pump()
    table.grab()
    assert len(user.state.selection) == selected
    assert len(visits) < ROWS / 10
