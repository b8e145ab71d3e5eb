"""The plot of a network's hidden space."""

from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.views.network.hidden_space import HiddenSpace


class HiddenPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Hidden space", left=50, grid="")  # a grid would be confused with the mesh
        self.setMinimumHeight(170)
        self.space: HiddenSpace | None = None

    def show_space(self, space: HiddenSpace) -> None:
        self.space = space
        self.show_chart(space.chart)
