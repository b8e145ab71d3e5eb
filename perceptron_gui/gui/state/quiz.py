"""Predict, then reveal: one Step asks about the next update and the second makes it. GUI thread only."""

from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.training.state import State
from perceptron_gui.explain.question import Question
from perceptron_gui.gui.state.playback import Playback
from perceptron_gui.gui.threads.jobs import Job, Jobs
from perceptron_gui.gui.widgets.typed import typed_numbers
from perceptron_gui.session.foresight import next_question


class Quiz(QObject):
    changed = Signal()

    def __init__(self, playback: Playback, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._playback, self._jobs = playback, jobs
        self.is_on = False
        self.is_asking = False  # true from the first Step, even before the question is ready
        self.question: Question | None = None
        self.typed = ""
        self.reply = ""  # to the last answer
        self.is_right: bool | None = None  # None if no answer was judged
        self._asked_at: State | None = None
        self._job: Job | None = None
        playback.holds_step = self._holds_step
        playback.commanded.connect(self.drop)
        playback.changed.connect(self._follow)

    def toggle(self) -> None:
        self.is_on = not self.is_on
        self._playback.hide_future(self.is_on)
        self.drop()
        self.changed.emit()

    def step(self) -> None:
        """Ask, or reveal."""
        question = self.question
        if not self.is_asking:
            return self._ask()
        try:
            is_right, reply = self._judge(question) if question else (None, "")
        except InputError as error:
            self.is_right, self.reply = False, str(error)
            return self.changed.emit()
        self._make_update()
        self.is_right, self.reply = is_right, reply
        return self.changed.emit()

    def _judge(self, question: Question) -> tuple[bool | None, str]:
        if not self.typed.strip() or not question.names:
            return None, question.answer
        return question.judge(typed_numbers(self.typed, alone=len(question.names) == 1))

    def _holds_step(self) -> bool:
        if self.is_on:
            self.step()
        return self.is_on

    def _make_update(self) -> None:
        self._playback.step(1, asks=False)

    def _ask(self) -> None:
        if self._playback.playing:
            self._playback.toggle()
        self.is_asking, self.reply, self.is_right = True, "", None
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        """Prepare the question once the run is at rest, and take it back if the weights on screen change."""
        playback, frame = self._playback, self._playback.frame
        if self._asked_at is not None:
            if frame is None or frame.state is not self._asked_at:
                self.drop()
        elif self.is_asking and playback.settled and not playback.catching_up:
            if frame is None or frame.withheld:
                self._make_update()
            else:
                self._asked_at = frame.state
                self._job = self._jobs.start(lambda progress: next_question(frame, progress), self._show)

    def _show(self, question: Question | None) -> None:
        self._job, self.question = None, question
        if question is None:  # there is nothing to predict, and Step says why
            self._make_update()
        self.changed.emit()

    def drop(self) -> None:
        if self._job:
            self._job.cancel()
        had_something = self.is_asking or self.reply
        self._job = self.question = self._asked_at = self.is_right = None
        self.is_asking, self.typed, self.reply = False, "", ""
        if had_something:
            self.changed.emit()
