"""The data points: markers, or a density image if there are too many."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPainter, QPixmap

from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.gui.plotting.painter import View, blank_pixmap, marker_pixmap, paint
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Jobs, Latest
from perceptron_gui.session.sketching import near
from perceptron_gui.views import data_plot
from perceptron_gui.views.data_plot import MOST_MARKERS, Density, density
from perceptron_gui.views.layers import Layer
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.styles import class_marker

_CELL = 3  # the side of a cell of the density image, in pixels


def class_icon(code: int) -> QIcon:
    pixmap = blank_pixmap(QSize(32, 32), 1)
    shape = marker_pixmap(class_marker(code, 22)._replace(edge=None), theme.look._replace(zoom=1), 1)
    with QPainter(pixmap) as painter:
        painter.drawPixmap(16 - shape.width() // 2, 16 - shape.height() // 2, shape)
    return QIcon(pixmap)


@dataclass(frozen=True, eq=False)
class _Binned:
    """A density image, with the scene that it was computed from."""

    scene: Scene
    density: Density
    xy: tuple[Floats, Floats]  # of `density.rows`


class Points:
    """Draws the points into a cached pixmap, which is reused until the data, the view or the theme changes.

    Large data is binned into an image by a background job. The previous image is shown until the new one is ready.
    """

    def __init__(self, plot: Plot, jobs: Jobs | None = None) -> None:
        self._plot, self._job = plot, Latest(jobs) if jobs else None
        self._binned: _Binned | None = None
        self._requested: tuple[object, ...] = ()
        self._shown: tuple[Scene, Ints | None] | None = None  # with the ids of the test rows
        self._pixmap: QPixmap | None = None
        self._painted_for: tuple[object, ...] = ()
        plot.between[data_plot.POINTS_Z] = self._paint

    def show_points(self, scene: Scene, held_out: Ints | None) -> None:
        if self._binned and not (self._is_large(scene) and _same_plane(scene, self._binned.scene)):
            self._binned = None
        self._shown, self._painted_for = (scene, held_out), ()
        self._plot.viewport().update()
        self.rebin()

    def clear_density(self) -> None:
        self._binned = None

    @staticmethod
    def _is_large(scene: Scene) -> bool:
        return len(scene.xy[0]) > MOST_MARKERS

    def rebin(self) -> None:
        """Start computing a new density image, if one is needed. Call when the view has changed."""
        if not self._shown or not self._job or self._job.is_running or not self._is_large(scene := self._shown[0]):
            return
        rect, box = self._plot.shown_rect, self._plot.view.box
        size = max(1, int(box.width() / _CELL)), max(1, int(box.height() / _CELL))
        if (wanted := (scene, rect, size, theme.look)) != self._requested:
            self._requested = wanted
            work = partial(density, scene, rect, size, theme.shade)
            self._job.start(work, partial(self._receive_density, scene))

    def _receive_density(self, scene: Scene, found: Density) -> None:
        self._painted_for = ()
        if self._shown and _same_plane(scene, self._shown[0]):
            self._binned = _Binned(scene, found, (scene.xy[0][found.rows], scene.xy[1][found.rows]))
            self._plot.viewport().update()
        self.rebin()

    def near(self, place: Floats, reach: Floats) -> Ints:
        """The rows within `reach` of a place, nearest first. Large data is not scanned: only drawn rows are found."""
        assert self._shown
        scene = self._shown[0]
        if not self._is_large(scene):
            found = near(*scene.xy, place, reach)
            return found if scene.rows is None else scene.rows[found]
        rows = self._rows_added_since_binning(scene)
        if binned := self._binned:
            ids = binned.scene.data.ids[binned.density.rows[near(*binned.xy, place, reach)]]
            rows = np.concatenate([rows, scene.data.locate(ids)])
        return np.asarray(rows[near(scene.xy[0][rows], scene.xy[1][rows], place, reach)])

    def _rows_added_since_binning(self, scene: Scene) -> Ints:
        """The rows that the image does not include yet, which are drawn as markers over it."""
        ids = scene.data.ids
        first = np.searchsorted(ids, self._binned.scene.data.ids[-1], "right") if self._binned else len(ids)
        return np.arange(max(first, len(ids) - MOST_MARKERS), len(ids))

    def _paint(self, painter: QPainter, view: View) -> None:
        """Points that move in every frame would gain nothing by the pixmap, so it is made when they have held still."""
        if (view, theme.look) != self._painted_for:
            self._painted_for, self._pixmap = (view, theme.look), None
            return paint(painter, view, self._layers())
        if self._pixmap is None:
            self._pixmap = blank_pixmap(self._plot.viewport().size(), view.ratio)
            with QPainter(self._pixmap) as cached:
                paint(cached, view, self._layers())
        return painter.drawPixmap(0, 0, self._pixmap)

    def _layers(self) -> list[Layer]:
        if self._shown is None:
            return []
        (scene, held_out), binned = self._shown, self._binned
        if not self._is_large(scene):
            return data_plot.points(scene, np.arange(len(scene.xy[0])), held_out)
        added = data_plot.points(scene, self._rows_added_since_binning(scene), held_out)
        if binned is None:
            return added
        older = data_plot.crowd(binned.density) or data_plot.points(binned.scene, binned.density.rows, held_out)
        return older + added


def _same_plane(scene: Scene, other: Scene) -> bool:
    return scene.labels == other.labels and scene.plane.axes == other.plane.axes
