"""The window's one state. It is frozen: `update` makes the next one from an event."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.experiments.design import Design
from perceptron_gui.core.experiments.results import Results
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.family import View, views_of
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import InputError, Ints
from perceptron_gui.core.timeline import curve
from perceptron_gui.explain.backpropagation import Passes
from perceptron_gui.explain.phases import Unfolded, unfold
from perceptron_gui.explain.question import Question
from perceptron_gui.session.arrangement import Arrangement, Page, Pane
from perceptron_gui.session.commands import Command, Edit, Load, Report, Reset
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Project, SavedRun
from perceptron_gui.session.racetrack import RaceFrame
from perceptron_gui.session.restoring import keep
from perceptron_gui.session.saved import Homework, Saved
from perceptron_gui.session.tasks import Answer, Request, Task
from perceptron_gui.session.undo import History, UndoStep

Change = Callable[[Dataset], Dataset]
Stamp = tuple[int, int]
_following, _unfolded = lru_cache(maxsize=1)(Passes.following), lru_cache(maxsize=1)(unfold)


class Trial(NamedTuple):
    """A change of settings that is taken back if training refuses it."""

    before: History
    step: UndoStep  # the one that the change added
    after: History
    plays: bool  # whether the run goes on afterwards


@dataclass(frozen=True, eq=False)
class Transport:
    """The window's side of the worker: what it last reported, and the commands that it has yet to answer."""

    report: Report = field(default_factory=Report)
    pending: tuple[Command, ...] = ()
    frame: Frame | None = None  # the report's, as it is shown
    race: RaceFrame | None = None
    playing: bool = False
    speed: float | None = None
    race_moment: int = 0  # the one on screen, or the one that a race is being run to again
    race_head: int = 0  # the furthest that it has reached
    next_run: SavedRun | None = None  # the one that the pending commands lead to, where that is known beforehand
    trial: Trial | None = None
    ended_at: float = -math.inf  # when a run last ended by itself

    def awaits(self, kinds: Any) -> bool:
        return bool(self.pending) and any(isinstance(command, kinds) for command in self.pending)

    @cached_property
    def run(self) -> SavedRun | None:
        """The run as a value. None if nothing is trained, or if an edit's effect is not known yet."""
        report = self.report
        if self.awaits(Load | Edit | Reset):
            return self.next_run
        return keep(report.frame, replays=report.replays, seconds=report.seconds) if report.frame else None


@dataclass(frozen=True, eq=False)
class Framing:
    """Each new one has the data plot show this range, or else all of the points."""

    rect: Rect | None = None


@dataclass(frozen=True, eq=False)
class ViewOptions(Arrangement):
    """What the user has chosen to look at and to work with. None of it is a step of Undo."""

    presenting: bool = False
    framing: Framing = field(default_factory=Framing)
    brush_radius: int = 24  # pixels; the eraser's too
    dragging: bool = False
    code: int = 0  # the class that a click places
    selected: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # ids, which outlast other rows' deletion
    hovered_unit: tuple[int, int] | None = None  # its layer, and its place there
    shows_working: bool = True  # on the stage, or beside it
    checks_homework: bool = False
    diagnosed: object = None  # training rows whose slow diagnosis the user has asked for
    experiment: Design | None = None  # an earlier one, in place of the latest
    lines_of: int | None = None  # the group of that experiment whose runs are drawn over the data


@dataclass(frozen=True, eq=False)
class Visit:
    """A slide or a run of an experiment, shown in place of the user's project, which waits here as it was left."""

    history: History
    step: UndoStep
    arrangement: Arrangement
    rect: Rect | None
    predicts: bool
    design: Design | None = None  # of the experiment
    name: str = ""
    settings: Settings = field(default_factory=Settings)  # the run's own, before any changes during the visit
    slide: int | None = None  # its place in the list. It stays set in a visit to a run of the slide's experiment.
    unedited: History | None = None  # `history` before any changes to that slide
    is_behind: bool = False  # the slide has a change, but not yet the run that follows from it

    def saved(self) -> Saved:
        """What was left, in the form of a file or a slide."""
        step, run = self.step, self.step.run
        saved = Saved(step.project, run, run.model if run else None, self.rect, arrangement=self.arrangement)
        return replace(saved, race_moment=step.race_moment, race_head=step.race_head, predicts=self.predicts)


class Quiz(NamedTuple):
    """Predict, then reveal: one Step asks about the next update, and the second makes it."""

    is_on: bool = False
    is_asking: bool = False
    typed: str = ""
    guess: list[float] | InputError | None = None  # as that text reads
    reply: str = ""  # to the last answer
    is_right: bool | None = None  # None if no answer was judged


class QueuedEdit(NamedTuple):
    """A change of large data, which is made in the background because copying it would freeze the window."""

    gesture: object
    change: Change
    fits: tuple[object, ...]  # the features and classes that it is for


class File(NamedTuple):
    path: Path | None = None
    title: str = ""
    stamp: Stamp | None = None  # of that file, when this window last read or wrote it
    stored: Saved | None = None  # as last saved or opened; None for recovered work
    generation: int = 0  # goes up when a document is opened
    has_long_run: bool = False  # that has not been saved


class Notice(NamedTuple):
    text: str
    is_error: bool = False


@dataclass(frozen=True, eq=False)
class WindowState:
    history: History = field(default_factory=History)  # of the project on screen, which in a visit is not the user's
    visit: Visit | None = None
    experiments: tuple[Results, ...] = ()  # oldest first
    homework: Homework = field(default_factory=Homework)
    file: File = field(default_factory=File)
    transport: Transport = field(default_factory=Transport)
    view: ViewOptions = field(default_factory=ViewOptions)
    rect: Rect | None = None  # the range of the data plot's axes, as it last told
    shows_scores: bool = False  # and whether those are scores
    quiz: Quiz = field(default_factory=Quiz)
    notice: Notice | None = None  # a passing message in the status line
    # Work for other threads. `requests.py` turns these three into requests, beside those that follow from the rest.
    queued: tuple[QueuedEdit, ...] = ()
    running: Design | None = None
    opening: tuple[Results, int, int] | None = None  # the experiment, group and run to visit
    requests: Mapping[Task, Request] = field(default_factory=dict)  # all that is wanted now
    answers: Mapping[Task, Answer] = field(default_factory=dict)  # to those requests, and to no others
    now: float = 0.0  # the time of the last event, in seconds

    @property
    def project(self) -> Project:
        return self.history.project

    @property
    def settings(self) -> Settings:
        """Resolved for the data, as training will use them."""
        return self.project.resolved

    @property
    def views(self) -> tuple[View, ...]:
        """Those that the chosen model offers. The frame on screen may still be of another."""
        return views_of(self.settings, len(self.project.data.names))

    @property
    def is_racing(self) -> bool:
        return self.project.race is not None

    @property
    def frame(self) -> Frame | None:
        return self.transport.frame

    @property
    def current(self) -> Frame | None:
        """The frame, or None if it does not include the latest edit yet."""
        return None if self.transport.awaits(Load | Edit) else self.frame

    @property
    def is_settled(self) -> bool:
        """True when the frame reflects every command so far."""
        return not (self.transport.pending or self.transport.report.catching_up)

    @cached_property
    def data(self) -> Dataset:
        """The points on screen. After a rewind to before an edit, these are the points as they were then."""
        frame = self.current
        return frame.data if frame and frame.is_past and not self.is_racing else self.project.data

    @property
    def code(self) -> int:
        return min(self.view.code, max(0, len(self.project.data.names) - 1))

    @property
    def selection(self) -> Ints:
        """The indices of the selected rows."""
        return self.data.locate(self.view.selected)

    @property
    def threshold(self) -> float | None:
        """The user's threshold, if it suits the frame on screen, which may still be of another model."""
        suits = self.frame and self.frame.settings.model == self.settings.model
        return self.project.threshold_in_effect if suits else None

    @property
    def predictor(self) -> Model | None:
        """The weights on screen, with the user's threshold."""
        return self.frame.model.with_threshold(self.threshold) if self.frame and self.frame.model else None

    @property
    def plane_rect(self) -> Rect | None:
        """The part of the plane in view. The scores' range changes with the weights, so it is never kept."""
        return None if self.shows_scores else self.rect

    @property
    def show_band(self) -> bool:
        return self.view.bands.of_hinge if self.settings.loss.optimum == "hinge" else self.view.bands.of_others

    @property
    def experiment(self) -> Results | None:
        """The one on screen."""
        chosen = (each for each in self.experiments if each.design is self.view.experiment)
        usual = self.slide.experiments if self.slide else self.experiments
        return next(chosen, usual[-1] if usual else None)

    @property
    def slides(self) -> tuple[Saved, ...]:
        return (self.visit.history if self.visit else self.history).project.slides

    @property
    def slide_at(self) -> int | None:
        return self.visit.slide if self.visit else None

    @property
    def slide(self) -> Saved | None:
        """The one on screen."""
        return None if self.slide_at is None else self.slides[self.slide_at]

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement(**self.view.choices)

    @cached_property
    def panes(self) -> tuple[Pane, ...]:
        """Those that have something to show."""
        has_points, is_racing, image = bool(len(self.project.data)), self.is_racing, self.project.data.image
        records_path = self.frame is None or is_racing or self.frame.curve.shape[1] > curve.PATH
        is_offered = {
            Pane.CONTOURS: has_points and View.WEIGHTS in self.views and records_path and not image,
            Pane.NEURON: has_points and not is_racing and (not image or View.NETWORK in self.views),
            Pane.CONFUSION: has_points and not is_racing,
            Pane.EXPERIMENT: self.experiment is not None and not is_racing,
            Pane.PAD: bool(image) and not is_racing,
        }
        return tuple(pane for pane in Pane if is_offered.get(pane, True))

    @cached_property
    def stage(self) -> tuple[Pane, ...]:
        wanted = self.view.race_stage if self.is_racing else self.view.stage
        return tuple(pane for pane in wanted if pane in self.panes) or (Pane.DATA,)

    @property
    def is_unfolding(self) -> bool:
        """Whether the stage shows a network's updates phase by phase."""
        return self.view.page is Page.BACKPROPAGATION and Pane.NEURON in self.stage and View.NETWORK in self.views

    @property
    def followed_weight(self) -> int:
        """The selected one, or else the first that is not a bias."""
        return 1 if self.view.selected_weight is None else self.view.selected_weight

    @property
    def passes(self) -> Passes | None:
        """Of a network's update on screen."""
        passes = self.frame.explanation.passes if self.frame and self.frame.explanation else None
        return _following(passes, self.view.row) if passes and not self.is_racing else None

    @property
    def unfolded(self) -> Unfolded | None:
        return _unfolded(passes, self.followed_weight) if self.is_unfolding and (passes := self.passes) else None

    @property
    def phase(self) -> int:
        return min(self.view.phase, len(self.unfolded.phases) - 1) if self.unfolded else 0

    @property
    def question(self) -> Question | None:
        """The one that is being asked: about the phase on screen, or else the next update."""
        if not (self.is_unfolding and self.quiz.is_asking):
            return cast(Question | None, self.result(Task.QUESTION))
        return self.unfolded.question(self.phase) if self.unfolded else None

    def here(self, *, is_exact: bool = False) -> UndoStep:
        """The step that returns to what is on screen."""
        transport = self.transport
        return UndoStep(self.project, transport.run, is_exact, transport.race_moment, transport.race_head)

    def left(self) -> Visit:
        """All that is on screen, as it would wait during a visit."""
        return Visit(self.history, self.here(), self.arrangement, self.plane_rect, self.quiz.is_on)

    def result(self, task: Task) -> Any:
        """What the task found for the inputs on screen, or None if that is not wanted, is not ready, or failed."""
        answer = self.answers.get(task)
        return answer.value if answer else None

    def is_waiting_for(self, task: Task) -> bool:
        return task in self.requests and task not in self.answers
