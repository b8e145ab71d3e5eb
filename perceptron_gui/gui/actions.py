"""The menu bar: a table of every action with its label and shortcuts. GUI thread only."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QMenu

from perceptron_gui.catalog.examples import SUBJECTS, Example
from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.explain.equation import as_latex, as_text
from perceptron_gui.gui.action_ids import Action, ActionId, Group
from perceptron_gui.gui.data_plot.card import DataCard
from perceptron_gui.gui.dialogs.about import show_about
from perceptron_gui.gui.dialogs.help import HelpDialog
from perceptron_gui.gui.dialogs.names import ask_names
from perceptron_gui.gui.footer.transport import Transport
from perceptron_gui.gui.inspector.tabs import TABS, Inspector
from perceptron_gui.gui.io.exporting import Exporting
from perceptron_gui.gui.io.filing import Filing
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.lecture.handout_dialog import Handouts
from perceptron_gui.gui.lecture.presentation import PARTS, Presentation
from perceptron_gui.gui.sidebar.compare import ComparePanel
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.state.data_view import DataView, Tool
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.style.appearance import THEMES, Appearance
from perceptron_gui.gui.widgets.basic import literal


@dataclass(frozen=True)
class Targets:
    """The parts of the window that the actions operate on."""

    context: Context
    filing: Filing
    exporting: Exporting
    preferences: Preferences
    appearance: Appearance
    data_card: DataCard
    inspector: Inspector
    compare: ComparePanel
    experiment: Callable[[], None]
    transport: Transport
    presentation: Presentation
    handouts: Handouts
    write_note: Callable[[], None]
    samples_menu: QMenu
    toggle_table: Callable[[], None]
    toggle_presentation: Callable[[], None]
    escape: Callable[[], None]
    arrange_for: Callable[[Example], None]


@dataclass(frozen=True)
class Entry:
    """One item of a menu. `keys` lists its shortcuts, separated by spaces."""

    id: ActionId
    text: str
    callback: Callable[[], object]
    keys: str = ""
    checkable: bool = False
    icon: str = ""


Items = list[Entry | QMenu | None]  # None is a separator


def install(window: QMainWindow, targets: Targets) -> dict[ActionId, QAction]:
    """Fill the menus. Returns each action by its id."""
    actions: dict[ActionId, QAction] = {}

    def fill(menu: QMenu, title: str, items: Items) -> QMenu:
        menu.setTitle(title)
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, QMenu):
                menu.addMenu(item)
            else:
                action = actions[item.id] = menu.addAction(theme.icon(item.icon), item.text)
                action.setShortcuts([QKeySequence(keys) for keys in item.keys.split()])
                action.setCheckable(item.checkable)
                action.triggered.connect(lambda _=False, callback=item.callback: _perform(callback))
        return menu

    for title, items in _menus(window, targets, fill).items():
        window.menuBar().addMenu(fill(QMenu(window), title, items))
    themes = QActionGroup(window)
    for choice in THEMES:
        themes.addAction(actions[Group.THEME, choice]).setChecked(choice == targets.appearance.choice)
    editor = targets.context.editor
    for code in range(9):
        QShortcut(QKeySequence(str(code + 1)), window).activated.connect(partial(editor.choose_class, code))
    return actions


def _menus(window: QMainWindow, targets: Targets, fill: Callable[[QMenu, str, Items], QMenu]) -> dict[str, Items]:
    filing, card, compare, transport = targets.filing, targets.data_card, targets.compare, targets.transport
    document, playback, editor = targets.context.document, targets.context.controls, targets.context.editor
    view = targets.context.view
    recent = QMenu("Open recent", window)
    recent.aboutToShow.connect(partial(_list_recent, targets, recent))
    samples: Items = [Entry((Group.SAMPLE, name), name, partial(filing.sample, name)) for name in SAMPLES]
    races: Items = [
        Entry(Action.RACE_SETTING, "Race a setting…", compare.choose_race, "Ctrl+Shift+R"),
        Entry(Action.RACE_METHODS, "Race BGD, SGD and mini-batch", compare.race_methods),
        Entry(Action.SWEEP_RATE, "Race five learning rates", compare.race_rates),
        None,
        Entry(Action.END_RACE, "End the race", targets.context.racing.end),
        Entry(Action.UNPIN_ALL, "Unpin all", compare.unpin_all),
    ]
    ways = {"Left": (-0.1, 0.0), "Right": (0.1, 0.0), "Up": (0.0, 0.1), "Down": (0.0, -0.1)}
    pans: Items = [
        Entry((Group.PAN, way), way, partial(card.canvas.nudge, *shift), f"Alt+{way}") for way, shift in ways.items()
    ]
    presented: Items = [
        Entry((Group.PRESENTED, part), text, partial(targets.presentation.toggle, part), checkable=True)
        for part, text in PARTS.items()
    ]
    themes: Items = [
        Entry((Group.THEME, name), text, partial(targets.appearance.choose, name), checkable=True)
        for name, text in THEMES.items()
    ]
    return {
        "&File": [
            Entry(Action.NEW, "New", filing.new, "Ctrl+N"),
            Entry(Action.OPEN, "Open…", filing.open, "Ctrl+O", icon="open"),
            recent,
            Entry(Action.OPEN_TEST_POINTS, "Open test points…", filing.open_test_points),
            Entry(Action.LOAD_WEIGHTS, "Load weights…", filing.load_weights),
            None,
            Entry(Action.SAVE, "Save", filing.saving.save, "Ctrl+S", icon="save"),
            Entry(Action.SAVE_AS, "Save as…", filing.saving.save_as, "Ctrl+Shift+S"),
            fill(transport.export_menu, "Export", _exports(targets.exporting, targets.handouts)),
            None,
            Entry(Action.QUIT, "Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": [
            Entry(Action.UNDO, "Undo", document.undo, "Ctrl+Z", icon="undo"),
            Entry(Action.REDO, "Redo", document.redo, "Ctrl+Shift+Z Ctrl+Y", icon="redo"),
            None,
            Entry(Action.PASTE_TABLE, "Paste a table…", filing.paste, "Ctrl+V"),
            Entry(Action.SELECT_ALL, "Select all", editor.select_all, "Ctrl+A"),
            Entry(Action.SELECT_NONE, "Select none", targets.escape, "Escape"),
            Entry(Action.DELETE_SELECTION, "Delete selected points", editor.delete_selection, "Delete Backspace"),
            Entry(Action.CLEAR_POINTS, "Clear all points", editor.clear),
            Entry(Action.WRITE_NOTE, "Write a note…", targets.write_note),
            None,
            *(_tool_entry(view, tool) for tool in Tool),
        ],
        "&Data": [
            fill(
                targets.samples_menu,
                "Samples",
                [*samples, None, Entry(Action.GENERATE, "Generate…", filing.generate, "Ctrl+G")],
            ),
            Entry(Action.CHOOSE_COLUMNS, "Choose columns and classes…", filing.choose_columns),
            Entry(Action.REMOVE_TEST_POINTS, "Remove the test file's points", filing.source.remove_test_points),
            None,
            Entry(Action.ADD_CLASS, "Add class", editor.add_class),
            Entry(Action.REMOVE_CLASS, "Remove the chosen class", editor.remove_class),
            Entry(Action.RENAME, "Rename classes and axes…", partial(ask_names, window, editor), "F2"),
            Entry(Action.TOGGLE_TABLE, "Table", targets.toggle_table, "Ctrl+T"),
        ],
        "&Train": [
            Entry(Action.TRAIN_OR_PAUSE, "Train or pause", playback.toggle, "Space"),
            Entry(Action.RESET, "Reset", playback.reset, "Ctrl+R", icon="reset"),
            Entry(Action.FASTER, "Faster", partial(transport.change_speed, 1), "]"),
            Entry(Action.SLOWER, "Slower", partial(transport.change_speed, -1), "["),
            None,
            Entry(Action.STEP, "Step", partial(playback.step, 1), "Right", icon="step"),
            Entry(Action.STEP_BACK, "Step back", partial(playback.step, -1), "Left", icon="back"),
            Entry(Action.STEP_EPOCH, "Step an epoch", playback.step_epoch, "Shift+Right", icon="epoch"),
            Entry(Action.PREDICT_THEN_REVEAL, "Predict, then reveal", targets.context.quiz.toggle, "Q", checkable=True),
            Entry(Action.GO_TO_START, "Go to the start", partial(playback.seek, 0), "Home"),
            Entry(Action.GO_TO_END, "Go to the latest update", playback.seek_end, "End"),
            Entry(Action.GO_TO_UPDATE, "Go to an update", transport.ask_for_update, "Ctrl+L"),
            None,
            Entry(Action.PIN_RUN, "Pin this run", compare.pin, "Ctrl+P", icon="pin"),
            fill(compare.menu, "Race", races),
            None,
            Entry(Action.CHECK_WORK, "Check my work…", partial(_check_work, window, targets)),
            Entry(Action.EXPERIMENT, "Experiment…", targets.experiment),
        ],
        "&View": [
            Entry(Action.FIT_VIEW, "Fit view", card.fit, "F", icon="fit"),
            Entry(Action.ZOOM_IN, "Zoom in", partial(card.canvas.zoom, 1.25), "Ctrl++ Ctrl+="),
            Entry(Action.ZOOM_OUT, "Zoom out", partial(card.canvas.zoom, 0.8), "Ctrl+-"),
            fill(QMenu(window), "Pan", pans),
            None,
            Entry(Action.WEIGHT_VECTOR, "Weight vector", view.toggle_vector, checkable=True),
            Entry(Action.MARGIN_BAND, "Margin band", view.toggle_band, checkable=True),
            Entry(Action.WIDEST_MARGIN, "Widest margin", targets.context.toggle_margin, checkable=True),
            Entry(Action.UNIT_LINES, "First layer's lines", view.toggle_unit_lines, checkable=True),
            Entry(Action.LARGE_NETWORK, "Network beside the data", view.toggle_large_network, "N", checkable=True),
            None,
            *(
                Entry((Group.PANEL, tab), f"{tab} panel", partial(targets.inspector.show_tab, tab), f"Ctrl+{at}")
                for at, tab in enumerate(TABS, 1)
            ),
            None,
            fill(QMenu(window), "Theme", themes),
            Entry(
                Action.PRESENTATION,
                "Presentation",
                targets.toggle_presentation,
                "F5 F11",
                True,
                "present",
            ),
            fill(QMenu(window), "Show in a presentation", presented),
        ],
        "E&xamples": _examples(targets),
        "&Help": [
            Entry(Action.HELP, "Mouse and keys", lambda: HelpDialog(window).open(), "F1"),
            Entry(Action.ABOUT, "About", partial(show_about, window)),
        ],
    }


def _examples(targets: Targets) -> Items:
    items: Items = []
    for subject in SUBJECTS:
        for name in subject:
            items.append(Entry((Group.EXAMPLE, name), name, partial(targets.filing.example, name, targets.arrange_for)))
        items.append(None)
    return items[:-1]


def _check_work(window: QMainWindow, targets: Targets) -> None:
    from perceptron_gui.gui.homework.dialog import CheckDialog

    (window.findChild(CheckDialog) or CheckDialog(window, targets.context, targets.preferences)).begin()


def _tool_entry(view: DataView, tool: Tool) -> Entry:
    name = tool.value
    return Entry((Group.TOOL, name), f"{name} tool", partial(view.set_tool, tool), keys=name[0], icon=name.lower())


def _exports(exporting: Exporting, handouts: Handouts) -> Items:
    return [
        Entry(Action.EXPORT_WEIGHTS, "Weights…", exporting.weights, "Ctrl+E"),
        Entry(Action.EXPORT_FIGURE, "Figure…", exporting.figure, "Ctrl+Shift+E"),
        Entry(Action.EXPORT_ANIMATION, "Animation…", partial(exporting.figure, animated=True)),
        None,
        Entry(Action.EXPORT_UPDATES, "Table of updates…", exporting.history),
        Entry(Action.EXPORT_POINTS, "Points as CSV…", exporting.points),
        Entry(Action.EXPORT_PREDICTIONS, "Predictions for a file…", exporting.predictions),
        None,
        Entry(Action.COPY_FIGURE, "Copy the figure", exporting.copy_figure, "Ctrl+Shift+C", icon="copy"),
        Entry(Action.COPY_EQUATION, "Copy the equation", partial(exporting.copy_equation, as_text), "Ctrl+C"),
        Entry(Action.COPY_LATEX, "Copy the equation as LaTeX", partial(exporting.copy_equation, as_latex)),
        Entry(Action.COPY_HANDOUT, "Copy for a handout…", handouts.open),
        Entry(Action.COPY_COMMAND, "Copy the command line", exporting.copy_command),
    ]


def _perform(callback: Callable[[], object]) -> None:
    if isinstance(field := QApplication.focusWidget(), QLineEdit):
        field.clearFocus()  # commits any half-typed value before the action runs
    callback()


def _list_recent(targets: Targets, menu: QMenu) -> None:
    menu.clear()
    for path in targets.preferences.recent:
        menu.addAction(literal(f"{path.name}  ({path.parent})"), partial(targets.filing.open_path, path))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)
