"""The student's line and ours, over the points."""

import numpy as np

from perceptron_gui.core.geometry.boundaries import Plane
from perceptron_gui.core.support.text import count
from perceptron_gui.gui.data_plot.points import Points
from perceptron_gui.gui.plotting.items import Lines, Marks
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import coloured
from perceptron_gui.homework.report import Comparison
from perceptron_gui.views import styles
from perceptron_gui.views.scene import Scene


class TwoLines(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__("Your line and ours", left=44)
        self.setMinimumSize(300, 220)
        self._context = context
        self._points = Points(self, context.jobs)
        self.ours = self.add(Lines(20, styles.BOUNDARY))
        self.theirs = self.add(Lines(21, styles.BOUNDARY._replace(colour=theme.WRONG, dash=styles.Dash.DASHED)))
        self._visited = self.add(Marks(23, styles.UPDATED_POINT))

    def compare(self, comparison: Comparison | None) -> str:
        """Draw the points and any lines. Returns the legend, as rich text."""
        project = self._context.document.project
        scene = Scene(project.data, Plane.through(project.data, project.axes))
        rect = scene.bounds()
        self.show_rect(rect)
        self.name_axes(*scene.labels)
        self.mark_axes(*scene.scales)
        self._points.show_points(scene, None)
        working = comparison.working if comparison else None
        self._visited.show(scene.places(working.rows) if working and len(working.rows) == 1 else ())
        models = (comparison.their_model, comparison.our_model) if comparison else (None, None)
        legend = []
        for item, model, name in zip((self.theirs, self.ours), models, ("╌ yours", "━ ours"), strict=True):
            with np.errstate(all="ignore"):
                item.show(scene.outline(model, rect))
            if model:
                legend.append(coloured(name if item.content else f"{name} (not in view)", item.style.colour))
        if legend and scene.plane.hidden:
            legend.append(coloured(f"{count(scene.plane.hidden, 'other feature')} at the mean", theme.MUTED))
        return " &nbsp; ".join(legend)
