"""The settings form, built from the declarations in `core.settings`. Only those that the model uses are shown."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLineEdit, QWidget

from perceptron_gui.core.settings import SPECS, Settings
from perceptron_gui.core.support.errors import SettingError
from perceptron_gui.core.support.text import number
from perceptron_gui.gui.sidebar.setting_text import described, field_text, typed_value
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.widgets.basic import Choice, button, column, framed, label, tooltip

_COMMON = ("model", "hidden", "activation", "method", "batch_size", "lr", "epochs", "test_size")
_FEATURES = ("degree", "terms", "centre", "kernel", "kernel_degree", "gamma")
_DESCENT = ("optimizer", "momentum", "schedule", "l2", "l1")
# The collapsible sections, by title.
_FOLDS = {
    "Features and kernels": _FEATURES,
    "Optimiser and penalties": _DESCENT,
    "More settings": tuple(name for name in SPECS if name not in _COMMON + _FEATURES + _DESCENT),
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
        self.summaries: dict[str, QLabel] = {}  # under each fold: what it hides that is not at its default
        for title, names in _FOLDS.items():
            body = self._form(names)
            self.folds[title] = button(
                title, "Show or hide these settings.", partial(self._fold, title, body), "flat", checkable=True
            )
            self.summaries[title] = summary = label(style="muted", wrap=True)
            summary.setContentsMargins(14, 0, 0, 2)
            layout.addWidget(self.folds[title])
            layout.addWidget(summary)
            layout.addWidget(body)
            self._fold(title, body)
        self.setLayout(layout)
        context.document.changed.connect(self.refresh)
        context.watch(self._show_rate)
        self.refresh()

    def _fold(self, title: str, body: QWidget) -> None:
        body.setVisible(self.folds[title].isChecked())
        self.folds[title].setText(("▾ " if self.folds[title].isChecked() else "▸ ") + title)
        self._summarise(title)

    def _summarise(self, title: str) -> None:
        document, summary = self._context.document, self.summaries[title]
        settings = document.settings
        usual = Settings(**{name: getattr(settings, name) for name in _COMMON}).resolved(document.data)
        changed = [name for name in settings.differences(usual) if name in _FOLDS[title]]
        summary.setText("\n".join(described(name, getattr(settings, name)) for name in changed))
        summary.setVisible(bool(changed) and not self.folds[title].isChecked())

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
            self._set(name, typed_value(name, field.text()))
        except SettingError as error:
            self._context.refused.emit(str(error))
        field.setText(field_text(name, getattr(self._context.document.settings, name)))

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
                field.setText(field_text(name, value))
                field.setCursorPosition(0)
            self._forms[name].setRowVisible(field, settings.uses(name) and len(spec.choices) != 1)
        self._shown = settings
        for title, names in _FOLDS.items():
            self.folds[title].setVisible(any(map(settings.uses, names)))
            self._summarise(title)

    def _show_rate(self) -> None:
        frame, field = self._context.playback.frame, self.fields["lr"]
        if isinstance(field, QLineEdit):
            field.setPlaceholderText(f"auto ({number(frame.lr, 2)})" if frame and frame.settings.lr is None else "auto")
