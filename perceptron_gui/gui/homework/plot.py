"""The student's line and ours, over the points."""

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.geometry.boundaries import Plane
from perceptron_gui.core.support.text import count
from perceptron_gui.gui.data_plot.points import Points
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.threads.jobs import Jobs
from perceptron_gui.homework.report import Comparison
from perceptron_gui.views import data_plot
from perceptron_gui.views.layers import legend
from perceptron_gui.views.scene import Scene


class TwoLines(Plot):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__("Your line and ours", left=44)
        self.setMinimumSize(300, 220)
        self._points, self.key = Points(self, jobs), Legend()

    def compare(self, comparison: Comparison | None, data: Dataset, axes: tuple[int, int]) -> str:
        """Draw the points and any lines. Returns a note if those are slices."""
        scene, working = Scene(data, Plane.through(data, axes)), comparison.working if comparison else None
        theirs, ours = (comparison.their_model, comparison.our_model) if comparison else (None, None)
        self.show_chart(data_plot.compared(scene, theirs, ours, working.rows if working else None))
        self._points.show_points(scene, None)
        lines = legend(self.layers)
        self.key.show_keys(lines)
        return f"With {count(scene.plane.hidden, 'other feature')} at the mean." if lines and scene.plane.hidden else ""
