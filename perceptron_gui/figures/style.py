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

from perceptron_gui.core.text import shorten

INK, MUTED, ACCENT, WRONG, GOOD, TEST = "#1b1f2e", "#596175", "#5847db", "#c62836", "#0f7a44", "#0b8a6f"
Entries = list[tuple[Artist, str]]

_CJK = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "WenQuanYi Micro Hei")
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global


@contextmanager
def styled() -> Iterator[None]:
    installed = set(font_manager.get_font_names())
    style: dict[str, Any] = {
        "text.parse_math": False,
        "font.family": ["DejaVu Sans", *(name for name in _CJK if name in installed)],
        "svg.fonttype": "none",
        "pdf.fonttype": 42,  # journals refuse the default, Type 3
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.titlesize": 10,
        "grid.color": "black",
        "grid.alpha": 0.07,
    }
    with _ONE_AT_A_TIME, matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        yield


def letters(plot: Axes) -> int:
    """About how many fit across the plot."""
    return int(13 * plot.get_position().width * plot.figure.get_figwidth())  # type: ignore[union-attr]


def legend(plot: Axes, entries: Entries) -> None:
    """Below the axes."""
    labels = [shorten(label, 30) for _, label in entries]
    if not labels:
        return
    height = plot.figure.get_figheight()  # type: ignore[union-attr]
    made = plot.legend(
        [artist for artist, _ in entries],
        ["x"] * len(entries),
        loc="upper center",
        bbox_to_anchor=(0.5, -0.45 / max(1.0, height - 1.6)),
        ncols=max(1, int(1.3 * letters(plot)) // (max(map(len, labels)) + 7)),
        frameon=False,
        fontsize=9,
    )
    for text, label in zip(made.get_texts(), labels, strict=True):  # afterwards, or a leading _ would hide it
        text.set_text(label)
