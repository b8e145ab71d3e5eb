"""The sentence that every run ends with."""

from perceptron_gui.core.support.text import count, number
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score, State


def verdict(problem: Problem, state: State, train: Score | None) -> str:
    """Begins with Converged, Reached or Diverged. `train` is None after divergence."""
    settings = problem.settings
    updates, epochs = count(state.updates, "update"), count(state.epochs_begun, "epoch")
    after = updates if state.updates == state.epochs_begun else f"{updates} in {epochs}"
    if train is None:
        also = "" if settings.scale else ", or scale the features"
        rate = number(problem.schedule.first)
        return f"Diverged after {updates}: a learning rate of {rate} is too large here, so lower it or use auto{also}."
    if state.outcome == "converged":
        return f"Converged after {after}, with {_left(problem, train, '')}."
    if state.epoch - state.first_epoch >= settings.epochs:
        limit = f"{count(settings.epochs, 'epoch')} after {updates}"
    else:
        limit = count(settings.max_updates or 0, "update")
    return f"Reached the limit of {limit}, with {_left(problem, train, 'still ')}."


def _left(problem: Problem, train: Score, still: str) -> str:
    loss = f"a loss of {number(train.loss)}"
    if train.wrong is None:
        return loss if train.r2 is None else f"{loss} and R² = {number(train.r2, 3)}"
    points = count(train.rows, "training point" if problem.test else "point")
    errors = (
        f"{train.wrong:,} of {points} {still}misclassified" if train.wrong else f"all {points} classified correctly"
    )
    if not problem.is_perceptron:
        return f"{loss} and {errors}"
    return errors + {"last": "", "pocket": " by the pocket", "average": " by the average"}[problem.settings.keep]
