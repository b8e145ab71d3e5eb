"""The cases of `window.plot_items`: our painter and pyqtgraph's items, drawing the same moving content.

Each part of a plot, such as `boundary`, adds itself to both plots and returns two functions that prepare its next frame
from a random generator: ours, and pyqtgraph's. pyqtgraph gets its fastest settings: cached axes, cached static points,
and lines drawn as segments.
"""

import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsItem

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.gui.data_plot.points import Points
from perceptron_gui.gui.plotting import painter
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.views import styles
from perceptron_gui.views.layers import Area, Form, Image, Lines, Marks
from perceptron_gui.views.scene import Scene
from tests.benchmarks.measuring import noisy

DATA_PLOT, ERROR_PLOT = (770, 680), (350, 170)  # their sizes in a window of 1440 x 900
RECT = Rect(-4, 4, -4, 4)
CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache


def plots(size):
    ours, stock = Plot("Ours"), pg.PlotWidget(background="w")
    ours.show_rect(RECT)
    stock.setRange(xRange=RECT[:2], yRange=RECT[2:], padding=0)
    stock.showGrid(True, True, 0.1)
    for side in ("left", "bottom"):
        stock.getAxis(side).setCacheMode(CACHED)
    for plot in (ours, stock):
        plot.resize(*size)
    return ours, stock


def stock_curve(plot, style, **options):
    pen = pg.mkPen(theme.colour(style.colour, style.alpha), width=style.width)
    curve = pg.PlotCurveItem(**{"pen": pen, "antialias": True, "skipFiniteCheck": True, **options})
    curve.setSegmentedLineMode("on")
    plot.addItem(curve, ignoreBounds=True)
    return curve


def stock_scatter(plot, style):
    symbol, stretch = painter.SYMBOLS[style.shape]
    pen, brush = pg.mkPen(style.edge, width=style.edge_width), pg.mkBrush(style.fill)
    scatter = pg.ScatterPlotItem(symbol=symbol, size=style.size * stretch, pen=pen, brush=brush)
    plot.addItem(scatter, ignoreBounds=True)
    return scatter


def boundary(ours, stock):
    def ends(random):
        return np.column_stack([[-4, 4], random.uniform(-4, 4, 2)])

    curve = stock_curve(stock, styles.BOUNDARY)
    return (
        lambda random: ours.show_layers([Lines([ends(random)], styles.BOUNDARY, z=20)], "boundary"),
        lambda random: curve.setData(*ends(random).T),
    )


def points(ours, stock, rows):
    """They stay where they are, so there is nothing to prepare for a frame."""
    data = as_dataset(*noisy(rows, 2)[:2], None, "perceptron")
    Points(ours).show_points(Scene(data, Plane.through(data, (0, 1))), None)
    for code in (0, 1):
        scatter = stock_scatter(stock, styles.class_marker(code, styles.point_sizes(rows)[0]))
        scatter.setData(pos=data.X[data.values == code])
        scatter.setCacheMode(CACHED)
    return lambda random: None, lambda random: None


def rings(ours, stock, count, rows):
    style = styles.misclassified_ring(rows)
    scatter = stock_scatter(stock, style)
    return (
        lambda random: ours.show_layers([Marks(random.normal(size=(count, 2)), style, z=19)], "rings"),
        lambda random: scatter.setData(pos=random.normal(size=(count, 2))),
    )


def regions(ours, stock):
    edges = (-4, 4)
    colours = [styles.class_colour(code) for code in (0, 1)]
    stock_halves = [
        stock_curve(stock, styles.BOUNDARY, pen=None, antialias=False, fillLevel=edge, brush=theme.tint(colour))
        for edge, colour in zip(edges, colours, strict=True)
    ]

    def show_ours(random):
        left, right = random.uniform(-4, 4, 2)
        halves = [np.array([[-4, left], [4, right], [4, edge], [-4, edge]]) for edge in edges]
        ours.show_layers(
            [Area([half], colour, is_ground=True, z=-10) for half, colour in zip(halves, colours, strict=True)]
        )

    def show_stock(random):
        heights = random.uniform(-4, 4, 2)
        for half in stock_halves:
            half.setData(np.array([-4.0, 4.0]), heights)

    return show_ours, show_stock


def residuals(ours, stock):
    def segments(random):
        return np.stack([np.repeat(random.normal(size=(200, 1)), 2, axis=1), random.normal(size=(200, 2))], axis=2)

    curve = stock_curve(stock, styles.RESIDUAL, antialias=False)
    return (
        lambda random: ours.show_layers([Lines(segments(random), styles.RESIDUAL, Form.HAIRS)]),
        lambda random: curve.setData(*segments(random).reshape(-1, 2).T, connect="pairs"),
    )


def shading(ours, stock):
    def rgba(random):
        return random.integers(0, 70, (96, 96, 4), np.uint8)

    image = pg.ImageItem(axisOrder="row-major")
    stock.addItem(image, ignoreBounds=True)
    stock.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    return (
        lambda random: ours.show_layers([Image(RECT, rgba(random), z=-10)]),
        lambda random: image.setImage(rgba(random), autoLevels=False, rect=QRectF(-4, -4, 8, 8)),
    )


def error_curve(ours, stock):
    def line(random):
        return np.column_stack([np.linspace(-4, 4, 400), random.normal(size=400)])

    style = styles.CURVES["train"]
    curve = stock_curve(stock, style._replace(width=1))  # ours is thin too
    return lambda random: ours.show_layers([Lines([line(random)], style, Form.TRACE)]), lambda random: curve.setData(
        *line(random).T
    )


def line_and_points(rows):
    return lambda *both: [points(*both, rows), boundary(*both)]


def whole_plot(rows, misclassified):
    return lambda *both: [regions(*both), points(*both, rows), rings(*both, misclassified, rows), boundary(*both)]


CASES = {
    "a line over 200 points": (DATA_PLOT, line_and_points(200)),
    "a line over 6,000 points": (DATA_PLOT, line_and_points(6000)),
    "two regions": (DATA_PLOT, lambda *both: [regions(*both)]),
    "2,000 rings": (DATA_PLOT, lambda *both: [rings(*both, 2000, 100_000)]),
    "200 residuals": (DATA_PLOT, lambda *both: [residuals(*both)]),
    "shading": (DATA_PLOT, lambda *both: [shading(*both)]),
    "a noisy error curve": (ERROR_PLOT, lambda *both: [error_curve(*both)]),
    "the whole data plot, 200 points": (DATA_PLOT, whole_plot(200, 30)),
    "the whole data plot, 6,000 points": (DATA_PLOT, whole_plot(6000, 1000)),
}


def seconds_per_frame(size, build, rounds=5, frames=20):
    """The median time to update and paint a frame: ours, and pyqtgraph's. They take turns at the same frames."""
    both = plots(size)
    updates = list(zip(*build(*both), strict=True))
    times = [], []
    for seed in range(rounds):
        for plot, own_updates, own_times in zip(both, updates, times, strict=True):
            plot.show()
            QTest.qWaitForWindowExposed(plot)
            random, painted = np.random.default_rng(seed), PaintCounter(plot)
            for _ in range(frames):
                before, began = painted.count, time.perf_counter()
                for update in own_updates:
                    update(random)
                while painted.count == before:
                    assert time.perf_counter() < began + 10, "the plot was never painted"
                    QApplication.processEvents()
                own_times.append(time.perf_counter() - began)
            plot.hide()
    for plot in both:
        plot.deleteLater()
    return [float(np.median(each)) for each in times]


class PaintCounter(QObject):
    def __init__(self, plot):
        super().__init__(plot)
        self.count = 0
        plot.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.count += 1
        return False
