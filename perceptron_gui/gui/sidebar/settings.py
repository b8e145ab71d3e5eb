"""The settings form, built from the declarations in `core.settings`, and its values as they are shown and typed."""

import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLineEdit, QWidget

from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.settings import SPECS, Settings, parse
from perceptron_gui.core.support import InputError, SettingError, count, shorten, vector
from perceptron_gui.core.support.limits import LISTED_WEIGHTS
from perceptron_gui.gui.sidebar.terms import TermToggles, check_terms
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, button, check_box, label, named, tooltip
from perceptron_gui.gui.widgets.layouts import Card, column, framed
from perceptron_gui.gui.widgets.typed import typed_number, typed_numbers, typed_whole_number
from perceptron_gui.session.events import editing
from perceptron_gui.views.footer import automatic_rate

_MODEL = ("model", "hidden", "activation", "output_activation", "multiclass")
_COMMON = (*_MODEL, "method", "batch_size", "lr", "epochs", "test_size")
_FEATURES = ("degree", "terms", "centre", "kernel", "kernel_degree", "gamma")
_DESCENT = ("optimizer", "momentum", "schedule", "l2", "l1")
_FIXED_TIP = "The test points came with the data. To hold out a share, use Data > Remove the test points."
# The collapsible sections, by title.
_FOLDS = {
    "Features and kernels": _FEATURES,
    "Optimiser and penalties": _DESCENT,
    "More settings": tuple(name for name in SPECS if name not in _COMMON + _FEATURES + _DESCENT),
}
_READERS: dict[type, Callable[[str], Any]] = {int: typed_whole_number, float: typed_number, tuple: typed_numbers}


class _ShareField(QLineEdit):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Qt would select the nearest word, which is the per cent sign alone."""
        self.selectAll()


class SettingsPanel(Card):
    """Only the settings that the model uses are shown."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self.fields: dict[str, Choice | QLineEdit | QCheckBox] = {}
        self._forms: dict[str, QFormLayout] = {}
        self._shown: Settings | None = None
        self._bodies: dict[str, QWidget] = {}
        self.toggles = TermToggles(store)
        parts: list[QWidget] = [label("Model", "heading"), self._form(_COMMON)]
        self.folds = {}
        self.summaries: dict[str, QLabel] = {}  # under each fold: what it hides that is not at its default
        for title, names in _FOLDS.items():
            self._bodies[title], toggle = self._form(names), partial(self._fold, title)
            self.folds[title] = button(title, "Show or hide these settings.", toggle, "flat", checkable=True)
            self.summaries[title] = label(style="muted", wrap=True)
            self.summaries[title].setContentsMargins(14, 0, 0, 2)
            parts += self.folds[title], self.summaries[title], self._bodies[title]
        self.setLayout(column(8, *parts, spacing=4))
        # A refusal leaves the settings as they were, and a control must then show them again.
        store.watch(self.refresh, lambda screen: (screen.state.project, screen.state.notice))
        store.watch(self._show_rate, lambda screen: (screen.state.frame, screen.state.transport.race))

    def _fold(self, title: str) -> None:
        """Show the section as open or closed, or not at all if the model uses none of its settings."""
        used = any(map(self._store.state.settings.uses, _FOLDS[title]))
        self.folds[title].setVisible(used)
        self._bodies[title].setVisible(used and self.folds[title].isChecked())
        self.folds[title].setText(("▾ " if self.folds[title].isChecked() else "▸ ") + title)
        self._summarise(title)

    def _summarise(self, title: str) -> None:
        project, summary = self._store.state.project, self.summaries[title]
        settings = project.resolved
        usual = Settings(**{name: getattr(settings, name) for name in _COMMON}).resolved(project.data)
        changed = [name for name in settings.differences(usual) if name in _FOLDS[title]]
        changed = [name for name in changed if name != "finish" or project.settings.finish is not None]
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
                field = check_box("", spec.help, partial(self._set, name))
            else:
                field = (_ShareField if name == "test_size" else QLineEdit)(placeholderText=spec.unset)
                field.editingFinished.connect(partial(self._typed, name, field))
                field.returnPressed.connect(partial(self._entered, name, field))
            title = label(spec.label)
            title.setFixedWidth(round(96 * theme.look.zoom))
            title.setBuddy(field)
            title.setToolTip(tooltip(spec.help))
            named(field, spec.label, spec.help)
            if name == "terms":
                form.addRow(self.toggles)
            form.addRow(title, field)
            self.fields[name], self._forms[name] = field, form
        return framed(form)

    def _set(self, name: str, value: Any) -> None:
        if value != getattr(self._store.state.settings, name):
            self._store.do(editing.set_settings, {name: value})

    def _entered(self, name: str, field: QLineEdit) -> None:
        """Hand the keys back to the run, unless the value was refused: a second try must not act as shortcuts."""
        if self._typed(name, field):
            field.clearFocus()
        elif name != "terms":
            field.selectAll()

    def _typed(self, name: str, field: QLineEdit) -> bool:
        """Take the field's text, and return False if it cannot be read."""
        if not field.isModified():
            return True
        field.setModified(False)
        try:
            value = typed_value(name, field.text())
            if name == "terms" and value:
                check_terms(value, self._store.state.project.data)
            self._set(name, value)
        except InputError as error:
            self._store.refuse(str(error))
            if name == "terms":  # they can be long, so they stay to be corrected, in red until the next change
                field.setStyleSheet(f"QLineEdit {{ color: {theme.shade(theme.WRONG)}; }}")
            else:
                self._show_text(name, field)
            return False
        self._show_text(name, field)
        return True

    def _show_text(self, name: str, field: QLineEdit) -> None:
        field.setStyleSheet("")
        field.setText(field_text(name, getattr(self._store.state.settings, name)))
        field.setCursorPosition(0)

    def refresh(self) -> None:
        project = self._store.state.project
        settings = project.resolved
        for name, field in self.fields.items():
            value, spec = getattr(settings, name), SPECS[name]
            if isinstance(field, Choice):
                options: dict[Any, str] = ({None: "Off"} if spec.unset == "off" else {}) | dict(spec.choices)
                if not settings.can_pick_mistakes:
                    options.pop("random-mistake", None)
                if not settings.can_use_newton:
                    options.pop("newton", None)
                field.offer(options, value)
            elif isinstance(field, QCheckBox):
                field.setChecked(value)
            elif self._shown is None or value != getattr(self._shown, name) or field.styleSheet():
                self._show_text(name, field)
            self._forms[name].setRowVisible(field, self._applies(name) and len(spec.choices) != 1)
        self._shown = settings
        self._show_test_rows(project.data.test_rows)
        self._forms["terms"].setRowVisible(self.toggles, len(project.data.features) == 2)
        self.toggles.refresh()
        for title in _FOLDS:
            self._fold(title)

    def _applies(self, name: str) -> bool:
        state = self._store.state
        if state.settings.has_threshold_units and name != "init" and (SPECS[name].is_how or name == "finish"):
            return False  # nothing is trained
        return state.settings.uses(name) and (name != "multiclass" or len(state.data.names) > 2)

    def _show_test_rows(self, rows: int) -> None:
        """Those of a test file, a fold or an example take the place of the test share."""
        field = self.fields["test_size"]
        if isinstance(field, QLineEdit) and (rows or not field.isEnabled()):
            field.setEnabled(not rows)
            self._show_text("test_size", field)
            field.setToolTip(tooltip(_FIXED_TIP if rows else SPECS["test_size"].help))
            if rows:
                field.setText(count(rows, "point"))

    def _show_rate(self) -> None:
        field = self.fields["lr"]
        if isinstance(field, QLineEdit):
            field.setPlaceholderText(automatic_rate(self._store.state))


def field_text(name: str, value: Any) -> str:
    if name == "test_size":
        return f"{100 * value:g} %"
    if isinstance(value, tuple) and len(value) > LISTED_WEIGHTS:
        return f"{len(value):,} weights"
    if isinstance(value, tuple):
        return ", ".join(exact(float(each)) for each in value)
    if isinstance(value, float):
        return exact(value)
    return "" if value is None else str(value)


def described(name: str, value: Any) -> str:
    """The setting and its value in a few words, such as "L2 penalty: 0.01"."""
    spec = SPECS[name]
    if isinstance(value, bool):
        words = "on" if value else "off"
    elif isinstance(value, tuple):
        words = vector(value, most=4)
    elif name == "terms" and value:
        words = textwrap.fill(shorten(value, 120), 24)  # a label breaks lines only at spaces, and a product has none
    else:
        words = spec.choices.get(value) or field_text(name, value) or spec.unset
    return f"{spec.label}: {words}"


def typed_value(name: str, text: str) -> Any:
    """Raises SettingError if the text is not a value of this setting. A share may be 20, 20% or 0.2."""
    spec, text = SPECS[name], text.strip()
    value: Any = text or {"test_size": 0}.get(name, "")
    if spec.kind in _READERS and any(map(str.isdigit, text)):  # words, such as "auto", are for `parse` to judge
        try:
            value = _READERS[spec.kind](text)
        except InputError as error:
            raise SettingError(f"{spec.label}: {error}") from None
    if name != "test_size":
        return parse(name, value, spec.label)
    try:
        return parse(name, value / 100 if isinstance(value, float) and value >= 1 and "%" not in text else value)
    except SettingError:
        raise SettingError(f"{spec.label} must be from 0 to {100 * spec.high:g} %.") from None
