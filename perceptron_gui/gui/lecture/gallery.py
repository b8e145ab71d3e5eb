"""The examples as pictures, in the order of a first course."""

from collections.abc import Callable
from functools import partial
from importlib import resources

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from perceptron_gui.catalog.examples import SUBJECTS, Example, picture_name
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import label, named
from perceptron_gui.gui.widgets.layouts import Scrolling, column, row

PICTURE = QSize(220, 120)
_COLUMNS = 4


class Gallery(Dialog):
    def __init__(self, parent: QWidget, chosen: Callable[[str], object]) -> None:
        super().__init__(parent, "Examples", "Close")
        self._chosen = chosen
        self.cards: dict[str, QPushButton] = {}
        sections = column(spacing=8, margins=(0, 0, 6, 0))
        for title, examples in SUBJECTS.items():
            grid = QGridLayout()
            for at, (name, example) in enumerate(examples.items()):
                grid.addWidget(self._card(name, example), *divmod(at, _COLUMNS))
            grid.setColumnStretch(_COLUMNS, 1)
            sections.addWidget(label(title, "heading"))
            sections.addLayout(grid)
        self._page = Scrolling().fill(sections)
        self.fill(self._page, row(None, self.ok))
        self.ok.setDefault(False)
        self.resize(sections.sizeHint().width() + 40, round(0.9 * parent.height()))
        next(iter(self.cards.values())).setFocus()
        for keys, way in (("Up", -1), ("Down", 1)):
            QShortcut(QKeySequence(keys), self).activated.connect(partial(self._change_row, way))

    def _change_row(self, way: int) -> None:
        here = self.focusWidget()
        beyond = [each for each in self.cards.values() if here and way * (each.y() - here.y()) > 0]
        if here and beyond:
            nearest = min(beyond, key=lambda each: (abs(each.y() - here.y()), abs(each.x() - here.x())))
            nearest.setFocus()
            self._page.ensureWidgetVisible(nearest)

    def _card(self, name: str, example: Example) -> QPushButton:
        card = self.cards[name] = named(QPushButton(), name, example.note)
        card.setAccessibleDescription(example.hint)
        card.setObjectName("thumbnail")
        card.setAutoDefault(True)
        picture, size = label(), PICTURE * min(theme.look.zoom, 1.2)
        path = resources.files("perceptron_gui_resources") / "gallery" / picture_name(name)
        picture.setPixmap(QIcon(str(path)).pixmap(size))
        texts = label(name, "strong", wrap=True), label(example.hint, "muted", wrap=True)
        for each in (picture, *texts):
            each.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        contents = column(picture, *texts, None, spacing=3, margins=(8, 8, 8, 6))
        card.setLayout(contents)
        card.setFixedWidth(size.width() + 16)
        card.setMinimumHeight(contents.heightForWidth(card.width()))
        card.setSizePolicy(card.sizePolicy().horizontalPolicy(), card.sizePolicy().Policy.Preferred)
        card.clicked.connect(lambda: self._choose(name))
        return card

    def _choose(self, name: str) -> None:
        self.accept()
        self._chosen(name)
