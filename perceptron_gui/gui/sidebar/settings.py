"""The settings form, built from the declarations in `core.settings`. Only those that the model uses are shown."""

import re
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.settings import SPECS, Settings, parse
from perceptron_gui.core.support.errors import SettingError
from perceptron_gui.core.support.text import number
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.widgets.basic import Choice, button, column, framed, label, tooltip

_COMMON = ("model", "method", "batch_size", "lr", "epochs", "test_size")
_FEATURES = ("degree", "kernel", "kernel_degree", "gamma")
# The collapsible sections, by title.
_FOLDS = {
    "Features and kernels": _FEATURES,
    "More settings": tuple(name for name in SPECS if name not in _COMMON + _FEATURES),
}


class SettingsPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.fields: dict[str, Choice | QLineEdit | QCheckBox] = {}
        self._forms: dict[str, QFormLayout] = {}
        self._shown: Settings | None = None
        layout = column(8, label("Model", "heading"), self._form(_COMMON), spacing=4)
        self.folds = {}
        for title, names in _FOLDS.items():
            body = self._form(names)
            self.folds[title] = button(
                title, "Show or hide these settings.", partial(self._fold, title, body), "flat", checkable=True
            )
            layout.addWidget(self.folds[title])
            layout.addWidget(body)
            self._fold(title, body)
        self.setLayout(layout)
        context.document.changed.connect(self.refresh)
        context.watch(self._show_rate)
        self.refresh()

    def _fold(self, title: str, body: QWidget) -> None:
        body.setVisible(self.folds[title].isChecked())
        self.folds[title].setText(("▾ " if self.folds[title].isChecked() else "▸ ") + title)

    def _form(self, names: tuple[str, ...]) -> QWidget:
        form = QFormLayout(horizontalSpacing=4, verticalSpacing=5)
        form.setContentsMargins(0, 0, 0, 2)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in names:
            spec = SPECS[name]
            field: Choice | QLineEdit | QCheckBox
            if spec.choices:
                field = Choice(spec.label, spec.help, partial(self._set, name))
            elif spec.kind is bool:
                field = QCheckBox()
                field.clicked.connect(lambda checked, name=name: self._set(name, checked))
            else:
                field = QLineEdit(placeholderText=spec.unset)
                field.editingFinished.connect(partial(self._typed, name, field))
                field.returnPressed.connect(field.clearFocus)  # so that Space and the arrows drive the run again
            title = label(spec.label)
            title.setFixedWidth(96)
            title.setBuddy(field)
            field.setAccessibleName(spec.label)
            for each in (title, field):
                each.setToolTip(tooltip(spec.help))
            form.addRow(title, field)
            self.fields[name], self._forms[name] = field, form
        return framed(form)

    def _set(self, name: str, value: Any) -> None:
        if value != getattr(self._context.document.settings, name):
            self._context.document.set_settings({name: value})

    def _typed(self, name: str, field: QLineEdit) -> None:
        if not field.isModified():
            return
        field.setModified(False)
        try:
            self._set(name, _parse_value(name, field.text()))
        except SettingError as error:
            self._context.refused.emit(str(error))
        field.setText(_format_value(name, getattr(self._context.document.settings, name)))

    def refresh(self) -> None:
        document = self._context.document
        settings = document.settings
        for name, field in self.fields.items():
            value, spec = getattr(settings, name), SPECS[name]
            if isinstance(field, Choice):
                options: dict[Any, str] = ({None: "Off"} if spec.unset == "off" else {}) | dict(spec.choices)
                if not settings.can_pick_mistakes:
                    options.pop("random-mistake", None)
                field.offer(options, value)
            elif isinstance(field, QCheckBox):
                field.setChecked(value)
            elif self._shown is None or value != getattr(self._shown, name):
                field.setText(_format_value(name, value))
                field.setCursorPosition(0)
            self._forms[name].setRowVisible(field, settings.uses(name) and len(spec.choices) != 1)
        self._shown = settings

    def _show_rate(self) -> None:
        frame, field = self._context.playback.frame, self.fields["lr"]
        if isinstance(field, QLineEdit):
            field.setPlaceholderText(f"auto ({number(frame.lr, 2)})" if frame and frame.settings.lr is None else "auto")


def _format_value(name: str, value: Any) -> str:
    if name == "test_size":
        return f"{100 * value:g} %"
    if isinstance(value, tuple):
        return ", ".join(map(exact, value))
    if isinstance(value, float):
        return exact(value)
    return "" if value is None else str(value)


def _parse_value(name: str, text: str) -> Any:
    """Read a setting as people type it: 0,5 for a half, 10,000 for a count, and 20, 20% or 0.2 for a share."""
    spec, text = SPECS[name], text.strip()
    if spec.kind is int and re.fullmatch(r"\d{1,3}([, ]\d{3})+", text):
        text = re.sub("[, ]", "", text)
    elif spec.kind is float and not re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", ".")
    if name != "test_size":
        return parse(name, text or ("zeros" if name == "init" else ""), spec.label)
    try:
        share = float(text.rstrip("% ") or 0)
        return parse(name, share / 100 if share >= 1 or text.endswith("%") else share)
    except ValueError:
        raise SettingError(f"{spec.label} must be from 0 to {100 * spec.high:g} %.") from None
