"""A seeded random user. An action is a function of the `Monkey`, and needs a line in `WEIGHTS`."""

import random
import time
from collections import Counter, deque

from PySide6.QtCore import QPoint

from tests.gui.monkey import checks, dialogs, features, files, widgets
from tests.gui.monkey.texts import TABLES
from tests.gui.user import User, pump, until
from tests.session.ledger import Ledger

WEIGHTS = {
    widgets.mouse: 30,
    widgets.key: 30,
    widgets.setting: 12,
    widgets.control: 12,
    widgets.command: 8,
    widgets.cell: 4,
    widgets.wheel: 2,
    files.load: 1.5,
    files.test_points: 1,
    files.change_file: 0.5,
    files.close_in_export: 0.2,
    files.hand_out: 0.4,
    files.reopen: 0.1,
    features.jump_ahead: 8,
    features.terms: 2,
    features.scribble: 0.7,
    features.threshold: 2,
    features.network: 2,
    features.large_network: 1,
    features.race: 1.5,
    features.predict: 1,
    features.experiment: 1,
    features.check_work: 0.5,
    features.lecture: 3,
    features.slide: 2,
    features.draw_by_keyboard: 1,
    checks.check: 4,
}


class Monkey:
    def __init__(self, seed, folder):
        self.dice, self.folder, self.user = random.Random(seed), folder, User()
        self.recent, self.tally, self.stuck = deque(maxlen=30), Counter(), 0
        self.watch_over(self.user)
        self.table = "one.csv"  # the last one loaded
        for name, text in TABLES.items():
            (folder / name).write_text(text)

    def watch_over(self, user):
        ledger = self.ledger = Ledger(user.state)
        user.store.watch(lambda: ledger.follow(user.state), lambda screen: (screen.state,), in_every_frame=True)

    def act(self):
        action = dialogs.answer if self.user.dialog else self.dice.choices(list(WEIGHTS), WEIGHTS.values())[0]
        self.recent.append(action.__name__)
        self.tally[action.__name__] += 1
        self.stuck = self.stuck + 1 if self.user.dialog else 0
        if self.stuck > 100:
            self.user.dialog.reject()
            raise AssertionError("a dialog could not be answered")
        action(self)
        self.ledger.audit(self.user.state)
        if self.dice.random() < 0.3:  # otherwise the next action comes before the window has caught up
            time.sleep(0.002)
            pump()

    def wait(self, condition, seconds=0.3):
        """Wait for something that may be slow, and then lose patience and do the next thing."""
        end = time.monotonic() + seconds
        until(lambda: condition() or time.monotonic() > end)

    def choose(self, items):
        chosen = self.dice.choice(items)
        self.recent.append(
            chosen.accessibleName() or getattr(chosen, "text", str)() if hasattr(chosen, "show") else chosen
        )
        return chosen

    def visible(self, kind, root=None):
        return [each for each in (root or self.user.window).findChildren(kind) if each.isVisible() and each.isEnabled()]

    def spot(self, widget):
        return QPoint(self.dice.randrange(max(1, widget.width())), self.dice.randrange(max(1, widget.height())))
