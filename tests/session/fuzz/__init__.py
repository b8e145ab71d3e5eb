"""Random events against the window's state, with no Qt.

A script is a list of steps: the name of an action in `actions.py`, and the seed of its own choices. So any step can
be left out without changing the others, which is how a failing script is shrunk.
"""

import random
import traceback
from typing import NamedTuple

from tests.session.fuzz.actions import WEIGHTS
from tests.session.fuzz.audited import AuditedWorld

STEPS = 200  # in one script
ACTIONS = {action.__name__: action for action in WEIGHTS}


class Failure(NamedTuple):
    script: list
    error: Exception
    log: list

    @property
    def place(self):
        line = traceback.extract_tb(self.error.__traceback__)[-1]
        return type(self.error), line.filename, line.lineno

    def __str__(self):
        lines = "".join(traceback.format_exception(self.error, limit=-4))
        return "\n".join([f"play({self.script}, folder)", *(f"    {line}" for line in self.log), lines])


def script_of(seed):
    """Each script leaves out some kinds of action, so that the others meet more often."""
    dice = random.Random(seed)
    weights = [weight * dice.choice([0, 1, 1, 1, 3]) for weight in WEIGHTS.values()]
    names = dice.choices(list(ACTIONS), weights, k=STEPS)
    return [(name, dice.randrange(1000)) for name in ["open_something", *names]]


def play(script, folder):
    """Returns the number of events, and the Failure if there was one."""
    world = AuditedWorld(folder)
    for at, (name, seed) in enumerate(script):
        try:
            ACTIONS[name](world, random.Random(seed))
        except Exception as error:
            return world.events, Failure(script[: at + 1], error, world.log)
    return world.events, None


def shrunk(failure, folder):
    """Leave out ever smaller pieces, as long as it still fails in the same place."""
    size = len(failure.script) // 2
    while size:
        before, at = len(failure.script), 0
        while at < len(failure.script):
            found = play(failure.script[:at] + failure.script[at + size :], folder)[1]
            if found and found.place == failure.place:
                failure = found
            else:
                at += size
        size = size // 2 if size > 1 or len(failure.script) == before else 1
    return failure


def fuzz(events, seed, folder):
    """Play scripts until this many events have happened. Returns their number, and the first Failure, shrunk."""
    done, dice = 0, random.Random(seed)
    while done < events:
        count, failure = play(script_of(dice.getrandbits(64)), folder)
        done += count
        if failure:
            return done, shrunk(failure, folder)
    return done, None
