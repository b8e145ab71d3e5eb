"""The dialogs of the Export menu: a figure, and text for a handout. Each has a preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from perceptron_gui.core.support import InputError, Progress
from perceptron_gui.figures.picture import ANIMATED_KINDS, DPI, INCHES, KINDS, SECONDS, Page, Picture
from perceptron_gui.gui.dialogs.base import Dialog, NumberField, form
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Jobs, Latest
from perceptron_gui.gui.widgets.basic import Choice, button, label, named
from perceptron_gui.gui.widgets.layouts import row
from perceptron_gui.lessons import handout
from perceptron_gui.lessons.handout import Handout
from perceptron_gui.lessons.sheet import MARKUPS
from perceptron_gui.session import arrangement
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.frame import Frame

Save = Callable[[Page, str], object]  # with the suffix of the format
Copy = Callable[[Page, Picture], object]
FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF", ".gif": "GIF animation"}
_KINDS_OF_PAGES = {arrangement.Page.BACKPROPAGATION: "backpropagation", arrangement.Page.GRADIENTS: "gradients"}
_PREVIEW = 620, 380  # pixels
# For each number: its unit, range, step and tooltip.
_FIELDS = {
    "Width": ("in", INCHES, 0.5, "Text keeps its size, so use the width on paper."),
    "Height": ("in", INCHES, 0.5, "The height, with the title and the legend."),
    "Resolution": ("dpi", DPI, 10, "Pixels in an inch; 300 suits print."),
    "Length": ("s", SECONDS, 1.0, "How long the whole run takes to play."),
}


def rendered(picture: Picture, page: Page, progress: Progress) -> bytes:
    """The figure as the bytes of a PNG. It is slow, so call it from a job, not on the GUI thread."""
    from perceptron_gui.figures.saving import render

    return render(picture, page, ".png", progress)


class FigureDialog(Dialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, picture: Picture, page: Page, suffix: str, save: Save, copy: Copy
    ) -> None:
        animated = suffix == ".gif"
        super().__init__(parent, "Export an animation" if animated else "Export a figure", "Save…")
        self._job, self._picture = Latest(jobs), picture
        self._timer = QTimer(self, singleShot=True, interval=150)
        self._timer.timeout.connect(self._draw)
        kinds = [kind for kind in (ANIMATED_KINDS if animated else KINDS) if not picture.obstacle(kind)]
        shown = picture.arrangement
        if shown and shown.page in _KINDS_OF_PAGES and Pane.NEURON in shown.stage:
            page = Page(_KINDS_OF_PAGES[shown.page])
        page = Page("pictures") if picture.scene.data.image and page.kind == "both" and not animated else page
        page = page if page.kind in kinds else Page(kinds[0])
        self.kind = Choice("Plot", "What the figure shows.", self._use_default_size)
        self.kind.setMinimumWidth(round(180 * theme.look.zoom))
        self.kind.offer({kind: KINDS[kind][0] for kind in kinds}, page.kind)
        tip = "SVG and PDF are vectors, and stay sharp at any size."
        self.format = Choice("Format", tip, lambda _: self._changed())
        self.format.offer({each: name for each, name in FORMATS.items() if (each == ".gif") == animated}, suffix)
        self._form = form([("Plot", self.kind), ("Format", self.format)])
        values = *page.inches, page.resolution(suffix), page.seconds
        self.wide, self.high, self.dpi, self.seconds = map(self._field, _FIELDS, values)
        self._form.setRowVisible(self.seconds, animated)
        self._form.setRowVisible(self.format, not animated)
        self.note, self.preview = label(style="muted", wrap=True), label("Drawing…", "card", centred=True)
        self._form.addRow(self.note)
        self.preview.setFixedSize(_PREVIEW[0] + 12, _PREVIEW[1] + 12)

        self.copy = button("Copy", "Copy the figure to the clipboard, as an image.", self.reject, icon="copy")
        self.copy.clicked.connect(lambda: copy(self.page, picture))
        foot = self.buttons()
        foot.insertWidget(2, self.copy)
        self.fill(row(self._form, self.preview, spacing=14), foot, spacing=12)
        self.copy.setVisible(not animated)
        self.accepted.connect(lambda: save(self.page, self.format.value))
        self.finished.connect(self._timer.stop)
        self.finished.connect(self._job.cancel)
        self.adjustSize()
        self._changed()

    def _field(self, title: str, value: float) -> NumberField:
        unit, span, step, tip = _FIELDS[title]
        field = NumberField(title, tip, span, step, value)
        field.textChanged.connect(self._changed)
        self._form.addRow(f"{title} ({unit})", field)
        return field

    @property
    def page(self) -> Page:
        return Page(self.kind.value, (self.wide.value, self.high.value), round(self.dpi.value), self.seconds.value)

    def _use_default_size(self, kind: str) -> None:
        self.wide.show_value(KINDS[kind][1][0])
        self.high.show_value(KINDS[kind][1][1])
        self._changed()

    def _changed(self) -> None:
        page, suffix = self.page, self.format.value
        problem = self.wide.problem or self.high.problem or self.dpi.problem or self.seconds.problem
        try:
            page.check("figure" + suffix)
        except InputError as error:
            problem = problem or str(error)
        width, height = (int(side * page.resolution(suffix)) for side in page.inches)
        vectors = "Vectors. Only shading and a huge point cloud are images."
        self.note.setText(problem or (vectors if suffix in (".svg", ".pdf") else f"{width} × {height} pixels"))
        self.ok.setEnabled(not problem)
        self.copy.setEnabled(not problem)
        self._timer.start()

    def _draw(self) -> None:
        page = self.page
        dpi = self.devicePixelRatioF() * min(room / side for room, side in zip(_PREVIEW, page.inches, strict=True))
        self._job.start(partial(rendered, self._picture, replace(page, dpi=int(dpi))), self._show)

    def _show(self, png: bytes) -> None:
        pixmap = QPixmap.fromImage(QImage.fromData(png))
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(pixmap)


class HandoutDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, frame: Frame, start: Handout) -> None:
        super().__init__(parent, "Copy for a handout", "Copy")
        self._job, self._frame, self._view = Latest(store.jobs), frame, store.state.view
        self.part = Choice("Part", "What to copy. It ends at the update on screen.", self._write).fitted()
        self.part.offer(handout.parts(frame), start.part)
        self.markup = Choice("Format", "The LaTeX needs amsmath and, for a plot, TikZ.", self._write).fitted()
        self.markup.offer({name: f"as {name}" for name in MARKUPS}, start.markup)
        self.preview = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Preview", "What will be copied.")
        choices = row(self.part, self.markup, None)
        self.fill(choices, self.preview, self.buttons(), spacing=10)
        self.resize(720, 460)
        self.finished.connect(self._job.cancel)
        self._write()

    @property
    def chosen(self) -> Handout:
        return Handout(self.part.value, self.markup.value, self._view.selected_weight, self._view.row)

    def _write(self, _: object = None) -> None:
        self.ok.setEnabled(False)
        self._job.start(partial(handout.write, self._frame, self.chosen), self._show, failed=self._fail)

    def _show(self, text: str) -> None:
        self.preview.setPlainText(text)
        self.ok.setEnabled(True)

    def _fail(self, error: InputError) -> None:
        self.preview.setPlainText(str(error))
