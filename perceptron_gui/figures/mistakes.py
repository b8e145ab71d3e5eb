"""The perceptron's mistakes in each epoch as a matplotlib figure."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.timeline import mistakes
from perceptron_gui.figures.style import line_options
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.series import MOST_DOTS
from perceptron_gui.views.styles import CURVES


def draw_mistakes(plot: Axes, frame: Frame, progress: Progress) -> None:
    epochs = mistakes.count(frame.stretches, progress).until(frame.state)
    x, y = epochs[:, mistakes.EPOCH], epochs[:, mistakes.COUNT]
    plot.plot(x, y, **line_options(CURVES["train"]), marker="o" if len(x) <= MOST_DOTS else "")
    for axis in (plot.xaxis, plot.yaxis):
        axis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    top = y.max(initial=1)
    plot.set(xlabel="epoch", ylabel="mistakes", ylim=(-0.05 * top, 1.05 * top))
