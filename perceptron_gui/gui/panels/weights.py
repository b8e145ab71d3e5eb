"""The Weights panel: where the run has been, on the surface that it is descending."""

import html
from functools import partial

import numpy as np

from perceptron_gui.core import curve
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.frame import Frame
from perceptron_gui.core.geometry import Rect
from perceptron_gui.core.project import Pin
from perceptron_gui.core.scene import colour
from perceptron_gui.core.surface import Surface, surface
from perceptron_gui.core.text import shorten
from perceptron_gui.gui.context import Context
from perceptron_gui.gui.jobs import Job
from perceptron_gui.gui.plots.weight_space import WeightHistory, WeightSpace
from perceptron_gui.gui.widgets import Choice, Scrolling, coloured, column, framed, label, row

_DRAWN = 400  # points in a path


class WeightsPanel(Scrolling):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._pair, self._names = (0, 1), list[str]()
        self._rect: Rect | None = None
        self._rows: object = None  # that the surface belongs to
        self._wanted: tuple[object, ...] = ()
        self._job: Job | None = None
        self.space, self.history = WeightSpace(), WeightHistory()
        self.across = Choice(
            "Horizontal weight", "The weight on the horizontal axis.", partial(self._choose, 0), "small"
        )
        self.up = Choice("Vertical weight", "The weight on the vertical axis.", partial(self._choose, 1), "small")
        self.note, self._key = label(style="muted", wrap=True), label(style="muted", wrap=True, rich=True)
        choices = row(self.up, label("against", "muted"), self.across)
        choices.setStretch(0, 1)
        choices.setStretch(2, 1)
        layout = column(choices, self.space, self.note, self.history, self._key, spacing=2)
        layout.setStretch(1, 5)
        layout.setStretch(3, 2)
        self._all, self._none = framed(layout), label(wrap=True)
        outer = column(self._none, self._all, None)
        outer.setStretch(1, 1000)
        self.fill(outer)
        self.space.picked.connect(self._start_from)

    def _choose(self, which: int, weight: int) -> None:
        pair = list(self._pair)
        pair[1 - which] = pair[which] if pair[1 - which] == weight else pair[1 - which]
        pair[which] = weight
        self._pair, self._rect = (pair[0], pair[1]), None
        self.refresh()

    def _start_from(self, place: Floats) -> None:
        if frame := self._context.playback.frame:
            W = np.nan_to_num(frame.state.W) if frame.state.outcome != "diverged" else frame.stretches[0].start.W.copy()
            W.ravel()[list(self._pair)] = place
            self._context.editor.set_start(frame.problem.model(W).W, digits=6)
            self._context.playback.play()

    def refresh(self) -> None:
        frame = self._context.playback.frame
        usable = frame is not None and frame.curve.shape[1] > curve.PATH
        self._all.setVisible(usable)
        self._none.setVisible(not usable)
        if frame is None or not usable:
            many = f"This view takes up to {curve.PATH_WEIGHTS} weights, and no kernel."
            return self._none.setText(
                many if frame else "The loss over two weights appears once there are points to train on."
            )
        names = frame.problem.weight_names("bias")
        if names != self._names:
            classes = frame.data.classes is not None and frame.problem.shape[1] > 2
            self._names, self._pair, self._rect = names, (1, 2) if classes else (0, 1), None
        options = {at: shorten(name, 30) for at, name in enumerate(names)}
        self.across.offer(options, self._pair[0])
        self.up.offer(options, self._pair[1])
        self.space.name_axes(*(names[at] for at in self._pair))

        samples = frame.curve[~np.isnan(frame.curve[:, curve.PATH :]).any(axis=1)]
        split = int(np.searchsorted(samples[:, curve.UPDATE], frame.state.updates, "right"))
        past, later = (
            _thinned(part)[:, curve.PATH :][:, self._pair] for part in (samples[:split], samples[max(split - 1, 0) :])
        )
        found = self._context.diagnoser.found
        optimum = found.optimum.reshape(1, -1)[:, self._pair] if found and found.optimum is not None else past[:0]
        pins = [_pinned_path(frame, pin)[:, self._pair] for pin in self._context.document.project.pins]
        settled = [path for path, pin in zip(pins, self._context.document.project.pins, strict=True) if pin.model]
        self._frame_paths(frame, [past, later, optimum, *settled], optimum)
        self.space.show_paths(past, later, pins, optimum)
        self._compute_surface(frame)
        self._describe(frame)

        shown = sorted(
            {*self._pair, *[at for at in range(len(names)) if at not in self._pair][: WeightHistory.MOST - 2]}
        )
        samples = _thinned(samples)
        self.history.show_weights(samples[:, curve.UPDATE], samples[:, curve.PATH :][:, shown], frame.state.updates)
        key = (
            f"{coloured('━', colour(at))}&nbsp;{html.escape(shorten(names[weight], 20))}"
            for at, weight in enumerate(shown)
        )
        return self._key.setText("&nbsp; ".join(key))

    def _frame_paths(self, frame: Frame, paths: list[Floats], optimum: Floats) -> None:
        """The view only grows, so that it is still while the path moves. A diverging path may leave it."""
        if frame.problem.train is not self._rows:
            self._rows = frame.problem.train
            self._rect = self._rect if isinstance(frame.settings.init, tuple) or frame.state.updates else None
        points = np.vstack([np.zeros((1, 2)), *paths])
        if len(optimum) and optimum.any():
            points = points[
                np.abs(points).max(axis=1) <= 6 * max(np.abs(optimum).max(), np.abs(paths[0][:1]).max(initial=0))
            ]
        points = points[np.abs(points).max(axis=1) < 1e12]
        rect, (low, high) = self._rect, (points.min(axis=0), points.max(axis=0))
        if (
            rect is None
            or (low < (rect.left, rect.bottom)).any()
            or (high > (rect.right, rect.top)).any()
            or (0 < (high - low).max() < 0.1 * (rect.right - rect.left) and len(optimum))
        ):
            middle, half = (low + high) / 2, 0.85 * (high - low).max() or 1.0
            size = self.space.box.size()
            wide = half * max(1.0, min(2.5, size.width() / max(size.height(), 1)))
            self._rect = Rect(middle[0] - wide, middle[0] + wide, middle[1] - half, middle[1] + half)
            self.space.show_rect(self._rect)

    def _compute_surface(self, frame: Frame) -> None:
        W = frame.state.W if frame.model else frame.stretches[0].start.W
        place = (frame.problem.train, self._pair, self._rect)
        wanted = (*place, np.delete(W.ravel(), self._pair).tobytes())
        if self._job and place != self._wanted[:3]:
            self._job.cancel()
            self._job = None
        if self._job or wanted == self._wanted or self._rect is None:
            return
        if self._wanted[1:2] != (self._pair,):
            self.space.show_surface(None)
        self._wanted = wanted
        self._job = self._context.jobs.start(
            partial(surface, frame.problem, W, self._pair, self._rect), self._show_surface
        )

    def _show_surface(self, found: Surface) -> None:
        self._job = None
        self.space.show_surface(found)
        if self.isVisible():
            self.refresh()

    def _describe(self, frame: Frame) -> None:
        found, rows = self.space.surface, len(frame.problem.train)
        parts = ["Greyer is more errors; green is none." if frame.problem.is_perceptron else "Greyer is a higher loss."]
        parts += ["★ is the optimum."] * bool(len(self.space.optimum.content)) + ["Click to start from there."]
        parts += ["Other weights are as now."] * (len(self._names) > 2) + [
            "In standardised units."
        ] * frame.settings.scale
        parts += [f"From {found.rows:,} of the rows."] if found and found.rows < rows else []
        self.note.setText(" ".join(parts))


def _thinned(samples: Floats) -> Floats:
    """The start, where the weights move most, stays whole."""
    if len(samples) <= _DRAWN:
        return samples
    return samples[np.r_[: _DRAWN // 2, np.linspace(_DRAWN // 2, len(samples) - 1, _DRAWN // 2).astype(int)]]


def _pinned_path(frame: Frame, pin: Pin) -> Floats:
    """In this run's units; empty if the pin's model has another shape."""
    size = frame.state.W.size
    if pin.curve.shape[1] != curve.PATH + size:
        return np.empty((0, size))
    path = _thinned(pin.curve[~np.isnan(pin.curve[:, curve.PATH :]).any(axis=1)])[:, curve.PATH :]
    return frame.problem.from_data_units(path.reshape(-1, frame.problem.shape[1])).reshape(-1, size)
