"""Menus and shortcuts, as a table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from perceptron_gui.files.samples import SAMPLES
from perceptron_gui.gui.dialogs.base import ask
from perceptron_gui.gui.dialogs.names import ask_names
from perceptron_gui.gui.panels.inspector import TABS
from perceptron_gui.gui.plots.tools import TOOLS
from perceptron_gui.gui.widgets import literal
from perceptron_gui.version import __version__

if TYPE_CHECKING:
    from perceptron_gui.gui.window import Window

_HELP = """Click places a point, and right-click one of the other class. Keys 1 to 9 choose the class.
Shift-click snaps to round numbers. Data > Table takes exact ones.
Drag a point to move it, and the background to pan. The wheel zooms.

Space trains and pauses. Left and Right step through the updates, and Home and End go to either end.
Points and settings can be changed while it trains.

The menus list the other keys, and every control explains itself if you rest the mouse on it."""


@dataclass(frozen=True)
class Entry:
    text: str
    does: Callable[[], object]
    keys: str = ""
    checkable: bool = False


Items = list[Entry | QMenu | None]  # None is a separator


def install(window: "Window") -> dict[str, QAction]:
    """Fill the menus. Returns each action by its text."""
    actions: dict[str, QAction] = {}

    def fill(menu: QMenu, items: Items) -> QMenu:
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, QMenu):
                menu.addMenu(item)
            else:
                action = actions[item.text] = menu.addAction(item.text)
                action.setShortcuts([QKeySequence(keys) for keys in item.keys.split()])
                action.setCheckable(item.checkable)
                action.triggered.connect(lambda _=False, does=item.does: _perform(does))
        return menu

    context, filing, exporting, card, compare = (
        window.context,
        window.filing,
        window.exporting,
        window.data_card,
        window.compare,
    )
    document, playback, editor = context.document, context.playback, context.editor
    window.samples_menu.setTitle("Samples")
    window.transport.export_menu.setTitle("Export")
    compare.menu.setTitle("Race")
    samples: Items = [Entry(name, partial(filing.sample, name)) for name in SAMPLES]
    fill(window.samples_menu, [*samples, None, Entry("Generate…", filing.generate, "Ctrl+G")])
    fill(
        window.transport.export_menu,
        [
            Entry("Weights…", exporting.weights, "Ctrl+E"),
            Entry("Table of updates…", exporting.history),
            None,
            Entry("Both plots…", partial(exporting.figure, data=True, error=True), "Ctrl+Shift+E"),
            Entry("Data plot…", partial(exporting.figure, data=True, error=False)),
            Entry("Error curve…", partial(exporting.figure, data=False, error=True)),
            None,
            Entry("Points as CSV…", exporting.points),
            Entry("Predictions for a file…", exporting.predictions),
        ],
    )
    fill(
        compare.menu,
        [
            Entry("Race BGD, SGD and mini-batch", compare.race),
            Entry("Sweep the learning rate", compare.sweep),
            None,
            Entry("Unpin all", compare.unpin_all),
        ],
    )
    recent = QMenu("Open recent", window)
    recent.aboutToShow.connect(partial(_list_recent, window, recent))
    menus: dict[str, Items] = {
        "&File": [
            Entry("New", filing.new, "Ctrl+N"),
            Entry("Open…", filing.open, "Ctrl+O"),
            recent,
            None,
            Entry("Save", filing.save, "Ctrl+S"),
            Entry("Save as…", filing.save_as, "Ctrl+Shift+S"),
            window.transport.export_menu,
            None,
            Entry("Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": [
            Entry("Undo", document.undo, "Ctrl+Z"),
            Entry("Redo", document.redo, "Ctrl+Shift+Z Ctrl+Y"),
            None,
            Entry("Paste a table…", filing.paste, "Ctrl+V"),
            Entry("Select all", editor.select_all, "Ctrl+A"),
            Entry("Select none", partial(editor.select, None), "Escape"),
            Entry("Delete selected points", editor.delete_selection, "Delete Backspace"),
            Entry("Clear all points", editor.clear),
            None,
            *(Entry(f"{name} tool", partial(card.choose_tool, name), name[0]) for name in TOOLS),
        ],
        "&Data": [
            window.samples_menu,
            Entry("Choose columns and classes…", filing.choose_columns),
            None,
            Entry("Add class", editor.add_class),
            Entry("Rename classes and axes…", partial(ask_names, window, editor), "F2"),
            Entry("Table", window.toggle_table, "Ctrl+T"),
        ],
        "&Train": [
            Entry("Train or pause", playback.toggle, "Space"),
            Entry("Reset", playback.reset, "Ctrl+R"),
            None,
            Entry("Step", partial(playback.step, 1), "Right"),
            Entry("Step back", partial(playback.step, -1), "Left"),
            Entry("Step an epoch", playback.step_epoch, "Shift+Right"),
            Entry("Go to the start", partial(playback.seek, 0), "Home"),
            Entry("Go to the end", playback.seek_end, "End"),
            None,
            Entry("Pin this run", compare.pin, "Ctrl+P"),
            compare.menu,
        ],
        "&View": [
            Entry("Fit view", card.fit, "F"),
            Entry("Weight vector", window.apply_view_options, checkable=True),
            Entry("Widest margin", window.apply_view_options, checkable=True),
            None,
            *(
                Entry(f"{name} panel", partial(window.inspector.show_tab, name), f"Ctrl+{at}")
                for at, name in enumerate(TABS, 1)
            ),
        ],
        "&Help": [
            Entry("Mouse and keys", partial(ask, window, _HELP, {"Close": None}), "F1"),
            Entry("About", partial(ask, window, _about(), {"Close": None})),
        ],
    }
    for title, items in menus.items():
        fill(window.menuBar().addMenu(title), items)
    for code in range(9):
        QShortcut(QKeySequence(str(code + 1)), window).activated.connect(partial(editor.choose_class, code))
    return actions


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
