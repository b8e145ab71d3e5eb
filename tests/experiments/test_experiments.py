from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from perceptron_gui import InputError, experiment, train
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.catalog.synthetic import CURVES, Recipe, generate
from perceptron_gui.core.experiments.design import Generator
from perceptron_gui.core.experiments.results import Results, Statistics, empty_table
from perceptron_gui.core.support.errors import Cancelled
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.experiments.planning import plan, sweep_of
from perceptron_gui.experiments.running import Runner
from perceptron_gui.experiments.trials import KINDS, generated, trial
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from perceptron_gui.views.experiment import Histogram

ORDERS = ("file", "shuffle", "shuffle-once", "random-mistake")


def table(flips=0, features=3, rows=40):
    """Small whole numbers, so that many scores are exactly 0."""
    random = np.random.default_rng(1)
    X = random.integers(-3, 4, (rows, features)).astype(float)
    y = (X @ random.normal(size=features) > 0.7).astype(int)
    y[:flips] ^= 1
    return X, y


def assert_same(run, result):
    assert (run["outcome"], run["updates"], run["epochs"]) == (result.outcome, result.updates, result.epochs)
    for name, score in (("train", result.train), ("test", result.test)):
        assert run[f"{name}_loss"] == (score and score.loss)
        assert run[f"{name}_error"] == (score and score.wrong / score.rows)


@pytest.mark.parametrize(("order", "keep"), list(product(ORDERS, ("last", "pocket", "average"))))
@pytest.mark.parametrize(
    ("flips", "features", "more"),
    [
        (0, 3, {"tie": "mistake", "scale": False}),
        (4, 3, {"tie": "negative", "scale": False, "max_updates": 23, "lr": 0.1}),
        (4, 2, {"tie": "positive", "scale": False, "bias": False, "class_weight": "balanced"}),
        (0, 11, {"init": "random", "test_size": 0.25}),
    ],
)
def test_perceptrons_trained_together_make_the_runs_that_train_makes(order, keep, flips, features, more, monkeypatch):
    monkeypatch.setattr(
        "perceptron_gui.experiments.running.PRODUCTS_IN_A_CALL", 700
    )  # so that runs are cut short, and carried on
    (X, y), settings = table(flips, features), {"order": order, "keep": keep, "epochs": 30, **more}
    runs = experiment(X, y, repeats=20, seed=2**62, **settings).runs
    assert [run["seed"] for run in runs] == [2**62 + at for at in range(20)]
    for run in runs[::4]:
        assert_same(run, train(X, y, seed=run["seed"], curve=True, **settings))  # the curve takes an epoch at a time


@pytest.mark.parametrize("settings", [{"finish": True}, {"model": "logistic", "method": "sgd"}, {"kernel": "rbf"}])
def test_other_runs_are_those_of_train_too(settings):
    (X, y), settings = table(3), settings | {"epochs": 3, "test_size": 0.2}
    runs = experiment(X, y, repeats=3, seed=5, **settings).runs
    assert [run["seed"] for run in runs] == [5, 6, 7]
    for run in runs:
        assert_same(run, train(X, y, seed=run["seed"], **settings))


def test_each_point_of_a_sweep_is_finished_so_training_error_never_rises_with_the_degree():
    x = np.linspace(-4, 4, 25)
    y = np.sin(2 * x) + np.random.default_rng(0).normal(0, 0.3, 25)
    errors = [
        group["train_error"]["mean"] for group in experiment(x[:, None], y, vary={"degree": [3, 6, 10, 14]}).groups
    ]
    exact = [np.mean((np.polynomial.Polynomial.fit(x, y, degree)(x) - y) ** 2) for degree in (3, 6, 10, 14)]
    assert errors == pytest.approx(exact, rel=1e-6)


def test_the_number_of_threads_changes_nothing():
    design = plan(
        "random-line", {"repeats": 30, "test_rows": 20}, sweep_of([("rows", "5,20"), ("keep", "last,average")])
    )
    one, five = (Runner(design).run(threads=threads).table for threads in (1, 5))
    assert np.array_equal(one, five)


def test_an_endless_run_can_be_cancelled():
    runner = Runner(plan(as_dataset(*table(5), None, None), {"repeats": 20}, sweep_of([("epochs", [2, 10**14])])))

    def cancel_once_some_are_done(share):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        runner.run(cancel_once_some_are_done)
    assert [runner.results.summary(group)["runs"] for group in (0, 1)] == [20, 0]


def test_each_fold_has_its_own_scaling_as_in_scikit_learn():
    X = np.random.default_rng(0).lognormal(size=(12, 2))
    y = X @ [1.5, -2] + np.sin(np.arange(12))
    ours = experiment(X, y, folds=12, l2=0.5, tol=1e-11).groups[0]
    ridge = make_pipeline(StandardScaler(), Ridge(0.5 * 11))
    errors = -cross_val_score(ridge, X, y, cv=LeaveOneOut(), scoring="neg_mean_squared_error")
    expected = [errors.mean(), errors.std(), errors.min(), np.median(errors), errors.max()]
    assert list(ours["test_error"].values()) == pytest.approx(expected, rel=1e-6)


def test_folds_are_stratified_and_test_each_row_once_in_each_repeat():
    data = as_dataset(np.arange(50.0), np.repeat([0, 1, 2], [30, 15, 5]), None, None)
    design = plan(data, {"folds": 5, "repeats": 2}, {})
    held = np.array([trial(design, 0, run)[0].is_test for run in range(10)])
    assert all(np.bincount(data.codes[fold]).tolist() == [6, 3, 1] for fold in held)
    assert (held[:5].sum(axis=0) == 1).all()
    assert (held[:5] != held[5:]).any()


@pytest.mark.parametrize(("given", "tested"), [({}, [36, 20]), ({"test_size": 0.25}, [10, 10]), ({"folds": 5}, [8, 8])])
def test_a_learning_curve_trains_on_that_many_rows(given, tested):
    design = plan(as_dataset(*table(), None, None), given, sweep_of([("rows", "4,20")]))
    few, many = (Problem(*trial(design, group, 0)) for group in (0, 1))
    assert [len(few.train), len(many.train), len(few.test), len(many.test)] == [4, 20, *tested]
    assert set(few.data.ids[few.train.index]) < set(many.data.ids[many.train.index])
    assert set(few.train.y) == {0, 1}


def test_a_run_counts_when_every_point_is_on_one_side():
    assert any(0 in generated(Generator("random-line", 0), 3, seed).counts for seed in range(20))
    group = experiment(generate="random-line", rows=3, test_rows=0, repeats=20).groups[0]
    assert (group["runs"], group["converged"], group["test_error"]) == (20, 20, None)


def test_the_generators_label_as_described():
    line, disc, rings = (
        generate(Recipe(shape=shape, size=2000, gap=2)) for shape in ("Random line", "Disc", "Semicircles")
    )
    assert np.array_equal(line.values, line.X @ line.target_line[1:] + line.target_line[0] > 0)
    assert np.array_equal(disc.values, np.hypot(*disc.X.T) ** 2 > 0.6)
    assert 0.99 < np.abs(disc.X).max() <= 1
    for code, centre in enumerate([(0, 0), (12.5, -2)]):
        points = rings.X[rings.values == code] - centre
        assert (np.hypot(*points.T).min(), np.hypot(*points.T).max()) == pytest.approx((10, 15), abs=0.05)
        assert (points[:, 1] * (1 - 2 * code) >= 0).all()


@pytest.mark.parametrize("kind", [kind for kind in KINDS if KINDS[kind] not in CURVES])
def test_that_share_of_the_training_and_of_the_test_labels_is_flipped(kind):
    clean, noisy = (generated(Generator(kind, 200, flip), 50, 3) for flip in (0, 0.1))
    changed = clean.values != noisy.values
    assert (changed[~noisy.is_test].sum(), changed[noisy.is_test].sum(), noisy.test_rows) == (5, 20, 200)


def test_sweeps_keep_their_order_and_a_setting_needs_only_one_group_that_uses_it():
    sweep = sweep_of([("hidden", "none,4x3"), ("method", "minibatch, bgd")])
    groups = plan("xor", {"model": "logistic", "batch_size": 8, "activation": "relu"}, sweep).groups
    found = [(each.settings.hidden, each.settings.batch_size, each.settings.activation) for each in groups]
    assert found == [(None, 8, "tanh"), (None, 32, "tanh"), ((4, 3), 8, "relu"), ((4, 3), 32, "relu")]
    assert sweep_of([("terms", "x1; x1,x2"), ("scale", "on,false")]) == {
        "terms": ["x1", "x1,x2"],
        "scale": [True, False],
    }


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"vary": {"l2": [0, 1]}}, "applies only to gradient descent"),
        ({"vary": {"colour": [1]}}, "Cannot vary"),
        ({"vary": {"lr": []}}, "list of values"),
        ({"vary": {"model": ["linear", "svm"]}}, "cannot be compared"),
        ({"vary": {"rows": [41]}}, "only 40"),
        ({"folds": 41}, "41 folds"),
        ({"folds": 2, "test_size": 0.2}, "folds are the test rows"),
        ({"flip": 0.1}, "only to generated"),
        ({"generate": "disc"}, "either"),
        ({"repeats": 10**6, "folds": 2}, "limit"),
    ],
)
def test_what_cannot_be_run_is_refused(keywords, words):
    with pytest.raises(InputError, match=words):
        experiment(*table(), **keywords)


def test_statistics_of_huge_losses_are_finite():
    assert Statistics.of(np.array([1e300, 3e300])) == pytest.approx((2e300, 1e300, 1e300, 2e300, 3e300))


@pytest.mark.parametrize("values", [np.arange(500) % 97, np.arange(90) % 7 / 7, [0, 0], [0, 1e300], [1, 1 + 1e-15]])
def test_every_run_is_in_the_bar_that_holds_its_value(values):
    design = plan("disc", {"repeats": len(values)}, {})
    runs = empty_table(design)
    runs[0, :, 0], runs[0, :, 1] = 1, values
    histogram = Histogram.of(Results(design, runs), 0, "updates")
    edges = histogram.edges
    found = {
        histogram.run_at((edges[bar] + edges[bar + 1]) / 2, y + 0.5): bar
        for bar, height in enumerate(histogram.heights)
        for y in range(height)
    }
    assert sorted(found) == list(range(len(values)))
    assert all(edges[bar] <= min(values[run], 1e150) <= edges[bar + 1] for run, bar in found.items())


def test_the_result_prints_its_statistics_and_plots_them():
    result = experiment(*table(), repeats=20)
    assert repr(result).startswith("20 runs, 20 converged\nUpdates:")
    assert isinstance(figure := result.plot(), Figure)
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert sum(bar.get_height() for bar in figure.axes[0].patches) == 20
    swept = experiment(*table(), repeats=7, vary={"rows": [5, 10, 15]})
    means = [group["test_error"]["mean"] for group in swept.groups]
    assert swept.plot().axes[0].lines[-1].get_xydata().T.tolist() == [[5, 10, 15], means]
    with pytest.raises(InputError, match="No run has"):
        result.plot("test_error")


@pytest.mark.parametrize("source", ["random-line", as_dataset(*table(), None, None)])
def test_a_project_keeps_an_experiment_that_can_make_its_runs_again(source, tmp_path):
    results = Runner(plan(source, {"repeats": 2, "folds": 2, "epochs": 5}, sweep_of([("init", "zeros,random")]))).run()
    data = trial(results.design, 0, 0)[0]
    save_project(Saved(Project(data), experiments=(results,)), tmp_path / "a.perceptron")
    (again,) = load_project(tmp_path / "a.perceptron").experiments
    assert list(again.records()) == list(results.records())
    assert np.array_equal(Runner(again.design).run().table, results.table)
    assert load_project(tmp_path / "a.perceptron").project.data.target_line == data.target_line
