"""Where experiments, races, Undo and Save meet."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QThread
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.files.project import load_project, save_project
from tests.gui.experiments.test_experiment_card import click, set_up
from tests.gui.user import until


def experiment(user, *source, **numbers):
    user.press(set_up(user, *source, **numbers).ok)
    user.settle()
    return user.window.cards.experiment


def click_a_bar(user):
    chart = user.window.cards.experiment.plot.chart
    bar = chart.heights.argmax()
    click(user, chart.edges[bar : bar + 2].mean(), 0.5)


def autosaved(user, home):
    until(lambda: not [job for job in user.jobs.running if not job.label])
    user.window.filing.autosave.save()
    until(lambda: not [job for job in user.jobs.running if not job.label])
    (path,) = home.glob("autosave/*.perceptron")
    return path


def moment(user):
    return int(user.window.transport.number.text().replace(",", ""))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.perceptron"


@pytest.fixture
def racer(user, path):
    user.sample("Noisy line")
    user.set(epochs=30, tol=0)
    user.pick(user.window.transport.speed, "Unthrottled")
    user.menu("sweep_rate")
    until(lambda: "ended" in user.status)
    user.export("save", path)
    return user


@pytest.fixture
def rewound(user):
    """To before two of its eight points were added."""
    user.draw()
    user.keys("Right", "Right")
    user.draw([(3, -3), (3, -2)], [])
    user.keys("Right", "Home")
    assert len(user.canvas.shown.data) == 6
    return user


def test_a_visit_to_generated_data_is_not_saved_in_place_of_the_project(user, path, home):
    user.draw()
    user.keys("Right")
    user.keys("Ctrl+P")
    user.export("save", path)
    experiment(user, "Random line", repeats=3)
    click_a_bar(user)
    assert len(user.canvas.shown.data) == 1100
    kept = [load_project(autosaved(user, home))]
    user.keys("Ctrl+S")
    for saved in (*kept, load_project(path)):
        assert (len(saved.project.data), len(saved.project.pins), saved.run.end.updates) == (6, 1, 1)


def test_a_fold_is_not_saved_as_a_test_file(user, path, tmp_path):
    user.sample("Iris")
    user.set(epochs=5)
    experiment(user, repeats=1, folds=5)
    click_a_bar(user)
    assert len(user.frame.problem.test) == 30
    user.export("save", path)
    assert (load_project(path).project.data.test_rows, user.window.note.keep.isVisible()) == (0, False)
    user.export("export_points", tmp_path / "p.csv")
    assert len((tmp_path / "p.csv").read_text("utf-8").splitlines()) == 1 + 150


def test_the_lines_of_an_experiment_leave_later_edits_alone(user, path):
    user.draw()
    card = experiment(user, repeats=3)
    user.draw([(3, -3)], [])
    user.set(model="Adaline")
    user.press(card.lines)
    user.settle()
    user.export("save", path)
    project = load_project(path).project
    assert (len(project.data), project.resolved.model) == (7, "adaline")


def test_choosing_the_same_columns_changes_nothing(li):
    li.train()
    li.keys("Ctrl+P")
    card = experiment(li, repeats=2)
    before = li.data, li.frame.state.updates, li.window.compare.names
    li.menu("choose_columns")
    li.accept()
    assert li.dialog is None
    assert (li.data, li.frame.state.updates, li.window.compare.names) == before
    assert card.isVisible()
    assert li.window.menu_actions["undo"].isEnabled()


def test_choosing_other_columns_is_one_step_of_undo(li):
    li.train()
    before = li.data, li.frame.state.updates
    li.menu("choose_columns")
    li.pick(li.dialog.kind, "a quantity (regression)")
    li.accept()
    assert (li.dialog, li.data.classes) == (None, None)
    li.keys("Ctrl+Z")
    assert (li.data, li.frame.state.updates) == before


def test_an_experiment_is_no_step_of_undo(user):
    user.draw()
    user.set(lr=0.5)
    user.draw([(3, -3)], [])
    user.keys("Ctrl+Z")
    card = experiment(user, repeats=3)
    user.keys("Ctrl+Y")
    assert len(user.data) == 7
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert (len(user.data), user.window.settings.fields["lr"].text(), card.isVisible()) == (6, "", True)


def test_undo_after_a_click_on_a_bar_brings_back_the_run_and_the_zoom(user):
    user.draw()
    user.keys("Right", "Right")
    user.keys("Left")
    experiment(user, "Random line", repeats=3)
    user.keys("Alt+1")
    user.keys("Ctrl++", "Alt+Left")
    rect, weights = user.canvas.shown_rect, user.frame.kept.tolist()
    click_a_bar(user)
    user.keys("Ctrl+Z")
    assert (user.frame.state.updates, user.frame.head.updates, user.frame.kept.tolist()) == (1, 2, weights)
    until(lambda: user.canvas.shown_rect == pytest.approx(rect, rel=0.06), 3)  # the legend may have one more line


def test_a_running_experiment_is_saved_and_does_not_replace_a_finished_one(user, start, path, home):
    user.draw()
    user.export("save", path)
    card = experiment(user, repeats=3)
    user.press(set_up(user, "Disc", repeats=1_000_000, test_rows=0).ok)
    until(lambda: card.plot.chart.heights.sum() > 3)
    path.with_name("auto.perceptron").write_bytes(autosaved(user, home).read_bytes())
    user.window.menu_actions["save"].trigger()
    until(lambda: user.status.startswith("Saved"))
    user.press(card.cancel)
    for each in (path, path.with_name("auto.perceptron")):
        other = start(each)
        card = other.window.cards.experiment
        assert "of 1,000,000 runs" in card.summary.text()
        other.press(card.discard)
        assert "3 runs" in card.summary.text()


def test_the_progress_of_a_race_is_unsaved_work(racer, home):
    racer.set(epochs=40)
    racer.keys("Ctrl+S")
    racer.keys("Right")
    assert racer.window.isWindowModified()
    autosaved(racer, home)
    racer.keys("Home")
    saved = load_project(autosaved(racer, home))
    assert (saved.race_moment, saved.race_head) == (0, 31)


@pytest.mark.parametrize(("change", "then"), [(lambda u: u.set(epochs=10), 10), (lambda u: u.keys("Ctrl+R"), 0)])
def test_undo_brings_back_the_progress_of_a_race(racer, change, then):
    change(racer)
    assert moment(racer) == then
    racer.keys("Ctrl+Z")
    assert (moment(racer), racer.window.cards.race_table.isVisible()) == (30, True)
    racer.keys("Ctrl+Y")
    assert moment(racer) == then


def test_all_the_points_are_exported_while_rewound(rewound, tmp_path):
    rewound.export("export_points", tmp_path / "p.csv")
    assert len((tmp_path / "p.csv").read_text("utf-8").splitlines()) == 1 + 8


def test_classes_are_renamed_and_added_while_rewound(rewound):
    rewound.keys("F2")
    rewound.type(rewound.dialog.classes[0], "Cats")
    rewound.settle()
    assert (len(rewound.data), rewound.data.names[0], rewound.window.classes.rows[0].text()) == (8, "Cats", "Cats")
    rewound.menu("add_class")
    assert (len(rewound.data), len(rewound.data.names)) == (8, 3)


def test_an_export_does_not_replace_the_project(user, path):
    user.draw()
    user.export("save", path)
    user.export("export_points", path)
    assert user.dialog is None
    assert "project" in user.status
    assert len(load_project(path).project.data) == 6


def test_pasted_weights_and_the_margin_band_are_saved(user, start, path):
    user.draw()
    user.export("save", path)
    user.menu("margin_band")
    assert user.window.isWindowModified()
    user.keys("Ctrl+S")
    user.menu("check_work")
    QTest.keyClicks(user.dialog.text, "1 2 3")
    user.dialog.reject()
    assert user.window.isWindowModified()
    user.keys("Ctrl+S")
    other = start(path)
    assert other.window.menu_actions["margin_band"].isChecked()
    other.menu("check_work")
    assert other.dialog.text.toPlainText() == "1 2 3"


@pytest.mark.parametrize("lock", ["", "1\npython\nanother-host\n0123456789abcdef0123456789abcdef\nboot\n"])
def test_work_is_recovered_whatever_its_lock_says(user, start, home, lock):
    user.draw()
    path = autosaved(user, home)
    content = path.read_bytes()
    user.window.close_without_asking()
    path.write_bytes(content)
    path.with_suffix(".lock").write_text(lock)
    other = start()
    assert "6 points" in other.dialog.text()


def test_preparing_a_race_can_be_cancelled(racer, start, path):
    saved = load_project(path)
    endless = saved.project.with_settings(epochs=10**12, method="sgd")
    save_project(replace(saved, project=endless, race_moment=10**11), path)
    user = start()
    user.window.filing.open_path(path)
    until(lambda: user.status.startswith("Preparing the race") and user.window.status.cancel.isVisible(), 5)
    user.press(user.window.status.cancel)
    user.settle()
    assert moment(user) < 10**11
    assert len(user.window.cards.race_table.rows) == 6


def test_every_thread_has_room_on_its_stack(user):
    user.window.menu_actions["copy_figure"].trigger()
    sizes = [thread.stackSize() for thread in user.window.findChildren(QThread)]
    assert len(sizes) >= 2
    assert min(sizes) >= 16 * 2**20
    user.settle()


def test_a_file_that_the_system_hands_over_is_opened(user, qapp, path):
    user.draw()
    user.export("save", path)
    user.menu("new")
    QApplication.sendEvent(qapp, QFileOpenEvent(str(path)))  # as at launch, before the window is ready
    qapp.hand_files_to(user.window.filing.open_path)
    user.settle()
    assert len(user.data) == 6
