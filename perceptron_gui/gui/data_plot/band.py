"""The margin band on the data plot, and the rings around the points within it."""

from PySide6.QtGui import QPainter, QPainterPath

from perceptron_gui.gui.plotting.items import Item, Lines, Marks, View, polygon
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.views import band, styles
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.scene import Scene


class _Bands(Item):
    """Content: a list of `Band`s."""

    def paint(self, painter: QPainter, view: View) -> None:
        for each in self.content:
            path = QPainterPath()
            for ring in each.rings:
                path.addPolygon(polygon(view.pixels(ring)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # not needed: the edges hide the steps
            painter.fillPath(path, theme.colour(each.colour, styles.BAND_ALPHA))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edges = Lines(self.z, styles.BAND_EDGE._replace(colour=each.colour))
            edges.show(each.edges)
            edges.paint(painter, view)


class BandOverlay:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.bands = plot.add(_Bands(1))
        self.rings = plot.add(Marks(18, styles.margin_ring(0)))

    def draw(self, scene: Scene, extras: Extras) -> list[tuple[str, str, str]]:
        """Update both items, and return the legend for those that are visible."""
        self.bands.show(band.bands(scene, extras, self._plot.shown_rect))
        self.rings.mark = styles.margin_ring(len(scene.data))
        self.rings.show(band.ringed(scene, extras))
        legend = []
        if any(each.edges for each in self.bands.content):
            legend.append(("─", styles.BAND_EDGE.colour, band.EDGE_NAME))
        if len(self.rings.content):
            legend.append(("◯", theme.INK, band.RING_NAME))
        return legend
