"""`experiment`, and what it returns."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from perceptron_gui.api.tables import take_data_options, training_data
from perceptron_gui.core.experiments.design import Design
from perceptron_gui.core.experiments.results import MEASURES
from perceptron_gui.core.support import InputError, listing, quoted
from perceptron_gui.experiments.bias_variance import check_decomposable, decompose
from perceptron_gui.experiments.planning import model_to_read, plan, sweep_of
from perceptron_gui.experiments.running import Runner
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.experiment import save_runs
from perceptron_gui.views.bias_variance import terms_text
from perceptron_gui.views.experiment import summary_text, usual_measure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Experiment:
    """`groups` has a dict for each varied value, as in the command's JSON."""

    def __init__(self, design: Design, bias_variance: bool = False) -> None:
        """Makes the runs."""
        if bias_variance:
            check_decomposable(design)
        self._results = Runner(design).run()
        self._fits = [decompose(design, at) for at in range(len(design.groups)) if bias_variance]
        self.groups = self._results.summaries()
        for group, found in zip(self.groups, self._fits, strict=False):
            group |= {"squared_bias": found and found.squared_bias, "variance": found and found.variance}

    def __repr__(self) -> str:
        names = (f"{group.name}: " if group.name else "" for group in self._results.design.groups)
        terms = (name + terms_text(found) for name, found in zip(names, self._fits, strict=False))
        return "\n".join([summary_text(self._results), *terms])

    @property
    def runs(self) -> list[dict[str, Any]]:
        """A dict for each run, as in the CSV file. `pandas.DataFrame` takes the list as it is."""
        return list(self._results.records())

    def plot(self, measure: str | None = None) -> "Figure":
        """The histogram of a measure such as "updates" or, if something was varied, its curve and spread.

        With `bias_variance`, the default is the fits themselves.
        """
        from perceptron_gui.figures.experiment import draw, draw_fits

        if self._fits and measure is None:
            return draw_fits(self._results, self._fits)
        if measure is not None and measure not in MEASURES:
            raise InputError(f"There is no measure {quoted(measure)}. The measures are {listing(MEASURES)}.")
        if measure is not None and measure not in self._results.measures:
            raise InputError(f"No run has a {measure}: it needs rows to score, and a run that did not diverge.")
        return draw(self._results, measure or usual_measure(self._results))

    def save_plot(self, path: PathLike, measure: str | None = None) -> None:
        """Write `plot` as PNG, SVG or PDF."""
        from perceptron_gui.figures.experiment import save_drawn

        save_drawn(self.plot(measure), self._results, path)

    def save(self, path: PathLike) -> None:
        """Write the runs as CSV."""
        save_runs(self._results, path)


def experiment(
    X: Any = None,
    y: Any = None,
    *,
    target: Any = None,
    generate: str | None = None,
    repeats: int = 1,
    folds: int | None = None,
    vary: Mapping[str, Any] | None = None,
    bias_variance: bool = False,
    **settings: Any,
) -> Experiment:
    """Train many times, on data given as to `train`, or on the kind that `generate` names, drawn for each repeat.

    Repeat i has the seed plus i. `vary` maps one or two settings, or "rows", to lists of values.
    `bias_variance` adds each group's `squared_bias` and `variance`, for data generated from a known curve.
    The other keywords are those of `train`, and the command's `rows`, `test_rows`, `flip`, `gap` and `noise`.
    """
    if not isinstance(vary, Mapping | None):
        raise InputError('vary must map names to values, as in vary={"lr": [0.1, 1]}.')
    sweep = sweep_of((vary or {}).items())
    options = take_data_options(settings)
    if (X is None) == (generate is None) or (X is None and (options or y is not None or target is not None)):
        raise InputError("Give either data, with its options, or a kind to generate.")
    model = model_to_read(settings.get("model"), sweep)
    source = str(generate) if X is None else training_data(X, y, target, model, options)
    return Experiment(plan(source, settings | {"repeats": repeats, "folds": folds}, sweep), bias_variance)
