"""From the weights that are trained to the model that the user gets, in the data's own units."""

from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.transforms import round_centre, shift_matrix
from perceptron_gui.core.models.model import Centred, Model
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.core.support.arrays import affine

_CANCELLING = 1e4  # four digits lost


class Exporter:
    def __init__(self, pipeline: Pipeline, settings: Settings, samples: Floats, X: Floats, index: Ints) -> None:
        """`samples` are the features of some training rows, and `X[index]` those of all."""
        self.pipeline, self.settings, self._samples = pipeline, settings, samples
        self._medians = cache(lambda: [float(np.median(column[index])) for column in X.T])
        self._ranges = cache(lambda: np.array([(column[index].min(), column[index].max()) for column in X.T]))

    def model(self, layers: list[Floats], data: Dataset) -> Model:
        """The data gives the names."""
        first, kernel = layers[0], self.pipeline.kernel
        if len(layers) > 1:
            hidden = self.pipeline.to_data_units(first), *layers[1:-1]
            return replace(self._named(layers[-1], self._unscaled, data), hidden=hidden)
        if kernel is None:
            return self.primal_model(first, data)
        if kernel.name == "linear":
            return self.primal_model(np.column_stack([first[:, 0], first[:, 1:] @ kernel.rows]), data)
        support = np.flatnonzero(first[:, 1:].any(axis=0))  # rows that were never mistakes have no say
        pipeline = replace(self.pipeline, kernel=replace(kernel, rows=kernel.rows[support]))
        return self._named(first[:, np.r_[0, 1 + support]], pipeline, data)

    def primal_model(self, W: Floats, data: Dataset) -> Model:
        folded = self.pipeline.to_data_units(W)
        return self._named(folded, self._unscaled, data, self._centred(W, folded))

    @cached_property
    def _unscaled(self) -> Pipeline:
        """One for all of a run's models, so that what is drawn can be cached by it."""
        return self.pipeline.unscaled()

    def _named(self, W: Floats, pipeline: Pipeline, data: Dataset, centred: Centred | None = None) -> Model:
        if pipeline.encoding and pipeline.encoding.features != data.features:
            pipeline = replace(pipeline, encoding=pipeline.encoding.renamed(data.features))
        medians = self._medians if data.origin and data.origin.fills_gaps and not pipeline.encoding else None
        model = Model(W, pipeline, data.features, data.target, data.classes, self.settings, centred, self._samples)
        return replace(model, origin=data.origin, medians=medians, ranges=self._ranges, more_targets=data.more_targets)

    @cached_property
    def _middle(self) -> Floats:
        return round_centre(self._samples) if self.pipeline.centre is None else self.pipeline.centre

    @cached_property
    def _term_sizes(self) -> Floats:
        return np.asarray(np.abs(self._unscaled.apply(self._samples)).max(axis=0))

    @cached_property
    def _to_middle(self) -> Floats:
        return shift_matrix(self._middle, self.settings.degree)

    def _centred(self, W: Floats, folded: Floats) -> Centred | None:
        """The centred form, if the terms of the `folded` weights are far larger than the scores that they add up to."""
        scaling = self.pipeline.scaling
        with np.errstate(over="ignore", invalid="ignore"):
            if not scaling or not self.settings.degree or self.pipeline.terms or not self.settings.learns_bias:
                return None
            if not (np.abs(folded[:, 1:]) @ self._term_sizes).max() > _CANCELLING * np.abs(W).sum():
                return None
            if self.pipeline.centre is not None:
                return Centred(self._middle, scaling.to_data_units(W))
            moved = folded @ self._to_middle if self.settings.degree > 1 else folded.copy()
            middle = replace(self.pipeline, kernel=None).apply(self._middle[None])
            moved[:, 0] = affine(middle, W[:, 1:], W[:, 0])[0]  # the score there, free of the cancellation
            return Centred(self._middle, moved)
