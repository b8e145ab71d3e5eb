"""The data points: markers, or a density image if there are too many."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.gui.plotting.items import Item, View, marker_pixmap, paint_image, paint_marks
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Job, Jobs
from perceptron_gui.session.sketching import near
from perceptron_gui.views.density import MOST_MARKERS, Density, density
from perceptron_gui.views.markers import marker_groups
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.styles import class_colour, class_marker

_CELL = 3  # the side of a cell of the density image, in pixels


def class_icon(code: int) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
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


class Points(Item):
    """Draws the points into a cached layer, which is reused until the data, the view or the theme changes.

    Large data is binned into an image by a background job. The previous image is shown until the new one is ready.
    """

    def __init__(self, plot: Plot, jobs: Jobs | None = None) -> None:
        super().__init__(10)
        self._plot, self._jobs = plot, jobs
        self._job: Job | None = None
        self._binned: _Binned | None = None
        self._requested: tuple[object, ...] = ()
        self._layer, self._layer_key = QPixmap(), tuple[object, ...]()
        plot.add(self)

    def show_points(self, scene: Scene, held_out: Ints | None) -> None:
        if self._binned and not (self._is_large(scene) and _same_plane(scene, self._binned.scene)):
            self._binned = None
        self._layer_key = ()
        self.show((scene, held_out))
        self.rebin()

    def clear_density(self) -> None:
        self._binned = None

    @staticmethod
    def _is_large(scene: Scene) -> bool:
        return len(scene.xy[0]) > MOST_MARKERS

    def rebin(self) -> None:
        """Start computing a new density image, if one is needed. Call when the view has changed."""
        if not self.content or self._job or not self._jobs or not self._is_large(scene := self.content[0]):
            return
        rect, box, _ = self._plot.view
        size = max(1, int(box.width() / _CELL)), max(1, int(box.height() / _CELL))
        if (wanted := (scene, rect, size, theme.look)) != self._requested:
            self._requested = wanted
            colours = np.array(
                [theme.colour(class_colour(code)).getRgb() for code in range(len(scene.data.names) or 1)]
            )
            work = partial(density, scene.xy[0], scene.xy[1], scene.data.values, colours[:, :3], rect, size)
            self._job = self._jobs.start(work, partial(self._receive_density, scene))

    def _receive_density(self, scene: Scene, found: Density) -> None:
        self._job, self._layer_key = None, ()
        if _same_plane(scene, self.content[0]):
            self._binned = _Binned(scene, found, (scene.xy[0][found.rows], scene.xy[1][found.rows]))
            self.changed()
        self.rebin()

    def near(self, place: Floats, reach: Floats) -> Ints:
        """The rows within `reach` of a place, nearest first. Large data is not scanned: only drawn rows are found."""
        scene: Scene = self.content[0]
        if not self._is_large(scene):
            found = near(*scene.xy, place, reach)
            return found if scene.rows is None else scene.rows[found]
        rows = self._rows_added_since_binning()
        if binned := self._binned:
            ids = binned.scene.data.ids[binned.density.rows[near(*binned.xy, place, reach)]]
            rows = np.concatenate([rows, scene.data.locate(ids)])
        return np.asarray(rows[near(scene.xy[0][rows], scene.xy[1][rows], place, reach)])

    def _rows_added_since_binning(self) -> Ints:
        """The rows that the image does not include yet, which are drawn as markers over it."""
        ids = self.content[0].data.ids
        first = np.searchsorted(ids, self._binned.scene.data.ids[-1], "right") if self._binned else len(ids)
        return np.arange(max(first, len(ids) - MOST_MARKERS), len(ids))

    def paint(self, painter: QPainter, view: View) -> None:
        if (view, theme.look) != self._layer_key:
            self._layer_key, self._layer = (view, theme.look), QPixmap(self._plot.viewport().size() * view.ratio)
            self._layer.setDevicePixelRatio(view.ratio)
            self._layer.fill(Qt.GlobalColor.transparent)
            with QPainter(self._layer) as layer:
                self._draw(layer, view)
        painter.drawPixmap(0, 0, self._layer)

    def _draw(self, painter: QPainter, view: View) -> None:
        (scene, held_out), binned = self.content, self._binned
        if not self._is_large(scene):
            return _draw_markers(painter, view, scene, np.arange(len(scene.xy[0])), held_out)
        if binned and binned.density.image is not None:
            paint_image(painter, view, binned.density.rect, binned.density.image, smooth=False)
        elif binned:
            _draw_markers(painter, view, binned.scene, binned.density.rows, held_out)
        return _draw_markers(painter, view, scene, self._rows_added_since_binning(), held_out)


def _same_plane(scene: Scene, other: Scene) -> bool:
    return scene.labels == other.labels and scene.plane.axes == other.plane.axes


def _draw_markers(painter: QPainter, view: View, scene: Scene, shown: Ints, held_out: Ints | None) -> None:
    for style, places in marker_groups(scene, shown, held_out):
        paint_marks(painter, view, places, style)
