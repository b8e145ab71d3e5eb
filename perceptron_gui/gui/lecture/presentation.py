"""Which panels a presentation shows, and how they share the screen."""

from dataclasses import dataclass

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from perceptron_gui.gui.inspector.tabs import TABS, Inspector
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.network.stage import Stage
from perceptron_gui.gui.store import Store

# Each part's name in the preferences, and in the menu.
PARTS = {
    "Data": "Data",
    "Error": "Error curve",
    "Update": "Working and table of updates",
    "Weights": "Weight space",
    "Neuron": "Neuron",
    "Results": "Results",
    "Legend": "Legend of the classes",
    "Note": "Note",
}
_USUAL = "Data Error Update Legend"
_TALL = 780  # pixels that hold two panels of large text, one above the other
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


@dataclass(frozen=True)
class Places:
    """The parts of the window that a presentation arranges."""

    across: QSplitter  # `stage`, and beside it `right` or a race's cards
    stage: Stage
    right: QSplitter  # the error curve and `inspector`
    inspector: Inspector
    legend: QWidget
    note: QWidget


class Presentation(QObject):
    changed = Signal()

    def __init__(self, store: Store, preferences: Preferences, places: Places) -> None:
        super().__init__(places.across)
        self._store, self._preferences, self._places = store, preferences, places
        self.chosen = set(preferences.get("presentation", _USUAL).split()) & PARTS.keys()
        self._usual: dict[QSplitter, QByteArray] = {}  # while presenting: how to put the splitters back
        self._arranged: object = None
        places.legend.hide()
        places.across.installEventFilter(self)
        store.watch(self._arrange, lambda screen: (screen.state.is_racing,))
        places.stage.switched.connect(self._arrange)

    def toggle(self, part: str) -> None:
        self.chosen ^= {part}
        self._preferences.set("presentation", " ".join(sorted(self.chosen)))
        self._arrange()
        self.changed.emit()

    def present(self, presenting: bool) -> None:
        places = self._places
        if presenting and not self._usual:
            self._usual = {splitter: splitter.saveState() for splitter in (places.across, places.right)}
            self._arrange()
        elif self._usual and not presenting:
            usual, self._usual, self._arranged = self._usual, {}, None
            places.stage.choose()
            for each in (places.inspector, places.note):
                each.show()
            places.legend.hide()
            places.inspector.show_together(None)
            for splitter, state in usual.items():
                splitter.restoreState(state)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _arrange(self) -> None:
        """Share out the room anew, but only if something has changed: the lecturer may have dragged a divider."""
        places, chosen, is_race = self._places, self.chosen, self._store.state.is_racing
        is_tall = places.across.height() >= _TALL
        has_network = places.stage.is_open
        wanted = frozenset(chosen), places.across.size(), is_race, has_network
        if not self._usual or wanted == self._arranged:
            return
        self._arranged = wanted
        tabs, curve = [tab for tab in TABS if tab in chosen], "Error" in chosen
        stacks_curve = is_tall or has_network
        has_side = is_race or curve or bool(tabs)
        has_data = "Data" in chosen or is_race or not (has_side or has_network)
        places.stage.choose(data=has_data, curve=curve, panels=has_side)
        places.inspector.setVisible(bool(tabs))
        places.legend.setVisible("Legend" in chosen)
        places.note.setVisible("Note" in chosen)
        stacks_tabs = is_tall and not curve and len(tabs) <= 2
        places.inspector.show_together(tabs, _DOWN if stacks_tabs else _ACROSS)
        # Widths as shares of that of the data's column.
        panels = 0.85 * (min(1, len(tabs)) if stacks_tabs else len(tabs))
        side = 0.75 if is_race or not tabs else panels + (0.6 if curve and not stacks_curve else 0)
        stage = 0.8 * has_data + 1.1 if has_network else 1
        unit = places.across.width() / (stage + side)
        places.across.setSizes([round(stage * unit), round(side * unit)])
        places.right.setOrientation(_DOWN if stacks_curve else _ACROSS)
        places.right.setSizes([3600, 6400] if stacks_curve else [6000, round(10_000 * panels)])  # Qt takes proportions
