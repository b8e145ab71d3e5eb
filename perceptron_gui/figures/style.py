"""What every figure shares. Figures are light whatever the window's theme."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

from perceptron_gui.core.support.text import printable
from perceptron_gui.figures import fonts
from perceptron_gui.figures.picture import Page

Entries = list[tuple[Artist, str]]  # a legend: each artist with its label

_FONTS: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42, "ps.fonttype": 42}  # journals refuse Type 3
_LEGEND_SHARE = 0.25  # of a figure's height

_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global


class NotebookFigure(Figure):
    """It is saved in our way, even by the user's own code."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        for text in self.findobj(Text):
            text.set_text(printable(text.get_text()))
        with matplotlib.rc_context(_FONTS):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """A notebook shows a plain Figure as an image only once pyplot has been used."""
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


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
        matplotlib.rcParams["font.family"] = fonts.families(names)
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
        cut = [
            name if len(name) <= longest else f"{name[: longest // 3]}…{name[-longest * 3 // 5 :]}" for name in names
        ]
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
