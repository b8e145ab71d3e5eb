"""A race's boundaries on the data plot."""

from dataclasses import replace
from itertools import count
from types import SimpleNamespace

from perceptron_gui.gui.data_plot import canvas
from perceptron_gui.views.annotations import Extras
from tests.gui import painted
from tests.gui.user import until


def test_boundaries_that_a_frame_has_no_time_for_are_drawn_soon_after(li, monkeypatch):
    li.train()
    scene, model = li.canvas.shown, li.canvas.shown.model
    slow_clock = count(step=0.005)
    monkeypatch.setattr(canvas, "time", SimpleNamespace(thread_time=lambda: next(slow_clock)))
    li.canvas.show_scene(scene, None, None, Extras(lanes=tuple(replace(model) for _ in range(3))))
    assert len(painted.lines(li.canvas, "contender")) == 1
    until(lambda: len(painted.lines(li.canvas, "contender")) == 3)
