import numpy as np
import pytest

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.settings import SPECS, Settings
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.session.race import Race, can_race, contenders, suggested
from perceptron_gui.session.racetrack import FINISH, Racetrack
from perceptron_gui.views.race import Contours, table

X = np.random.default_rng(0).normal(size=(24, 2))
DATA = as_dataset(X, np.where(X @ (1, -2) > 0.3, 1, -1), None, "perceptron")


@pytest.mark.parametrize(
    ("shared", "setting", "values", "unit"),
    [
        ({}, "seed", "0,1,2", "update"),
        ({"keep": "pocket"}, "method", "sgd,bgd,minibatch", "epoch"),
        ({}, "model", "perceptron,svm,linear", "epoch"),
        ({"model": "logistic", "method": "sgd"}, "optimizer", "plain,nesterov,adam", "update"),
        ({"model": "adaline"}, "lr", "0.1,50,1e12", "update"),
    ],
)
def test_a_moment_is_the_same_however_it_is_reached(shared, setting, values, unit):
    race = Race.of(setting, values)
    starters = contenders(DATA, Settings(epochs=9, **shared), race)

    def at(track, moment):
        track.go_to(moment)
        frame = track.frame()
        weights = [each.state and each.state.parameters.tobytes() for each in frame.standings]
        return frame.moment, table(frame), weights, [each.curve.tobytes() for each in frame.standings]

    track = Racetrack(race, starters)
    track.go_to(FINISH)
    end = track.frame()
    assert (end.is_over, end.unit) == (True, unit)
    for each in end.standings:
        if problem := each.contender.problem:
            start = first_state(problem)
            assert np.array_equal(Trainer(problem, start).finish(start).parameters, each.state.parameters)
    for moment in np.random.default_rng(1).permutation(end.moment + 1)[:25].tolist():
        assert at(track, moment) == at(Racetrack(race, starters), moment)
        assert track.frame().moment == moment


@pytest.mark.parametrize("model", ["perceptron", "logistic"])
def test_suggested_values_can_be_trained(model):
    shared = Settings(model=model)
    for setting in SPECS:
        if can_race(DATA, shared, setting) and len(values := suggested(DATA, shared, setting, 0.1)) > 1:
            assert all(each.problem for each in contenders(DATA, shared, Race.of(setting, values[:8]))), setting


def track_of(setting, values, **shared):
    race = Race.of(setting, values)
    return Racetrack(race, contenders(DATA, Settings(**shared), race))


def test_networks_race_at_a_networks_pace_on_either_clock():
    def pace(*race, **shared):
        return max(lane.pace(0) for lane in track_of(*race, **shared).lanes.values())

    by_epoch = pace("batch_size", "6,12", hidden=(2,))
    assert pace("seed", "0,1", hidden=(2,), batch_size=6) == 4 * by_epoch
    assert pace("seed", "0,1") == 4 < by_epoch


def test_a_diverging_path_ends_once_it_has_left_the_others():
    track = track_of("lr", "0.1,3", model="adaline", epochs=12, tol=0.0)
    track.go_to(FINISH)
    contours = Contours.of(track.frame(), (1, 2))
    assert len(contours.paths[1]) < 8 < len(contours.paths[0])
