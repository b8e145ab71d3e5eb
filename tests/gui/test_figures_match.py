"""An exported figure shows what the screen shows."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from perceptron_gui.figures.picture import Page
from perceptron_gui.figures.saving import save_figure
from perceptron_gui.session.events import editing
from perceptron_gui.views.layers import Lines
from perceptron_gui.views.styles import FORCES


@pytest.fixture
def export(monkeypatch, tmp_path):
    """Saves what is on a user's screen, and returns the matplotlib figure."""
    made, subplots = [], Figure.subplots
    monkeypatch.setattr(Figure, "subplots", lambda self, *a, **k: (made.append(self), subplots(self, *a, **k))[1])

    def export(user, suffix=".png", kind="both"):
        save_figure(user.window.picture(), Page(kind, seconds=1, dpi=80), tmp_path / f"figure{suffix}")
        return made[-1]

    return export


def legend(plot):
    return [" ".join(text.get_text().split()) for text in plot.get_legend().get_texts()]


@pytest.mark.parametrize("model", ["Perceptron", "Logistic"])
def test_equal_axes_stay_equal_and_nothing_is_cropped(user, export, model):
    user.draw()
    user.set(model=model, epochs=5)
    user.menu("weight_vector")
    user.train()
    for suffix, kind in ((".png", "both"), (".png", "data"), (".gif", "both"), (".png", "weights")):
        figure = export(user, suffix, kind)
        plot = figure.axes[0]
        across, up = np.diff(plot.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
        assert across == pytest.approx(up)
        for part in (plot.get_legend(), plot.title):
            assert 0 <= part.get_window_extent().y0 <= part.get_window_extent().y1 <= figure.bbox.height


def test_the_axes_of_a_table_fill_the_figure_as_they_fill_the_screen(li, export):
    assert export(li, kind="data").axes[0].get_aspect() == "auto"


def test_every_pin_is_named_in_full_on_screen_and_in_figures(li, export):
    for rate in (1, 2, 3):
        li.set(lr=rate, seed=rate, init=f"{rate}, 0, 0")
        li.train()
        li.keys("Ctrl+P")
    li.keys("F5")
    names, on_screen = list(li.store.screen.pins), li.window.cards.data.legend
    assert on_screen.isVisible()
    assert set(names) <= on_screen.entries.keys()
    li.keys("Escape")
    for suffix in (".png", ".gif"):
        assert all(set(names) <= set(legend(plot)) for plot in export(li, suffix).axes)


def test_an_animations_legend_has_what_only_early_frames_show(li, export):
    li.train()
    assert {"boundary", "misclassified"} <= set(legend(export(li, ".gif").axes[0]))


def test_log_ticks_and_edits(li, export):
    li.keys("Right", "Right")
    li.set(lr=0.5)
    li.train()
    li.press(li.window.cards.curve.log)
    axis, plot = li.window.cards.curve.plot.y_axis, export(li, kind="error").axes[0]
    for labels in (axis.tickStrings(axis.ticks(), 1, 1), [label.get_text() for label in plot.get_yticklabels()]):
        assert labels[0] == "0"
        assert len(labels) >= 3
        assert all(int(label) % 10 == 0 for label in labels)
    assert "edit" in legend(plot)


def test_the_band_is_on_for_the_svm_and_on_request_for_others(user, export):
    action = user.window.menu_actions["margin_band"]

    def shown():
        on_screen = "within margin" in user.window.cards.data.legend.accessibleDescription()
        assert on_screen == action.isChecked() == ("within margin" in legend(export(user, kind="data").axes[0]))
        return on_screen

    user.draw()
    for model, usual in (("SVM", True), ("Logistic", False)):
        user.set(model=model, l2=0.5, epochs=20)
        user.train()
        assert shown() == usual
        user.menu("margin_band")
        assert shown() != usual
    assert "margin" in legend(export(user, ".gif", "data").axes[0])
    user.set(model="Regression")
    assert not action.isEnabled()


def test_the_arrows_and_the_penalty_are_named_on_screen_and_in_figures(user, export):
    user.example("The lasso drops a feature")
    user.set(optimizer="Momentum")
    user.keys("Right", "Right")
    panel = user.window.cards.contours
    on_screen, exported = (
        panel.legend.accessibleDescription(),
        " ".join(legend(export(user, kind="weights").axes[0])),
    )
    for words in ("gradient", "velocity", "step", "L1 penalty", "unpenalised loss"):
        assert words in on_screen
        assert words in exported
    assert {each.style for each in panel.space.layers if isinstance(each, Lines)} >= set(FORCES.values())
    user.do(editing.set_settings, {"terms": "area", "bias": False})
    user.keys("Right")
    assert legend(export(user, kind="weights").axes[1]) == ["w[area]"]
