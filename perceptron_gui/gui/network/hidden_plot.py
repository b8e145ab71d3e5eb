"""The plot of a network's hidden space."""

from perceptron_gui.gui.plotting.items import Lines, Region, Strokes
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.views import styles
from perceptron_gui.views.network.hidden_space import MESH, HiddenSpace


class HiddenPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Hidden space", left=50)
        self.setMinimumHeight(170)
        self.space: HiddenSpace | None = None
        self._regions: dict[int, Region] = {}
        self._mesh = self.add(Lines(1, MESH))
        self._points = self.add(Strokes(2))
        self._boundary = self.add(Lines(3, styles.BOUNDARY))
        self.x_axis.has_grid = self.y_axis.has_grid = False  # it would be confused with the mesh

    def show_space(self, space: HiddenSpace) -> None:
        self.space = space
        self.name_axes(*space.labels)
        self.show_rect(space.rect)
        for code in space.shapes.regions.keys() - self._regions.keys():
            self._regions[code] = self.add(Region(-10, styles.class_colour(code)))
        for code, region in self._regions.items():
            region.show(space.shapes.regions.get(code, []))
        self._mesh.show(space.mesh)
        self._points.show({style: (places, style) for style, places in space.groups})
        self._boundary.show(space.shapes.lines)
