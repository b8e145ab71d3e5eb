"""The error plot with its options, and a readout of the current or hovered values."""

import html

import numpy as np
from PySide6.QtWidgets import QFrame, QSizePolicy

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import number, percent
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.training.state import Fit
from perceptron_gui.gui.error_plot.plot import ErrorPlot
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, button, coloured, column, label, row
from perceptron_gui.views.series import CurveView
from perceptron_gui.views.styles import CURVES


class ErrorCard(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("card")
        self._context = context
        self._measures: dict[str, bool] = {}  # for each model, whether the user chose errors rather than the loss
        self._hovered: Floats | None = None
        self.plot = ErrorPlot()
        self.measure = Choice("Measure", "What the curve shows.", self._choose, "small").fitted()
        self.by_epoch = button(
            "Epochs", "Count the horizontal axis in epochs, not updates.", self.refresh, "small", checkable=True
        )
        self.log = button("Log", "Use a logarithmic vertical axis.", self.refresh, "small", checkable=True)
        self.readout = label(style="muted", rich=True)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        top = row(self.measure, None, self.by_epoch, self.log, spacing=4)
        self.setLayout(column(top, self.readout, self.plot, spacing=3, margins=(10, 8, 8, 2)))
        self.setMinimumHeight(205)
        self.plot.picked.connect(context.playback.seek)
        self.plot.hovered.connect(self._hover)
        context.watch(self.refresh)
        self.refresh()

    @property
    def view(self) -> CurveView:
        settings = self._context.document.settings
        errors = self._measures.get(settings.model, CurveView.usual(settings).errors)
        return CurveView(errors, self.by_epoch.isChecked(), self.log.isChecked())

    def show_epochs(self, by_epoch: bool = True) -> None:
        """Count the axis in epochs. Races use this, because methods differ in how much work one update is."""
        self.by_epoch.setChecked(by_epoch)
        self.refresh()

    def _choose(self, errors: bool) -> None:
        self._measures[self._context.document.settings.model] = errors
        self.refresh()

    def _hover(self, sample: Floats | None) -> None:
        self._hovered = sample
        self.readout.setText(self._readout())

    def refresh(self) -> None:
        self.readout.setFixedHeight(round(18 * theme.look.zoom))
        document = self._context.document
        options = {True: "Misclassified", False: "Loss"} if document.data.classes else {False: "Loss"}
        self.measure.offer(options, self.view.errors)
        self.plot.show_run(self._context.playback.frame, document.project.pins, self.view)
        self.readout.setText(self._readout())

    def _readout(self) -> str:
        frame, view, sample = self._context.playback.frame, self.view, self._hovered

        def describe(fit: Fit) -> str:
            score = fit.score
            if frame and frame.estimated:
                return "≈ " + (percent(1 - (score.accuracy or 0)) if view.errors else number(score.loss, 2))
            return f"{score.wrong:,} of {score.rows:,}" if view.errors else number(score.loss)

        prefix = ""
        if sample is not None:
            prefix = f"update {sample[curve.UPDATE]:,.0f}: "
            known = {name: sample[at] for name, at in view.columns.items() if not np.isnan(sample[at])}
            values = {name: percent(value) if view.errors else number(value) for name, value in known.items()}
        elif frame and frame.has_weights:
            values = {name: describe(fit) for name, fit in (("train", frame.train), ("test", frame.test)) if fit}
            if view.errors and frame.train and frame.ties:
                values["train"] += f", and {frame.ties:,} on the line"
            if frame.current and view.errors:
                values["current"] = ""
        else:
            return "" if (frame and frame.head.updates) or self._context.pins else "The curve appears as training runs."
        return prefix + "&nbsp; ".join(
            f"{coloured('━', CURVES[name].colour)} {name} <b>{html.escape(text)}</b>" for name, text in values.items()
        )
