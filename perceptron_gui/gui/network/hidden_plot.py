"""The plot of a network's hidden space."""

from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.views.network.hidden_space import HiddenSpace


class HiddenPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Hidden space", left=50)
        self.setMinimumHeight(170)
        self.space: HiddenSpace | None = None
        self.x_axis.has_grid = self.y_axis.has_grid = False  # it would be confused with the mesh

    def show_space(self, space: HiddenSpace) -> None:
        self.space = space
        self.show_chart(space.chart)
