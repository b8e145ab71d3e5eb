"""The contenders on the error curve and on the loss contours."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.gui.plotting.items import NOWHERE, Curve, Image, Lines, Marks
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.plotting.time_plot import TimePlot
from perceptron_gui.session.racetrack import RaceFrame
from perceptron_gui.views import race, styles
from perceptron_gui.views.series import CurveView
from perceptron_gui.views.weights.surface import Surface


class Traces:
    """A line on `plot` for each contender, with its marker at the end."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.lines = [plot.add(Curve(1, style)) for style in styles.CONTENDER_LINES]
        self._heads = [plot.add(Marks(2, style)) for style in styles.CONTENDER_MARKERS]

    def show(self, lines: dict[int, Floats]) -> None:
        # A diverging line is clipped some way outside the view, because Qt draws huge coordinates wrongly.
        rect = np.array(self._plot.shown_rect).reshape(2, 2)
        reach = 20 * (rect[:, 1] - rect[:, 0])
        low, high = rect[:, 0] - reach, rect[:, 1] + reach
        for at, (item, head) in enumerate(zip(self.lines, self._heads, strict=True)):
            item.show(lines[at].clip(low, high) if at in lines else NOWHERE)
            head.show(item.content[-1:])


class RaceCurves(TimePlot):
    def __init__(self) -> None:
        super().__init__("Error curves of the race")
        self.traces = Traces(self)

    def show_race(self, frame: RaceFrame, view: CurveView, *, steady: bool) -> None:
        lines = {at: xy for at, xy in enumerate(race.curves(frame, view)) if xy}
        extent = view.extent(list(lines.values()), [], diverged=True)
        self.fit(extent, max(extent.right, frame.head), log=view.log, steady=steady)
        self.name_axes(*view.labels)
        self.traces.show(
            {
                at: np.column_stack([x, np.log10(np.maximum(y, extent.floor)) if view.log else y])
                for at, (x, y) in lines.items()
            }
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(round(float(self.place_of(event.position())[0])))


class RaceContours(Plot):
    def __init__(self) -> None:
        super().__init__("Paths of the race over the loss", left=54)
        self.x_axis.has_grid = self.y_axis.has_grid = False
        self.traces = Traces(self)
        self._image, self._contours = self.add(Image(-2)), self.add(Lines(-1, styles.CONTOUR))
        self.surface: Surface | None = None

    def show_surface(self, surface: Surface | None) -> None:
        self.surface = surface
        self._contours.show(surface.contours if surface else [])
        self._image.show((surface.rect, surface.image) if surface else ())
