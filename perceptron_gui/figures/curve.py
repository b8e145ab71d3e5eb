"""The error plot as a matplotlib figure."""

from matplotlib.axes import Axes

from perceptron_gui.figures.painter import paint, set_axes
from perceptron_gui.figures.picture import Picture
from perceptron_gui.views import series
from perceptron_gui.views.layers import Chart, Layer

_MOST_POINTS = 1000


def _so_far(picture: Picture) -> dict[str, series.Line]:
    lines = series.run_lines(picture.scene.frame, picture.curve, _MOST_POINTS)
    return {name: line for name, line in lines.items() if name != "later"}


def draw_axes(plot: Axes, picture: Picture) -> Chart:
    """Draw the axes and the pinned runs."""
    chart = series.pinned_chart(_so_far(picture), list(picture.extras.pins.items()), picture.curve, _MOST_POINTS)
    set_time_axes(plot, chart)
    paint(plot, chart.layers)
    return chart


def set_time_axes(plot: Axes, chart: Chart) -> None:
    """A figure has a line for each axis, so time starts right at it, and zero lies close above the other."""
    rect = chart.rect
    set_axes(plot, chart._replace(rect=rect._replace(left=0, bottom=rect.bottom / (1 if chart.y.floor else 3))))


def draw_run(plot: Axes, picture: Picture, chart: Chart) -> list[Layer]:
    """Draw the run up to the update that is shown, and return its layers."""
    frame, edits = picture.scene.frame, []
    if frame:
        edits = [picture.curve.x_of(frame.curve, at) for at, _ in frame.marks[-100:] if at <= frame.state.updates]
    layers = series.run_layers(_so_far(picture), edits, chart)
    paint(plot, layers)
    return layers
