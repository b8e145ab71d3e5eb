"""The main window: layout and wiring."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QSplitter, QStackedWidget, QWidget

from perceptron_gui.catalog.examples import Example
from perceptron_gui.figures.picture import Picture
from perceptron_gui.gui import actions
from perceptron_gui.gui.data_plot.card import DataCard
from perceptron_gui.gui.data_plot.note import Note
from perceptron_gui.gui.data_plot.points_table import PointsTable
from perceptron_gui.gui.error_plot.card import ErrorCard
from perceptron_gui.gui.experiments.card import ExperimentCard
from perceptron_gui.gui.footer.status import StatusBar
from perceptron_gui.gui.footer.transport import Transport
from perceptron_gui.gui.inspector.tabs import TABS, Inspector
from perceptron_gui.gui.io.exporting import Exporting
from perceptron_gui.gui.io.filing import Filing
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.keyboard import Keyboard
from perceptron_gui.gui.lecture.controls import Controls
from perceptron_gui.gui.lecture.enlarging import Enlarger
from perceptron_gui.gui.lecture.note_dialog import NoteDialog
from perceptron_gui.gui.lecture.presentation import Places, Presentation
from perceptron_gui.gui.lecture.quiz_bar import QuizBar
from perceptron_gui.gui.network.stage import Stage
from perceptron_gui.gui.race.cards import ContoursCard, CurvesCard
from perceptron_gui.gui.race.table import RaceTable
from perceptron_gui.gui.sidebar.classes import ClassesPanel
from perceptron_gui.gui.sidebar.compare import ComparePanel
from perceptron_gui.gui.sidebar.settings import SettingsPanel
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style.appearance import Appearance
from perceptron_gui.gui.widgets.basic import Scrolling, button, column, framed, label, row
from perceptron_gui.session.events import viewing
from perceptron_gui.session.state import Tool


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.store = store = Store(self)
        self.preferences = Preferences()
        self.appearance = Appearance(self, self.preferences, store.redraw)
        self.note, self.quiz = Note(store), QuizBar(store)
        self._may_close = False
        self._visit: object = None
        self.data_card, self.error_card, self.table = DataCard(store), ErrorCard(store), PointsTable(store)
        self.filing = Filing(self, store, self.preferences)
        self.exporting = Exporting(self, store, self.preferences, self.picture)
        self.classes, self.settings, self.compare = ClassesPanel(store), SettingsPanel(store), ComparePanel(store)
        self.controls = Controls(store)
        self.inspector = Inspector(store, self.exporting.predictions, self._show_working)
        self.race_table = RaceTable(store, self.compare.choose_race, self.compare.pin)
        self.race_cards: tuple[CurvesCard, ContoursCard] | None = None  # they wait, so that the window opens sooner
        self.experiment = ExperimentCard(store, self.exporting)
        self.transport = Transport(store)
        self.status = StatusBar(store)
        self.samples_menu = QMenu(self)
        self.table_button = button(
            "Table", "Show the points as a table, to type exact values. (Ctrl+T)", self.toggle_table, checkable=True
        )
        self._lay_out()
        self.menu_actions = actions.install(self)
        Keyboard(self)
        self.setAcceptDrops(True)
        for plot in (self.data_card.canvas, self.error_card.plot):
            plot.setAcceptDrops(False)  # so that a drop on them reaches the window

        self.note.remedy.clicked.connect(self.filing.choose_columns)
        self.note.edit.clicked.connect(self.write_note)
        self.data_card.sample_wanted.connect(self.filing.starter)
        self.data_card.probed.connect(self.inspector.probe)
        self.filing.autosave.failed.connect(self.status.show_autosave_failure)
        self.table.typed.connect(self.data_card.reveal)
        self.compare.race_pinned.connect(self.error_card.show_epochs)
        self.stage.working_wanted.connect(self._show_working)
        self.inspector.chosen.connect(self._show_inspector)
        store.watch(self._show_title, lambda screen: (screen.state.file, screen.is_modified))
        store.watch(self._show_race, lambda screen: (screen.state.is_racing,))
        store.watch(self._show_visit, lambda screen: (screen.state.visit,))
        store.redraw()
        self._restore_layout()
        self.data_card.canvas.setFocus()

    def start(self, file: str | None = None) -> None:
        """Start the training thread, offer any recovered work, and open `file`. Call once the window is on screen."""
        self.store.start()
        self.filing.recovery.offer(lambda: self.filing.open_path(Path(file)) if file else None)

    def picture(self) -> Picture:
        """What is on screen, for a figure."""
        screen = self.store.screen
        choices, equal = self.inspector.choices(screen.scene.frame), self.data_card.canvas.equal_axes
        picture = Picture(screen.scene, screen.rect, self.error_card.view, screen.extras, *choices, equal_axes=equal)
        if (race := screen.state.transport.race) and self.race_cards:
            return replace(picture, curve=self.race_cards[0].view, pair=self.race_cards[1].pair, race=race)
        return picture

    def arrange_for(self, example: Example) -> None:
        """Choose the panel, tool and axis that suit an example."""
        self.inspector.show_tab(example.panel)
        self.store.do(viewing.choose_tool, Tool(example.tool))
        self.error_card.show_epochs(example.by_epoch)
        self.error_card.show_mistakes(example.mistakes)
        self.enlarger.restore()

    def present(self, presenting: bool) -> None:
        """Enter or leave the full-screen presentation mode."""
        if presenting != self.appearance.presenting:
            self.enlarger.restore()
            self.appearance.hold_size()
        self.presentation.present(presenting)
        self.appearance.present(presenting)
        self.stage.present(presenting)

    def toggle_presentation(self) -> None:
        self.present(not self.appearance.presenting)

    def escape(self) -> None:
        self.store.do(viewing.select_nothing)
        if self.enlarger.card:
            self.enlarger.restore()
        else:
            self.present(False)

    def write_note(self) -> None:
        NoteDialog(self, self.store).open()

    def toggle_table(self) -> None:
        self.enlarger.restore()
        self.table.setVisible(self.table.isHidden())
        self.table_button.setChecked(not self.table.isHidden())
        if self.table.isVisible():
            self.table.take_focus()
        else:
            self.data_card.canvas.setFocus()

    def _show_working(self) -> None:
        if "Update" not in self.presentation.chosen:
            self.present(False)
        self.inspector.show_tab("Update")

    def _show_inspector(self) -> None:
        if self.enlarger.card is not self.inspector:
            self.enlarger.restore()
        self.stage.show_panels()

    def _lay_out(self) -> None:
        data = row(
            button("Open file…", "Open a CSV file, a workbook or a project. (Ctrl+O)", self.filing.open),
            button("Samples", "Load ready-made data, or generate some.", self.samples_menu),
            self.table_button,
            spacing=4,
        )
        sidebar = Scrolling()
        sections = self.controls, label("Data", "heading"), data, self.classes, self.settings, self.compare
        sidebar.fill(column(*sections, None, spacing=4, margins=(0, 8, 4, 0)))
        sidebar.setFixedWidth(258)
        note_frame = framed(column(self.note))
        self._race_results = framed(column(self.race_table, margins=(0, 8, 0, 0)))
        plot = framed(column(note_frame, self.data_card, self._race_results, spacing=0))
        self.data_card.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        middle = _splitter(Qt.Orientation.Vertical, {plot: 560, self.table: 190, self.experiment: 400})
        right = _splitter(Qt.Orientation.Vertical, {self.error_card: 4300, self.inspector: 5700})
        self._beside = QStackedWidget()  # the run's cards, or the race's
        self._beside.addWidget(right)
        self.stage = Stage(self.store, middle, right, self._beside)
        across = _splitter(Qt.Orientation.Horizontal, {self.stage: 790, self._beside: 430})
        across.setStretchFactor(0, 1)
        right.setMinimumWidth(340)
        self.table.hide()
        tools = self.data_card.toolbar, self.transport.export
        self.appearance.hidden_in_presentation = [sidebar, self.table, *tools]
        self._splitters = {"across": across, "middle": middle, "right": right}
        card, curve, inspector = self.data_card, self.error_card, self.inspector
        places = Places(across, self.stage, right, inspector, card.class_legend, note_frame)
        self.presentation = Presentation(self.store, self.preferences, places)
        self.enlarger = Enlarger(self.store, across)
        names = {card: "the data", curve: "the error curve", inspector: "this panel", self.experiment: "the experiment"}
        for each, name in names.items():
            self.enlarger.offer(each, name)
        panels = column(self.quiz, (across, 1), (self.enlarger, 1), spacing=0)
        body = row(sidebar, panels, margins=(12, 10, 10, 10))
        self.setCentralWidget(framed(column((body, 1), self.transport, self.status, spacing=0)))

    def _show_race(self) -> None:
        is_racing = self.store.state.is_racing
        if is_racing and self.race_cards is None:
            curves, contours = self.race_cards = CurvesCard(self.store), ContoursCard(self.store)
            self._beside.addWidget(_splitter(Qt.Orientation.Vertical, {curves: 300, contours: 460}))
            self.enlarger.offer(curves, "the curves")
            self.enlarger.offer(contours, "the paths")
        self._beside.setCurrentIndex(int(is_racing))
        self._race_results.setVisible(is_racing)
        self.enlarger.check()

    def _show_visit(self) -> None:
        if self.store.state.visit is not self._visit:
            self._visit = self.store.state.visit
            self.enlarger.restore()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{(self.store.state.file.title or 'Untitled').replace('[*]', '[*][*]')}[*] – Perceptron")
        self.setWindowModified(self.store.screen.is_modified)

    def _restore_layout(self) -> None:
        preferences = self.preferences
        if not self.restoreGeometry(preferences.get("layout/window", QByteArray())):
            room = self.screen().availableGeometry()
            self.resize(min(1440, room.width()), min(900, room.height() - 30))
        for name, splitter in self._splitters.items():
            splitter.restoreState(preferences.get(f"layout/{name}", QByteArray()))
        if (tab := preferences.get("layout/tab", "")) in TABS:
            self.inspector.show_tab(tab)
        if preferences.get("layout/table", "") == "shown":
            self.toggle_table()

    def _remember_layout(self) -> None:
        layout = {name: splitter.saveState() for name, splitter in self._splitters.items()}
        table = "hidden" if self.table.isHidden() else "shown"
        rest = {"window": self.saveGeometry(), "tab": self.inspector.tab, "table": table}
        self.preferences.update({f"layout/{name}": value for name, value in (layout | rest).items()})

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if (self.store.screen.is_modified or self.store.jobs.writing) and not self._may_close:
            event.ignore()
            return self.filing.saving.before_closing(self.close_without_asking)
        self.enlarger.restore()
        self.present(False)
        self.stage.restore()
        self._remember_layout()
        self.hide()  # a thread may take a moment to stop, and the window would look frozen
        self.store.close()
        return self.filing.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.filing.open_path(path)


def _dropped_file(content: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=10)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes(list(sizes.values()))
    return splitter
