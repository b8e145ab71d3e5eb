"""The random users' invariant: whatever was trained or typed is on screen, under Undo, or on disk, unless they agreed
to drop it.

A user agrees by answering Discard, or by undoing it: an edit may then clear it from Redo. The window may replace
without asking only an example's settings and runs, and a short run that has no file.
"""

import numpy as np

from perceptron_gui.files.project import load_project
from perceptron_gui.session.events.transport import LONG_RUN

REMEMBERED = 40  # well within what Undo holds


class Ledger:
    def __init__(self, state, asks=True):
        """`asks` is False for a user who is never asked before a document is replaced."""
        self._asks, self._lost = asks, ""
        self._begin(state)

    def _begin(self, state):
        self._projects, self._runs = [], {}  # a run is the start of a stretch, and the update that it reached
        self._opened = self._project = state.project
        self._file, self._run, self._agreed = state.file, None, not self._asks
        self._gesture, self._before_drag = None, ([], {})

    def answer(self, text):
        self._agreed = text == "Discard"

    def follow(self, state):
        """At every change, since one drag can hold both an Undo and the edit that clears Redo."""
        if state.file.generation != self._file.generation:
            self._lost = "" if self._agreed else self._not_on_disk()
            self._begin(state)
        history = state.visit.history if state.visit else state.history
        if history.gesture is not self._gesture:
            self._gesture, self._before_drag = history.gesture, (list(self._projects), dict(self._runs))
        elif self._gesture is not None and history.project is not self._project:  # what a drag passes is not work
            self._projects, self._runs = list(self._before_drag[0]), dict(self._before_drag[1])
        self._project, self._file = history.project, state.file
        undone = [each.project for each in history.redo]
        self._projects = [each for each in self._projects if each not in undone]
        self._runs = {key: run for key, run in self._runs.items() if not _holds(history.redo, *run)}

    def audit(self, state):
        self.follow(state)
        lost, self._lost = self._lost, ""
        assert not lost, lost
        if state.visit:
            return
        self._projects = self._projects[-REMEMBERED:]
        held = [state.project, *(each.project for each in state.history.undo)]
        assert all(each in held for each in self._projects), "an edit is neither on screen nor under Undo"
        if state.transport.pending:
            return
        self._projects.append(state.project)
        self._run = state.transport.run
        stretches = state.frame.stretches if state.frame else []
        for start, updates in self._runs.values():
            shown = any(each.start is start and each.end.updates >= updates for each in stretches)
            assert shown or _holds(state.history.undo, start, updates), "a run is neither on screen nor under Undo"
        for each in stretches:
            if each.end.updates > max(each.start.updates, self._runs.get(id(each.start), (None, 0))[1]):
                self._runs[id(each.start)] = each.start, each.end.updates
        self._runs = dict(list(self._runs.items())[-REMEMBERED:])

    def _not_on_disk(self):
        project, run = self._project, self._run
        if self._file.path is None:
            if run and run.seconds >= LONG_RUN and not project.is_example:
                return "a long run was dropped without asking"
            if project.slides:
                return "slides were dropped without asking"
            is_work = len(project.data) and self._opened.data not in (project.data, project.shelved)
            return "points were dropped without asking" if is_work else ""
        saved = load_project(self._file.path)
        if saved.project.resolved != project.resolved or not np.array_equal(saved.project.data.X, project.data.X):
            return "an edit is not in the project's file"
        kept = saved.run or (saved.previous and saved.previous.run)
        return "a run is not in the project's file" if run and not kept else ""


def _holds(steps, start, updates):
    runs = [each.run for each in steps if each.run]
    return any(each.start is start and each.end.updates >= updates for run in runs for each in (run, *run.earlier))
