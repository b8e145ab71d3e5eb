"""`make screens`: every scene, in and out of a presentation and in both themes, against the rules of the layout."""

import time

from perceptron_gui.session.events import slides
from tests.gui.screens.rules import faults
from tests.gui.user import pump, until


def at_rest(user):
    """Layouts, timers and thumbnails follow one another, so wait until a few turns change nothing."""
    until(lambda: not user.window.status.cancel.isVisible())
    for _ in range(4):
        user.settle()
        time.sleep(0.01)
        pump()


def present(user, presenting, size):
    user.do(slides.present, presenting)
    at_rest(user)
    user.window.resize(*size)  # with no window manager, the full screen may be of another size
    at_rest(user)


def look(user, name, size, folder=None):
    """The faults of what is on screen, each with the name of its picture."""
    window = user.window
    kind = "presented" if user.state.view.presenting else "window"
    name = f"{size[0]}x{size[1]}-{kind}-{window.appearance.choice}-{name}"
    picture, found = faults(window, size)
    if folder:
        picture.save(str(folder / f"{name}.png"))
    return [f"{name}: {each}" for each in found]
