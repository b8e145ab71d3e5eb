"""Several targets in the window, from the preview to a reopened project."""

import pytest

from perceptron_gui.gui.preview.columns import MORE
from perceptron_gui.session.arrangement import TABS, Pane
from perceptron_gui.session.events import editing, staging
from tests.gui.user import until


@pytest.mark.parametrize("hidden", [None, (2,)])
@pytest.mark.parametrize("rows", [1, 4])
def test_every_pane_shows_them(start, tmp_path, hidden, rows):
    lines = ["u,v,b,a", "1,2,9.5,3.5", "2,0,8.5,5.5", "3,5,7.5,7.5", "4,1,5.5,9.5"]
    (tmp_path / "two.csv").write_text("\n".join(lines[: 1 + rows]))
    user = start(tmp_path / "two.csv")
    until(lambda: user.dialog)
    user.dialog._change_use(2, MORE)
    user.accept()
    assert user.data.targets == ("a", "b")
    user.do(editing.set_settings, {"hidden": hidden, "epochs": 3})
    user.train()
    assert user.frame.model.outputs == 2
    assert "Of 2 targets" in user.canvas.shown.caption
    for pane in set(Pane) - {Pane.EXPERIMENT}:
        user.do(staging.show, pane)
        user.settle()
        user.window.grab()
    for tab in TABS:
        user.do(staging.show_tab, tab)
        user.settle()
        user.window.grab()
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "two.perceptron")
    again = start(tmp_path / "two.perceptron")
    assert again.data.y.tolist() == user.data.y.tolist()
    assert again.frame.model.W.tolist() == user.frame.model.W.tolist()
