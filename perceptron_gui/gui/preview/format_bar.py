"""The preview's controls for how the file is laid out."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QSpinBox

from perceptron_gui.core.support.text import shorten
from perceptron_gui.files.tables.table import Table
from perceptron_gui.files.tables.text.layout import DELIMITERS, Format
from perceptron_gui.gui.widgets.basic import Choice, check_box, framed, label, named, row

_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac-roman")
_ENCODINGS = ("utf-8", "utf-16", *_CODE_PAGES, "gb18030", "big5", "cp932", "cp949")


class FormatBar(QFrame):
    def __init__(self, change: Callable[..., None]) -> None:
        """`change` takes the fields of a Format."""
        super().__init__()

        def format_choice(name: str, title: str, tip: str) -> Choice:
            return Choice(title, tip, lambda value: change(**{name: value})).fitted()

        self.sheet = format_choice("sheet", "Sheet", "The sheet to read.")
        self.delimiter = format_choice("delimiter", "Separator", "What stands between the cells.")
        tip = "The mark before the decimals; the other marks thousands."
        self.decimal = format_choice("decimal", "Decimal mark", tip)
        self.encoding = format_choice("encoding", "Encoding", "Try another if the names look garbled.")
        self.skip = named(QSpinBox(maximum=100_000), "Lines to skip", "How many lines stand above the table.")
        self.skip.setKeyboardTracking(False)
        self.skip.setFixedWidth(56)
        self.skip.valueChanged.connect(lambda lines: change(skip_rows=lines))
        self.header = check_box("Header row", "The first row names the columns.", lambda on: change(header=on))
        self._text_only = framed(row(label("Separator"), self.delimiter, 6, label("Encoding"), self.encoding))
        self._workbook_only = framed(row(label("Sheet"), self.sheet))
        skip = label("Skip lines"), self.skip
        self._layout_only = framed(row(label("Decimal"), self.decimal, 6, *skip, 6, self.header))
        self.setLayout(row(self._workbook_only, self._text_only, 6, self._layout_only, None))

    def show_format(self, format: Format, table: Table | None) -> None:
        def options(known: dict[Any, str], current: str | None) -> dict[Any, str]:
            return known if current in known else {current: current or "detect", **known}

        self._workbook_only.setVisible(format.sheet is not None)
        has_layout = table is not None and table.declared.has_layout
        self._text_only.setVisible(format.sheet is None and not has_layout)
        self._layout_only.setVisible(not has_layout)
        if table and table.sheets:
            self.sheet.offer({name: shorten(name) for name in table.sheets}, format.sheet)
        self.delimiter.offer(options(DELIMITERS, format.delimiter), format.delimiter)
        self.decimal.offer(options({".": "point", ",": "comma"}, format.decimal), format.decimal)
        self.encoding.offer(options({name: name for name in _ENCODINGS}, format.encoding), format.encoding)
        self.header.setChecked(bool(format.header))
        with QSignalBlocker(self.skip):
            self.skip.setValue(format.skip_rows or 0)
