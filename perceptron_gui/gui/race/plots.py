"""The contenders on the error curve and on the loss contours."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.gui.plotting.plot import SurfacePlot
from perceptron_gui.gui.plotting.time_plot import TimePlot
from perceptron_gui.session.racetrack import RaceFrame
from perceptron_gui.views import race
from perceptron_gui.views.series import CurveView


class RaceCurves(TimePlot):
    def __init__(self) -> None:
        super().__init__("Error curves of the race")

    def show_race(self, frame: RaceFrame, view: CurveView, *, steady: bool) -> None:
        self.show_chart(race.curves_chart(frame, view, steady=steady, right=frame.head))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(round(float(self.place_of(event.position())[0])))


class RaceContours(SurfacePlot):
    def __init__(self) -> None:
        super().__init__("Paths of the race over the loss")

    def show_paths(self, paths: dict[int, Floats]) -> None:
        self.show_layers(race.path_layers(paths, self.shown_rect))
