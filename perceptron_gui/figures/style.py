"""What every figure shares. Figures are light whatever the window's theme."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

from perceptron_gui.core.support import InputError
from perceptron_gui.core.support.text import printable
from perceptron_gui.figures.picture import Page, Picture

Entries = list[tuple[Artist, str]]  # a legend: each artist with its label

_FONTS: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42, "ps.fonttype": 42}  # journals refuse Type 3
_USUAL_FONT = "DejaVu Sans"
# Tried first. Before matplotlib 3.11, the file with all of Noto's CJK fonts is known by its first, the Japanese one.
_PREFERRED = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK JP")
_LEGEND_SHARE = 0.25  # of a figure's height

_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global


class NotebookFigure(Figure):
    """It is saved in our way, even by the user's own code."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        for text in self.findobj(Text):
            text.set_text(printable(text.get_text()))
        with matplotlib.rc_context(_FONTS):
            super().savefig(*arguments, **options)

    def as_bytes(self, suffix: str) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format=suffix[1:])
        return image.getvalue()

    def _repr_png_(self) -> bytes:
        """A notebook shows a plain Figure as an image only once pyplot has been used."""
        return self.as_bytes(".png")


def new_figure(page: Page, suffix: str, widths: Sequence[float]) -> tuple[NotebookFigure, list[Axes]]:
    """An empty figure, with a plot side by side for each of `widths`."""
    figure = NotebookFigure(page.inches, page.resolution(suffix), layout="constrained", facecolor="white")
    return figure, list(figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0])


def blank(picture: Picture, page: Page, suffix: str) -> tuple[NotebookFigure, list[Axes]]:
    """With the page's plots. Raises InputError if the picture lacks what this page needs."""
    if obstacle := picture.obstacle(page.kind):
        raise InputError(obstacle)
    return new_figure(page, suffix, [1.3, 1][: page.plots])


def fix_layout(figure: Figure) -> None:
    """Place the plots for good. Equal axes are set aside meanwhile: matplotlib would crop their titles and legends."""
    aspects = {plot: plot.get_aspect() for plot in figure.axes}
    for plot in aspects:
        plot.set_aspect("auto")
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine("none")
    for plot, aspect in aspects.items():
        plot.set_aspect(aspect)


@contextmanager
def styled(page: Page, names: str) -> Iterator[None]:
    """Apply our matplotlib settings, for one thread at a time, with fonts that can write `names`.

    Text is 10 points high, or smaller where it would leave no room for the plots.
    """
    width, height = page.inches
    size = max(5.0, min(10.0, 2.2 * width / page.plots, 2.6 * height))
    style: dict[str, Any] = {
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "font.size": size,
        "lines.markersize": 0.6 * size,
        "axes.titlesize": "medium",
        "grid.color": "black",
        "grid.alpha": 0.07,
    }
    with _ONE_AT_A_TIME, matplotlib.style.context(["default", style | _FONTS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        matplotlib.rcParams["font.family"] = families(names)
        yield


def scale() -> float:
    """The factor by which text and markers shrink in a small figure; normally 1. Call inside `styled`."""
    return float(matplotlib.rcParams["font.size"]) / 10


def characters_across(plot: Axes) -> int:
    """About how many characters of text fit across the plot."""
    return int(14 / scale() * plot.get_position(original=True).width * plot.figure.get_figwidth())  # type: ignore[union-attr]


def _fitted(plot: Axes, names: list[str]) -> tuple[list[str], int, float]:
    """A legend's labels, columns and points of text. It shrinks, and then cuts names, to leave the plot its room."""
    room = _LEGEND_SHARE * 72 * plot.figure.get_figheight()  # type: ignore[union-attr]
    for shrink, longest in ((1, 90), (0.85, 90), (0.75, 90), (0.75, 60), (0.75, 30)):
        # A long name is wrapped and keeps its end, since pinned runs may differ only in their last words.
        head, tail = longest // 3, -longest * 3 // 5
        cut = [name if len(name) <= longest else f"{name[:head]}…{name[tail:]}" for name in names]
        labels, size = [textwrap.fill(name, 30) for name in cut], 8.33 * scale() * shrink
        widest = max((len(line) for label in labels for line in label.splitlines()), default=0)
        columns = max(1, int(1.3 * characters_across(plot) / shrink) // (widest + 7))
        heights = [1.2 * size * label.count("\n") + 1.5 * size for label in labels]
        if max(part.sum() for part in np.array_split(heights, columns)) <= room:
            break
    return labels, columns, size


def legend(plot: Axes, entries: Entries) -> None:
    """Put a legend below the axes, in as many columns as fit."""
    if not entries:
        return
    labels, columns, size = _fitted(plot, [label for _, label in entries])
    below = ScaledTranslation(0, -(11 + 21 * scale()) / 72, plot.figure.dpi_scale_trans)
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": plot.transAxes + below}
    add_legend(plot, [artist for artist, _ in entries], labels, ncols=columns, fontsize=size, **place)


def add_legend(owner: Axes | Figure, keys: Sequence[Artist], labels: Sequence[str], **options: Any) -> None:
    """matplotlib leaves out entries whose label starts with "_", so the real labels are set afterwards."""
    made = owner.legend(keys, ["x"] * len(keys), frameon=False, **options)
    for text, label in zip(made.get_texts(), labels, strict=True):
        text.set_text(label)


def families(text: str) -> list[str]:
    """The usual font, and then as many of the installed ones as it takes to write `text`, such as Chinese."""
    found = [_USUAL_FONT]
    missing = _missing(_USUAL_FONT, {each for each in text if each.isprintable() and not each.isascii()})
    for name in _installed() if missing else ():
        if (left := _missing(name, missing)) != missing:
            found.append(name)
            missing = left
        if not missing:
            break
    return found


def _installed() -> list[str]:
    """The families with a plain upright face, best first. matplotlib lists fonts once, so newer ones are added."""
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):  # a damaged font, or one of bitmaps
            manager.addfont(path)
    manager.ttflist = [font for font in manager.ttflist if Path(font.fname).exists()]
    names = {font.name for font in manager.ttflist if font.style == "normal" and font.weight in (400, "normal")}
    names = {name for name in names if "lastresort" not in name.lower().replace(" ", "")}  # it has only boxes
    others = sorted(names - set(_PREFERRED), key=lambda name: ("Sans" not in name, name))
    return [*(name for name in _PREFERRED if name in names), *others]


def _missing(family: str, characters: set[str]) -> set[str]:
    try:
        path = font_manager.findfont(font_manager.FontProperties(family=[family]), fallback_to_default=False)
        font = font_manager.get_font(path)
    except (OSError, RuntimeError, ValueError):
        return characters
    return {each for each in characters if not font.get_char_index(ord(each))}
