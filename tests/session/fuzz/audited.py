"""A world that checks, at every event, what must always hold."""

import numpy as np

from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session import unsaved
from perceptron_gui.session.events import (
    answers,
    comparing,
    documents,
    editing,
    experiments,
    points,
    slides,
    transport,
    visits,
)
from perceptron_gui.session.saved import MOST_EXPERIMENTS
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import footer, panes
from perceptron_gui.views.thumbnails import thumbnail
from tests.session.ledger import Ledger
from tests.session.world import World

_UNDOING = {slides.undo, slides.redo, editing.undo, editing.redo, documents.open_document}
_EDITING_POINTS = {points.edit, points.choose_class, points.delete_selection, points.clear, points.remove_class}
_EDITING_POINTS |= {points.set_test_points, visits.keep, *_UNDOING}
_LEAVING_HISTORY = {answers.cancel, experiments.take, experiments.stop, experiments.show, experiments.open_run}
_LEAVING_HISTORY |= {experiments.show_lines, visits.go_back, documents.mark_saved, transport.seek, transport.step}


def own_history(state):
    return state.visit.history if state.visit else state.history


def described(saved):
    """Plain values, equal for two that hold the same work."""
    project, run, data = saved.project, saved.run or (saved.previous and saved.previous.run), saved.project.data
    return {
        "points": (data.X.tolist(), data.values.tolist(), data.features, data.names, data.test_rows, data.image),
        "settings": (project.resolved, project.axes, project.threshold_in_effect, project.own_note),
        "pins": [pin.model and pin.model.W.tolist() for pin in project.pins],
        "race": project.race and (repr(project.race), saved.race_moment, saved.race_head),
        "run": saved.run and (run.end.updates, run.end.parameters.tobytes()),
        "experiments": [each.table.tobytes() for each in saved.experiments],
        "rest": (
            saved.homework,
            saved.arrangement.bands,
            project.generator,
            data.groups is None or data.groups.tolist(),
        ),
        "slides": [(described(each), each.arrangement.choices, each.predicts) for each in project.slides],
    }


class AuditedWorld(World):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.log = folder, []
        self.on_disk = self.autosaved = self.saving = None
        self.ledger = Ledger(self.state, asks=False)
        self.table = None  # as last read, if the points come from one
        self._asked = {}  # the request behind each answer that the state may hold

    def send(self, change, *arguments, may_edit=False, **keywords):
        """`may_edit` says that this event, with these arguments, is meant to change the points."""
        before = self.state
        self.log.append(f"{change.__module__.rpartition('.')[2]}.{change.__name__}{_brief(arguments)}")
        super().send(change, *arguments, **keywords)
        is_queued_edit = change is answers.take and arguments[0].task is Task.EDIT
        may_edit |= is_queued_edit or len(self.state.queued) < len(before.queued)
        self._check_work(before, change, may_edit)
        if change is answers.take and self.state.answers.get(arguments[0].task) is arguments[1]:
            self._asked[arguments[0].task] = arguments[0]
        self._check_answers()
        self._check_frames()
        if (slide := self.state.slide) and not (self.state.visit.design or self.state.view.presenting):
            assert slide.project is self.state.project, "a change of a slide would be lost"
        self.ledger.audit(self.state)
        if change is documents.open_document:
            self.autosaved = None

    def _check_work(self, before, change, may_edit):
        state = self.state
        old, new = own_history(before), own_history(state)
        assert unsaved.snapshot(state).project is new.project, "Save would not write the user's project"
        if not (may_edit or change in _EDITING_POINTS):
            assert new.project.data.X is old.project.data.X, "the points changed without an edit"
            assert new.project.data.values is old.project.data.values, "the classes changed without an edit"
            if change not in (comparing.pin, comparing.unpin):
                assert new.project.pins == old.project.pins, "the pins changed"
        is_report = change is transport.receive and not before.transport.trial
        is_slide_changing = before.visit and before.visit.is_behind
        if not (may_edit or is_slide_changing) and (is_report or change is answers.take or change in _LEAVING_HISTORY):
            assert (new.project, new.undo, new.redo) == (old.project, old.undo, old.redo), "a result is a step of Undo"
        if new.project is not old.project and change not in _UNDOING and not before.transport.trial:
            is_slide_edit = before.visit and new.undo and new.undo[-1].project is (before.visit.unedited or old).project
            is_slide_edit = is_slide_edit or (before.visit and new is before.visit.unedited)
            assert is_slide_edit or old.gesture or old.project in [each.project for each in new.undo[-2:]], "no Undo"
        lost = [each for each in before.experiments if each.done == each.planned and each not in state.experiments]
        is_full = len(before.experiments) > MOST_EXPERIMENTS and state.running is not before.running
        was_asked = change in (experiments.remove, documents.open_document) or any(
            step.experiment in lost for step in (*old.undo[-1:], *old.redo[-1:]) if change in _UNDOING
        )
        assert not lost or was_asked or is_full or lost[0].design is before.running, "a finished experiment was lost"

    def _check_answers(self):
        """Each answer that a panel can read was computed from what is on screen."""
        state, frame = self.state, self.state.frame
        for task in state.answers:
            first, *rest = self._asked[task].arguments
            match task:
                case Task.DIAGNOSIS:
                    assert first.train is frame.problem.train
                case Task.ADVICE | Task.RANKINGS | Task.QUESTION:
                    assert first.state is frame.state
                case Task.REMEDIES:
                    assert rest[0] is frame.state
                case Task.LINES:
                    assert (first, rest[0]) == (state.experiment, state.view.lines_of)
                    assert state.visit or state.opening or first.design.data.same_points(state.project.data)
                case Task.HOMEWORK:
                    assert (first, rest[1]) == (state.project.data, state.homework.text)
                    assert rest[0].lr == state.settings.lr
        assert set(self.jobs) == {state.requests[task] for task in state.requests.keys() - state.answers.keys()}

    def _check_frames(self):
        state, frame, race = self.state, self.state.frame, self.state.transport.race
        assert frame is None or frame.data.sizes == state.project.shape
        assert race is None or race.race == state.project.race
        if state.transport.pending:
            return
        if frame and not frame.is_past:
            assert frame.data.same_points(state.project.data), "the frame is of other points"
            assert frame.settings == state.settings, "the frame has other settings"
        assert frame is None or frame.data.names == state.project.data.names, "the frame has other names"
        assert (race is not None) == state.is_racing
        for each in race.standings if race else ():
            assert each.contender.problem is None or each.contender.problem.data is state.project.data
            is_level = each.outcome or (each.state.epoch if race.by_epoch else each.state.updates) == race.moment
            assert is_level, "the lanes are not level"

    def look(self):
        """Resolve the screen, as the window would."""
        screen, state = self.screen, self.state
        assert self.status.text
        assert screen.scene.data.same_points(state.data) or screen.scene.by_score
        assert np.array_equal(screen.selection, state.selection)
        assert screen.extras.pins.keys() == screen.pins.keys()
        assert 1 <= len(state.stage) <= 2
        pane = state.panes[self.events % len(state.panes)]
        assert panes.title(pane, state)
        assert panes.description(pane, screen)
        assert np.isfinite(thumbnail(pane, screen).rect).all()
        first, here, last, *_ = footer.timeline(state)
        assert first <= here <= last

    def through_a_file(self, saved):
        save_project(saved, self.folder / "fuzz.perceptron")
        again = load_project(self.folder / "fuzz.perceptron")
        assert described(again) == described(saved), "a project does not open as it was saved"
        return again


def _brief(arguments):
    return (
        "("
        + ", ".join(repr(a)[:60] if isinstance(a, int | float | str | dict | None) else "…" for a in arguments)
        + ")"
    )
