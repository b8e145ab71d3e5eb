"""Two weights that the user chooses, and the loss over them. A run or a race draws its paths on top."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.jit.loops import is_compiling
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import shorten
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.threads.jobs import Jobs, Latest
from perceptron_gui.gui.widgets.basic import Choice, framed, label, row
from perceptron_gui.session.project import with_axis
from perceptron_gui.views.layers import Axis
from perceptron_gui.views.weights.paths import Pair
from perceptron_gui.views.weights.surface import Surface, surface

_SURFACE_INTERVAL = 0.5  # seconds between loss surfaces in a moving race


class SurfacePlot(Plot):
    surface: Surface | None = None
    problem: Problem | None = None  # whose loss it is

    def show_surface(self, problem: Problem | None, found: Surface | None) -> None:
        self.problem, self.surface = problem, found
        self.show_layers(found.layers if found else [], "surface")


class WeightPlane:
    """A card lays out its `choices` and its `plot`."""

    def __init__(self, name: str, jobs: Jobs, refresh: Callable[[], object]) -> None:
        """`refresh` is called when the user has chosen an axis, and when a surface has arrived."""
        self._refresh, self._job = refresh, Latest(jobs)
        self.pair, self.names = (0, 1), dict[int, str]()
        self.range: Rect | None = None  # of the axes; None has it found anew
        self._asked: tuple[object, ...] = ()  # the inputs of the last surface that was asked for
        self._next_surface = 0.0
        self.plot = SurfacePlot(name, left=54, grid="")
        self.across, self.up = (
            Choice(f"{way} weight", f"The weight on the {way.lower()} axis.", partial(self._choose, which), "small")
            for which, way in enumerate(("Horizontal", "Vertical"))
        )
        self.choices = framed(row((self.up, 1), label("against", "muted"), (self.across, 1)))

    def offer(self, names: dict[int, str], usual: Pair) -> None:
        """The weights that can be axes, by index. The user's pair is kept for as long as these are the same."""
        if names != self.names:
            self.names = names
            self.set_pair(usual)

    def set_pair(self, pair: Pair) -> None:
        """Start with an empty plot."""
        self.pair, self.range, self._asked = pair, None, ()
        self._job.cancel()
        for choice, at in zip((self.across, self.up), pair, strict=True):
            choice.offer({each: shorten(name, 30) for each, name in self.names.items()}, at)
        self.plot.show_axes(*(Axis(self.names[at]) for at in pair))
        self.plot.show_surface(None, None)

    def _choose(self, which: int, weight: int) -> None:
        self.set_pair(with_axis(self.pair, which, weight))
        self._refresh()

    def fit(self, view_rect: Callable[[float, Rect | None], Rect]) -> Rect:
        """`view_rect` gives the range of the axes from the plot's shape and their range so far."""
        box = self.plot.view.box
        self.range = view_rect(box.width() / max(box.height(), 1), self.range)
        self.plot.show_rect(self.range)
        return self.range

    def show_loss(self, problem: Problem, held: Floats, *, is_racing: bool = False) -> None:
        """Start a job for the surface if its inputs changed. The weights that are not on an axis are `held`."""
        wanted = self.range, problem.train, np.delete(held.ravel(), self.pair).tobytes()
        if self.range is None or wanted == self._asked:
            return
        if is_racing:  # a surface takes time from the contenders and, in plain Python, would hold up the compiler
            too_soon = time.perf_counter() < self._next_surface and wanted[:1] == self._asked[:1]
            if self._job.is_running or too_soon or (self.plot.surface and is_compiling()):
                return
        elif self._job.is_running and wanted[:2] == self._asked[:2]:
            return
        self._asked = wanted
        self._job.start(partial(surface, problem, held, self.pair, self.range), partial(self._take, problem))

    def _take(self, problem: Problem, found: Surface) -> None:
        self._next_surface = time.perf_counter() + _SURFACE_INTERVAL
        self.plot.show_surface(problem, found)
        if self.plot.isVisible():
            self._refresh()
