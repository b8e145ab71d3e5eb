"""Choosing what to look at, and messages for the status line."""

from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Ints
from perceptron_gui.session.arrangement import Tool
from perceptron_gui.session.saved import Homework
from perceptron_gui.session.state import Notice, WindowState
from perceptron_gui.session.tasks import Task


def inform(state: WindowState, text: str) -> WindowState:
    return replace(state, notice=Notice(text))


def refuse(state: WindowState, text: str) -> WindowState:
    return replace(state, notice=Notice(text, is_error=True))


def choose(state: WindowState, /, **choices: Any) -> WindowState:
    """Set fields of the `ViewOptions`."""
    if all(getattr(state.view, name) == value for name, value in choices.items()):
        return state
    return replace(state, view=replace(state.view, **choices))


def toggle(state: WindowState, name: str) -> WindowState:
    return choose(state, **{name: not getattr(state.view, name)})


def look_at(state: WindowState, rect: Rect | None, shows_scores: bool = False) -> WindowState:
    return replace(state, rect=rect, shows_scores=shows_scores)


def select(state: WindowState, rows: Ints | None) -> WindowState:
    """`rows` are indices into the points on screen."""
    if rows is None and not len(state.view.selected):
        return state
    ids = state.view.selected[:0] if rows is None else state.data.ids[np.sort(rows)]
    return replace(state, view=replace(state.view, selected=ids))


def select_all(state: WindowState) -> WindowState:
    return select(state, np.arange(len(state.data)))


def select_nothing(state: WindowState) -> WindowState:
    return choose(select(state, None), selected_weight=None)


def choose_tool(state: WindowState, tool: Tool) -> WindowState:
    return choose(state if tool is Tool.MOVE else select(state, None), tool=tool)


def toggle_band(state: WindowState) -> WindowState:
    which = "of_hinge" if state.settings.loss.optimum == "hinge" else "of_others"
    return choose(state, bands=state.view.bands._replace(**{which: not state.show_band}))


def diagnose(state: WindowState) -> WindowState:
    return choose(state, diagnosed=state.frame.problem.train) if state.frame else state


def toggle_margin(state: WindowState) -> WindowState:
    """Showing the widest margin may need a diagnosis, or a word on why there is none."""
    state, found = toggle(state, "show_margin"), state.result(Task.DIAGNOSIS)
    if not state.view.show_margin:
        return state
    if found and found.widest is None:
        return inform(state, "There is a margin to draw only for two classes that a line separates.")
    return diagnose(state)


def write_homework(state: WindowState, homework: Homework) -> WindowState:
    return state if homework == state.homework else replace(state, homework=homework)
