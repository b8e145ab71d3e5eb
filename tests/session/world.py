"""The window without Qt: the state, a worker and the jobs, each of which moves only when it is told to."""

from unittest.mock import patch

import numpy as np

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import silent
from perceptron_gui.experiments import bias_variance
from perceptron_gui.session.events import answers, documents, points, transport
from perceptron_gui.session.player import Player
from perceptron_gui.session.tasks import Answer, Request
from perceptron_gui.session.update import Cancel, Event, update
from perceptron_gui.tasks import perform
from perceptron_gui.views import footer
from perceptron_gui.views.screen import Screen


class World:
    def __init__(self):
        self.state, self.now, self.events = documents.first_state(), 0.0, 0
        self.player = Player(self._tick)
        self.commands, self.report = [], None  # on their way to the worker, and back
        self.jobs, self.cancelled = [], []  # requests
        self._screen = None

    def _tick(self):
        self.now += 0.001
        return self.now

    @property
    def screen(self):
        if self._screen is None or self._screen.state is not self.state:
            self._screen = Screen.of(self.state, self._screen)
        return self._screen

    @property
    def status(self):
        return footer.status(self.screen, is_compiling=False)

    def send(self, change, *arguments, **keywords):
        self.events += 1
        self.state, effects = update(self.state, Event(change, arguments, keywords, self._tick()))
        for effect in effects:
            if isinstance(effect, Request):
                self.jobs.append(effect)
            elif isinstance(effect, Cancel):
                self.jobs = [each for each in self.jobs if each is not effect.request]
                self.cancelled = [*self.cancelled[-3:], effect.request]
            else:
                self.commands.append(effect)

    def work(self):
        """One turn of the worker. Returns whether it has more to do."""
        commands, self.commands = self.commands, []
        self.player.obey(commands)
        pause = self.player.work()
        self.now += pause or 0
        if self.report is None and self.player.changed and not self.player.is_replaying:
            self.report = self.player.report()
        return pause is not None or self.player.changed

    def deliver(self):
        report, self.report = self.report, None
        if report:
            self.send(transport.receive, report)

    def answer(self, request):
        try:
            with patch.object(bias_variance, "FRESH_SAMPLES", 20):  # enough to see that the answer arrives
                answer = Answer(perform(request, lambda _: None, silent))
        except InputError as error:
            answer = Answer(error=error)
        if request in self.jobs:
            self.jobs.remove(request)
        self.send(answers.take, request, answer)

    def settle(self, tasks=None):
        """Until the worker is idle, and the jobs of these tasks, or all, are done."""
        for _ in range(100_000):
            is_busy = self.work()
            self.deliver()
            if job := next((each for each in self.jobs if tasks is None or each.task in tasks), None):
                self.answer(job)
            elif not (is_busy or self.commands):
                return
        raise AssertionError("the worker never came to rest")

    def do(self, change, *arguments, **keywords):
        """As a patient user would."""
        self.now += 1
        self.send(change, *arguments, **keywords)
        self.settle()

    def draw(self, first=((-3, 2), (-1, 3), (-2, 0.2)), second=((-1, -1), (2, 2), (0.4, 2.5))):
        for code, places in enumerate((first, second)):
            for place in places:
                self.do(
                    points.edit, lambda data, p=place, c=code: data.added(np.array([p], float), np.array([c], float))
                )
