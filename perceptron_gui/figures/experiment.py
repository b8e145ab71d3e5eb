"""An experiment's histogram, or its curves with their spread."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from perceptron_gui.core.experiments.results import Decomposition, Results
from perceptron_gui.core.support import InputError, Progress, shorten, silent
from perceptron_gui.figures.painter import paint_chart
from perceptron_gui.figures.picture import Page
from perceptron_gui.figures.style import new_figure, styled
from perceptron_gui.files.atomic import PathLike, replacing
from perceptron_gui.files.experiment import check_figure_suffix
from perceptron_gui.views import bias_variance
from perceptron_gui.views.experiment import Curves, Histogram, tally_text

_PAGE = Page("error", (6.4, 4.4))
_MOST_PANELS = 4


def draw(results: Results, measure: str, group: int | None = None) -> Figure:
    """One group's histogram or, if no group is named and something is varied, the curves through all of them."""
    with styled(_PAGE, _names(results)):
        figure, (plot,) = new_figure(_PAGE, ".png", [1])
        if group is None and results.design.varied:
            paint_chart(plot, Curves.of(results, measure).chart())
            plot.set_title(f"{tally_text(results)}\nThe mean, one deviation either side, and the first runs as dots")
        else:
            chart = Histogram.of(results, group or 0, measure).chart(results.design, measure)
            paint_chart(plot, chart)
            if not chart.x.scale:
                plot.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=chart.x.counts))
            name = shorten(results.design.groups[group or 0].name, 70)
            plot.set_title(f"{name}\n{tally_text(results, group)}".strip())
    return figure


def draw_fits(results: Results, found: Sequence[Decomposition | None]) -> Figure:
    """The fits of each of the first few groups, side by side."""
    shown = [(group, each) for group, each in zip(results.design.groups, found, strict=True) if each][:_MOST_PANELS]
    if not shown:
        raise InputError("No run gave a fit to draw.")
    with styled(_PAGE, _names(results)):
        figure, plots = new_figure(Page("error", (4.6 * len(shown), _PAGE.inches[1])), ".png", [1] * len(shown))
        for plot, (group, each) in zip(plots, shown, strict=True):
            paint_chart(plot, bias_variance.chart(each))
            plot.set_title(f"{shorten(group.name)}\n{bias_variance.terms_text(each)}".strip())
    return figure


def save_drawn(figure: Figure, results: Results, path: PathLike, progress: Progress = silent) -> None:
    check_figure_suffix(path)
    with styled(_PAGE, _names(results)), replacing(path) as file:
        figure.savefig(file, format=Path(path).suffix.lower()[1:])
        progress(1)


def _names(results: Results) -> str:
    return " ".join(group.name for group in results.design.groups)
