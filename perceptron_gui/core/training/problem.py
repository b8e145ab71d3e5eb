"""Data and settings made ready for training: split, expanded, scaled, and scored against."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset, check_magnitude
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.transforms import Kernel, Scaling
from perceptron_gui.core.jit.rows import UNWEIGHTED
from perceptron_gui.core.models.family import Objective, family_of, objective_of, views_of
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules import OPTIMIZERS, linear, perceptron
from perceptron_gui.core.rules.schedules import Schedule
from perceptron_gui.core.rules.stepping import CONSTANT, INVERSE, INVERSE_SQRT, Plan
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Bools, Floats, InputError, Ints, Progress, count, frozen, silent
from perceptron_gui.core.training.checks import check_classes, check_newton, check_size
from perceptron_gui.core.training.exporting import Exporter
from perceptron_gui.core.training.linear import Linear
from perceptron_gui.core.training.network import Network
from perceptron_gui.core.training.rows import Rows, SpareRows
from perceptron_gui.core.training.soft_margin import soft_margin
from perceptron_gui.core.training.split import Split
from perceptron_gui.core.training.state import Recording, Score, State

_SAMPLES, _MANY_PIXELS = 200, 10_000_000
MOST_HINGE_WORK = 2_000_000_000  # as `hinge_cost` counts it: some seconds in all


class Problem:
    """Never changed once made, so threads may share it.

    Training and the timeline see a model's weights as one flat array of `parameters`. `matrix` gives them their shape.
    """

    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        split: Split | None = None,
        pipeline: Pipeline | None = None,
        sample_weights: Floats | None = None,
        is_part: bool = False,
        recording: Recording | None = None,
    ) -> None:
        """`settings` must be resolved. Raises InputError if they cannot be trained on this data.

        A `split` and a `pipeline` from before an edit keep the test rows and the weights' meaning.
        `sample_weights` says how many times each row of the data counts. If the data `is_part` of a stream, one class
        is enough. With a `recording`, each update takes its next weights.
        """
        self.data, self.settings, self.sample_weights, self.recording = data, settings, sample_weights, recording
        if not is_part:
            check_classes(data)
        self.split = split or Split.of(data, settings)
        used, held = self.split.rows(data)
        check_size(data, settings, len(used))

        encoding = pipeline.encoding if pipeline and pipeline.encoding else data.encoding
        # The data's own was fitted on the test rows too, and before any edits.
        if encoding and (len(held) or data.gaps is not None) and not pipeline:
            encoding = encoding.fitted(data.X, data.gaps, used)
        # The data's features, with gaps filled from the training rows alone.
        self.X = encoding.refilled(data.X, data.gaps) if encoding and encoding != data.encoding else data.X
        X, y = (self.X[used], data.all_values[used]) if len(held) else (self.X, data.all_values)
        is_spare = self.X.dtype == np.uint8 and self.X.size > _MANY_PIXELS and not settings.kernel
        if is_spare:
            SpareRows.make_room()
        fitted, X = Pipeline.fit(X, data.features, settings, pipeline)
        self.pipeline = replace(fitted, encoding=encoding)
        self.train = Rows(frozen(X, np.float64), frozen(y, np.float64), used, self._row_weights(used, y))
        self.nbytes = self.X.nbytes if is_spare else self.train.X.nbytes  # that its rows keep
        if is_spare:
            pixels = self.X  # the rows must not keep the problem alive
            self.train = SpareRows.of(self.train, lambda: fitted.apply(pixels[used]))
        self.held_out, seen = held, held[~encoding.unseen_among(data.X, data.gaps, held)] if encoding else held
        unseen = len(held) - len(seen) + (data.unseen_rows if data.test_rows else 0)
        self.test = replace(self._test_rows(seen), unseen=unseen) if len(seen) else None
        self.loss, self.optimizer = settings.loss, OPTIMIZERS[settings.optimizer]
        self.is_perceptron = settings.is_perceptron
        self.outputs = len(data.output_names)
        self.family, self.objective = family_of(settings), objective_of(settings)
        self.views = views_of(settings, len(data.names))
        self.network = Network(settings, self.train, self.outputs) if settings.hidden else None
        self._body = self.network or Linear(settings, self.train, self.outputs)
        self.size, self.shape = self._body.size, self._body.shape
        self.is_bias: Bools = self._body.is_bias  # for each parameter. A bias is never penalised.
        self.batch = min(len(used), {"sgd": 1, "minibatch": settings.batch_size}.get(settings.method, len(used)))
        self.tie = perceptron.TIES[settings.tie]
        self.tol = self._body.usual_tolerance if settings.tol is None else settings.tol
        # Multiplications in one pass over all the rows, with a row's fixed cost counted as four.
        self.cost: int = len(data) * (self.size + 3 * self.outputs)
        self.solved: dict[tuple[str, bytes], Any] = {}  # a cache of the solvers' answers, by the weights they began at
        check_newton(settings, self.unknowns)

    @property
    def unknowns(self) -> int:
        """The weights that Newton's method solves for at once. With no penalty, the rows tell only so many apart."""
        terms = self.shape[1] - 1
        each = 1 + (terms if self.settings.l2 else min(terms, len(self.train)))
        return each * (1 if self.loss.optimum == "least squares" else self.outputs)

    def _test_rows(self, index: Ints) -> Rows:
        self.pipeline.check_terms(self.X[index], self.data.features)
        X = self.pipeline.apply(self.X[index])
        if self.settings.degree > 1:
            check_magnitude(X, f"the test rows' degree-{self.settings.degree} features")
        y = frozen(self.data.all_values[index], np.float64)
        return Rows(frozen(X, np.float64), y, index, self._row_weights(index, self.train.y))

    def _row_weights(self, index: Ints, training_y: Floats) -> Floats:
        weights = None if self.sample_weights is None else self.sample_weights[index]
        if self.settings.class_weight:
            sizes = np.bincount(training_y.astype(np.int64), minlength=len(self.data.names))
            balanced = len(training_y) / (np.count_nonzero(sizes) * np.maximum(sizes, 1))
            weights = balanced[self.data.codes[index]] * (1.0 if weights is None else weights)
        return UNWEIGHTED if weights is None else frozen(weights, np.float64)

    def edited(self, data: Dataset, settings: Settings) -> "Problem":
        """For going on from this problem's weights."""
        return Problem(data, settings, self.split, self.pipeline, self.sample_weights)

    @property
    def is_convex(self) -> bool:
        """Whether the loss has one valley, so that a run can be compared with the optimum."""
        return self.family.is_convex and not self.loss.squash

    @property
    def kernel(self) -> Kernel | None:
        return self.pipeline.kernel

    @property
    def points(self) -> Floats:
        """The training rows as the rule sees them, but before any kernel."""
        return self.kernel.rows if self.kernel else self.train.X

    @property
    def weights_are_scaled(self) -> bool:
        """Whether they differ in the data's units."""
        return bool(self.pipeline.scaling) and self.family.has_own_weights

    @cached_property
    def schedule(self) -> Schedule:
        if self.settings.lr is not None or self.objective is Objective.ERRORS or self.settings.method == "newton":
            return Schedule(self.settings.lr or 1.0)
        return self.automatic_schedule if self.settings.schedule == "auto" else Schedule(self.automatic_schedule.first)

    @cached_property
    def automatic_schedule(self) -> Schedule:
        return self._body.automatic_schedule(self.optimizer, self._plan)

    @cached_property
    def _plan(self) -> Plan:
        s = self.settings
        schedule = {"inverse": INVERSE, "inverse-sqrt": INVERSE_SQRT}.get(s.schedule, CONSTANT)
        return Plan(1.0, schedule, s.momentum, self.batch, s.reduction == "mean", s.l2, s.l1, s.learns_bias, 0, 0)

    def cooling(self, state: State) -> float:
        """A factor on this epoch's rate. The noise of its batches keeps a network from settling, and no solver can
        take over. So one that is to be finished lowers its rate towards 0 over the last fifth of its epochs.
        """
        settings = self.settings
        if not (settings.finish and self.network and self.batch < len(self.train)):
            return 1.0
        return min(1.0, 5 * max(1, state.first_epoch + settings.epochs - state.epoch) / settings.epochs)

    def plan(self, state: State) -> Plan:
        """For the updates from `state` to the end of its epoch."""
        rate = self.schedule.at(state.epoch - state.first_epoch) * self.cooling(state)
        return self._plan._replace(rate=rate, earlier_updates=state.updates, schedule_start=state.first_update)

    def penalty(self, trail: Floats) -> Floats:
        """What the penalties add to each row's loss, for each row of parameters."""
        weights, settings = trail.reshape(-1, self.size)[:, ~self.is_bias], self.settings
        with np.errstate(over="ignore", invalid="ignore"):
            squares = settings.l2 / 2 * (weights**2).sum(axis=1) if settings.l2 else 0.0
            return np.asarray(squares + settings.l1 * np.abs(weights).sum(axis=1))

    @cached_property
    def standard(self) -> Scaling:
        """What would standardise the training rows; `tol` is judged in those units."""
        scaling = Scaling.fit(self.train.X, None if self.sample_weights is None else self.train.weights)
        if self.settings.learns_bias:
            return scaling
        root_mean_squares = np.sqrt(np.einsum("ij,ij->j", self.train.X, self.train.X) / len(self.train))
        return Scaling(scaling.mean, np.where(root_mean_squares > 0, root_mean_squares, 1.0)).uncentred()

    @cached_property
    def target_units(self) -> Floats:
        """(outputs, 1): what would standardise each target. That is a quantity's deviation, or 1 for classes."""
        deviations = np.sqrt(self.train.variances) if self.loss.scores_a_quantity else np.ones(self.outputs)
        return np.where(deviations > 0, deviations, 1.0)[:, None]

    @cached_property
    def target_unit(self) -> float:
        """The largest of them."""
        return float(self.target_units.max())

    def matrix(self, parameters: Floats) -> Floats:
        """(outputs, 1 + inputs), bias first, in the units trained in. For a network, one long row: see `layers`."""
        return parameters.reshape(self.shape)

    def standardised(self, parameters: Floats) -> Floats:
        """The matrix that gives the same scores on standardised rows."""
        return self.standard.from_data_units(self.matrix(parameters))

    def layers(self, parameters: Floats) -> list[Floats]:
        """(units, 1 + inputs) for each layer, bias first. A linear model has one."""
        return self._body.layers(parameters)

    def to_data_units(self, trail: Floats) -> Floats:
        """For each row of parameters. Only the first layer changes."""
        return self._converted(trail, self.pipeline.to_data_units)

    def from_data_units(self, trail: Floats) -> Floats:
        return self._converted(trail, self.pipeline.from_data_units)

    def _converted(self, trail: Floats, convert: Callable[[Floats], Floats]) -> Floats:
        if not self.family.has_own_weights:
            return trail
        units, width = self._body.shapes[0]
        first = convert(trail[:, : units * width].reshape(-1, width)).reshape(len(trail), units * width)
        return np.hstack([first, trail[:, units * width :]])

    def first_parameters(self) -> Floats:
        init = self.settings.init
        if init == "zeros":
            return np.zeros(self.size)
        if init == "random":
            return self._body.random_start()
        if len(init) != self.size:
            needed = f"this model needs {self.size}: {self._body.layout}"
            raise InputError(f"The starting weights (--init) hold {count(len(init), 'number')}, but {needed}.")
        if not self.settings.bias and np.array(init)[self.is_bias].any():
            cause = "The starting weights (--init) hold a bias, but this model has none (--no-bias)."
            raise InputError(f"{cause} Make it 0.")
        return self.from_data_units(np.array([init], np.float64)).ravel()

    def model(self, parameters: Floats) -> Model:
        """The weights as the user gets them."""
        return self._exporter.model(self.layers(parameters), self.data)

    def primal_model(self, W: Floats) -> Model:
        """From one weight for each feature, even if training has one for each row."""
        return self._exporter.primal_model(W, self.data)

    @cached_property
    def _exporter(self) -> Exporter:
        index = self.train.index
        some = index[np.linspace(0, len(index) - 1, min(len(index), _SAMPLES)).astype(np.int64)]
        return Exporter(self.pipeline, self.settings, self.X[some], self.X, index)

    def weight_names(self, bias: str) -> list[str]:
        """A name for each of `listed_weights`."""
        terms = self.pipeline.term_names(self.data.features) if self.family.has_own_weights else []
        return self._body.names(bias, terms, self.data.output_names)

    def listed_weights(self, parameters: Floats) -> Floats:
        """Flat, and in the data's units. Weights that belong to training rows are left out."""
        return self.to_data_units(parameters[None])[0] if self.family.has_own_weights else parameters[self.is_bias]

    def alpha(self, parameters: Floats) -> Floats:
        """With a kernel: how much each training row has been added to its own class."""
        own = self.train.y.astype(np.int64) if self.outputs > 1 else 0
        return np.asarray(np.abs(self.matrix(parameters)[own, 1 + np.arange(len(self.train))]))

    def rivals(self, parameters: Floats, rows: Rows, tie: int) -> Ints:
        """For each row, the class that beats its own, or -1 if none does."""
        return self._body.rivals(parameters, rows, tie)

    def measure(self, trail: Floats, rows: Rows) -> Floats:
        """(len(trail), 2): the reported loss and the count of wrong predictions, for each row of parameters."""
        return self._reported(self._body.summed(self.loss, trail, rows), trail, rows)

    def _reported(self, totals: Floats, trail: Floats, rows: Rows) -> Floats:
        """Changes the summed losses in place."""
        if self.settings.is_penalised:
            with np.errstate(over="ignore", invalid="ignore"):
                totals[:, 0] += len(rows) * self.penalty(trail)
        if self.settings.reduction == "mean":
            totals[:, 0] /= len(rows)
        return totals

    def unpenalised(self, parameters: Floats) -> tuple[float, Floats]:
        """The training rows' mean loss and its gradient, with no penalty. Not for the perceptron or a network."""
        assert isinstance(self._body, Linear)
        return self._body.loss_and_gradient(parameters)

    def penalised(self, parameters: Floats, loss: float, gradient: Floats) -> tuple[float, Floats]:
        """`unpenalised`'s answers with the penalties. Where L1 has a corner, the gradient is the smallest that fits."""
        settings = self.settings
        if not settings.learns_bias:
            gradient = np.where(self.is_bias, 0.0, gradient)
        if not settings.is_penalised:
            return loss, gradient
        with np.errstate(over="ignore", invalid="ignore"):
            pulled = gradient + settings.l2 * parameters
            l1 = settings.l1
            pulled += np.where(parameters == 0, -np.clip(pulled, -l1, l1), l1 * np.sign(parameters))
        return loss + float(self.penalty(parameters)[0]), np.where(self.is_bias, gradient, pulled)

    def loss_and_gradient(self, parameters: Floats) -> tuple[float, Floats]:
        return self.penalised(parameters, *self.unpenalised(parameters))

    def steepness(self, gradient: Floats) -> float:
        """The gradient's largest component, had the features and the target been standardised."""
        G = self.matrix(gradient)
        if self.data.more_targets:
            G = G * (self.target_unit / self.target_units)
        return float(max(np.abs(G[:, 0]).max(), np.abs(self.standard.scaled_slopes(G)).max())) / self.target_unit

    @property
    def hinge_cost(self) -> int:
        """Roughly the multiplications in one step of `solve_hinge`."""
        return len(self.train) * self.outputs * (50 + self.shape[1] ** 2)

    @cached_property
    def hinge_optimum(self) -> Floats | None:
        """The parameters with the lowest hinge loss, if finding them takes no more than a moment."""
        return self.solve_hinge(silent) if self.hinge_cost <= 5e6 else None

    def solve_hinge(self, progress: Progress) -> Floats | None:
        train, settings, standard = self.train, self.settings, self.standard
        if settings.fixed_bias:  # the solver takes a free bias, or none
            return None
        with np.errstate(over="ignore"):
            l2, l1 = settings.l2 / standard.deviation**2, settings.l1 / standard.deviation
        Z = standard.apply(train.X)
        targets = self.loss.targets_of(train.y, self.outputs).T
        lines = [soft_margin(Z, signs, train.shares, l2, l1, settings.bias, progress) for signs in targets]
        return None if any(line is None for line in lines) else standard.to_data_units(np.array(lines)).ravel()

    def score(self, parameters: Floats, rows: Rows) -> Score:
        totals = self._body.summed(self.loss, parameters[None], rows)
        data_loss = float(totals[0, 0]) / (len(rows) if self.settings.reduction == "mean" else 1)
        loss, wrong = self._reported(totals, parameters[None], rows)[0]
        if self.data.classes is not None:
            unseen = rows.unseen
            return Score(len(rows) + unseen, float(loss), int(wrong) + unseen, None, None, data_loss, unseen=unseen)
        with np.errstate(all="ignore"):
            errors = self._squared_errors(parameters, rows)
            r2, rmse = rows.r2(errors), math.sqrt(errors.mean())
        return Score(len(rows), float(loss), None, r2, rmse, data_loss, unseen=rows.unseen)

    def _squared_errors(self, parameters: Floats, rows: Rows) -> Floats:
        """Each quantity's mean squared error."""
        if self.outputs == 1:
            squared = self.loss if self.loss.squash else linear.LOSS
            return 2 * self._body.summed(squared, parameters[None], rows)[:, 0] / rows.total_weight
        predicted = self.loss.terms(self._body.scores(parameters[None], rows.X)[0], rows.y).output
        return np.array([rows.average(errors**2) for errors in (predicted - rows.y).T])
