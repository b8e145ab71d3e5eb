"""The dialog that previews a table before it is opened. The user can correct each guess about its format."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QSizePolicy, QWidget

from perceptron_gui.core.data.images import ImageForm, square
from perceptron_gui.core.support import InputError, count, limits, shorten
from perceptron_gui.core.support.errors import AmbiguousError
from perceptron_gui.core.support.text import without_flags
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.choice import Choice as DataChoice
from perceptron_gui.files.tables.text.layout import Format
from perceptron_gui.gui.dialogs.base import Dialog, choose_file, form
from perceptron_gui.gui.io.importing import Attempt, attempt
from perceptron_gui.gui.preview.columns import TARGET, ColumnList, with_use
from perceptron_gui.gui.preview.controls import Codes, FormatBar, GapControls
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Jobs, Latest
from perceptron_gui.gui.widgets.basic import Choice, Elided, button, check_box, label, named, show_if_any
from perceptron_gui.gui.widgets.grid import Grid
from perceptron_gui.gui.widgets.layouts import column, framed, row


class _Checklist(QListWidget):
    def __init__(self, name: str, changed: Callable[[list[Any]], None]) -> None:
        super().__init__()
        self._keys: list[Any] = []
        named(self, name, f"Tick the {name.lower()} to train on.")
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(lambda _: changed(self.checked))

    @property
    def checked(self) -> list[Any]:
        return [key for at, key in enumerate(self._keys) if self.item(at).checkState() == Qt.CheckState.Checked]

    def offer(self, options: dict[Any, str], checked: set[Any]) -> None:
        with QSignalBlocker(self):
            if list(options) != self._keys:
                self._keys = list(options)
                self.clear()
                self.addItems([""] * len(options))
            for at, (key, text) in enumerate(options.items()):
                self.item(at).setText(shorten(text))
                self.item(at).setCheckState(Qt.CheckState.Checked if key in checked else Qt.CheckState.Unchecked)
        self.setFixedHeight(min(len(options), 5) * max(0, self.sizeHintForRow(0)) + 2 * self.frameWidth() + 4)


class PreviewDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, first: Attempt, jobs: Jobs, chosen: Callable[[Attempt], None]
    ) -> None:
        super().__init__(parent, f"Open {title}", "Open")
        self._job, self.attempt = Latest(jobs), first
        self._requested_format, self._choice = first.format, first.choice
        self._accept_when_ready = False
        self._form: ImageForm | None = None  # that the features have, or could have

        self.formats = FormatBar(self._change_format)
        self.gaps = GapControls(self._change, self._change_codes)
        self.columns = ColumnList(self._change_use)
        self.grid = Grid("Preview", "Features are purple, the target is orange, and a stray word is red.", 96)
        self.grid.horizontalHeader().sectionClicked.connect(lambda at: self.columns.open_menu(at - 1, QCursor.pos()))
        self.target = Choice("Target", "The column to predict.", lambda at: self._change_use(at, TARGET))
        self.kind = Choice("Kind of target", "What to learn about the target.", self._change_kind)
        self.classes = _Checklist("Classes", self._change_classes)
        tip = "Take the target from a second file."
        self.labels = button("Labels from a file…", tip, self._ask_for_labels, "small")
        target = form([("Target", self.target), ("Learn", self.kind), ("", self.labels)])
        choose = partial(self._change, ignore=None)
        every = button("All", "Use every column that makes sense.", partial(choose, features=None), "small")
        none = button("None", "Leave out every column, to pick a few.", partial(choose, features=[]), "small")
        self._class_box = framed(column(label("Classes", "heading"), self.classes))
        self._class_box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        heading = row(label("Columns", "heading"), None, every, none)
        side = framed(column(target, heading, self.columns, self._class_box))
        side.setFixedWidth(310)
        self.notes = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "What was left out or merged")
        self.notes.setFixedHeight(96)
        self.problem = label(style="error", wrap=True)
        self.answers = [button("", "Read the table in this way.", partial(self._answer, at)) for at in range(2)]
        self.match_case = check_box("Keep apart values that differ only in letter case", "", self._change_case)
        self.pixels = check_box("", "", self._change_shape)
        self.summary = Elided("strong")
        table = framed(column(self.grid, margins=(6, 6, 6, 6)), "card")
        middle = row(column(table, self.gaps, self.match_case, self.pixels, self.notes), side, spacing=12)
        question, foot = row((self.problem, 1), *self.answers), row((self.summary, 1), self.buttons())
        self.fill(self.formats, middle, question, foot, spacing=10)
        self.resize(980, 600)
        self.accepted.connect(lambda: chosen(self.attempt))
        self.finished.connect(self._job.cancel)
        self._show(first)
        self.ok.setFocus()

    def accept(self) -> None:
        """Accept now or, if the table is still being read, as soon as it is ready."""
        self._accept_when_ready = self._job.is_running
        if not self._job.is_running and self.attempt.data is not None:
            super().accept()

    def _change_format(self, **changes: Any) -> None:
        """The columns may be others afterwards, so what was chosen about them is forgotten."""
        self._requested_format = Format(**changes) if "sheet" in changes else replace(self._requested_format, **changes)
        self._choice = DataChoice(drop_invalid=self._choice.drop_invalid, missing=self._choice.missing)
        self._retry()

    def _ask_for_labels(self) -> None:
        origin = self.attempt.origin
        start = origin.parent if isinstance(origin, Path) else Path.home()
        choose_file(self, "Labels", start, ["All files (*)"], lambda path: self._change_format(labels=str(path)))

    def _change_shape(self, are_pixels: bool) -> None:
        shape = "{}x{}".format(*self._form) if self._form and are_pixels else "none"
        self._requested_format = replace(self._requested_format, image_shape=shape)
        self._retry()

    def _change(self, **changes: Any) -> None:
        self._choice = replace(self._choice, **changes)
        self._retry()

    def _answer(self, at: int) -> None:
        """Settle what the table leaves open. The columns stay the same, and so does what was chosen about them."""
        if isinstance(question := self.attempt.problem, AmbiguousError):
            change: dict[str, Any] = {question.option: list(question.answers)[at]}
            if hasattr(Format, question.option):
                self._requested_format, change = replace(self._requested_format, **change), {}
            self._change(**change)

    def _change_case(self, matches: bool) -> None:
        self._change(match_case=matches, classes=None, positive=None)

    def _change_codes(self, codes: Codes) -> None:
        self._requested_format = replace(self._requested_format, na=codes)
        self._change(classes=None, positive=None)

    def _change_use(self, at: int, use: str) -> None:
        found = self.attempt
        if found.kinds and found.roles and found.format == self._requested_format:
            self._choice = with_use(found.kinds, found.roles, self._choice, at, use)
            self._retry()

    def _change_kind(self, kind: bool | str) -> None:
        """`kind` is True for regression, False for classification, or the name of one class to set against the rest."""
        positive = kind if isinstance(kind, str) else None
        if self._choice.targets and kind is not True:  # only quantities can be several
            self._choice = replace(self._choice, target=self._choice.targets[0], targets=None)
        self._change(quantity=kind is True, positive=positive, classes=None)

    def _change_classes(self, names: list[str]) -> None:
        self._change(classes=names, positive=self._choice.positive if self._choice.positive in names else None)

    def _retry(self) -> None:
        """Read the table again with the new choices, in a background job."""
        self.summary.show_text("Reading…")
        work = partial(attempt, self.attempt.origin, self._requested_format, self._choice, self.attempt)
        self._job.start(work, self._show, failed=self._refused)

    def _refused(self, error: InputError) -> None:
        origin = self.attempt.origin
        self._show(Attempt(origin=origin, format=self._requested_format, choice=self._choice, problem=error))

    def _show(self, found: Attempt) -> None:
        self.attempt, data = found, found.data
        self.formats.show_format(found.table.format if found.table else found.format, found.table)
        self._show_roles(found)
        self.columns.show_columns(found)
        self.gaps.show_attempt(found)
        problem = "\n".join(data.warnings) if data is not None else str(found.problem)
        show_if_any(self.problem, without_flags(problem))
        answers = list(found.problem.answers.values()) if isinstance(found.problem, AmbiguousError) else []
        for each, text in zip(self.answers, answers or ["", ""], strict=True):
            each.setText(text)
            each.setVisible(bool(text))
        self.match_case.setVisible(found.choice.match_case is not None)
        self.match_case.setChecked(bool(found.choice.match_case))
        self._form = None if data is None else data.image or square(len(data.features))
        self.pixels.setVisible(bool(self._form) and not (found.table and found.table.declared.image))
        self.pixels.setText("Each row is a picture of {} × {} pixels".format(*self._form or (0, 0)))
        self.pixels.setChecked(bool(data is not None and data.image))
        self.ok.setEnabled(data is not None)
        if data is None:
            self.summary.show_text("")
            notes = [*found.table.notes, *found.roles.notes] if found.table and found.roles else []
        else:
            kind = count(len(data.names), "class") if data.classes else "regression"
            rows = f"{count(len(data), 'row')}, {count(len(data.features), 'feature')}"
            if data.image:
                rows = f"{count(len(data), 'picture')} of {data.image.height} × {data.image.width} pixels"
            self.summary.show_text(f"{rows}, {kind}")
            notes = [note for note in data.notes or ["Nothing was left out."] if note not in data.warnings]
        self.notes.setPlainText(without_flags("\n".join(notes)))
        if self._accept_when_ready:
            self.accept()

    def _show_roles(self, found: Attempt) -> None:
        table, chosen, choice = found.table, found.roles, found.choice
        columns = table.columns if table else []
        target, features = (chosen.target, set(chosen.features)) if chosen else (-1, set())
        names = chosen.labels.names if chosen and chosen.labels else []
        labels = names if len(names) <= 4 * limits.CLASSES else []

        def background(row: int, column: int) -> str:
            at = column - 1
            if at in features:
                text, is_number = columns[at].text(row), found.kinds and found.kinds.of_column[at] == "number"
                is_stray = is_number and cells.is_word(text) and not columns[at].means_gap(text, True)
                return theme.WRONG_GROUND if is_stray else theme.ACCENT_GROUND
            return theme.TARGET_GROUND if chosen and at in (target, *chosen.one_hot, *chosen.more_targets) else ""

        def cell(row: int, column: int) -> str:
            return columns[column - 1].text(row) if column else str(row + 1)

        self.grid.show_cells(["row", *(each.name for each in columns)], len(table) if table else 0, cell, background)
        self.target.offer({at: shorten(column.name) for at, column in enumerate(columns)}, target)
        kinds: dict[Any, str] = {False: "its classes", True: "a quantity (regression)"}
        kinds |= {name: f"{shorten(name, 24)} against the rest" for name in labels if len(labels) > 2}
        self.kind.offer(kinds, choice.positive or bool(chosen and chosen.labels is None))
        self.classes.offer({name: name for name in labels}, set(labels if choice.classes is None else choice.classes))
        self._class_box.setVisible(bool(labels))
