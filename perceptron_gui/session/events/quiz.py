"""Predict, then reveal: one Step asks about the next update, and the second makes it."""

from dataclasses import replace

from perceptron_gui.core.support import InputError
from perceptron_gui.explain.question import Question
from perceptron_gui.session.events import transport
from perceptron_gui.session.state import Quiz, WindowState
from perceptron_gui.session.tasks import Task


def toggle(state: WindowState) -> WindowState:
    """While it is on, the table and the curves leave out the updates after the one on screen."""
    return transport.show_frame_again(replace(state, quiz=Quiz(not state.quiz.is_on)))


def guess(state: WindowState, typed: str, numbers: list[float] | InputError | None) -> WindowState:
    return replace(state, quiz=state.quiz._replace(typed=typed, guess=numbers))


def step(state: WindowState) -> WindowState:
    """Step forward: at once or, while the quiz is on, by asking and then revealing."""
    if not state.quiz.is_on or state.is_racing:
        return transport.step(state, 1)
    if not state.quiz.is_asking:
        return replace(transport.pause(state) if state.transport.playing else state, quiz=Quiz(True, is_asking=True))
    revealed = reveal(state)
    return revealed if revealed.quiz.is_asking else replace(transport.step(state, 1), quiz=revealed.quiz)


def reveal(state: WindowState) -> WindowState:
    """Judge any answer. One that cannot be read leaves the question open."""
    try:
        is_right, reply = _judged(state.question, state.quiz)
    except InputError as error:
        return replace(state, quiz=state.quiz._replace(reply=str(error), is_right=False))
    return replace(state, quiz=Quiz(True, reply=reply, is_right=is_right))


def _judged(question: Question | None, quiz: Quiz) -> tuple[bool | None, str]:
    if question is None or quiz.guess is None or not question.names:
        return None, question.answer if question else ""
    if isinstance(quiz.guess, InputError):
        raise quiz.guess
    return question.judge(quiz.guess)


def skip_if_nothing_to_ask(state: WindowState) -> WindowState:
    """With no next update to predict, the Step itself says why."""
    if state.is_unfolding:
        return replace(state, quiz=Quiz(True)) if state.quiz.is_asking and state.question is None else state
    has_question = state.is_waiting_for(Task.QUESTION) or state.result(Task.QUESTION)
    return transport.step(state, 1) if state.quiz.is_asking and state.is_settled and not has_question else state
