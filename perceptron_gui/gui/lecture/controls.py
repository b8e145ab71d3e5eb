"""A narrow column: a slider or a list for each setting that a lecture is about, and the errors they lead to."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLabel, QSlider, QWidget

from perceptron_gui.core.settings import SPECS
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, coloured, label, named
from perceptron_gui.gui.widgets.layouts import Card, clear, column, framed, row
from perceptron_gui.session.events import editing
from perceptron_gui.session.race import value_name
from perceptron_gui.views import controls
from perceptron_gui.views.screen import Screen


class Slider(QSlider):
    """It moves among a setting's stops. All the moves of one drag are one step of Undo."""

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.stops: list[Any] = []
        self._gesture: object = None
        named(self, SPECS[name].label, SPECS[name].help)
        self.setPageStep(1)
        self.valueChanged.connect(lambda at: store.do(editing.adjust, name, self.stops[at], self._gesture))

    def offer(self, stops: list[Any], current: Any) -> None:
        if self._gesture is not None:  # the stops must not shift under the mouse
            return
        self.stops = stops
        with QSignalBlocker(self):
            self.setRange(0, len(stops) - 1)
            self.setValue(stops.index(current))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gesture = object()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._gesture = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _inputs(screen: Screen) -> tuple[object, ...]:
    state = screen.state
    return state.view.controls, state.project, state.notice


class Controls(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self.fields: dict[str, Slider | Choice] = {}
        self._rows: dict[str, tuple[QWidget, QLabel]] = {}  # each setting's whole row, and the label of its value
        self.readings: dict[str, QLabel] = {}
        self._built_for: object = None
        self._settings, self._results = column(spacing=8), column(spacing=2)
        self.setLayout(column(self._settings, self._results, spacing=10, margins=(2, 0, 2, 2)))
        store.watch(self._show_settings, _inputs, while_shown=self)
        store.watch(self._show_results, lambda s: (*_inputs(s), s.state.frame, s.state.answers), while_shown=self)

    def _show_settings(self) -> None:
        state = self._store.state
        if tuple(self.fields) != state.view.controls:
            clear(self._settings)
            self.fields, self._rows = {}, {}
            for name in state.view.controls:
                self._add(name)
        for name, field in self.fields.items():
            (whole, shown), value = self._rows[name], getattr(state.settings, name)
            whole.setVisible(state.settings.uses(name))
            if isinstance(field, Slider):
                field.offer(controls.values(state, name), value)
                shown.setText(value_name(name, value, rounded=True))
            else:
                field.offer({each: value_name(name, each) for each in controls.values(state, name)}, value)

    def _add(self, name: str) -> None:
        spec, picked = SPECS[name], self._store.taking(editing.adjust, name)
        field = Slider(self._store, name) if controls.is_slider(name) else Choice(spec.label, spec.help, picked)
        title, shown = label(spec.label), label(style="strong")
        title.setBuddy(field)
        whole = framed(column(row(title, None, shown), field, spacing=2))
        self._settings.addWidget(whole)
        self.fields[name], self._rows[name] = field, (whole, shown)

    def _show_results(self) -> None:
        state = self._store.state
        readings = controls.readings(state)
        if (list(readings), theme.look) != self._built_for:
            self._built_for = list(readings), theme.look
            clear(self._results)
            self.readings = {name: label(style="strong") for name in readings}
            for name, shown in self.readings.items():
                title = label(coloured(name, readings[name].colour), rich=True)
                self._results.addWidget(framed(row(title, None, shown)))
        for name, reading in readings.items():
            self.readings[name].setText(reading.text)
