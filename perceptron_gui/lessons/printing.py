"""A sheet as a PDF of A4 pages, which also fit US Letter. Lengths are in points, from the top left corner."""

import io
import textwrap
from collections.abc import Sequence

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from perceptron_gui.core.support.text import width
from perceptron_gui.explain.explanation import Working
from perceptron_gui.figures.painter import paint_chart
from perceptron_gui.figures.picture import Page
from perceptron_gui.figures.style import NotebookFigure, styled
from perceptron_gui.lessons.sheet import Block, Heading, Table, sides
from perceptron_gui.views.layers import Chart

_WIDE, _HIGH, _MARGIN, _BOTTOM, _LINE, _DIGIT, _PLOT = 595, 842, 56, 765, 15, 6.3, 320


def as_pdf(blocks: Sequence[Block]) -> bytes:
    file = io.BytesIO()
    with styled(Page(), repr(blocks)), PdfPages(file) as pdf:
        paper = _Paper()
        for block in blocks:
            paper.add(block)
        for at, page in enumerate(paper.pages, 1):
            page.text(0.5, 1 - (_BOTTOM + 15) / _HIGH, f"{at} of {len(paper.pages)}", size=8, ha="center")
            pdf.savefig(page)
    return file.getvalue()


def as_png(chart: Chart) -> bytes:
    with styled(Page(), repr(chart)):
        figure = NotebookFigure((5.5, 5), layout="constrained")
        paint_chart(figure.subplots(), chart)
        return figure._repr_png_()


class _Paper:
    def __init__(self) -> None:
        self.pages, self._y = list[Figure](), float(_HIGH)

    def add(self, block: Block) -> None:
        self._y += 5
        match block:
            case Heading():
                self._y += 6
                self._make_room(4 * _LINE)
                self._write(block.text, weight="bold")
            case Table():
                for rows in block.parts():
                    self._table(rows)
            case Chart():
                self._make_room(0.75 * _PLOT)
                high = min(_PLOT, _BOTTOM - self._y)
                place = (_MARGIN + 40) / _WIDE, 1 - (self._y + high - 65) / _HIGH, 320 / _WIDE, (high - 70) / _HIGH
                paint_chart(self.pages[-1].add_axes(place), block)
                self._y += high
            case _:
                self._write("    " + " = ".join(sides(block)) if isinstance(block, Working) else block)

    def _make_room(self, height: float) -> bool:
        """Returns whether that took a new page."""
        if is_full := self._y + height > _BOTTOM:
            self.pages.append(NotebookFigure((_WIDE / 72, _HIGH / 72)))
            self._y = _MARGIN
        return is_full

    def _put(self, x: float, text: str, **look: str) -> None:
        self.pages[-1].text(x / _WIDE, 1 - (self._y + 11) / _HIGH, text, size=9.5, **look)  # type: ignore[arg-type]

    def _write(self, text: str, **look: str) -> None:
        for line in textwrap.wrap(text, 88 * len(text) // max(1, width(text)) or 1):
            self._make_room(_LINE)
            self._put(_MARGIN, line, **look)
            self._y += _LINE

    def _table(self, rows: list[list[str]]) -> None:
        """The header is repeated on each page."""
        widths = [_DIGIT * (2 + max(map(width, column))) for column in zip(*rows, strict=True)]
        self._make_room(3 * _LINE)
        for row in rows:
            for cells in [rows[0], row] if self._make_room(_LINE) else [row]:
                weight = "bold" if cells is rows[0] else "normal"
                for at, cell in enumerate(cells):
                    self._put(_MARGIN + sum(widths[: at + 1]), cell, ha="right", weight=weight)
                self._y += _LINE
        self._y += 4
