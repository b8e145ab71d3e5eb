"""An experiment's histogram, or its curves with their spread."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from perceptron_gui.core.experiments.results import Results
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.support.text import number, shorten
from perceptron_gui.figures.picture import Page
from perceptron_gui.figures.style import Entries, NotebookFigure, legend, styled
from perceptron_gui.files.atomic import PathLike, replacing
from perceptron_gui.files.experiment import check_figure_suffix
from perceptron_gui.views.experiment import Curves, Histogram, axis_title, tally_text
from perceptron_gui.views.styles import ACCENT, INK, PAPER

_PAGE = Page("error", (6.4, 4.4))


def draw(results: Results, measure: str, group: int | None = None) -> Figure:
    """One group's histogram or, if no group is named and something is varied, the curves through all of them."""
    with styled(_PAGE, _names(results)):
        figure = NotebookFigure(_PAGE.inches, _PAGE.resolution(".png"), layout="constrained", facecolor="white")
        plot = figure.subplots()
        if group is None and results.design.varied:
            entries = _draw_curves(plot, Curves.of(results, measure))
            plot.set_title(f"{tally_text(results)}\nThe mean, one deviation either side, and the first runs as dots")
        else:
            entries = _draw_histogram(plot, Histogram.of(results, group or 0, measure))
            plot.set_xlabel(axis_title(results.design, measure))
            plot.xaxis.set_major_locator(
                MaxNLocator("auto", steps=[1, 2, 5, 10], integer=measure in ("updates", "epochs"))
            )
            name = shorten(results.design.groups[group or 0].name, 70)
            plot.set_title(f"{name}\n{tally_text(results, group)}".strip())
        legend(plot, entries)
    return figure


def save_chart(results: Results, measure: str, group: int | None, path: PathLike, progress: Progress = silent) -> None:
    check_figure_suffix(path)
    figure = draw(results, measure, group)
    with styled(_PAGE, _names(results)), replacing(path) as file:
        figure.savefig(file, format=Path(path).suffix.lower()[1:])
        progress(1)


def _names(results: Results) -> str:
    return " ".join(group.name for group in results.design.groups)


def _draw_histogram(plot: Axes, histogram: Histogram) -> Entries:
    edges, rect = histogram.edges, histogram.rect
    plot.bar(edges[:-1], histogram.heights, edges[1] - edges[0], align="edge", color=ACCENT, edgecolor=PAPER, alpha=0.7)
    plot.set(xlim=rect[:2], ylim=rect[2:], ylabel="runs")
    plot.yaxis.set_major_locator(MaxNLocator(integer=True))
    if histogram.mean is None:
        return []
    return [(plot.axvline(histogram.mean, color=INK, linestyle="--"), f"mean {number(histogram.mean)}")]


def _draw_curves(plot: Axes, curves: Curves) -> Entries:
    entries: Entries = []
    for series in curves.series:
        plot.fill(*series.band.T, color=series.colour, alpha=0.15, linewidth=0)
        plot.plot(*series.dots.T, ".", color=series.colour, alpha=0.25, markersize=3)
        entries.append((plot.plot(*series.means.T, "o-", color=series.colour)[0], series.name))
    plot.set(xlim=curves.rect[:2], ylim=curves.rect[2:], xlabel=curves.titles[0], ylabel=curves.titles[1])
    if curves.ticks:
        step = 1 + len(curves.ticks) // 11
        plot.set_xticks(range(0, len(curves.ticks), step), curves.ticks[::step], parse_math=False)
    return entries
