"""The error plot with its options, and a readout of the current or hovered values."""

import html

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from perceptron_gui.core.models.family import counts_mistakes
from perceptron_gui.core.support.text import number, percent
from perceptron_gui.core.timeline import curve, mistakes
from perceptron_gui.core.training.state import Fit
from perceptron_gui.gui.error_plot.mistakes import MistakeCounter
from perceptron_gui.gui.error_plot.plot import TimePlot
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Card, Choice, button, coloured, column, label, row
from perceptron_gui.session.events import transport
from perceptron_gui.views.layers import NOWHERE
from perceptron_gui.views.series import CurveView, live_chart, mistakes_chart
from perceptron_gui.views.styles import CURVES

_MOST_POINTS = 400  # in each line: about one for each pixel of the plot's width
_MISTAKES = "mistakes"  # the third measure, beside True for errors and False for the loss


class ErrorCard(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._errors: dict[bool, bool] = {}  # the user's choice of errors or the loss, in place of each usual one
        self._hovered: int | None = None
        self._wants_mistakes = False
        self.plot, self._counter = TimePlot(), MistakeCounter(store.jobs, self.refresh)
        self.measure = Choice("Measure", "What the curve shows.", self._choose, "small").fitted()
        self.by_epoch = button(
            "Epochs", "Count the horizontal axis in epochs, not updates.", self.refresh, "small", checkable=True
        )
        self.log = button("Log", "Use a logarithmic vertical axis.", self.refresh, "small", checkable=True)
        self.readout = label(style="muted", rich=True)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        top = row(self.measure, None, self.by_epoch, self.log, spacing=4)
        self.setLayout(column(top, self.readout, self.plot, spacing=3, margins=(10, 8, 8, 2)))
        self.setMinimumHeight(225)
        self.plot.picked.connect(store.taking(transport.seek))
        self.plot.hovered.connect(self._hover)
        store.watch(self.refresh, while_shown=self.measure)

    @property
    def usual(self) -> CurveView:
        return CurveView.usual(self._store.state.settings)

    @property
    def view(self) -> CurveView:
        errors = True in self._measures() and self._errors.get(self.usual.errors, self.usual.errors)
        return CurveView(errors, self.by_epoch.isChecked(), self.log.isChecked())

    def _measures(self) -> dict[bool | str, str]:
        return {True: "Misclassified", False: "Loss"} if self._store.state.project.data.classes else {False: "Loss"}

    def show_epochs(self, by_epoch: bool = True) -> None:
        """Count the axis in epochs. Races use this, because methods differ in how much work one update is."""
        self.by_epoch.setChecked(by_epoch)
        self.refresh()

    def show_mistakes(self, wanted: bool = True) -> None:
        """Plot the mistakes per epoch, wherever they can be counted."""
        self._wants_mistakes = wanted
        self.refresh()

    def _choose(self, measure: bool | str) -> None:
        self._wants_mistakes = measure == _MISTAKES
        if isinstance(measure, bool):
            self._errors[self.usual.errors] = measure
        self.refresh()

    def _hover(self, stop: int | None) -> None:
        self._hovered = stop
        self.plot.point_at(stop)
        self.readout.setText(self._readout())

    def refresh(self) -> None:
        self.readout.setFixedHeight(round(18 * theme.look.zoom))
        project, frame, view = self._store.state.project, self._store.state.frame, self.view
        options = self._measures()
        if counts_mistakes(project.resolved) and (frame is None or mistakes.are_counted_in(frame.stretches)):
            options[_MISTAKES] = "Mistakes per epoch"
        counts = self._wants_mistakes and _MISTAKES in options
        self.measure.offer(options, _MISTAKES if counts else view.errors)
        for each in (self.by_epoch, self.log):
            each.setVisible(not counts)
        # Room for the chosen option only: the longest would widen the card in a presentation.
        self.measure.setMinimumWidth(self.measure.fontMetrics().horizontalAdvance(self.measure.currentText()) + 36)
        if counts:
            self._counter.follow(frame)
            epochs = self._counter.epochs
            stops = epochs[:, [mistakes.EPOCH, mistakes.LAST_UPDATE]]
            self.plot.show_timeline(mistakes_chart(epochs, _MOST_POINTS), stops, snaps=True)
        else:
            self._counter.stop()
            stops = frame.curve[:, [view.x_column, curve.UPDATE]] if frame and frame.head.updates else NOWHERE
            self.plot.show_timeline(live_chart(frame, [("", pin) for pin in project.pins], view, _MOST_POINTS), stops)
        self.readout.setText(self._readout())

    def _readout(self) -> str:
        frame, view, at = self._store.state.frame, self.view, self._hovered
        if self.measure.value == _MISTAKES:
            return self._counter.readout(at)

        def describe(fit: Fit) -> str:
            score = fit.score
            if frame and frame.estimated:
                return "≈ " + (percent(1 - (score.accuracy or 0)) if view.errors else number(score.loss, 2))
            return f"{score.wrong:,} of {score.rows:,}" if view.errors else number(score.loss)

        prefix = ""
        if frame and at is not None and at < len(frame.curve):
            sample = frame.curve[at]
            prefix = f"update {sample[curve.UPDATE]:,.0f}: "
            known = {name: sample[each] for name, each in view.columns.items() if not np.isnan(sample[each])}
            values = {name: percent(value) if view.errors else number(value) for name, value in known.items()}
        elif frame and frame.has_weights:
            values = {name: describe(fit) for name, fit in (("train", frame.train), ("test", frame.test)) if fit}
            if view.errors and frame.train and frame.ties:
                values["train"] += f", and {frame.ties:,} on the line"
            if frame.current and view.errors:
                values["current"] = ""
        else:
            has_curve = (frame and frame.head.updates) or self._store.screen.pins
            return "" if has_curve else "The curve appears as training runs."
        return prefix + "&nbsp; ".join(
            f"{coloured('━', CURVES[name].colour)} {name} <b>{html.escape(text)}</b>" for name, text in values.items()
        )
