"""What the window's state resolves to, as far as several panels share it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.core.support import Ints
from perceptron_gui.session import compare
from perceptron_gui.session.arrangement import Mode
from perceptron_gui.session.project import Pin
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Task
from perceptron_gui.session.unsaved import is_modified
from perceptron_gui.views import roc
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.network.diagram import Unit
from perceptron_gui.views.scene import Scene

_sampled_rankings = lru_cache(maxsize=1)(roc.sampled)


@dataclass(frozen=True, eq=False)
class Screen:
    state: WindowState
    # The points are drawn from `scene`, and the model from `run_scene`, which lags a little during a drag.
    scene: Scene
    run_scene: Scene | None
    held_out: Ints | None  # the ids of the test rows
    selection: Ints  # the indices of the selected rows
    pins: dict[str, Pin]  # each named by the settings in which it differs. A race hides them.
    slice_has_misled: bool  # stays set, so that the view does not flip back and forth during a run

    @staticmethod
    def of(state: WindowState, last: "Screen | None" = None) -> "Screen":
        """What has not changed since the `last` screen is shared with it, so that it is not drawn again."""
        if last and last.state.view.framing is not state.view.framing:
            last = None
        if last and _inputs(state) == _inputs(last.state):
            return replace(last, state=state)
        view, data, frame = state.view, state.data, None if state.is_racing else state.frame
        plane = _plane(state, last)
        run = Scene(frame.data, plane, frame) if frame else None
        has_misled = bool(last and last.slice_has_misled)
        if run and view.mode is Mode.AUTO and not (has_misled or view.dragging or data.image):
            has_misled = run.slice_misleads()
        if (view.mode is Mode.SCORE or (view.mode is Mode.AUTO and has_misled)) and plane.hidden and run and run.model:
            scene = run = replace(run, by_score=True)
        else:
            scene = Scene(data, plane, frame if frame and frame.data.same_points(data) else None)
        held_out = run.held_out if run else None
        if race := state.transport.race:
            held_out = Scene(data, plane, race.start).held_out if race.shares_test_rows else None
        is_same_selection = last and last.state.data.ids is data.ids and last.state.view.selected is view.selected
        selection = last.selection if last and is_same_selection else state.selection
        return Screen(state, scene, run, held_out, selection, _pins(state, last), has_misled)

    def only_moves_on_from(self, last: "Screen") -> bool:
        """Whether all that is new is one more frame of a run that is too fast to read."""
        new, old = self.state, last.state
        ours, theirs = ((s.history, s.view, s.notice, s.transport.playing, s.transport.pending) for s in (new, old))
        return new.transport.report.is_fast and old.transport.report.is_fast and ours == theirs

    @cached_property
    def extras(self) -> Extras:
        """What the data plot shows besides the points and the current run."""
        state, view, race = self.state, self.state.view, self.state.transport.race
        question = state.result(Task.QUESTION)
        return Extras(
            pins=self.pins,
            diagnosis=state.result(Task.DIAGNOSIS),
            margin=view.show_margin,
            vector=view.show_vector,
            threshold=state.threshold,
            band=state.show_band,
            unit_lines=view.show_unit_lines,
            unit=view.hovered_unit and Unit(*view.hovered_unit),
            runs=state.result(Task.LINES) or (),
            fits=state.result(Task.FRESH_FITS),
            asked=question.points if question else None,
            lanes=tuple(each.model for each in race.standings) if race else (),
        )

    @cached_property
    def is_modified(self) -> bool:
        return is_modified(self.state)

    @property
    def rect(self) -> Rect:
        """The range of the data plot's axes."""
        return self.state.rect or self.scene.bounds()

    @property
    def rankings(self) -> roc.Rankings:
        """For a frame with weights for two classes. Until the exact ones are in, they come from a sample."""
        exact: roc.Rankings | None = self.state.result(Task.RANKINGS)
        assert self.state.frame
        return exact or _sampled_rankings(self.state.frame)


def _inputs(state: WindowState) -> tuple[object, ...]:
    return state.project, state.data, state.frame, state.transport.race, state.view


def _plane(state: WindowState, last: Screen | None) -> Plane:
    """The slice through the data. Finding the means reads every row, and what is drawn is cached for each plane."""
    axes, old = state.project.axes, last.scene.plane if last else None
    if last and old and last.state.data is state.data and old.axes == axes:
        return old
    new = Plane.through(state.data, axes)
    return old if old and old.axes == axes and np.array_equal(old.anchor, new.anchor) else new


def _pins(state: WindowState, last: Screen | None) -> dict[str, Pin]:
    if last and last.state.project is state.project:
        return last.pins
    return compare.named(() if state.is_racing else state.project.pins, state.settings)
