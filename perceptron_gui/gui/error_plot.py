"""The error plots of a run, a race and each degree, with their options and a readout of the values."""

import html
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from perceptron_gui.core.models.family import counts_mistakes
from perceptron_gui.core.support import Floats, number, percent
from perceptron_gui.core.timeline import curve, mistakes
from perceptron_gui.core.timeline.mistakes import COUNT, EPOCH, Tally
from perceptron_gui.core.training.state import Fit
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Jobs, Latest
from perceptron_gui.gui.widgets.basic import Choice, Elided, button, coloured, label, show_if
from perceptron_gui.gui.widgets.layouts import StageCard, row
from perceptron_gui.session.arrangement import Measure, Pane
from perceptron_gui.session.events import transport, viewing
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import controls, race
from perceptron_gui.views.layers import NOWHERE, Chart, Lines, upright
from perceptron_gui.views.series import CurveView, live_chart, mistakes_chart
from perceptron_gui.views.styles import CURVES, Dash, LineStyle

_MOST_POINTS = 400  # in each line: about one for each pixel of the plot's width
_MEASURES = {Measure.ERRORS: "Misclassified", Measure.LOSS: "Loss"}


class ErrorCard(StageCard):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._hovered: int | None = None
        self.plot, self._counter = TimePlot(), MistakeCounter(store.jobs, self.refresh)
        tip = "What the curve shows."
        self.measure = Choice("Measure", tip, lambda each: store.do(viewing.choose, measure=each), "small").fitted()
        tip = "Count the horizontal axis in epochs, not updates."
        self.by_epoch = button("Epochs", tip, store.doing(viewing.toggle, "by_epoch"), "small", checkable=True)
        tip = "Use a logarithmic vertical axis."
        self.log = button("Log", tip, store.doing(viewing.toggle, "log"), "small", checkable=True)
        self.readout, self.legend = label(style="muted", rich=True), Legend()
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        head = row(self.measure, None, self.by_epoch, self.log, spacing=4)
        self.fill(head, self.readout, (self.plot, 1), self.legend, margins=(10, 8, 8, 4))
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
        show_if(not counts, self.by_epoch, self.log)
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


class MistakeCounter:
    """Counts the perceptron's mistakes in each epoch, in the background, as the run goes on."""

    def __init__(self, jobs: Jobs, changed: Callable[[], object]) -> None:
        self._job, self._changed = Latest(jobs), changed
        self._tally: Tally | None = None
        self._counted: Frame | None = None  # the frame that the last job was given
        self.epochs = np.empty((0, 3))  # the rows of the tally, up to the frame that is followed
        self._open_epoch = 0  # the one under way, if any

    def readout(self, at: int | None) -> str:
        """For this row of `epochs`, or else the last."""
        if not len(self.epochs):
            return ""
        epoch = self.epochs[-1 if at is None else min(at, len(self.epochs) - 1)]
        so_far = " so far" if epoch[EPOCH] == self._open_epoch else ""
        return f"epoch {epoch[EPOCH]:,.0f}: <b>{epoch[COUNT]:,.0f}</b>{so_far}"

    def follow(self, frame: Frame | None) -> None:
        self.epochs = self.epochs[:0]
        if frame and frame.head.visits and not frame.withheld:
            tally = self._tally if self._tally and self._tally.resumes_at(frame.stretches) is not None else None
            self._count(frame, tally)
            if tally:
                # While the count lags behind the run, the line ends where the count does.
                shown = frame.state if tally.end.epoch >= frame.state.epoch else tally.end
                self.epochs, self._open_epoch = tally.until(shown), shown.epoch + 1

    def stop(self) -> None:
        self._job.cancel()
        self._counted = None

    def _count(self, frame: Frame, tally: Tally | None) -> None:
        """Start a job for the epochs that are new. One for another run is cancelled."""
        if self._counted and all(each.start is not self._counted.stretches[-1].start for each in frame.stretches):
            self.stop()
        is_new = self._counted is None or self._counted.head is not frame.head or tally is None
        if is_new and not self._job.is_running and (tally is None or tally.end.epoch < frame.head.epoch):
            self._counted = frame
            self._job.start(lambda progress: mistakes.count(frame.stretches, progress, tally), self._take)

    def _take(self, tally: Tally) -> None:
        self._tally = tally
        self._changed()


class TimePlot(Plot):
    """A plot against time, for a run or a race. What is picked is a moment, and what is hovered a stop's index."""

    def __init__(self) -> None:
        super().__init__("Error curve", left=54, grid="y")
        self._stops, self._snaps, self._rect = NOWHERE, False, self.shown_rect

    def show_timeline(self, chart: Chart, stops: Floats, *, snaps: bool = False) -> None:
        """`stops` has an x and its moment in each row. A click goes between two, unless it `snaps` to the nearest."""
        if bool(chart.y.floor) != bool(self.y_axis.shown.floor):  # the pointer's foot may have no logarithm
            self.show_layers([], "pointer")
        self._stops, self._snaps, self._rect = stops, snaps, chart.rect
        self.show_chart(chart)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.covers(event.position()):
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        (xs, moments), x = self._stops.T, self.place_of(event.position())[0]
        if not len(xs):
            return
        nearest = int(np.abs(xs - x).argmin())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(round(float(moments[nearest] if self._snaps else np.interp(x, xs, moments))))
        self.hovered.emit(nearest)

    def point_at(self, stop: int | None) -> None:
        xs = self._stops[stop : stop + 1, 0] if stop is not None else np.empty(0)
        self.show_layers([Lines(upright(xs, self._rect), LineStyle(theme.MUTED, dash=Dash.DOTTED), z=5)], "pointer")


class CurvesCard(ErrorCard):
    """The race's clock decides the horizontal axis, and its table has the numbers."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.plot.setAccessibleName("Error curves of the race")
        self.by_epoch.hide()
        self.readout.hide()
        self.plot.hovered.disconnect()

    @property
    def usual(self) -> CurveView:
        frame = self._store.state.transport.race
        return race.usual_view(frame) if frame else CurveView(errors=False)

    @property
    def view(self) -> CurveView:
        return replace(super().view, by_epoch=self.usual.by_epoch)

    def refresh(self) -> None:
        self._offer(self._measures())
        if frame := self._store.state.transport.race:
            chart = race.curves_chart(frame, self.view, steady=self._store.state.transport.playing, right=frame.head)
            self.plot.show_timeline(chart, np.array([[0.0, 0], [frame.head, frame.head]]))
            self.legend.show_keys(race.keys(frame), frame.race)
        else:
            self.plot.show_layers([])


class DegreesCard(StageCard):
    """In place of the curve, while a control sets the degree of an exact fit."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.plot, self.legend = Plot("Errors against the degree", left=54, grid="y"), Legend()
        self.fill(row((Elided("strong", "The errors at each degree"), 1)), (self.plot, 1), self.legend)
        store.watch(self.refresh, lambda screen: (screen.state.project, screen.state.answers), while_shown=self)

    def refresh(self) -> None:
        """While the next curves are on their way, the last ones stay."""
        if results := self._store.state.result(Task.DEGREES):
            self.plot.show_chart(controls.errors_by_degree(results, self._store.state.settings.degree))
            self.legend.show_keys(self.plot.layers)
