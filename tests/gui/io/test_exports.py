import json

import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from perceptron_gui.cli.main import main
from tests.gui.user import until
from tests.making import through_the_shell


def repeated(user, capsys):
    user.menu("copy_command")
    assert main([*through_the_shell(QApplication.clipboard().text()), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_line_repeats_the_moment_shown(li, capsys):
    li.set(model="Adaline", method="Mini-batch", batch_size=2, lr=0.01, init="-1, 0.5, 0")
    li.keys("Right", "Right", "Right", "Left")
    found = repeated(li, capsys)
    assert [[found["bias"], *found["weights"]]] == li.frame.model.W.tolist()


def test_the_command_line_for_drawn_points_and_after_an_edit(user, tmp_path, capsys):
    user.draw()
    user.train()
    user.export("export_points", tmp_path / "my points.csv")
    assert repeated(user, capsys)["weights"] == user.frame.model.W[0, 1:].tolist()
    user.click(3, -3)
    user.settle()
    user.menu("copy_command")
    assert "no command repeats it" in user.status


def test_copying_the_equation_and_the_figure(li):
    li.train()
    li.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "1 [column 1] + 1 [column 2] - 3 = 0"
    li.menu(("theme", "dark"))
    li.keys("Ctrl+Shift+C")
    image = QApplication.clipboard().image()
    assert (image.width(), image.height(), image.pixelColor(0, 0).name()) == (1650, 780, "#ffffff")


@pytest.mark.parametrize("cancel", [False, True])
def test_an_animation_of_an_edited_run(user, tmp_path, cancel):
    user.draw()
    user.keys("Right", "Right")
    user.click(3, -3)
    user.keys("Right", "Right")
    user.menu("export_animation")
    until(lambda: not user.dialog.preview.pixmap().isNull())
    user.accept()
    if cancel:
        user.jobs.changed.connect(user.jobs.cancel_shown)
    user.name_file(tmp_path / "run")
    assert (tmp_path / "run.gif").exists() != cancel
    if not cancel:
        with Image.open(tmp_path / "run.gif") as gif:
            assert gif.n_frames == 5


@pytest.mark.parametrize("kernel", ["Off", "RBF"])
def test_saved_weights_are_shown_on_other_data(user, tmp_path, kernel):
    user.sample("OR gate")
    user.set(kernel=kernel)
    user.train()
    W = user.frame.model.W
    user.export("export_weights", tmp_path / "w.npz")
    user.keys("Ctrl+N")
    if user.dialog:
        user.answer("Discard")
    user.draw()
    user.export("load_weights", tmp_path / "w.npz")
    shown = user.frame.model if kernel == "Off" else user.project.pins[0].model
    assert shown.W.tolist() == W.tolist()
