"""The preview's controls for the file's layout, gaps, stray words and dates. Each appears only if it applies."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QSpinBox

from perceptron_gui.core.support import quoted, shorten
from perceptron_gui.files.csv_out import as_csv
from perceptron_gui.files.tables.choice import na_codes
from perceptron_gui.files.tables.table import Table
from perceptron_gui.files.tables.text.layout import DELIMITERS, Format
from perceptron_gui.gui.io.importing import Attempt, Survey
from perceptron_gui.gui.widgets.basic import Choice, button, check_box, label, literal, named
from perceptron_gui.gui.widgets.layouts import column, framed, row

_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac-roman")
_ENCODINGS = ("utf-8", "utf-16", *_CODE_PAGES, "gb18030", "big5", "cp932", "cp949")
Codes = tuple[str, ...] | None
_FILLS = {"median": "fill with the median", "mean": "fill with the mean", "drop": "leave out their rows"}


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


class _CodesField(QLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter after typing shows the codes' effect. Only a second Enter opens the table."""
        was_typed_in = self.isModified()
        super().keyPressEvent(event)
        if was_typed_in and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()


class GapControls(QFrame):
    def __init__(self, change: Callable[..., None], change_codes: Callable[[Codes], None]) -> None:
        super().__init__()
        self._change_codes, self._survey = change_codes, Survey()
        self._codes_wanted = False
        tip = "Gaps are filled from the training rows alone. A category gets the commonest value."
        self.fill = Choice("Gaps", tip, lambda how: change(missing=how)).fitted()
        self.dates = Choice("Dates", "These dates fit more than one order.", lambda each: change(date_format=each))
        tip = "Besides a blank, only these mean missing. Separate them with commas."
        self.codes = named(_CodesField(), "Missing codes", tip)
        self.codes.setFixedWidth(140)
        self.codes.editingFinished.connect(self._codes_typed)
        self.ask_codes = button("Missing codes…", "Name values that mean missing, such as -999.", self._ask, "small")
        self.keep_class = check_box("", "Otherwise it means missing, and its rows are left out.", self._keep_class)
        tip = "Treat a cell that cannot be read as a missing value."
        self.drop_invalid = check_box("Take words among numbers for gaps", tip, lambda on: change(drop_invalid=on))
        self._fill_box = framed(row(label("Gaps"), self.fill))
        self._date_box = framed(row(label("Dates"), self.dates.fitted()))
        self._code_box = framed(row(label("Missing codes"), self.codes))
        self._ticks = framed(row(self.drop_invalid, self.keep_class, None, spacing=14))
        choices = row(self._date_box, self._fill_box, self._code_box, self.ask_codes, None, spacing=14)
        self.setLayout(column(choices, self._ticks))

    def show_attempt(self, found: Attempt) -> None:
        survey, asked, na = found.survey, found.choice, found.format.na
        self._survey = survey
        self._fill_box.setVisible(survey.has_gaps)
        self.fill.offer(_FILLS, asked.missing)
        self._date_box.setVisible(bool(survey.date_formats))
        orders: dict[Any, str] = {} if asked.date_format in survey.date_formats else {None: "choose the order…"}
        self.dates.offer(orders | {each: _order(each) for each in survey.date_formats}, asked.date_format)
        self._codes_wanted |= na is not None or survey.has_guessed_codes
        self._code_box.setVisible(self._codes_wanted)
        self.ask_codes.setVisible(not self._codes_wanted)
        if not self.codes.isModified():
            self.codes.setText(_joined(survey.codes if na is None and survey.has_guessed_codes else na or ()))
        self.codes.setPlaceholderText("only blanks" if na == () else "NA, ? and the like")
        self.keep_class.setVisible(bool(survey.class_code))
        self.keep_class.setText(literal(f"{quoted(survey.class_code)} is a class"))
        self.keep_class.setChecked(na is not None and survey.class_code not in na)
        offers_gaps = survey.has_words or asked.drop_invalid
        self.drop_invalid.setVisible(offers_gaps)
        self.drop_invalid.setChecked(asked.drop_invalid)
        self._ticks.setVisible(offers_gaps or bool(survey.class_code))

    def _ask(self) -> None:
        """Start from the codes that the table already uses, so that adding one loses none."""
        self._codes_wanted = True
        self._code_box.show()
        self.codes.setText(_joined(self._survey.codes))
        self.codes.setFocus()
        self.ask_codes.hide()

    def _codes_typed(self) -> None:
        if self.codes.isModified():
            self.codes.setModified(False)
            codes = na_codes(" ".join(self.codes.text().splitlines()))
            self._change_codes(codes or (() if self._survey.has_guessed_codes else None))

    def _keep_class(self, keep: bool) -> None:
        word = self._survey.class_code
        others = tuple(code for code in na_codes(self.codes.text()) or self._survey.codes if code != word)
        self._change_codes(others if keep else (*others, word))


def _joined(codes: tuple[str, ...]) -> str:
    return as_csv([codes]).removesuffix("\n")


def _order(format: str) -> str:
    return "day first" if format.startswith("%d") else "month first" if format[:2] in ("%m", "%b", "%B") else format
