"""A race as a still figure or a GIF. All of its plots share one legend."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import InputError, Progress, count, shorten, silent
from perceptron_gui.figures import animation, plots
from perceptron_gui.figures.painter import entries, paint, paint_chart, paint_with_legend
from perceptron_gui.figures.picture import Page, Picture
from perceptron_gui.figures.style import add_legend, characters_across, fix_layout, new_figure, scale
from perceptron_gui.session.racetrack import RaceFrame, Racetrack
from perceptron_gui.views import data_plot, race
from perceptron_gui.views.layers import Axis, Chart, Layer
from perceptron_gui.views.weights.paths import default_pair
from perceptron_gui.views.weights.surface import Surface, surface

Moving = Callable[[RaceFrame], Sequence[Layer]]  # the layers of a plot that change from one moment to the next


def render(picture: Picture, page: Page, suffix: str, progress: Progress = silent) -> bytes:
    """The bytes of the picture's race, in the format that `suffix` names. Call inside `styled`."""
    last = picture.race
    assert last
    if obstacle := picture.obstacle(page.kind):
        raise InputError(obstacle)
    if suffix == ".gif" and not last.moment:
        raise InputError(animation.NO_UPDATES)
    kinds = {"both": ["data", "error"], "race": ["data", "error", "weights"][: 3 if last.on_contours else 2]}
    shown = kinds.get(page.kind, [page.kind])
    figure, axes = new_figure(page, suffix, [1] * len(shown))
    movers = {plot: _PLOTS[kind](plot, picture, last, progress) for kind, plot in zip(shown, axes, strict=True)}
    _legend(figure, last)
    title = figure.suptitle(f"{last.race.title}, after {count(last.moment, last.unit)}", fontsize="medium")
    fix_layout(figure)
    if suffix != ".gif":
        for plot, moving in movers.items():
            paint(plot, moving(last))
        return figure.as_bytes(suffix)
    title.set(text="")
    backdrop = animation.Backdrop(figure)

    def image_at(frame: RaceFrame) -> Image.Image:
        title.set(text=f"{last.race.title}: {last.unit} {frame.moment:,} of {last.moment:,}")
        return backdrop.under({plot: moving(frame) for plot, moving in movers.items()}, title)

    return animation.as_gif(map(image_at, _replayed(last, page, progress)), _palette(image_at(last)), page.seconds)


def _replayed(last: RaceFrame, page: Page, progress: Progress) -> Iterator[RaceFrame]:
    """The race is run again for its moments."""
    track = Racetrack(last.race, [each.contender for each in last.standings])
    moments = animation.updates_to_show(0, last.moment, page.seconds)
    for at, moment in enumerate(moments[:-1]):
        track.go_to(moment, lambda _: progress(at / len(moments)))  # noqa: B023  (it is called at once)
        yield track.frame()
    yield last


def _palette(last: Image.Image) -> Image.Image:
    """The usual palette, with the shades of the loss surface, which would otherwise come out in coloured bands."""
    shades = Surface(Rect(0, 1, 0, 1), np.linspace(0, 1, 40)[None], [], 0).image[0].astype(float)
    on_white = 255 + shades[:, 3:] / 255 * (shades[:, :3] - 255)
    return animation.palette_for(last, 0, on_white.round().astype(int).tolist())


def _data(plot: Axes, picture: Picture, last: RaceFrame, progress: Progress) -> Moving:
    scene = replace(picture.scene, frame=last.start if last.shares_test_rows else None)
    plots.set_data_axes(plot, picture)
    paint_with_legend(plot, plots.points(replace(picture, scene=scene)))
    if scene.plane.hidden:
        caption = f"The lines are slices, with {count(scene.plane.hidden, 'other feature')} held at the mean."
        plot.set_title(textwrap.fill(caption, characters_across(plot)), fontsize="small")
    return lambda frame: data_plot.lanes(scene, tuple(each.model for each in frame.standings), picture.rect)


def _error(plot: Axes, picture: Picture, last: RaceFrame, progress: Progress) -> Moving:
    chart = race.curves_chart(last, picture.curve)
    plots.set_time_axes(plot, chart)
    return lambda frame: race.curves_chart(frame, picture.curve, within=chart).layers


def _weights(plot: Axes, picture: Picture, last: RaceFrame, progress: Progress) -> Moving:
    assert last.start
    pair, names = picture.pair or default_pair(last.start), last.start.problem.weight_names("bias")
    contours = race.Contours.of(last, pair)
    rect = contours.view_rect(1)
    x, y = (Axis(shorten(names[at])) for at in pair)
    paint_chart(plot, Chart(rect, x, y, surface(contours.problem, contours.held, pair, rect, progress).layers))
    plot.set_title(textwrap.fill(contours.caption, characters_across(plot)), fontsize="small")
    plot.grid(False)
    return lambda frame: race.path_layers(race.Contours.of(frame, pair), rect)


_PLOTS = {"data": _data, "error": _error, "weights": _weights}


def _legend(figure: Figure, frame: RaceFrame) -> None:
    keys, labels = zip(*entries(race.keys(frame)), strict=True)
    room = int(16 / scale() * figure.get_figwidth())  # characters
    columns = next((n for n in range(len(labels), 1, -1) if _width(labels, n) <= room), 1)
    add_legend(figure, keys, labels, loc="outside lower center", ncols=columns, fontsize="small")


def _width(labels: Sequence[str], columns: int) -> int:
    """In characters, counting each column's key and gap as nine."""
    return sum(9 + int(part.max()) for part in np.array_split(list(map(len, labels)), columns))
