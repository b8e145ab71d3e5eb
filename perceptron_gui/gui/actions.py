"""Menus and shortcuts, as a table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.explain.equation import as_latex, as_text
from perceptron_gui.gui.data_plot.tools import TOOLS
from perceptron_gui.gui.dialogs.base import ask
from perceptron_gui.gui.dialogs.help import HelpDialog
from perceptron_gui.gui.dialogs.names import ask_names
from perceptron_gui.gui.inspector.tabs import TABS
from perceptron_gui.gui.io.exporting import Exporting
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.style.appearance import THEMES
from perceptron_gui.gui.widgets.basic import literal
from perceptron_gui.version import __version__

if TYPE_CHECKING:
    from perceptron_gui.gui.window import Window


@dataclass(frozen=True)
class Entry:
    text: str
    does: Callable[[], object]
    keys: str = ""
    checkable: bool = False
    icon: str = ""


Items = list[Entry | QMenu | None]  # None is a separator


def install(window: "Window") -> dict[str, QAction]:
    """Fill the menus. Returns each action by its text."""
    actions: dict[str, QAction] = {}

    def fill(menu: QMenu, title: str, items: Items) -> QMenu:
        menu.setTitle(title)
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, QMenu):
                menu.addMenu(item)
            else:
                action = actions[item.text] = menu.addAction(theme.icon(item.icon), item.text)
                action.setShortcuts([QKeySequence(keys) for keys in item.keys.split()])
                action.setCheckable(item.checkable)
                action.triggered.connect(lambda _=False, does=item.does: _perform(does))
        return menu

    for title, items in _menus(window, fill).items():
        window.menuBar().addMenu(fill(QMenu(window), title, items))
    themes = QActionGroup(window)
    for choice, text in THEMES.items():
        themes.addAction(actions[text]).setChecked(choice == window.appearance.choice)
    editor = window.context.editor
    for code in range(9):
        QShortcut(QKeySequence(str(code + 1)), window).activated.connect(partial(editor.choose_class, code))
    return actions


def _menus(window: "Window", fill: Callable[[QMenu, str, Items], QMenu]) -> dict[str, Items]:
    filing, card, compare, transport = window.filing, window.data_card, window.compare, window.transport
    document, playback, editor = window.context.document, window.context.playback, window.context.editor
    recent = QMenu("Open recent", window)
    recent.aboutToShow.connect(partial(_list_recent, window, recent))
    samples: Items = [Entry(name, partial(filing.sample, name)) for name in SAMPLES]
    races: Items = [
        Entry("Race BGD, SGD and mini-batch", compare.race),
        Entry("Sweep the learning rate", compare.sweep),
        None,
        Entry("Unpin all", compare.unpin_all),
    ]
    ways = {"Left": (-0.1, 0.0), "Right": (0.1, 0.0), "Up": (0.0, 0.1), "Down": (0.0, -0.1)}
    pans: Items = [Entry(way, partial(card.canvas.nudge, *shift), f"Alt+{way}") for way, shift in ways.items()]
    themes: Items = [
        Entry(text, partial(window.appearance.choose, name), checkable=True) for name, text in THEMES.items()
    ]
    return {
        "&File": [
            Entry("New", filing.new, "Ctrl+N"),
            Entry("Open…", filing.open, "Ctrl+O", icon="open"),
            recent,
            Entry("Load weights…", filing.load_weights),
            None,
            Entry("Save", filing.save, "Ctrl+S", icon="save"),
            Entry("Save as…", filing.save_as, "Ctrl+Shift+S"),
            fill(transport.export_menu, "Export", _exports(window.exporting)),
            None,
            Entry("Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": [
            Entry("Undo", document.undo, "Ctrl+Z", icon="undo"),
            Entry("Redo", document.redo, "Ctrl+Shift+Z Ctrl+Y", icon="redo"),
            None,
            Entry("Paste a table…", filing.paste, "Ctrl+V"),
            Entry("Select all", editor.select_all, "Ctrl+A"),
            Entry("Select none", window.escape, "Escape"),
            Entry("Delete selected points", editor.delete_selection, "Delete Backspace"),
            Entry("Clear all points", editor.clear),
            None,
            *(Entry(f"{name} tool", partial(card.choose_tool, name), name[0], icon=name.lower()) for name in TOOLS),
        ],
        "&Data": [
            fill(window.samples_menu, "Samples", [*samples, None, Entry("Generate…", filing.generate, "Ctrl+G")]),
            Entry("Choose columns and classes…", filing.choose_columns),
            None,
            Entry("Add class", editor.add_class),
            Entry("Remove the chosen class", editor.remove_class),
            Entry("Rename classes and axes…", partial(ask_names, window, editor), "F2"),
            Entry("Table", window.toggle_table, "Ctrl+T"),
        ],
        "&Train": [
            Entry("Train or pause", playback.toggle, "Space"),
            Entry("Reset", playback.reset, "Ctrl+R", icon="reset"),
            Entry("Faster", partial(transport.change_speed, 1), "]"),
            Entry("Slower", partial(transport.change_speed, -1), "["),
            None,
            Entry("Step", partial(playback.step, 1), "Right", icon="step"),
            Entry("Step back", partial(playback.step, -1), "Left", icon="back"),
            Entry("Step an epoch", playback.step_epoch, "Shift+Right", icon="epoch"),
            Entry("Go to the start", partial(playback.seek, 0), "Home"),
            Entry("Go to the latest update", playback.seek_end, "End"),
            Entry("Go to an update", transport.ask_for_update, "Ctrl+L"),
            None,
            Entry("Pin this run", compare.pin, "Ctrl+P", icon="pin"),
            fill(compare.menu, "Race", races),
        ],
        "&View": [
            Entry("Fit view", card.fit, "F", icon="fit"),
            Entry("Zoom in", partial(card.canvas.zoom, 1.25), "Ctrl++ Ctrl+="),
            Entry("Zoom out", partial(card.canvas.zoom, 0.8), "Ctrl+-"),
            fill(QMenu(window), "Pan", pans),
            None,
            Entry("Weight vector", window.apply_view_options, checkable=True),
            Entry("Widest margin", window.apply_view_options, checkable=True),
            None,
            *(
                Entry(f"{tab} panel", partial(window.inspector.show_tab, tab), f"Ctrl+{at}")
                for at, tab in enumerate(TABS, 1)
            ),
            None,
            fill(QMenu(window), "Theme", themes),
            Entry("Presentation", lambda: window.present(not window.appearance.presenting), "F5 F11", True, "present"),
        ],
        "E&xamples": [Entry(name, partial(filing.example, name, window.arrange_for)) for name in EXAMPLES],
        "&Help": [
            Entry("Mouse and keys", lambda: HelpDialog(window).open(), "F1"),
            Entry("About", partial(ask, window, _about(), {"Close": None})),
        ],
    }


def _exports(exporting: Exporting) -> Items:
    return [
        Entry("Weights…", exporting.weights, "Ctrl+E"),
        Entry("Figure…", exporting.figure, "Ctrl+Shift+E"),
        Entry("Animation…", partial(exporting.figure, animated=True)),
        None,
        Entry("Table of updates…", exporting.history),
        Entry("Points as CSV…", exporting.points),
        Entry("Predictions for a file…", exporting.predictions),
        None,
        Entry("Copy the figure", exporting.copy_figure, "Ctrl+Shift+C", icon="copy"),
        Entry("Copy the equation", partial(exporting.copy_equation, as_text), "Ctrl+C"),
        Entry("Copy the equation as LaTeX", partial(exporting.copy_equation, as_latex)),
        Entry("Copy the command line", exporting.copy_command),
    ]


def _perform(does: Callable[[], object]) -> None:
    if isinstance(field := QApplication.focusWidget(), QLineEdit):
        field.clearFocus()  # what was typed counts first
    does()


def _list_recent(window: "Window", menu: QMenu) -> None:
    menu.clear()
    for path in window.preferences.recent:
        menu.addAction(literal(f"{path.name}  ({path.parent})"), partial(window.filing.open_path, path))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)


def _about() -> str:
    credits = "\n".join(sample.credit for sample in SAMPLES.values() if sample.credit)
    return f"perceptron-gui {__version__}\nWatch a linear model learn. MIT licence.\n\n{credits}"
