"""A saved run, made ready to show and to replay."""

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.timeline.run import Run, Stretch
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.session.project import SavedRun


def restore(data: Dataset, settings: Settings, saved: SavedRun) -> Run:
    """The run, with its cursor at the moment that was saved. `settings` must be resolved."""
    problem = Problem(data, settings, saved.split, saved.pipeline)
    run = Run.recorded([Stretch(problem, saved.start, saved.end, saved.cause)], saved.curve)
    run.move_to(run.stretch, saved.shown)
    return run
