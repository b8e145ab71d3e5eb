"""A picture as PNG, SVG or PDF."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.support.text import quoted, shorten
from perceptron_gui.core.timeline import mistakes
from perceptron_gui.figures import curve, data, network, weights
from perceptron_gui.figures.painter import paint_chart, paint_with_legend
from perceptron_gui.figures.picture import OF_NETWORKS, Page, Picture
from perceptron_gui.figures.style import NotebookFigure, styled
from perceptron_gui.views import report, roc, series


def render(picture: Picture, page: Page, suffix: str, progress: Progress = silent) -> bytes:
    """The bytes of the figure, in the format that `suffix` names."""
    image = io.BytesIO()
    with styled(page, picture.names):
        progress(0)
        _drawn(picture, page, suffix, progress).savefig(image, format=suffix[1:])
    return image.getvalue()


def figure_of(picture: Picture, page: Page) -> Figure:
    """The figure itself, for the user to show, change or save."""
    with styled(page, picture.names):
        return _drawn(picture, page, ".png", silent)


def _drawn(picture: Picture, page: Page, suffix: str, progress: Progress) -> Figure:
    figure, plots = blank(picture, page, suffix)
    frame = picture.scene.frame
    if page.kind in ("both", "data"):
        data.set_data_axes(plots[0], picture)
        paint_with_legend(plots[0], data.points(picture) + data.run(plots[0], picture))
    if page.kind in ("both", "error"):
        chart = curve.pinned(plots[-1], picture)
        paint_with_legend(plots[-1], [*curve.run(picture, chart), *chart.layers])
    elif frame and page.kind == "mistakes":
        epochs = mistakes.count(frame.stretches, progress).until(frame.state)
        paint_chart(plots[0], series.mistakes_chart(epochs, len(epochs)))
    elif frame and page.kind == "weights":
        weights.draw_paths(plots[0], plots[1], frame, picture, progress)
    elif page.kind == "pictures":
        network.draw_pictures(plots[0], picture)
    elif page.kind in OF_NETWORKS:
        network.draw(plots[0], picture, page.kind, progress=progress)
    elif frame and page.kind == "bars":
        weights.draw_bars(plots[0], frame, picture.output)
    elif frame and page.kind == "residuals":
        paint_chart(plots[0], report.residuals(frame, shorten(f"predicted {frame.data.target}")))
    elif frame and frame.model and page.kind == "roc":
        model = frame.model.with_threshold(picture.extras.threshold)
        paint_chart(plots[0], roc.chart(roc.exact(frame, progress).parts, model))
        plots[0].set_title(f"ROC curve for {quoted(frame.data.names[1])}")
    fix_layout(figure)
    return figure


def fix_layout(figure: Figure) -> None:
    """Place the plots for good. Equal axes are set aside meanwhile: matplotlib would crop their titles and legends."""
    aspects = {plot: plot.get_aspect() for plot in figure.axes}
    for plot in aspects:
        plot.set_aspect("auto")
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine("none")
    for plot, aspect in aspects.items():
        plot.set_aspect(aspect)


def blank(picture: Picture, page: Page, suffix: str) -> tuple[Figure, list[Axes]]:
    """An empty figure and its one or two plots. Raises InputError if the picture lacks what this page needs."""
    if obstacle := picture.obstacle(page.kind):
        raise InputError(obstacle)
    figure = NotebookFigure(page.inches, page.resolution(suffix), layout="constrained", facecolor="white")
    widths = [1.3, 1][: page.plots]
    return figure, list(figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0])
