"""What `partial_fit` needs of the last call. Plain values only, since it is pickled with the estimator."""

from typing import Any, TypedDict

from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.transforms import Scaling
from perceptron_gui.core.settings import SPECS, Settings
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State


class Place(TypedDict):
    settings: dict[str, Any]  # those that cannot change during a run
    state: dict[str, Any]
    scaling: tuple[Floats, Floats] | None
    centre: Floats | None


def place_of(settings: Settings, pipeline: Pipeline, state: State) -> Place:
    fixed = {name: getattr(settings, name) for name, spec in SPECS.items() if spec.restarts}
    scaling = (pipeline.scaling.mean, pipeline.scaling.deviation) if pipeline.scaling else None
    return Place(settings=fixed, state=state._asdict(), scaling=scaling, centre=pipeline.centre)


def suits(place: Place, settings: Settings) -> bool:
    return all(getattr(settings, name) == value for name, value in place["settings"].items())


def pipeline_at(place: Place) -> Pipeline:
    """Its fitted parts. `Pipeline.fit` makes the rest from the settings."""
    return Pipeline(scaling=Scaling(*place["scaling"]) if place["scaling"] else None, centre=place["centre"])


def state_at(place: Place, problem: Problem) -> State:
    """At the start of an epoch over the problem's rows."""
    state = State(**place["state"])
    state = state._replace(outcome=None, epoch=state.epochs_begun, position=0, finish_from=0)
    if problem.settings.keep == "last":  # a finished fit may have kept an average in reserve
        return state._replace(store=None)
    if problem.settings.keep == "pocket" and state.store is not None:  # its errors were counted on other rows
        return state._replace(store_count=int(problem.measure(state.store[None], problem.train)[0, 1]))
    return state
