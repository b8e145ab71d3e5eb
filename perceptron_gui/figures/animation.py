"""A run as a GIF.

Drawing a whole figure for every frame would be slow, so the axes, labels and legend are drawn once and reused.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageColor

from perceptron_gui.core.support import InputError, Progress, silent
from perceptron_gui.core.timeline.history import frozen_copy
from perceptron_gui.core.timeline.run import Run, is_large
from perceptron_gui.figures import network, plots
from perceptron_gui.figures.painter import paint, paint_legend
from perceptron_gui.figures.picture import OF_NETWORKS, Page, Picture
from perceptron_gui.figures.style import blank, fix_layout
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import Framer
from perceptron_gui.views.layers import Layer, legend
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.styles import ACCENT, CLASS_COLOURS, INK, MUTED, PIN_COLOURS, REGION_OPACITY, WRONG

NO_UPDATES = "There are no updates to animate yet. Press Train first."
_FRAMES_PER_SECOND, _MOST_FRAMES = 12.5, 300
_LAST_FRAME_SHARE = 0.12  # the share of the animation's length for which the last frame is shown


def updates_to_show(first: int, last: int, seconds: float) -> list[int]:
    """The number of the update in each frame.

    If they do not all fit, early updates are favoured, because the weights change most then.
    """
    frames = min(last - first + 1, round(_FRAMES_PER_SECOND * seconds), _MOST_FRAMES)
    skipped = (last - first + 1 - frames) * np.linspace(0, 1, frames) ** 3
    return [*(first + at + int(skip) for at, skip in enumerate(skipped[:-1])), last]


def render(picture: Picture, page: Page, progress: Progress = silent) -> bytes:
    """The bytes of a GIF that runs from the first update to the one in the picture. Call inside `styled`."""
    last = picture.scene.frame
    if last is None or last.state.updates == last.first_update:
        raise InputError(NO_UPDATES)
    updates = updates_to_show(last.first_update, last.state.updates, page.seconds)
    frames = _replayed(last, updates, progress)
    early = list(islice(frames, 3))
    is_network = page.kind in OF_NETWORKS
    draw = _network_painter(picture, page, last) if is_network else _Painter(picture, page, [last, *early]).paint
    return as_gif(map(draw, chain(early, frames)), palette_for(draw(last), len(last.data.names)), page.seconds)


def _image_of(canvas: FigureCanvasAgg) -> Image.Image:
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]


class Backdrop:
    """A figure's fixed parts, drawn once. Each frame's moving parts go over a copy of them."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._canvas = figure, FigureCanvasAgg(figure)
        self._canvas.draw()  # type: ignore[no-untyped-call]
        self._fixed = self._canvas.copy_from_bbox(figure.bbox)  # type: ignore[no-untyped-call]

    def under(self, moving: Mapping[Axes, Sequence[Layer]], title: Artist) -> Image.Image:
        self._canvas.restore_region(self._fixed)  # type: ignore[no-untyped-call]
        self._figure.draw_artist(title)
        for plot, layers in moving.items():
            for artist in sorted(paint(plot, layers), key=Artist.get_zorder):
                self._figure.draw_artist(artist)
                artist.remove()
        return _image_of(self._canvas)


def as_gif(frames: Iterable[Image.Image], palette: Image.Image, seconds: float) -> bytes:
    images = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    # A GIF counts in hundredths of a second.
    held = max(_LAST_FRAME_SHARE, 1 / len(images))
    starts = np.linspace(0, 100 * seconds * (1 - held), len(images))
    durations = 10 * np.diff(np.append(starts, 100 * seconds).round())
    gif = io.BytesIO()
    first, *rest = images
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations.tolist(), loop=0, optimize=False)
    return gif.getvalue()


def palette_for(last: Image.Image, classes: int, exact: Sequence[list[int]] = ()) -> Image.Image:
    """One palette for all frames, made from the last frame.

    Shades of every plot colour are first pasted into it, because earlier frames may use colours that it lacks.
    """
    shares = np.linspace(0, 1, 12)[:, None, None]
    inks = np.array([ImageColor.getrgb(ink) for ink in (INK, MUTED, ACCENT, WRONG, *PIN_COLOURS, *CLASS_COLOURS)])
    last.paste(Image.fromarray((255 + shares * (inks - 255)).astype(np.uint8)))
    palette = last.quantize(255 - len(CLASS_COLOURS) - len(exact), Image.Quantize.MAXCOVERAGE)
    regions = (255 + REGION_OPACITY * (inks[-len(CLASS_COLOURS) :][:classes] - 255)).round().astype(int)
    # Large areas get their own tint.
    colours = np.vstack([np.reshape(palette.getpalette() or [], (-1, 3)), regions, *exact])
    for tint in regions:  # Pillow matches colours roughly, and would take a near one in its place
        colours[np.abs(colours - tint).max(axis=1) <= 8] = tint
    colours[colours.min(axis=1) >= 248] = 255  # keep the background pure white
    palette.putpalette(colours.ravel().tolist())
    return palette


def _replayed(last: Frame, updates: list[int], progress: Progress) -> Iterator[Frame]:
    """Train again from the recorded start, and yield a frame at each of these updates."""
    run = Run.recorded(frozen_copy(last.stretches), last.curve)
    framer = Framer(run)
    for at, update in enumerate(updates[:-1]):
        run.approach(update)
        progress(at / len(updates))
        while run.state.updates < update:
            progress(at / len(updates))
            run.advance(updates=update - run.state.updates)
        one_by_one = updates[-1] - updates[0] < len(updates) and not is_large(run.problem)
        yield framer.frame(detailed=one_by_one, quick=True)
    yield last


def _network_painter(picture: Picture, page: Page, last: Frame) -> Callable[[Frame], Image.Image]:
    """Draws each frame afresh, since nearly everything in it moves."""
    figure, (plot,) = blank(picture, page, ".gif")
    canvas = FigureCanvasAgg(figure)

    def draw(frame: Frame) -> None:
        if frame.model:  # otherwise the last weights that could be drawn stay
            scene = replace(picture.scene, data=frame.data, frame=frame)
            plot.clear()
            heading = f"update {frame.state.updates:,} of {last.state.updates:,}"
            network.draw(plot, replace(picture, scene=scene), page.kind, heading)

    def image_at(frame: Frame) -> Image.Image:
        draw(frame)
        canvas.draw()  # type: ignore[no-untyped-call]
        return _image_of(canvas)

    draw(last)
    fix_layout(figure)
    return image_at


class _Painter:
    def __init__(self, picture: Picture, page: Page, samples: list[Frame]) -> None:
        """The legend and the room for the title suit all of `samples`, of which the first is the run's last frame."""
        self._picture, self._total = picture, samples[0].state.updates
        figure, self._plots = blank(picture, page, ".gif")
        self._data = self._plots[0] if page.kind != "error" else None
        self._error = self._plots[-1] if page.kind != "data" else None
        self._points_of: object = None
        if plot := self._error:
            self._chart = plots.pinned_curves(plot, picture)
            paint(plot, self._chart.layers)
            paint_legend(plot, [*plots.curve_layers(picture, self._chart), *self._chart.layers])
        if plot := self._data:
            plots.set_data_axes(plot, picture)
            self._points, keys, titles = plots.points(picture), dict[str, Layer](), []
            for frame in samples:
                keys |= {each.name: each for each in legend(plots.data_layers(plot, self._at(frame), "update"))}
                titles.append(plot.get_title())
            plot.set_title(max(titles, key=lambda title: title.count("\n")))
            paint_legend(plot, [*self._points, *keys.values()])
        fix_layout(figure)
        self._plots[0].set_title("")
        self._backdrop = Backdrop(figure)

    def _at(self, frame: Frame) -> Picture:
        whole = self._picture.scene
        scene = Scene(frame.data, whole.plane, frame, whole.by_score and frame.model is not None)
        same_training_rows = whole.frame is not None and frame.problem.train is whole.frame.problem.train
        extras = self._picture.extras if same_training_rows else replace(self._picture.extras, diagnosis=None)
        return replace(self._picture, scene=scene, extras=extras)

    def paint(self, frame: Frame) -> Image.Image:
        picture, moving = self._at(frame), {}
        if plot := self._data:
            # Points move in the score view and change size with a kernel. Otherwise only an edit changes them.
            points_of = frame if picture.scene.by_score or not frame.problem.family.has_own_weights else frame.data
            if points_of is not self._points_of:
                self._points_of, self._points = points_of, plots.points(picture)
            heading = f"update {frame.state.updates:,} of {self._total:,}"
            moving[plot] = self._points + plots.data_layers(plot, picture, heading)
        if plot := self._error:
            moving[plot] = plots.curve_layers(picture, self._chart)
        return self._backdrop.under(moving, self._plots[0].title)
