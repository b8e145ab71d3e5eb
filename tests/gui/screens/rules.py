"""The rules of the layout. Each yields a sentence for each fault."""

from contextlib import contextmanager
from itertools import combinations
from unittest.mock import patch

from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTableView,
    QWidget,
)

from perceptron_gui.gui.network.canvas import NetworkCanvas
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot, Sheet
from perceptron_gui.gui.stage.neuron import NeuronDiagram
from perceptron_gui.gui.stage.thumbnails import Thumbnail
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Elided
from perceptron_gui.gui.widgets.grid import Grid
from perceptron_gui.views.layers import Lines, Marks, Text

LEAST_PLOT, LEAST_PRESENTED_TEXT = 160, 16
_WITH_TEXT = QLabel, QAbstractButton, QComboBox, QLineEdit, QTableView


def faults(window, size):
    """A picture of the window, and what is wrong in it."""
    with _recording(window) as (written, shortened):
        picture = window.grab()
    found = [] if (window.width(), window.height()) == size else [f"the window has grown to {window.size().toTuple()}"]
    found += [f"{text!r} is cut short" for text in shortened]
    for rule in (
        stage_is_large,
        thumbnails_are_whole,
        plots_are_tall,
        text_fits,
        cells_fit,
        nothing_overlaps,
        marks_have_keys,
        nothing_scrolls,
    ):
        found += rule(window)
    found += painted_text_is_legible(window, written)
    return picture, list(dict.fromkeys(filter(None, found)))


def _visible(root, kinds):
    return [each for each in root.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]


def _is_presenting(window):
    return window.store.state.view.presenting


def _name(widget):
    text = widget.currentText() if isinstance(widget, QComboBox) else getattr(widget, "text", str)()
    return repr((text or widget.accessibleName())[:50])


def _place(window, widget):
    return QRect(widget.mapTo(window, QPoint()), widget.size())


def stage_is_large(window):
    """It is the pictures' cards and their caption, without the note or a race's table."""
    parts = [*map(window.cards.of, window.store.state.stage), window.stage.caption]
    share = sum(each.width() * each.height() for each in parts if each.isVisible()) / window.width() / window.height()
    if share <= (1 / 2 if _is_presenting(window) else 1 / 3):
        yield f"the stage has only {share:.0%} of the window"


def plots_are_tall(window):
    for each in _visible(window, (Plot, NeuronDiagram, Sheet)):
        height = each.view.box.height() if isinstance(each, Plot) else each.height()
        if height < LEAST_PLOT:
            yield f"{each.accessibleName()} is {height:.0f} pixels tall"
        if isinstance(each, Plot) and not all(axis.picture and axis.ticks() for axis in (each.x_axis, each.y_axis)):
            yield f"{each.accessibleName()} has an axis with no numbers" * (not each.visibleRegion().isEmpty())


def thumbnails_are_whole(window):
    for each in _visible(window, Thumbnail):
        title = QFontMetrics(theme.font(11)).size(0, each.accessibleName())
        if each.width() < title.width() or each.height() < title.height() + 24:
            yield f"the thumbnail {_name(each)} is only {each.size().toTuple()}"


def _scrolls(widget):
    return (parent := widget.parentWidget()) is not None and (isinstance(parent, QScrollArea) or _scrolls(parent))


def text_fits(window):
    for each in _visible(window, _WITH_TEXT):
        needed, has_text = _needed(each), _name(each) != "''"
        if has_text and (needed[0] > each.width() or needed[1] > each.height()):
            yield f"{_name(each)} needs {needed} pixels, and has {each.size().toTuple()}"
        seen = each.visibleRegion().boundingRect()
        is_cut = seen.width() < each.width() and not seen.isEmpty() if _scrolls(each) else seen != each.rect()
        if has_text and is_cut and not isinstance(each, QTableView):
            yield f"{_name(each)} is partly out of sight"
        if has_text and _is_presenting(window) and each.font().pixelSize() < LEAST_PRESENTED_TEXT:
            yield f"{_name(each)} is {each.font().pixelSize()} pixels high"


def cells_fit(window):
    for table in _visible(window, Grid):
        width, cells = table.fontMetrics().horizontalAdvance, table.cells
        for at in range(min(len(cells.header), 12)):
            for text in (*cells.header[at].split("\n"), *(cells.cell(row, at) for row in range(min(cells.rows, 12)))):
                if width(text) + 4 > table.columnWidth(at):
                    yield f"{text!r} does not fit its column in {table.accessibleName()}"


def _needed(widget):
    metrics = widget.fontMetrics()
    if isinstance(widget, Elided):  # a line that is too long is recorded as it is painted
        return 0, metrics.height() * (1 + widget.text().count("\n"))
    if isinstance(widget, QLabel) and widget.wordWrap():
        return 0, widget.heightForWidth(widget.width())
    if isinstance(widget, QLabel):
        return widget.sizeHint().toTuple()
    if isinstance(widget, QComboBox):
        return metrics.horizontalAdvance(widget.currentText()) + 28, metrics.height()
    if isinstance(widget, QLineEdit):
        return metrics.horizontalAdvance(widget.text()[:12] or widget.placeholderText()[:12]) + 14, metrics.height()
    if isinstance(widget, QAbstractButton) and len(widget.text()) > 1:
        return metrics.horizontalAdvance(widget.text()) + 4, metrics.height()
    return 0, 0


def nothing_overlaps(window):
    parts = [each for each in _visible(window, (*_WITH_TEXT, Plot, Legend)) if not each.visibleRegion().isEmpty()]
    seen = {each: each.visibleRegion().boundingRect().translated(_place(window, each).topLeft()) for each in parts}
    for first, second in combinations(parts, 2):
        if seen[first].intersects(seen[second]) and not (first.isAncestorOf(second) or second.isAncestorOf(first)):
            yield f"{_name(first)} overlaps {_name(second)}"


def _colour(layer):
    if isinstance(layer, Marks):
        return layer.style.fill if layer.style.fill not in (None, "#ffffff") else layer.style.edge
    return layer.style.colour if isinstance(layer, Lines) else layer.colour


def marks_have_keys(window):
    """In the legend of the plot's own card, by name or, for classes and contenders, by colour. The sidebar has the
    classes, and the curve beside the stage counts as a thumbnail."""
    state = window.store.state
    for card in map(window.cards.of, state.stage):
        entries = {name: layer for each in _visible(card, Legend) for name, layer in each.entries.items()}
        for plot in _visible(card, Plot):
            points = plot.points._layers() if hasattr(plot, "points") else []
            written = {each.text for each in plot.layers if isinstance(each, Text)}
            for layer in [*plot.layers, *points]:
                is_class = layer.name in (*state.data.names, "samples")
                has_colour = _colour(layer) in map(_colour, entries.values())
                by_colour = (is_class or layer.name == "contender") and has_colour
                is_named = layer.name in entries or layer.name in written or (is_class and window.sidebar.isVisible())
                is_pointer = layer in getattr(plot, "_groups", {}).get("pointer", ())  # it follows the mouse
                if not (isinstance(layer, Text) or is_named or by_colour or is_pointer):
                    yield f"{type(layer).__name__} {layer.name!r} in {plot.accessibleName()} has no legend entry"


def nothing_scrolls(window):
    """A table of updates is a window on a long list, so it may scroll down."""
    for each in _visible(window, QAbstractScrollArea) if _is_presenting(window) else ():
        down = each.verticalScrollBar().maximum() and each.accessibleName() != "Updates"
        if not isinstance(each, Plot) and (down or each.horizontalScrollBar().maximum()):
            yield f"{each.accessibleName() or type(each).__name__} needs scrolling"


@contextmanager
def _recording(window):
    """The text that the app paints itself: where it goes, and what had to be shortened."""
    written, shortened, draw, elide = [], [], QPainter.drawText, QFontMetrics.elidedText

    def draw_text(painter, *arguments):
        text, where, transform = arguments[-1], arguments[0], painter.transform()
        if isinstance(text, str) and text.strip():
            box = painter.boundingRect(QRectF(where), int(arguments[1]), text) if hasattr(where, "width") else None
            size = painter.fontInfo().pixelSize() * abs(transform.m11() or transform.m12())
            written.append((painter, text, size, box and transform.mapRect(box)))
        return draw(painter, *arguments)

    def elided_text(metrics, text, *arguments):
        shown = elide(metrics, text, *arguments)
        shortened.extend([text] * (shown != text))
        return shown

    for plot in _visible(window, Plot):  # their labels are cached
        plot._backdrop_key, plot.x_axis.picture, plot.y_axis.picture = (), None, None
    for canvas in _visible(window, NetworkCanvas):
        canvas._backdrop = None
    with patch.object(QPainter, "drawText", draw_text), patch.object(QFontMetrics, "elidedText", elided_text):
        yield written, shortened


def painted_text_is_legible(window, written):
    for _, text, size, _ in written:
        if _is_presenting(window) and round(size) < LEAST_PRESENTED_TEXT:
            yield f"{text!r} is painted {size:.0f} pixels high"
    for (painter, text, _, box), (other_painter, other, _, other_box) in combinations(written, 2):
        if (
            painter is other_painter
            and box
            and other_box
            and box.adjusted(1, 2, -1, -2).intersects(other_box.adjusted(1, 2, -1, -2))
        ):
            yield f"{text!r} is painted over {other!r}"
