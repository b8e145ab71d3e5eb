"""The error plot as a matplotlib figure."""

from matplotlib.axes import Axes

from perceptron_gui.figures.painter import set_axes
from perceptron_gui.figures.picture import Picture
from perceptron_gui.views import series
from perceptron_gui.views.layers import Chart, Layer

_MOST_POINTS = 1000


def _so_far(picture: Picture) -> dict[str, series.Line]:
    lines = series.run_lines(picture.scene.frame, picture.curve, _MOST_POINTS)
    return {name: line for name, line in lines.items() if name != "later"}


def pinned(plot: Axes, picture: Picture) -> Chart:
    """Set the axes, and return them with the pinned runs."""
    chart = series.pinned_chart(_so_far(picture), list(picture.extras.pins.items()), picture.curve, _MOST_POINTS)
    set_time_axes(plot, chart)
    return chart


def set_time_axes(plot: Axes, chart: Chart) -> None:
    """A figure has a line for each axis, so time starts right at it, and zero lies close above the other."""
    rect = chart.rect
    set_axes(plot, chart._replace(rect=rect._replace(left=0, bottom=rect.bottom / (1 if chart.y.floor else 3))))


def run(picture: Picture, chart: Chart) -> list[Layer]:
    """The run up to the update that is shown."""
    frame, edits = picture.scene.frame, []
    if frame:
        edits = [picture.curve.x_of(frame.curve, at) for at, _ in frame.marks[-100:] if at <= frame.state.updates]
    return series.run_layers(_so_far(picture), edits, chart)
