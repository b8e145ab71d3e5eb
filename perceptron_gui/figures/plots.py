"""The data plot and the error plot as a matplotlib figure."""

import io
import threading
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from perceptron_gui.core import curve
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.errors import InputError
from perceptron_gui.core.geometry import Rect
from perceptron_gui.core.project import Pin
from perceptron_gui.core.scene import PIN_COLOURS, Scene, colour, marker
from perceptron_gui.core.series import CurveView
from perceptron_gui.core.text import number, shorten
from perceptron_gui.files.atomic import PathLike, replacing

SUFFIXES = (".png", ".svg", ".pdf")
_MARKERS = {
    "circle": "o",
    "triangle": "^",
    "square": "s",
    "diamond": "D",
    "down": "v",
    "plus": "P",
    "star": "*",
    "pentagon": "p",
}
_INK, _ACCENT, _WRONG, _TEST = "#1b1f2e", "#5847db", "#c62836", "#0b8a6f"
_CJK = (
    "Noto Sans CJK SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
)
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global


@dataclass(frozen=True)
class Picture:
    """What to draw. Leave out `rect` for no data plot, and `curve` for no error plot."""

    scene: Scene
    rect: Rect | None
    curve: CurveView | None
    pins: dict[str, Pin] = field(default_factory=dict)


def check_suffix(path: PathLike) -> None:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write {path}: the name of a figure must end in .png, .svg or .pdf.")


def save_figure(picture: Picture, path: PathLike) -> None:
    check_suffix(path)
    installed = set(font_manager.get_font_names())
    style = {"text.parse_math": False, "font.family": ["DejaVu Sans", *(name for name in _CJK if name in installed)]}
    image = io.BytesIO()
    with _ONE_AT_A_TIME, matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(picture).savefig(image, format=Path(path).suffix[1:].lower(), dpi=150)
    with replacing(path) as file:
        file.write(image.getvalue())


def draw(picture: Picture) -> Figure:
    widths = [6.8] * (picture.rect is not None) + [5.2] * (picture.curve is not None)
    figure = Figure((sum(widths), 5.6 if picture.rect else 3.8), layout="constrained", facecolor="white")
    axes = list(figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0])
    for plot in axes:
        plot.spines[["top", "right"]].set_visible(False)
        plot.grid(color="#000000", alpha=0.07)
    if picture.rect:
        _draw_data(axes[0], picture, picture.rect)
    if picture.curve:
        _draw_curve(axes[-1], picture, picture.curve)
    return figure


def _legend(plot: Axes, entries: list[tuple[Artist, str]], columns: int) -> None:
    # Labels are set afterwards, because matplotlib hides one that starts with an underscore.
    legend = plot.legend(
        [artist for artist, _ in entries],
        ["x"] * len(entries),
        loc="upper center",
        bbox_to_anchor=(0.5, -0.13),
        ncols=columns,
        frameon=False,
        fontsize=9,
    )
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(shorten(label, 30))


def _draw_data(plot: Axes, picture: Picture, rect: Rect) -> None:
    scene, frame = picture.scene, picture.scene.frame
    shapes, shading = scene.shapes(rect), scene.shading(rect)
    if shading is not None:
        plot.imshow(shading, extent=rect, origin="lower", aspect="auto", interpolation="bilinear")
    for code, rings in shapes.regions.items() if shading is None else ():
        outline = Outline.make_compound_path(*(Outline(np.vstack([ring, ring[:1]]), closed=True) for ring in rings))
        plot.add_patch(PathPatch(outline, facecolor=colour(code), alpha=0.1, linewidth=0))
    entries: list[tuple[Artist, str]] = []

    def add_lines(lines: list[Floats], label: str, ink: str, width: float, style: str = "-") -> None:
        if lines:
            collection = LineCollection(lines, colors=ink, linewidths=width, linestyles=style, zorder=2.5)
            entries.append((plot.add_collection(collection), label))

    x, y = scene.xy
    codes, hollow = scene.codes(np.arange(len(x))), scene.hollow(scene.held_out, np.arange(len(x)))
    many = len(x) > 5000
    for code, name in enumerate(scene.data.names or ["samples"]):
        for held in (False, True):
            rows = (codes == code) & (hollow == held)
            if rows.any():
                points = plot.plot(
                    x[rows], y[rows], _MARKERS[marker(code)], markersize=1.5 if many else 6, rasterized=many
                )[0]
                points.set(color=colour(code), markeredgewidth=1.0 if held else 0, fillstyle="none" if held else "full")
                entries.append((points, shorten(name, 22) + " (test)" * held))
    add_lines(shapes.lines, "boundary" if scene.data.classes else "perfect fit" if scene.by_score else "fit", _INK, 2)
    add_lines(list(scene.residuals(rect)), "residuals", _WRONG + "70", 0.8)
    for at, (name, pin) in enumerate(picture.pins.items()):
        add_lines(scene.outline(pin.model, rect), name, PIN_COLOURS[at % len(PIN_COLOURS)], 1.5)
    if frame and scene.model:
        add_lines(scene.outline(frame.current, rect), "current weights", _ACCENT, 1)
        if len(wrong := scene.places(frame.wrong)):
            marks = plot.plot(*wrong.T, "o", markersize=4 if many else 12, fillstyle="none", color=_WRONG)[0]
            entries.append((marks, "misclassified"))
        plot.set_title("\n".join(filter(None, [shorten(scene.model.equation(most=4), 75), scene.caption])), fontsize=10)
    plot.set(xlim=rect[:2], ylim=rect[2:], xlabel=shorten(scene.labels[0], 60), ylabel=shorten(scene.labels[1], 50))
    if entries:
        _legend(plot, entries, 3)


def _draw_curve(plot: Axes, picture: Picture, view: CurveView) -> None:
    frame = picture.scene.frame
    lines = []
    if frame:
        samples = frame.curve[frame.curve[:, curve.UPDATE] <= frame.state.updates]
        inks = {"train": _ACCENT, "test": _TEST, "current": "#b9bdc9"}
        lines = [(name, inks[name], *xy) for name, xy in reversed(view.series(samples).items())]
    for at, (name, pin) in enumerate(picture.pins.items()):
        if xy := view.series(pin.curve).get("train"):
            lines.append((name, PIN_COLOURS[at % len(PIN_COLOURS)], *xy))
    floor = view.extent([line[2:] for line in lines], [], False).floor if view.log else -np.inf
    entries: list[tuple[Artist, str]] = []
    for name, ink, x, y in lines:
        style = "--" if name == "test" else "-"
        entries.append((plot.plot(x, np.maximum(y, floor), style, color=ink, marker="o" * (len(x) == 1))[0], name))
    if view.log:
        zero = any((y <= 0).any() for *_, y in lines)
        plot.set_yscale("log")
        plot.yaxis.set_major_formatter(FuncFormatter(lambda y, _: "0" if zero and y < 1.01 * floor else number(y)))
        plot.yaxis.set_minor_formatter(NullFormatter())
    else:
        plot.set_ylim(bottom=0)
    plot.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    plot.set(xlabel=view.labels[0], ylabel=view.labels[1])
    if entries:
        _legend(plot, entries, 2)
