"""For predict, then reveal: the update that comes next, and a frame that does not give it away."""

from dataclasses import replace

from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.timeline import curve, history
from perceptron_gui.explain.question import Question, question_of
from perceptron_gui.session.frame import Frame


def next_question(frame: Frame, progress: Progress = silent) -> Question | None:
    """None if training ends before it makes another update."""
    state, stretches = frame.state, frame.stretches
    update = state.updates + 1
    if update > frame.head.updates:  # it has not been made yet, so the replay goes one update past the run's end
        last = stretches[-1]
        stretches = [replace(last, end=last.end._replace(updates=update), checkpoints=[last.end])]
    step = next(history.steps(stretches, update, update, progress=progress), None)
    return question_of(step) if step else None


def without_future(frame: Frame) -> Frame:
    """After a rewind, the table and the curves stop at the update on screen."""
    now, page = frame.state.updates, frame.page
    if now >= frame.head.updates:
        return frame
    if page:
        past = sum(update <= now for update in page.updates)
        page = replace(page, updates=page.updates[:past], cells=page.cells[:past], parameters=page.parameters[:past])
    shown = max(1, int((frame.curve[:, curve.UPDATE] <= now).sum()))
    return replace(frame, curve=frame.curve[:shown], page=page)
