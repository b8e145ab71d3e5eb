"""The menu bar: a table of every action with its label and shortcuts. GUI thread only."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from perceptron_gui.catalog.examples import SUBJECTS
from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.core.models.family import View
from perceptron_gui.core.settings import SPECS
from perceptron_gui.explain.equation import as_latex, as_text
from perceptron_gui.gui.dialogs.help import HelpDialog, show_about
from perceptron_gui.gui.dialogs.words import NamesDialog
from perceptron_gui.gui.io.exporting import Exporting
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.style.appearance import THEMES, Appearance
from perceptron_gui.gui.widgets.basic import literal
from perceptron_gui.session.arrangement import Pane, Tool
from perceptron_gui.session.events import comparing, points, quiz, slides, staging, stepping, transport, viewing, visits
from perceptron_gui.session.state import WindowState

if TYPE_CHECKING:
    from perceptron_gui.gui.window import Window

# Code finds an action by its id, so that a label can be reworded freely. One of a list has the list's name and its own.
ActionId = str | tuple[str, str]
Question = Callable[[WindowState], object]


@dataclass(frozen=True)
class Entry:
    """One item of a menu. `keys` lists its shortcuts, separated by spaces."""

    id: ActionId
    text: str
    callback: Callable[[], object]
    keys: str = ""
    icon: str = ""
    checked: Question | None = None
    enabled: Question | None = None
    visible: Question | None = None


_CONTROLS = ["model", "method", "lr", "epochs", "degree", "hidden", "activation", "optimizer", "momentum"]
_CONTROLS += ["l2", "l1", "keep", "order", "scale", "init"]
Items = list[Entry | QMenu | None]  # None is a separator


def install(window: "Window") -> dict[ActionId, QAction]:
    """Fill the menus, and keep them in step with the state. Returns each action by its id."""
    actions: dict[ActionId, QAction] = {}
    entries: list[Entry] = []
    store = window.store

    def refresh() -> None:
        for entry in entries:
            action = actions[entry.id]
            shows = action.setChecked, action.setEnabled, action.setVisible
            for question, show in zip((entry.checked, entry.enabled, entry.visible), shows, strict=True):
                if question:
                    show(bool(question(store.state)))

    def fill(menu: QMenu, title: str, items: Items) -> QMenu:
        menu.setTitle(title)
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, QMenu):
                menu.addMenu(item)
            else:
                assert item.id not in actions
                action = actions[item.id] = menu.addAction(theme.icon(item.icon), item.text)
                action.setShortcuts([QKeySequence(keys) for keys in item.keys.split()])
                action.setCheckable(item.checked is not None)
                entries.append(item)
                window.addAction(action)  # so that its keys work while the menus are hidden
                action.triggered.connect(lambda _=False, callback=item.callback: _perform(callback))
        return menu

    for title, items in _menus(window, fill).items():
        window.menuBar().addMenu(fill(QMenu(window), title, items))
    for code in range(9):
        QShortcut(QKeySequence(str(code + 1)), window).activated.connect(store.doing(points.choose_class, code))

    def inputs(state: WindowState) -> tuple[object, ...]:
        return state.history, state.view, state.quiz.is_on, len(state.panes), state.visit

    store.watch(refresh, lambda screen: inputs(screen.state))
    return actions


def _menus(window: "Window", fill: Callable[[QMenu, str, Items], QMenu]) -> dict[str, Items]:
    filing, card, compare, bar, store = window.filing, window.cards.data, window.compare, window.transport, window.store
    on = store.doing

    def overlay(action: str, text: str, name: str, of: View, keys: str = "") -> Entry:
        toggle = on(viewing.toggle_margin) if name == "show_margin" else on(viewing.toggle, name)
        entry = Entry(action, text, toggle, keys, checked=lambda state: getattr(state.view, name))
        return replace(entry, visible=lambda state: of in state.views and _has_plot(state))

    recent = QMenu("Open recent", window)
    recent.aboutToShow.connect(partial(_list_recent, window, recent))
    samples: Items = [Entry(("sample", name), name, partial(filing.sample, name)) for name in SAMPLES]
    races: Items = [
        Entry("race_setting", "Race a setting…", compare.choose_race, "Ctrl+Shift+R"),
        Entry("race_methods", "Race BGD, SGD and mini-batch", on(comparing.race_usual_values, "method")),
        Entry("sweep_rate", "Race five learning rates", on(comparing.race_usual_values, "lr")),
        None,
        Entry("end_race", "End the race", on(comparing.end_race), enabled=lambda state: state.is_racing),
        Entry("unpin_all", "Unpin all", on(comparing.unpin)),
    ]
    ways = {"Left": (-0.1, 0.0), "Right": (0.1, 0.0), "Up": (0.0, 0.1), "Down": (0.0, -0.1)}
    pans: Items = [
        Entry(("pan", way), way, partial(card.canvas.nudge, *shift), f"Alt+{way}") for way, shift in ways.items()
    ]
    controls: Items = [_control_entry(store, name) for name in _CONTROLS]
    alone: Items = [_pane_entry(store, pane, beside=False) for pane in Pane]
    beside: Items = [_pane_entry(store, pane, beside=True) for pane in Pane]

    unfolding = [
        Entry("unfold", "Backpropagation, part by part", on(stepping.toggle), "U", checked=lambda s: s.is_unfolding),
        Entry("next_weight", "Follow the next weight", on(stepping.follow_next, 1), "W"),
        Entry("last_weight", "Follow the previous weight", on(stepping.follow_next, -1), "Shift+W"),
    ]

    def on_a_slide(state: WindowState) -> bool:
        return state.slide is not None

    themes: Items = [_theme_entry(window.appearance, name) for name in THEMES]
    return {
        "&File": [
            Entry("new", "New", filing.new, "Ctrl+N"),
            Entry("open", "Open…", filing.open, "Ctrl+O", icon="open"),
            Entry("open_folder", "Open a folder of pictures…", filing.open_folder),
            recent,
            Entry("open_test_points", "Open test points…", filing.open_test_points),
            Entry("load_weights", "Load weights…", filing.load_weights),
            None,
            Entry("save", "Save", filing.saving.save, "Ctrl+S", icon="save"),
            Entry("save_as", "Save as…", filing.saving.save_as, "Ctrl+Shift+S"),
            fill(bar.export_menu, "Export", _exports(window.exporting)),
            None,
            Entry("quit", "Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": [
            Entry("undo", "Undo", on(slides.undo), "Ctrl+Z", "undo", enabled=lambda s: s.history.undo or s.visit),
            Entry(
                "redo",
                "Redo",
                on(slides.redo),
                "Ctrl+Shift+Z Ctrl+Y",
                "redo",
                enabled=lambda s: s.history.redo or (s.slide and s.visit and s.visit.history.redo),
            ),
            None,
            Entry("paste_table", "Paste a table…", filing.paste, "Ctrl+V"),
            Entry("select_all", "Select all", on(viewing.select_all), "Ctrl+A"),
            Entry("select_none", "Select none", window.escape, "Escape"),
            Entry("delete_selection", "Delete selected points", on(points.delete_selection), "Delete Backspace"),
            Entry("clear_points", "Clear all points", on(points.clear)),
            Entry("write_note", "Write a note…", window.write_note, enabled=lambda s: not (s.visit and s.visit.design)),
            None,
            Entry("draw_by_keyboard", "Draw with the keyboard", card.cursor_keys.begin, "K", enabled=_has_plot),
            *(_tool_entry(store, tool) for tool in Tool),
        ],
        "&Data": [
            fill(
                window.samples_menu,
                "Samples",
                [*samples, None, Entry("generate", "Generate…", filing.generate, "Ctrl+G")],
            ),
            Entry("choose_columns", "Choose columns and classes…", filing.choose_columns),
            Entry("remove_test_points", "Remove the test points", filing.test_points.remove),
            None,
            Entry("add_class", "Add class", on(points.add_class)),
            Entry("remove_class", "Remove the chosen class", on(points.remove_class)),
            Entry("rename", "Rename classes and axes…", lambda: NamesDialog(window, store).open(), "F2"),
            Entry("toggle_table", "Table", window.toggle_table, "Ctrl+T"),
        ],
        "&Train": [
            Entry("train_or_pause", "Train or pause", on(transport.toggle), "Space"),
            Entry("reset", "Reset", on(transport.reset), "Ctrl+R", icon="reset"),
            Entry("faster", "Faster", partial(bar.change_speed, 1), "]"),
            Entry("slower", "Slower", partial(bar.change_speed, -1), "["),
            None,
            Entry("step", "Step", on(stepping.step, 1), "Right", icon="step"),
            Entry("step_back", "Step back", on(stepping.step, -1), "Left", icon="back"),
            Entry("step_epoch", "Step an epoch", on(transport.step_epoch), "Shift+Right", icon="epoch"),
            Entry("predict_then_reveal", "Predict, then reveal", on(quiz.toggle), "Q", checked=lambda s: s.quiz.is_on),
            *(replace(each, visible=lambda state: View.NETWORK in state.views) for each in unfolding),
            Entry("go_to_start", "Go to the start", on(transport.seek, 0), "Home"),
            Entry("go_to_end", "Go to the latest update", on(transport.seek_end), "End"),
            Entry("go_to_update", "Go to an update", bar.ask_for_update, "Ctrl+L"),
            None,
            Entry("pin_run", "Pin this run", compare.pin, "Ctrl+P", icon="pin"),
            fill(compare.menu, "Race", races),
            None,
            Entry("check_work", "Check my work…", partial(_check_work, window)),
            Entry("experiment", "Experiment…", window.cards.experiment.ask),
        ],
        "&View": [
            *alone,
            Entry("results", "Results", partial(window.stage.show_tab, "Results"), "Ctrl+8"),
            fill(QMenu(window), "Share the stage", beside),
            Entry("reset_layout", "Reset layout", window.reset_layout, "Ctrl+0"),
            None,
            Entry("fit_view", "Fit view", card.fit, "F", icon="fit"),
            Entry("zoom_in", "Zoom in", partial(card.canvas.zoom, 1.25), "Ctrl++ Ctrl+="),
            Entry("zoom_out", "Zoom out", partial(card.canvas.zoom, 0.8), "Ctrl+-"),
            fill(QMenu(window), "Pan", pans),
            None,
            overlay("weight_vector", "Weight vector", "show_vector", View.NEURON),
            Entry(
                "margin_band",
                "Margin band",
                on(viewing.toggle_band),
                checked=lambda state: state.show_band,
                enabled=lambda state: state.project.data.classes and _has_plot(state),
            ),
            overlay("widest_margin", "Widest margin", "show_margin", View.NEURON),
            overlay("unit_lines", "First layer's lines", "show_unit_lines", View.NETWORK),
            None,
            fill(QMenu(window), "Theme", themes),
            Entry(
                "presentation",
                "Presentation",
                window.toggle_presentation,
                "F5 F11",
                "present",
                checked=lambda state: state.view.presenting,
            ),
            fill(QMenu(window), "Controls in a presentation", controls),
            Entry("next_part", "Next part of the window", partial(window.focus_next, 1, by_part=True), "F6"),
        ],
        "&Slides": [
            Entry("add_slide", "Add this moment as a slide", on(slides.add), "Ctrl+M"),
            Entry("retake_slide", "Retake this slide", on(slides.retake), enabled=on_a_slide),
            Entry("slide_earlier", "Move it earlier", on(slides.move, -1), enabled=on_a_slide),
            Entry("slide_later", "Move it later", on(slides.move, 1), enabled=on_a_slide),
            Entry("delete_slide", "Delete it", on(slides.delete), enabled=on_a_slide),
            None,
            Entry("forward", "Forward", partial(window.click, 1), "PgDown"),
            Entry("backward", "Backward", partial(window.click, -1), "PgUp"),
            Entry("next_slide", "Next slide or example", partial(window.click, 1, skips=True), "Shift+PgDown"),
            Entry("last_slide", "Previous slide or example", partial(window.click, -1, skips=True), "Shift+PgUp"),
            Entry("leave_slides", "Back to my project", on(visits.go_back), enabled=lambda state: state.visit),
        ],
        "E&xamples": [
            Entry("gallery", "Gallery…", window.show_gallery, "Ctrl+Shift+O"),
            None,
            *(fill(QMenu(window), title, _examples(window, names)) for title, names in SUBJECTS.items()),
        ],
        "&Help": [
            Entry("help", "Mouse and keys", lambda: HelpDialog(window).open(), "F1"),
            Entry("about", "About", partial(show_about, window)),
        ],
    }


def _examples(window: "Window", names: Iterable[str]) -> Items:
    return [Entry(("example", name), name, partial(window.filing.example, name)) for name in names]


def _check_work(window: "Window") -> None:
    from perceptron_gui.gui.homework.dialog import CheckDialog

    window.store.do(visits.go_back)
    (window.findChild(CheckDialog) or CheckDialog(window, window.store, window.preferences)).begin()


def _has_plot(state: WindowState) -> bool:
    return not state.project.data.image


def _tool_entry(store: Store, tool: Tool) -> Entry:
    name = tool.value
    return Entry(
        ("tool", name), f"{name} tool", store.doing(viewing.choose_tool, tool), name[0], name.lower(), enabled=_has_plot
    )


def _theme_entry(appearance: Appearance, name: str) -> Entry:
    choose = partial(appearance.choose, name)
    return Entry(("theme", name), THEMES[name], choose, checked=lambda _: appearance.choice == name)


def _pane_entry(store: Store, pane: Pane, *, beside: bool) -> Entry:
    key, both = (
        pane.key,
        {Pane.PAD: "Drawing pad", Pane.NEURON: "Neuron or network", Pane.CONFUSION: "Confusion matrix or residuals"},
    )
    entry = Entry(("pane", pane), both.get(pane, pane.capitalize()), store.doing(staging.show, pane), f"Ctrl+{key}")
    if beside:
        toggle, keys = store.doing(staging.toggle_beside, pane), f"Alt+{key}" + " N" * (pane is Pane.NEURON)
        entry = Entry(("beside", pane), entry.text, toggle, keys, checked=lambda state: pane in state.stage)
    entry = replace(entry, visible=lambda state: pane is not Pane.PAD or state.project.data.image)
    return replace(entry, enabled=lambda state: pane in state.panes)


def _control_entry(store: Store, name: str) -> Entry:
    toggle = store.doing(staging.toggle_control, name)
    return Entry(("control", name), SPECS[name].label, toggle, checked=lambda state: name in state.view.controls)


def _exports(exporting: Exporting) -> Items:
    return [
        Entry("export_weights", "Weights…", exporting.weights, "Ctrl+E"),
        Entry("export_figure", "Figure…", exporting.figure, "Ctrl+Shift+E"),
        Entry("export_animation", "Animation…", partial(exporting.figure, animated=True)),
        None,
        Entry("export_page", "Web page…", exporting.web_page),
        Entry("export_worksheet", "Worksheet and its key…", exporting.worksheet),
        Entry("export_updates", "Table of updates…", exporting.history),
        Entry("export_points", "Points as CSV…", exporting.points),
        Entry("export_predictions", "Predictions for a file…", exporting.predictions),
        None,
        Entry("copy_figure", "Copy the figure", exporting.copy_figure, "Ctrl+Shift+C", icon="copy"),
        Entry("copy_equation", "Copy the equation", partial(exporting.copy_equation, as_text), "Ctrl+C"),
        Entry("copy_latex", "Copy the equation as LaTeX", partial(exporting.copy_equation, as_latex)),
        Entry("copy_handout", "Copy for a handout…", exporting.copy_handout),
        Entry("copy_command", "Copy the command line", exporting.copy_command),
    ]


def _perform(callback: Callable[[], object]) -> None:
    if isinstance(field := QApplication.focusWidget(), QLineEdit):
        field.clearFocus()  # commits any half-typed value before the action runs
    callback()


def _list_recent(window: "Window", menu: QMenu) -> None:
    menu.clear()
    for path in window.preferences.recent:
        menu.addAction(literal(f"{path.name}  ({path.parent})"), partial(window.filing.open_path, path))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)
