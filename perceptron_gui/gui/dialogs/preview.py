"""The dialog that previews a table before it is opened. The user can correct each guess about its format."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QListWidget, QListWidgetItem, QPlainTextEdit, QSpinBox, QWidget

from perceptron_gui.core.support import limits
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count, shorten
from perceptron_gui.files.tables import cells, choice
from perceptron_gui.files.tables.layout import DELIMITERS, Format
from perceptron_gui.files.tables.table import Table
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.io.importing import Attempt, attempt
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Job, Jobs
from perceptron_gui.gui.widgets.basic import Choice, Elided, button, column, framed, label, row, tooltip
from perceptron_gui.gui.widgets.grid import Grid

_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "mac-roman",
    "gb18030",
    "big5",
    "cp932",
    "cp949",
)


class _Checklist(QListWidget):
    def __init__(self, name: str, changed: Callable[[list[Any]], None]) -> None:
        super().__init__()
        self._keys: list[Any] = []
        self.setAccessibleName(name)
        self.setToolTip(tooltip(f"Tick the {name.lower()} to train on."))
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(lambda _: changed(self.checked))

    @property
    def checked(self) -> list[Any]:
        return [key for at, key in enumerate(self._keys) if self.item(at).checkState() == Qt.CheckState.Checked]

    def offer(self, options: dict[Any, str], checked: set[Any]) -> None:
        self.blockSignals(True)
        if list(options) != self._keys:
            self._keys = list(options)
            self.clear()
            for _ in options:
                self.addItem(QListWidgetItem())
        for at, (key, text) in enumerate(options.items()):
            self.item(at).setText(shorten(text))
            self.item(at).setCheckState(Qt.CheckState.Checked if key in checked else Qt.CheckState.Unchecked)
        self.blockSignals(False)


class PreviewDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, first: Attempt, jobs: Jobs, chosen: Callable[[Attempt], object]
    ) -> None:
        super().__init__(parent, f"Open {title}", "Open")
        self._jobs, self.attempt = jobs, first
        self._requested_format, self._choice = first.format, first.choice
        self._job: Job | None = None
        self._accept_when_ready = False

        def format_choice(name: str, title: str, tip: str) -> Choice:
            return Choice(title, tip, lambda value: self._change_format(**{name: value})).fitted()

        self.sheet = format_choice("sheet", "Sheet", "The sheet to read.")
        self.delimiter = format_choice("delimiter", "Separator", "What stands between the cells.")
        self.decimal = format_choice(
            "decimal", "Decimal mark", "The mark before the decimals; the other marks thousands."
        )
        self.encoding = format_choice("encoding", "Encoding", "Try another if the names look garbled.")
        self.skip = QSpinBox(maximum=100_000)
        self.skip.setKeyboardTracking(False)
        self.skip.setFixedWidth(56)
        self.skip.setAccessibleName("Lines to skip")
        self.skip.valueChanged.connect(lambda lines: self._change_format(skip_rows=lines))
        self.header = QCheckBox("Header row")
        self.header.setToolTip(tooltip("The first row names the columns."))
        self.skip.setToolTip(tooltip("How many lines stand above the table."))
        self.header.clicked.connect(lambda checked: self._change_format(header=checked))
        self._text_only = framed(row(label("Separator"), self.delimiter, 6, label("Encoding"), self.encoding))
        self._workbook_only = framed(row(label("Sheet"), self.sheet))
        self._layout_only = framed(
            row(label("Decimal"), self.decimal, 6, label("Skip lines"), self.skip, 6, self.header)
        )
        top = row(
            self._workbook_only,
            self._text_only,
            6,
            self._layout_only,
            None,
        )

        self.grid = Grid("Preview", "Features are purple, the target is orange, and a stray word is red.", 96)
        self.grid.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.target = Choice("Target", "The column to predict.", self._change_target)
        self.kind = Choice("Kind of target", "What to learn about the target.", self._change_kind)
        self.features = _Checklist("Features", lambda columns: self._change(features=[at + 1 for at in columns]))
        self.classes = _Checklist("Classes", self._change_classes)
        form = QFormLayout()
        form.addRow("Target", self.target)
        form.addRow("Learn", self.kind)
        every = button("All", "Choose every column of numbers but ids.", lambda: self._change(features=None), "small")
        none = button("None", "Choose no column, to pick a few.", lambda: self._change(features=[]), "small")
        self._class_box = framed(column(label("Classes", "heading"), self.classes))
        self._class_box.setMaximumHeight(150)
        side = framed(
            column(form, row(label("Features", "heading"), None, every, none), self.features, self._class_box)
        )
        side.setFixedWidth(290)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("What was left out or merged")
        self.notes.setFixedHeight(84)
        self.problem = label(style="error", wrap=True)
        self.drop_invalid = QCheckBox("Leave out rows with a word in a column of numbers")
        self.drop_invalid.setToolTip(tooltip("Treat such a word as a missing value."))
        self.drop_invalid.clicked.connect(lambda checked: self._change(drop_invalid=checked))
        self.summary = Elided("strong")
        middle = row(column(framed(column(self.grid, margins=(6, 6, 6, 6)), "card"), self.notes), side, spacing=12)
        foot = row(self.summary, self.buttons())
        foot.setStretch(0, 1)
        self.setLayout(column(top, middle, self.problem, self.drop_invalid, foot, spacing=10, margins=(14, 14, 14, 14)))
        self.resize(960, 560)
        self.accepted.connect(lambda: chosen(self.attempt))
        self.finished.connect(self._cancel)
        self._show(first)
        self.ok.setFocus()

    def accept(self) -> None:
        """Accept now or, if the table is still being read, as soon as it is ready."""
        self._accept_when_ready = self._job is not None
        if self._job is None and self.attempt.data is not None:
            super().accept()

    def _change_format(self, **changes: Any) -> None:
        self._requested_format = Format(**changes) if "sheet" in changes else replace(self._requested_format, **changes)
        self._choice = choice.Choice(drop_invalid=self._choice.drop_invalid)  # the columns may have changed
        self._retry()

    def _change(self, **changes: Any) -> None:
        self._choice = replace(self._choice, **changes)
        self._retry()

    def _change_target(self, column: int) -> None:
        kept = [at for at in self._choice.features or () if at != column + 1]
        self._change(target=column + 1, features=kept or None, classes=None, positive=None, quantity=None)

    def _change_kind(self, kind: bool | str) -> None:
        """`kind` is True for regression, False for classification, or the name of one class to set against the rest."""
        positive = kind if isinstance(kind, str) else None
        self._change(quantity=kind is True, positive=positive, classes=None)

    def _change_classes(self, names: list[str]) -> None:
        self._change(classes=names, positive=self._choice.positive if self._choice.positive in names else None)

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _retry(self) -> None:
        """Read the table again with the new choices, in a background job."""
        self._cancel()
        table = self.attempt.table if self._requested_format == self.attempt.format else None
        self.summary.show_text("Reading…")
        work = partial(attempt, self.attempt.origin, self._requested_format, self._choice, table)
        self._job = self._jobs.start(work, self._show, failed=self._refused)

    def _refused(self, error: InputError) -> None:
        self._show(Attempt(self.attempt.origin, self._requested_format, self._choice, problem=str(error)))

    def _show(self, found: Attempt) -> None:
        self.attempt, self._job, data = found, None, found.data
        self._show_format(found.table.format if found.table else found.format, found.table)
        self._show_roles(found)
        # Remove hints such as "(--target)": they name command-line flags, and this dialog has controls instead.
        self.problem.setText(re.sub(r" \(--[^)]*\)", "", found.problem))
        self.problem.setVisible(bool(found.problem))
        self.drop_invalid.setVisible(found.has_words)
        self.drop_invalid.setChecked(found.choice.drop_invalid)
        self.ok.setEnabled(data is not None)
        self.summary.show_text("")
        self.notes.setPlainText(
            "\n".join([*found.table.notes, *found.roles.notes]) if found.table and found.roles else ""
        )
        if data is not None:
            kind = count(len(data.names), "class") if data.classes else "regression"
            self.summary.show_text(f"{count(len(data), 'row')}, {count(len(data.features), 'feature')}, {kind}")
            self.notes.setPlainText("\n".join(data.notes) or "Nothing was left out.")
        if self._accept_when_ready:
            self.accept()

    def _show_format(self, format: Format, table: Table | None) -> None:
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
        self.skip.blockSignals(True)
        self.skip.setValue(format.skip_rows or 0)
        self.skip.blockSignals(False)

    def _show_roles(self, found: Attempt) -> None:
        table, chosen, choice = found.table, found.roles, found.choice
        columns = table.columns if table else []
        target, features = (chosen.target, set(chosen.features)) if chosen else (-1, set())
        labels = (
            chosen.labels.names if chosen and chosen.labels and len(chosen.labels.names) <= 4 * limits.CLASSES else []
        )

        def background(row: int, column: int) -> str:
            at = column - 1
            if at in features:
                return theme.WRONG_GROUND if cells.is_word(columns[at].text(row)) else theme.ACCENT_GROUND
            return theme.TARGET_GROUND if at == target >= 0 else ""

        self.grid.show_cells(
            ["row", *(column.name for column in columns)],
            len(table) if table else 0,
            lambda at, column: columns[column - 1].text(at) if column else str(at + 1),
            background,
        )
        self.target.offer({at: shorten(column.name) for at, column in enumerate(columns)}, target)
        kinds: dict[Any, str] = {False: "its classes", True: "a quantity (regression)"}
        kinds |= {name: f"{shorten(name, 24)} against the rest" for name in labels if len(labels) > 2}
        self.kind.offer(kinds, choice.positive or bool(chosen and chosen.labels is None))
        self.features.offer(
            {at: column.name for at, column in enumerate(columns) if at != target and column.is_numeric}, features
        )
        self.classes.offer({name: name for name in labels}, set(labels if choice.classes is None else choice.classes))
        self._class_box.setVisible(bool(labels))
