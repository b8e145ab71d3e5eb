"""The ROC curve as a matplotlib figure."""

from matplotlib.axes import Axes

from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import number, quoted
from perceptron_gui.figures.style import Entries, legend, line_options, marker_options
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import roc, styles


def draw_roc(plot: Axes, frame: Frame, threshold: float | None, progress: Progress) -> None:
    """A curve for the training rows and one for any test rows, each with a dot at the threshold."""
    assert frame.model is not None
    model = frame.model.with_threshold(threshold)
    entries: Entries = []
    dots = []
    for name, ranking in roc.exact(frame, progress).parts.items():
        if ranking.auc is not None:
            (line,) = plot.plot(*ranking.curve.T, **line_options(styles.CURVES[name]), zorder=3)
            entries.append((line, f"{name}, AUC {roc.area(ranking.auc)}"))
            dots = plot.plot(*roc.operating_point(ranking, model).T, **marker_options(styles.THRESHOLD_DOT), zorder=4)
    entries += [(dot, f"threshold {number(model.threshold_in_use, 6)}") for dot in dots]
    plot.plot(*roc.CHANCE.T, **line_options(styles.CHANCE))
    plot.set(xlim=roc.RECT[:2], ylim=roc.RECT[2:], xlabel=roc.AXES[0], ylabel=roc.AXES[1])
    plot.set_title(f"ROC curve for {quoted(frame.data.names[1])}")
    legend(plot, entries)
