"""An experiment does not flatter: no leak between groups, no penalty in a comparison, no stalled run as a success."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui import InputError, experiment, read_data, train
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.experiments.results import COLUMNS, CONVERGED, Results, empty_table
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.experiments.planning import plan, sweep_of
from perceptron_gui.experiments.running import Runner
from perceptron_gui.experiments.trials import trial
from perceptron_gui.files.export.points import save_points
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.reading import read
from perceptron_gui.files.tables.text.layout import Format
from perceptron_gui.gui.preview.columns import GROUPS, LEFT_OUT, use_of, with_use
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from perceptron_gui.views.experiment import Curves, Histogram
from tests.making import XOR, cloud

PATIENTS = np.random.default_rng(0).permutation(np.repeat(np.arange(14), [1, 2, 3, 4, 5, 6, 7] * 2))


def visits(tmp_path, header="patient_id", spelling="{}", **options):
    rows = [
        f"{spelling.format(500 + who)},{np.sin(at):.3f},{at % 5},{'ab'[who % 2]}" for at, who in enumerate(PATIENTS)
    ]
    (tmp_path / "visits.csv").write_text("\n".join([f"{header},u,v,label", *rows]))
    return read_data(tmp_path / "visits.csv", **options)


def sides(data, given, run=0):
    """The patients of the training rows, and of the test rows."""
    made = Problem(*trial(plan(data, given, {}), 0, run))
    return [PATIENTS[made.data.ids[rows.index] - 1] for rows in (made.train, made.test)]


def through_a_file(saved, path):
    save_project(saved, path)
    with zipfile.ZipFile(path) as archive:
        return load_project(path), json.loads(archive.read("project.json"))["version"]


@pytest.mark.parametrize(
    "given", [{"test_size": 0.25}, {"folds": 4}, {"rows": 17}, {"rows": 9, "folds": 3}, {"rows": 9, "test_size": 0.3}]
)
def test_no_patient_is_on_both_sides(given, tmp_path):
    data = visits(tmp_path)
    for run in range(12):
        trained, tested = sides(data, given | {"repeats": 12}, run)
        assert not {*trained} & {*tested}
        assert len(trained) == given.get("rows", len(data) - len(tested))
        assert {*trained % 2} == {0, 1}
        assert "test_size" not in given or abs(len(tested) - given["test_size"] * len(data)) <= 3.5
    assert set.intersection(*map(set, sides(visits(tmp_path, groups="none"), given)))


def test_folds_test_each_row_once_and_need_enough_groups(tmp_path):
    data = visits(tmp_path)
    assert sorted(np.concatenate([sides(data, {"folds": 5}, run)[1] for run in range(5)])) == sorted(PATIENTS)
    with pytest.raises(InputError, match='14 groups by "patient_id"'):
        plan(data, {"folds": 15}, {})


@pytest.mark.parametrize(
    ("header", "spelling", "options", "is_grouped"),
    [
        ("Subject", "S-{}", {}, True),
        ("patient_id", "{}", {"features": "u,v"}, True),
        ("patient_id", "{}", {"ignore": "patient_id"}, True),
        ("ward", "w{}", {"groups": "Ward"}, True),
        ("id", "7", {}, False),
        ("id", "", {}, False),
    ],
)
def test_which_column_groups_the_rows(header, spelling, options, is_grouped, tmp_path):
    data = visits(tmp_path, header, spelling, **options)
    assert (data.features, data.independent_rows) == (("u", "v"), 14 if is_grouped else len(data))


def test_groups_are_the_same_from_an_array_a_project_and_saved_points(tmp_path):
    data = visits(tmp_path).added(np.zeros((2, 2)), np.arange(2.0))
    save_points(data, tmp_path / "points.csv")
    saved, version = through_a_file(Saved(Project(data)), tmp_path / "a.perceptron")
    settings = {"test_size": 0.3, "epochs": 2}
    runs = [train(each, **settings) for each in (data, saved.project.data, read_data(tmp_path / "points.csv"))]
    runs.append(train(data.X, data.y, groups=[*PATIENTS, 98, 99], **settings))
    assert len({(run.bias, *run.weights) for run in runs}) == 1
    assert version == 3


def test_the_preview_chooses_the_groups(tmp_path):
    visits(tmp_path)
    choice = Choice()
    for at, use, grouped_by in ((0, LEFT_OUT, ""), (2, GROUPS, "v"), (2, "number", ""), (0, GROUPS, "patient_id")):
        found = read(tmp_path / "visits.csv", Format(), choice)
        choice = with_use(found.kinds, found.roles, choice, at, use)
        found = read(tmp_path / "visits.csv", Format(), choice)
        assert (use_of(found.kinds, found.roles, at), found.data.grouped_by) == (use, grouped_by)


def test_a_stalled_run_is_not_counted_as_converged():
    settings = {"hidden": "2", "activation": "relu", "init": "zeros"}
    assert train(*XOR, **settings).message.startswith("Stalled")
    assert experiment(*XOR, **settings).groups[0]["converged"] == 0


def test_an_unlucky_sample_is_counted_and_left_out(tmp_path):
    for seed in range(4):
        results = Runner(plan("disc", {"rows": 2, "test_rows": 0, "repeats": 12, "epochs": 2, "seed": seed}, {})).run()
        unlucky = sum(0 in trial(results.design, 0, run)[0].counts for run in range(12))
        assert (results.summary(0)["runs"], results.summary(0)["refused"]) == (12 - unlucky, unlucky)
    again, version = through_a_file(Saved(Project(), experiments=(results,)), tmp_path / "a.perceptron")
    assert (again.experiments[0].summaries(), version) == (results.summaries(), 3)
    with pytest.raises(InputError, match="one class"):
        experiment(generate="disc", rows=1, test_rows=0, repeats=50)


def test_losses_are_compared_without_their_penalties(tmp_path):
    data = as_dataset(*cloud(classes=0), None, None)
    results = Runner(plan(data, {"test_size": 0.3, "epochs": 50}, sweep_of([("l2", "0,1")]))).run()
    plain, penalised = results.summaries()
    for group in (plain, penalised):
        assert group["test_data_loss"]["mean"] == pytest.approx(group["test_error"]["mean"] / 2)
    assert penalised["test_loss"]["mean"] > 1.1 * penalised["test_data_loss"]["mean"]
    assert {"test_loss", "test_data_loss"} & {*results.comparable_measures} == {"test_data_loss"}
    again = through_a_file(Saved(Project(), experiments=(results,)), tmp_path / "a.perceptron")[0]
    assert again.experiments[0].summaries() == results.summaries()


def with_errors(design, errors):
    table = empty_table(design)
    table[:, :, 0], table[:, :, COLUMNS.index("train_error")] = CONVERGED, errors
    return Results(design, table)


def test_values_that_span_decades_get_a_log_axis():
    design = plan("noisy-line", {}, sweep_of([("l2", "0,0.001,0.01,1")]))
    curves = Curves.of(with_errors(design, [[0], [0.01], [1], [1000]]), "train_error")
    assert (curves.y.floor, curves.y.has_zero) == (0.001, True)
    assert curves.series[0].means[1:, 0].tolist() == [-3, -2, 0]
    assert curves.run_at(np.array([0.0, 3]), np.array([0.01, 0.01])) == (3, 0)
    assert Curves.of(with_errors(design, [[0], [1], [2], [9]]), "train_error").y.floor is None
    spread = with_errors(plan("noisy-line", {"repeats": 99}, {}), np.logspace(-3, 3, 99))
    assert Histogram.of(spread, 0, "train_error").heights.max() < 12


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"order": "file"},
        {"model": "adaline"},
        {"model": "adaline", "folds": 3},
        {"model": "adaline", "folds": 12},
        {"model": "adaline", "rows": 12},
        {"model": "adaline", "rows": 6},
        {"model": "adaline", "batch_size": 32},
        {"model": "adaline", "init": "random"},
    ],
)
def test_it_is_known_beforehand_whether_repeats_can_differ(given):
    design = plan(as_dataset(*cloud(12, noise=3), None, None), given | {"epochs": 2}, {})
    losses = Runner(replace(design, repeats=4)).run().measured(0, "train_loss")[1].reshape(4, -1).sum(axis=1)
    assert design.repeats_can_differ == (np.ptp(losses) > 1e-9)
