"""The Weights panel: where the run has been, on the surface that it is descending."""

import html
from functools import partial

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.inspector.weight_space import WeightHistory, WeightSpace
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.threads.jobs import Job
from perceptron_gui.gui.widgets.basic import Choice, Scrolling, coloured, column, framed, label, row
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import paths
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.styles import weight_line
from perceptron_gui.views.surface import Surface, surface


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
        if (frame := self._context.playback.frame) and paths.has_path(frame):
            self.refresh()  # the pair must be of this frame
            W = paths.resting_weights(frame).copy()
            W.ravel()[list(self._pair)] = place
            self._context.editor.set_start(frame.problem.model(W).W, digits=6)
            self._context.playback.play()

    def pair_for(self, frame: Frame) -> paths.Pair:
        return self._pair if self._names == frame.problem.weight_names("bias") else paths.usual_pair(frame)

    def refresh(self) -> None:
        context, frame = self._context, self._context.playback.frame
        usable = frame is not None and paths.has_path(frame)
        self._all.setVisible(usable)
        self._none.setVisible(not usable)
        if frame is None or not usable:
            waiting = "The loss over two weights appears once there are points to train on."
            return self._none.setText(paths.TOO_MANY if frame else waiting)
        names = frame.problem.weight_names("bias")
        if names != self._names:
            self._names, self._pair, self._rect = names, paths.usual_pair(frame), None
        options = {at: shorten(name, 30) for at, name in enumerate(names)}
        self.across.offer(options, self._pair[0])
        self.up.offer(options, self._pair[1])
        self.space.name_axes(*(names[at] for at in self._pair))
        if frame.problem.train is not self._rows:
            self._rows = frame.problem.train
            self._rect = self._rect if isinstance(frame.settings.init, tuple) or frame.state.updates else None
        found, box = (
            paths.Paths.of(frame, self._pair, Extras(context.pins, context.diagnoser.found)),
            self.space.view.box,
        )
        self._rect = found.frame(box.width() / max(box.height(), 1), self._rect)
        self.space.show_rect(self._rect)
        self.space.show_paths(found)
        self._compute_surface(frame)
        self._describe(frame)
        shown, updates, weights = paths.against_time(frame, self._pair)
        self.history.show_weights(updates, weights, frame.state.updates)
        words = (html.escape(shorten(names[weight], 30)).replace(" ", "&nbsp;") for weight in shown)
        return self._key.setText(
            "&nbsp; ".join(f"{coloured('━', weight_line(at).colour)}&nbsp;{w}" for at, w in enumerate(words))
        )

    def _compute_surface(self, frame: Frame) -> None:
        W = paths.resting_weights(frame)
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
