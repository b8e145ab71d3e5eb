"""What a sheet of paper is made of, and those parts as LaTeX or Markdown. `printing.py` makes a PDF of them."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from perceptron_gui.core.support import shorten
from perceptron_gui.core.support.text import width
from perceptron_gui.explain import latex
from perceptron_gui.explain.explanation import Working
from perceptron_gui.lessons.pool import SIDE, on_plot, paths_of, ticks
from perceptron_gui.views.layers import Chart, Layer, Lines, Marks, Text, legend
from perceptron_gui.views.styles import Shape

Cell = str | None  # None is a blank to fill in
BLANK = "_" * 7
_ACROSS = 76  # characters of a table that fit the page, with two between its columns
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,tikz}
\usetikzlibrary{plotmarks}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\lineskip}{2ex}
\raggedright
\begin{document}"""
_SHRUNK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_MARKS = dict(zip(Shape, ("*", "triangle*", "square*", "diamond*", "asterisk", "+", "star", "pentagon*"), strict=True))


class Heading(NamedTuple):
    text: str


class Table(NamedTuple):
    rows: Sequence[Sequence[Cell]]  # the header first

    def parts(self) -> Iterator[list[list[str]]]:
        """As many columns at a time as fit the page. Each part has the first."""
        cells = ([BLANK if cell is None else shorten(cell, 24) for cell in row] for row in self.rows)
        first, *others = zip(*cells, strict=True)
        groups = [[first]]
        for column in others:
            if sum(2 + max(map(width, each)) for each in [*groups[-1], column]) > _ACROSS:
                groups.append([first])
            groups[-1].append(column)
        return ([list(row) for row in zip(*group, strict=True)] for group in groups)


Block = Heading | str | Table | Working | Chart


def sides(line: Working) -> list[str]:
    return list(dict.fromkeys(filter(None, line)))


def as_latex(blocks: Sequence[Block]) -> str:
    """For a document with amsmath and, for a plot, TikZ's plotmarks."""
    return "\n\n".join(map(_in_latex, blocks))


def as_document(blocks: Sequence[Block]) -> str:
    return f"{_PREAMBLE}\n\n{as_latex(blocks)}\n\n\\end{{document}}"


def _in_latex(block: Block) -> str:
    def written(text: str, write: Callable[[str], str] = latex.sentence) -> str:
        return r"\rule{3.5em}{0.4pt}" if text == BLANK else write(text)

    def table(rows: list[list[str]]) -> str:
        """In short pieces, which go side by side and on to the next page."""
        header, *lines = ("{}" + " & ".join(map(written, row)) + r" \\" for row in rows)
        begin = rf"\begin{{tabular}}[t]{{{'r' * len(rows[0])}}} {header} \hline"
        pieces = ([begin, *lines[at : at + 20], r"\hline \end{tabular}"] for at in range(0, len(lines), 20))
        return "\\quad\n".join(map("\n".join, pieces))

    match block:
        case Heading():
            return rf"\subsection*{{{latex.sentence(block.text)}}}"
        case Table():
            return "\n\n".join(map(table, block.parts()))
        case Working():  # in running text, where it can be broken across lines
            formula = " = ".join(written(each, latex.formula) for each in sides(block))
            return rf"\quad ${formula}$".replace(",", r",\allowbreak ")
        case Chart():
            picture = "\n".join([r"\begin{tikzpicture}[x=0.05mm,y=-0.042mm,font=\small]", *_tikz(block)])
            return rf"{_SHRUNK_TO_FIT}{{{picture}\end{{tikzpicture}}}}"
    return latex.sentence(block)


def _tikz(chart: Chart) -> Iterator[str]:
    def node(place: str, text: str) -> str:
        return f"node[{place},black] {{{latex.sentence(shorten(text))}}}"

    across, up = ticks(chart)
    yield from (rf"\draw[gray!40] ({at},0) -- ({at},{SIDE}) {node('below', text)};" for at, text in across)
    yield from (rf"\draw[gray!40] ({SIDE},{at}) -- (0,{at}) {node('left', text)};" for at, text in up)
    yield rf"\path ({SIDE // 2},{SIDE + 120}) {node('below', chart.x.title)};"
    yield rf"\path (0,0) {node('above right', chart.y.title)};"
    for at, layer in enumerate(legend(chart.layers)):
        key = f"(2050,{110 * at}) " * isinstance(layer, Lines) + f"(2150,{110 * at})"
        yield rf"{_plotted(layer, key)} \path (2180,{110 * at}) {node('right', layer.name)};"
    yield rf"\draw (0,0) rectangle ({SIDE},{SIDE}); \clip (0,0) rectangle ({SIDE},{SIDE});"
    for layer in chart.layers:
        for path in filter(len, paths_of(layer)):
            places = " ".join(f"({x},{y})" for x, y in on_plot(path, chart).clip(-8 * SIDE, 8 * SIDE).tolist())
            yield _plotted(layer, places)


def _plotted(layer: Layer, places: str) -> str:
    if isinstance(layer, Text):
        return rf"\node[above] at {places} {{{latex.sentence(layer.text)}}};"
    style = f"only marks,mark={_MARKS[layer.style.shape]}" if isinstance(layer, Marks) else "thick"
    return rf"\draw[{style}] plot coordinates {{{places}}};"


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_in_markdown, blocks))


def _in_markdown(block: Block) -> str:
    def text(words: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", shorten(words, len(words)))

    def table(rows: list[list[str]]) -> str:
        header, *lines = ("| " + " | ".join(map(text, row)) + " |" for row in rows)
        return "\n".join([header, "|" + "---:|" * len(rows[0]), *lines])

    match block:
        case Heading():
            return f"### {text(block.text)}"
        case Table():
            return "\n\n".join(map(table, block.parts()))
        case Working():
            return "- " + " = ".join(map(text, sides(block)))
        case Chart():
            from perceptron_gui.lessons.printing import as_png

            return f"![The points](data:image/png;base64,{base64.b64encode(as_png(block)).decode()})"
    return text(block)


MARKUPS = {"LaTeX": as_latex, "Markdown": as_markdown}
