"""Fitting a small table into its width: with smaller text and then, if that is allowed, with fewer decimals."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QFontMetrics

from perceptron_gui.core.support.text import number
from perceptron_gui.gui.style import theme

Rows = Sequence[Sequence[str]]

_SIZES = (13, 12, 11)  # of the text, in pixels before the zoom
_ROUNDED = ((11, 7), (10, 7), (11, 6), (10, 6))  # a size, and the letters that a decimal is cut to
_DECIMAL = re.compile(r"−?\d+\.\d+(e−?\d+)?")
_PADDING, _WIDEST = 7, 130


class Fitted(NamedTuple):
    pixels: int  # of the text
    rows: Rows
    widths: list[int]


def fitted(header: Sequence[str], rows: Rows, room: int, *, rounds: bool) -> Fitted:
    """The first way that fits. If none does, the usual one, which then scrolls."""
    ways = [(size, 0) for size in _SIZES] + list(_ROUNDED if rounds else ())
    for size, letters in ways:
        shown = [[_rounded(text, letters) for text in line] for line in rows] if letters else rows
        if sum((found := _measured(header, shown, size)).widths) <= room:
            return found
    return _measured(header, rows, _SIZES[0])


def _measured(header: Sequence[str], rows: Rows, size: int) -> Fitted:
    font = theme.font(size)
    width = QFontMetrics(font).horizontalAdvance
    needed = (
        max(map(width, [*title.split("\n"), max(texts, key=len, default="")]))
        for title, *texts in zip(header, *rows, strict=True)
    )
    return Fitted(font.pixelSize(), rows, [min(round(_WIDEST * theme.look.zoom), each + _PADDING) for each in needed])


@lru_cache(maxsize=4096)
def _rounded(text: str, letters: int) -> str:
    """Whole numbers, and the whole part of a decimal, keep their digits."""
    if len(text) <= letters or not _DECIMAL.fullmatch(text):
        return text
    value = float(text.replace("−", "-"))
    shorter = [number(value, digits) for digits in (3, 2, 1)]
    if abs(value) < 0.001:
        shorter.append(f"{value:.0e}".replace("e-0", "e-").replace("-", "−"))
    return next((each for each in shorter if len(each) <= letters), min(shorter, key=len))
