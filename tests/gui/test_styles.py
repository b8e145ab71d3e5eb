"""The screen and the figures draw with the styles of `views/styles.py`."""

import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import to_hex

import perceptron_gui
from perceptron_gui.figures import painter as figure_painter
from perceptron_gui.figures.picture import Page
from perceptron_gui.figures.saving import figure_of
from perceptron_gui.gui.plotting import painter
from perceptron_gui.views import styles

MAGENTA = "#ff00ff"


def has_magenta(plot):
    image = plot.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32) & 0xFFFFFF
    return bool((pixels == 0xFF00FF).any())


@pytest.fixture
def restyled(monkeypatch):
    """Name it before the fixture that opens the window."""
    thick = styles.LineStyle(MAGENTA, 5)
    monkeypatch.setitem(styles.ANNOTATION_LINES, "widest margin", thick)
    monkeypatch.setitem(styles.CURVES, "train", thick)


def test_one_change_of_style_reaches_the_screen_and_the_figure(restyled, li):
    li.train()
    assert not has_magenta(li.canvas)
    li.menu("widest_margin")
    assert has_magenta(li.canvas)
    assert has_magenta(li.window.cards.curve.plot)
    left, right = figure_of(li.window.picture(), Page()).axes
    assert MAGENTA in [to_hex(each.get_color()[0]) for each in left.collections]
    assert (to_hex(right.lines[0].get_color()), right.lines[0].get_linewidth()) == (MAGENTA, 4)


def test_points_have_their_class_colours_on_screen_and_in_the_figure(user):
    user.draw()
    image, (plot,) = user.canvas.grab().toImage(), figure_of(user.window.picture(), Page("data")).axes
    assert [line.get_marker() for line in plot.lines] == ["o", "^"]
    for line, colour in zip(plot.lines, styles.CLASS_COLOURS, strict=False):
        assert line.get_markerfacecolor() == colour
        assert [image.pixelColor(user.at(*place)).name() for place in line.get_xydata()] == [colour] * 3


def test_both_toolkits_know_every_shape_and_dash():
    assert set(painter.SYMBOLS) == set(figure_painter.SYMBOLS) == set(styles.Shape)
    assert set(painter.PEN_STYLES) == set(figure_painter.DASHES) == set(styles.Dash)


def test_no_plot_has_a_colour_of_its_own():
    package = Path(perceptron_gui.__file__).parent
    sources = [path for folder in ("figures", "gui", "views") for path in (package / folder).rglob("*.py")]
    with_colours = {path.name for path in sources if re.search(r'"#[0-9a-f]{6}', path.read_text("utf-8"))}
    assert with_colours == {"styles.py", "theme.py"}
