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
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, StageCard, button, coloured, column, label, row
from perceptron_gui.session.arrangement import Measure, Pane
from perceptron_gui.session.events import transport, viewing
from perceptron_gui.views.layers import NOWHERE
from perceptron_gui.views.series import CurveView, live_chart, mistakes_chart
from perceptron_gui.views.styles import CURVES

_MOST_POINTS = 400  # in each line: about one for each pixel of the plot's width
_MEASURES = {Measure.ERRORS: "Misclassified", Measure.LOSS: "Loss"}


class ErrorCard(StageCard):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._hovered: int | None = None
        self.plot, self._counter = TimePlot(), MistakeCounter(store.jobs, self.refresh)
        self.measure = Choice("Measure", "What the curve shows.", self._choose, "small").fitted()
        tip = "Count the horizontal axis in epochs, not updates."
        self.by_epoch = button("Epochs", tip, store.doing(viewing.toggle, "by_epoch"), "small", checkable=True)
        tip = "Use a logarithmic vertical axis."
        self.log = button("Log", tip, store.doing(viewing.toggle, "log"), "small", checkable=True)
        self.readout, self.legend = label(style="muted", rich=True), Legend()
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.head = row(self.measure, None, self.by_epoch, self.log, spacing=4)
        self.setLayout(column(self.head, self.readout, (self.plot, 1), self.legend, spacing=2, margins=(10, 8, 8, 4)))
        self.plot.picked.connect(store.taking(transport.seek))
        self.plot.hovered.connect(self._hover)
        store.watch(self.refresh, while_shown=self)

    @property
    def usual(self) -> CurveView:
        return CurveView.usual(self._store.state.settings)

    @property
    def view(self) -> CurveView:
        chosen, can_err = self._store.state.view, Measure.ERRORS in self._measures()
        errors = {Measure.ERRORS: True, Measure.LOSS: False}.get(chosen.measure, self.usual.errors)
        return CurveView(errors and can_err, chosen.by_epoch, chosen.log)

    def _measures(self) -> dict[Measure, str]:
        return dict(_MEASURES) if self._store.state.project.data.classes else {Measure.LOSS: _MEASURES[Measure.LOSS]}

    def _offer(self, options: dict[Measure, str]) -> None:
        wanted, view = self._store.state.view.measure, self.view
        self.measure.offer(options, wanted if wanted in options else Measure.ERRORS if view.errors else Measure.LOSS)
        self.by_epoch.setChecked(view.by_epoch)
        self.log.setChecked(view.log)

    def _choose(self, measure: Measure) -> None:
        self._store.do(viewing.choose, measure=measure)

    def _hover(self, stop: int | None) -> None:
        self._hovered = stop
        self.plot.point_at(stop)
        self.readout.setText(self._readout())

    def refresh(self) -> None:
        self.readout.setFixedHeight(round(18 * theme.look.zoom))
        project, frame, view = self._store.state.project, self._store.state.frame, self.view
        options = self._measures()
        if counts_mistakes(project.resolved) and (frame is None or mistakes.are_counted_in(frame.stretches)):
            options[Measure.MISTAKES] = "Mistakes per epoch"
        self._offer(options)
        counts = self.measure.value is Measure.MISTAKES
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
            self.plot.show_timeline(live_chart(frame, [*self._store.screen.pins.items()], view, _MOST_POINTS), stops)
        self.readout.setText(self._readout())
        self.legend.setVisible(Pane.CURVE in self._store.state.stage)  # beside the stage, the readout is its key
        if not self.legend.isHidden():
            self.legend.show_keys(self.plot.layers, self._store.state.view.framing)

    def _readout(self) -> str:
        frame, view, at = self._store.state.frame, self.view, self._hovered
        if self.measure.value is Measure.MISTAKES:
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
