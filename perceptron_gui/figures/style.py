"""What every figure shares. Figures are light whatever the window's theme."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from perceptron_gui.core.support.text import shorten
from perceptron_gui.figures.picture import Page

INK, MUTED, ACCENT, WRONG, GOOD, TEST = "#1b1f2e", "#596175", "#5847db", "#c62836", "#0f7a44", "#0b8a6f"
Entries = list[tuple[Artist, str]]

_CJK = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "WenQuanYi Micro Hei")
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global


@contextmanager
def styled(page: Page) -> Iterator[None]:
    """Text has 10 points, or less where the plots would otherwise have no room."""
    width, height = page.inches
    size = max(5.0, min(10.0, 2.2 * width / page.plots, 2.6 * height))
    installed = set(font_manager.get_font_names())
    style: dict[str, Any] = {
        "text.parse_math": False,
        "font.family": ["DejaVu Sans", *(name for name in _CJK if name in installed)],
        "svg.fonttype": "none",
        "pdf.fonttype": 42,  # journals refuse the default, Type 3
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "font.size": size,
        "lines.markersize": 0.6 * size,
        "axes.titlesize": "medium",
        "grid.color": "black",
        "grid.alpha": 0.07,
    }
    with _ONE_AT_A_TIME, matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        yield


def scale() -> float:
    """Below 1 in a figure too small for text and markers of the usual size."""
    return float(matplotlib.rcParams["font.size"]) / 10


def letters(plot: Axes) -> int:
    """About how many fit across the plot."""
    return int(14 / scale() * plot.get_position().width * plot.figure.get_figwidth())  # type: ignore[union-attr]


def legend(plot: Axes, entries: Entries) -> None:
    """Below the axes."""
    labels = [shorten(label, 30) for _, label in entries]
    if not labels:
        return
    below = ScaledTranslation(0, -(11 + 21 * scale()) / 72, plot.figure.dpi_scale_trans)
    made = plot.legend(
        [artist for artist, _ in entries],
        ["x"] * len(entries),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=plot.transAxes + below,
        ncols=max(1, int(1.3 * letters(plot)) // (max(map(len, labels)) + 7)),
        frameon=False,
        fontsize="small",
    )
    for text, label in zip(made.get_texts(), labels, strict=True):  # afterwards, or a leading _ would hide it
        text.set_text(label)
