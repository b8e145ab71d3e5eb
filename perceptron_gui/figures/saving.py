"""Draws a picture of any kind, and writes it in the format that the file's suffix names."""

from matplotlib.figure import Figure

from perceptron_gui.core.support import Progress, quoted, shorten, silent
from perceptron_gui.core.timeline import mistakes
from perceptron_gui.figures import animation, network, plots, race
from perceptron_gui.figures.painter import paint_chart, paint_with_legend
from perceptron_gui.figures.picture import OF_NETWORKS, Page, Picture
from perceptron_gui.figures.style import NotebookFigure, blank, fix_layout, styled
from perceptron_gui.files.atomic import PathLike, replacing
from perceptron_gui.views import report, roc, series


def render(picture: Picture, page: Page, suffix: str, progress: Progress = silent) -> bytes:
    """The bytes of the figure, in the format that `suffix` names."""
    with styled(page, picture.names):
        progress(0)
        if picture.race:
            return race.render(picture, page, suffix, progress)
        if suffix == ".gif":
            return animation.render(picture, page, progress)
        return _drawn(picture, page, suffix, progress).as_bytes(suffix)


def save_figure(picture: Picture, page: Page, path: PathLike, progress: Progress = silent) -> None:
    content = render(picture, page, page.check(path), progress)
    progress(1)
    with replacing(path) as file:
        file.write(content)


def figure_of(picture: Picture, page: Page) -> Figure:
    """The figure itself, for the user to show, change or save."""
    with styled(page, picture.names):
        return _drawn(picture, page, ".png", silent)


def _drawn(picture: Picture, page: Page, suffix: str, progress: Progress) -> NotebookFigure:
    figure, axes = blank(picture, page, suffix)
    frame = picture.scene.frame
    if page.kind in ("both", "data"):
        plots.set_data_axes(axes[0], picture)
        paint_with_legend(axes[0], plots.points(picture) + plots.data_layers(axes[0], picture))
    if page.kind in ("both", "error"):
        chart = plots.pinned_curves(axes[-1], picture)
        paint_with_legend(axes[-1], [*plots.curve_layers(picture, chart), *chart.layers])
    elif frame and page.kind == "mistakes":
        epochs = mistakes.count(frame.stretches, progress).until(frame.state)
        paint_chart(axes[0], series.mistakes_chart(epochs, len(epochs)))
    elif frame and page.kind == "weights":
        plots.draw_paths(axes[0], axes[1], frame, picture, progress)
    elif page.kind == "pictures":
        network.draw_pictures(axes[0], picture)
    elif page.kind in OF_NETWORKS:
        network.draw(axes[0], picture, page.kind, progress=progress)
    elif frame and page.kind == "bars":
        plots.draw_bars(axes[0], frame, picture.output)
    elif frame and page.kind == "residuals":
        paint_chart(axes[0], report.residuals(frame, shorten(f"predicted {frame.data.target}")))
    elif frame and frame.model and page.kind == "roc":
        model = frame.model.with_threshold(picture.extras.threshold)
        paint_chart(axes[0], roc.chart(roc.exact(frame, progress).parts, model))
        axes[0].set_title(f"ROC curve for {quoted(frame.data.names[1])}")
    fix_layout(figure)
    return figure
