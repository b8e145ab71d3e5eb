import numpy as np
import pytest
from PySide6.QtTest import QTest

from tests.gui import painted
from tests.gui.user import LEFT, PLAIN, until


def set_up(user, source=None, vary=None, **numbers):
    user.menu("experiment")
    dialog = user.dialog
    if source:
        user.pick(dialog.source, f"New each time: {source}")
    if vary:
        user.pick(dialog.varied[0][0], vary[0])
    typed = {dialog.fields[name]: text for name, text in numbers.items()} | (
        {dialog.varied[0][1]: vary[1]} if vary else {}
    )
    for field, text in typed.items():
        field.selectAll()
        QTest.keyClicks(field, str(text))
    return dialog


def run(user, *arguments, **numbers):
    user.press(set_up(user, *arguments, **numbers).ok)
    user.settle()
    return user.window.cards.experiment, user.state.experiment


def click(user, x, y):
    plot = user.window.cards.experiment.plot
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, plot.position_of(x, y).toPoint())
    user.settle()


def assert_shows(user, record):
    frame = user.frame
    assert (frame.state.updates, frame.state.outcome) == (record["updates"], record["outcome"])
    assert frame.settings.seed == record["seed"]
    assert frame.test.score.wrong / frame.test.score.rows == record["test_error"]


def test_a_bar_opens_one_of_its_runs_with_its_fold_and_the_next_experiment_is_of_the_users_data(user):
    user.draw()
    own = user.data
    card, results = run(user, repeats=10, folds=3)
    assert "30 runs" in card.summary.text()
    user.pick(card.measure, "Updates")
    histogram = card.plot.chart
    bar = np.flatnonzero(histogram.heights)[-1]
    click(user, histogram.edges[bar : bar + 2].mean(), 0.95 * histogram.rect.top)
    assert user.frame.state.updates == results.statistics(0, "updates").max
    assert_shows(user, list(results.records())[histogram.runs[-1]])
    user.keys("Home", "Right")
    assert user.frame.explanation
    assert run(user, folds=2)[1].design.data is own  # not the fold on screen
    assert (user.data, user.window.note.isVisible()) == (own, False)
    user.pick(card.earlier, "Experiment 1")
    assert "30 runs" in card.summary.text()


def test_a_point_of_a_learning_curve_opens_its_generated_data_with_the_target_line(user):
    card, results = run(user, "Random line", ("Training rows", "5, 40"), repeats=15, test_rows=50)
    series = card.plot.chart.series[-1]
    click(user, *series.means[0])
    assert len(user.frame.problem.train) == 5
    assert_shows(user, list(results.records())[series.runs[0, 1]])
    assert painted.lines(user.canvas, "target")


def test_the_lines_of_the_runs_are_drawn_over_the_data(user):
    card, _ = run(user, "Semicircles", repeats=20, test_rows=0)
    user.press(card.lines)
    user.settle()
    assert (len(user.data), len(painted.lines(user.canvas, "other runs"))) == (100, 20)
    user.press(card.discard)
    assert not painted.lines(user.canvas, "other runs")
    assert not card.isVisible()


@pytest.mark.parametrize("in_status_bar", [False, True])
def test_it_fills_in_live_and_cancel_keeps_what_it_has(user, in_status_bar):
    user.press(set_up(user, "Disc", repeats=200_000, test_rows=0).ok)
    card = user.window.cards.experiment
    until(lambda: card.plot.chart.heights.sum())
    assert card.cancel.isVisible()
    user.jobs.cancel_shown() if in_status_bar else user.press(card.cancel)
    user.settle()
    done = user.state.experiment.done
    assert 0 < done == card.plot.chart.heights.sum() < 200_000
    assert f"{done:,} of 200,000 runs" in card.summary.text()


def test_results_are_exported_and_saved(user, tmp_path):
    card, results = run(user, "Noisy line", ("Learning rate", "0.1, 100"), repeats=2, test_rows=5)
    assert user.window.isWindowModified()
    for action, name in zip(card.menu.actions(), ("runs.csv", "runs.svg"), strict=True):
        action.trigger()
        user.name_file(tmp_path / name)
    assert len((tmp_path / "runs.csv").read_text().splitlines()) == 5
    assert "learning rate" in (tmp_path / "runs.svg").read_text("utf-8")
    user.press(card.diverged)
    user.settle()
    assert user.frame.state.outcome == "diverged"
    user.export("save", tmp_path / "a.perceptron")
    user.menu("new")
    assert not card.isVisible()
    user.open(tmp_path / "a.perceptron")
    assert card.isVisible()
    assert list(user.state.experiment.records()) == list(results.records())


def test_what_cannot_be_run_is_explained(user):
    dialog = set_up(user, "Disc", ("L2 penalty", "0, 1"))
    assert not dialog.ok.isEnabled()
    assert "only to gradient descent" in dialog.note.text()


def test_the_generate_dialog_has_the_textbook_targets(user):
    user.menu("generate")
    user.pick(user.dialog.shape, "Random line")
    assert not user.dialog.fields["noise"].isVisible()
    user.type(user.dialog.fields["flip"], "0.1")
    user.settle()
    bias, *weights = user.data.target_line
    assert ((user.data.X @ weights + bias > 0) != user.data.values).sum() == 10


def test_a_running_experiment_is_not_dropped_without_asking(user):
    user.press(set_up(user, "Noisy line", repeats=1_000_000).ok)
    until(lambda: user.state.experiment.done)
    for leave in (user.window.close, user.window.menu_actions["new"].trigger):
        leave()
        assert "still running" in user.dialog.text()
        user.press(user.dialog.escapeButton())
        assert user.state.running
    leave()
    user.answer("Discard")
    assert (user.state.experiment, user.jobs.running) == (None, [])


def test_the_card_has_the_stage_until_a_run_is_opened_and_makes_way_for_a_race(user):
    user.draw()
    card, _ = run(user, repeats=5)
    until(lambda: card.plot.height() > 380, 10)
    click(user, card.plot.chart.edges[:2].mean(), 0.5)
    assert user.canvas.isVisible()
    user.menu("sweep_rate")
    assert not card.isVisible()
    user.menu("end_race")
    assert card.isVisible()


def test_repeats_are_offered_only_where_they_can_differ(user):
    user.sample("Noisy line")
    dialog = set_up(user)
    assert (dialog.fields["repeats"].isVisible(), dialog.note.text()[:6]) == (False, "1 run ")
    user.pick(dialog.source, "New each time: Sine")
    assert (dialog.fields["repeats"].isVisible(), dialog.note.text()[:10]) == (True, "1,000 runs")
