"""The main window: layout and wiring."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QSplitter, QStackedWidget, QWidget

from perceptron_gui.catalog.examples import Example
from perceptron_gui.figures.picture import Picture
from perceptron_gui.gui import actions
from perceptron_gui.gui.action_ids import Action, Group
from perceptron_gui.gui.data_plot.card import DataCard
from perceptron_gui.gui.data_plot.note import Note
from perceptron_gui.gui.data_plot.points_table import PointsTable
from perceptron_gui.gui.error_plot.card import ErrorCard
from perceptron_gui.gui.experiments.card import ExperimentCard
from perceptron_gui.gui.footer.status import StatusBar
from perceptron_gui.gui.footer.transport import Transport
from perceptron_gui.gui.inspector.tabs import TABS, Inspector
from perceptron_gui.gui.io.closing import Closing
from perceptron_gui.gui.io.exporting import Exporting
from perceptron_gui.gui.io.filing import Filing
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.keyboard import Keyboard
from perceptron_gui.gui.lecture.enlarging import Enlarger
from perceptron_gui.gui.lecture.handout_dialog import Handouts
from perceptron_gui.gui.lecture.note_dialog import NoteDialog
from perceptron_gui.gui.lecture.presentation import PARTS, Places, Presentation
from perceptron_gui.gui.lecture.quiz_bar import QuizBar
from perceptron_gui.gui.network.stage import Stage
from perceptron_gui.gui.race.board import RaceBoard
from perceptron_gui.gui.sidebar.classes import ClassesPanel
from perceptron_gui.gui.sidebar.compare import ComparePanel
from perceptron_gui.gui.sidebar.settings import SettingsPanel
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.state.data_view import Tool
from perceptron_gui.gui.style.appearance import Appearance
from perceptron_gui.gui.widgets.basic import Scrolling, button, column, framed, label, row


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.context = context = Context(self)
        self.preferences = Preferences()
        self.appearance = Appearance(self, self.preferences, context.refresh)
        self.note, self.quiz = Note(context), QuizBar(context)
        self._may_close = False
        self.data_card, self.error_card, self.table = DataCard(context), ErrorCard(context), PointsTable(context)
        self.filing = Filing(self, context, self.preferences)
        self._closing = Closing(self, context, self.filing.saving, self.close_without_asking)
        self.exporting = Exporting(self, context, self.filing, self.preferences, self.picture)
        self.classes, self.settings, self.compare = ClassesPanel(context), SettingsPanel(context), ComparePanel(context)
        self.inspector = Inspector(context, self.exporting.predictions)
        self.race = RaceBoard(context, self.compare)
        self.experiment = ExperimentCard(context, self.exporting)
        self.transport = Transport(context)
        self.status = StatusBar(context)
        self.samples_menu = QMenu(self)
        self.table_button = button(
            "Table", "Show the points as a table, to type exact values. (Ctrl+T)", self.toggle_table, checkable=True
        )
        self._lay_out()
        self.menu_actions = actions.install(self, self._menu_targets())
        Keyboard(self)
        self.setAcceptDrops(True)
        for plot in (self.data_card.canvas, self.error_card.plot):
            plot.setAcceptDrops(False)  # so that a drop on them reaches the window

        self.note.remedy.clicked.connect(self.filing.choose_columns)
        self.note.edit.clicked.connect(self.write_note)
        self.presentation.changed.connect(self._show_lecture_options)
        context.quiz.changed.connect(self._show_lecture_options)
        self._show_lecture_options()
        self.data_card.sample_wanted.connect(self.filing.starter)
        self.filing.autosave.failed.connect(self.status.show_autosave_failure)
        self.experiment.state.opened.connect(self.data_card.fit)
        self.experiment.state.opened.connect(self.enlarger.restore)
        self.table.typed.connect(self.data_card.reveal)
        self.race.built.connect(self._add_race_cards)
        self.compare.race_pinned.connect(self.error_card.show_epochs)
        context.view.changed.connect(self._show_view_options)
        context.document.changed.connect(self._show_view_options)
        context.view.working_wanted.connect(self._show_working)
        self.inspector.chosen.connect(self._show_inspector)
        context.document.changed.connect(self._show_document)
        self._show_view_options()
        self._show_document()
        self._restore_layout()
        self.data_card.canvas.setFocus()

    def start(self, file: str | None = None) -> None:
        """Start the training thread, offer any recovered work, and open `file`. Call once the window is on screen."""
        self.context.playback.start()
        self.filing.recovery.offer(lambda: self.filing.open_path(Path(file)) if file else None)

    def picture(self) -> Picture:
        """What is on screen, for a figure."""
        view = self.context.view
        choices = self.inspector.choices(view.scene.frame)
        equal = self.data_card.canvas.equal_axes
        picture = Picture(view.scene, view.rect, self.error_card.view, self.context.extras, *choices, equal_axes=equal)
        return self.race.added_to(picture)

    def arrange_for(self, example: Example) -> None:
        """Choose the panel, tool and axis that suit an example."""
        self.inspector.show_tab(example.panel)
        self.context.view.set_tool(Tool(example.tool))
        self.error_card.show_epochs(example.by_epoch)
        self.error_card.show_mistakes(example.mistakes)
        self.enlarger.restore()

    def present(self, presenting: bool) -> None:
        """Enter or leave the full-screen presentation mode."""
        self.menu_actions[Action.PRESENTATION].setChecked(presenting)
        if presenting != self.appearance.presenting:
            self.enlarger.restore()
            self.appearance.hold_size()
        self.presentation.present(presenting)
        self.appearance.present(presenting)
        self.stage.present(presenting)

    def toggle_presentation(self) -> None:
        self.present(not self.appearance.presenting)

    def escape(self) -> None:
        self.context.editor.select(None)
        self.context.view.select_weight(None)
        if self.enlarger.card:
            self.enlarger.restore()
        else:
            self.present(False)

    def write_note(self) -> None:
        NoteDialog(self, self.context.document).open()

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

    def _show_view_options(self) -> None:
        has_layers = bool(self.context.document.settings.hidden)
        for action in (Action.WEIGHT_VECTOR, Action.WIDEST_MARGIN):
            self.menu_actions[action].setVisible(not has_layers)
        for action in (Action.UNIT_LINES, Action.LARGE_NETWORK):
            self.menu_actions[action].setVisible(has_layers)
        self.menu_actions[Action.UNIT_LINES].setChecked(self.context.view.show_unit_lines)
        self.menu_actions[Action.LARGE_NETWORK].setChecked(self.context.view.large_network)
        self.menu_actions[Action.WEIGHT_VECTOR].setChecked(self.context.view.show_vector)
        self.menu_actions[Action.WIDEST_MARGIN].setChecked(self.context.view.show_margin)
        self.menu_actions[Action.MARGIN_BAND].setChecked(self.context.view.show_band)
        self.menu_actions[Action.MARGIN_BAND].setEnabled(self.context.document.data.classes is not None)

    def _show_lecture_options(self) -> None:
        self.menu_actions[Action.PREDICT_THEN_REVEAL].setChecked(self.context.quiz.is_on)
        for part in PARTS:
            self.menu_actions[Group.PRESENTED, part].setChecked(part in self.presentation.chosen)

    def _menu_targets(self) -> actions.Targets:
        return actions.Targets(
            context=self.context,
            filing=self.filing,
            exporting=self.exporting,
            preferences=self.preferences,
            appearance=self.appearance,
            data_card=self.data_card,
            inspector=self.inspector,
            compare=self.compare,
            experiment=self.experiment.ask,
            transport=self.transport,
            presentation=self.presentation,
            handouts=Handouts(self, self.context),
            write_note=self.write_note,
            samples_menu=self.samples_menu,
            toggle_table=self.toggle_table,
            toggle_presentation=self.toggle_presentation,
            escape=self.escape,
            arrange_for=self.arrange_for,
        )

    def _lay_out(self) -> None:
        data = row(
            button("Open file…", "Open a CSV file, a workbook or a project. (Ctrl+O)", self.filing.open),
            button("Samples", "Load ready-made data, or generate some.", self.samples_menu),
            self.table_button,
            spacing=4,
        )
        sidebar = Scrolling()
        sidebar.fill(
            column(
                label("Data", "heading"),
                data,
                self.classes,
                self.settings,
                self.compare,
                None,
                spacing=4,
                margins=(0, 8, 4, 0),
            )
        )
        sidebar.setFixedWidth(258)
        note_frame = framed(column(self.note))
        self._race_results = framed(column(self.race.table, margins=(0, 8, 0, 0)))
        plot = framed(column(note_frame, self.data_card, self._race_results, spacing=0))
        self.data_card.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        middle = _splitter(Qt.Orientation.Vertical, {plot: 560, self.table: 190, self.experiment: 400})
        right = _splitter(Qt.Orientation.Vertical, {self.error_card: 4300, self.inspector: 5700})
        self._beside = QStackedWidget()  # the run's cards, or the race's
        self._beside.addWidget(right)
        self.stage = Stage(self.context, middle, right, self._beside)
        across = _splitter(Qt.Orientation.Horizontal, {self.stage: 790, self._beside: 430})
        across.setStretchFactor(0, 1)
        right.setMinimumWidth(340)
        self.table.hide()
        self.appearance.hidden_in_presentation = [
            sidebar,
            self.table,
            self.data_card.toolbar,
            self.transport.export,
        ]
        self._splitters = {"across": across, "middle": middle, "right": right}
        card, curve, inspector = self.data_card, self.error_card, self.inspector
        places = Places(across, self.stage, right, inspector, card.class_legend, note_frame)
        self.presentation = Presentation(self.context, self.preferences, places)
        self.enlarger = Enlarger(self.context, across)
        names = {card: "the data", curve: "the error curve", inspector: "this panel", self.experiment: "the experiment"}
        for each, name in names.items():
            self.enlarger.offer(each, name)
        panels = column(self.quiz, across, self.enlarger, spacing=0)
        for at in (1, 2):
            panels.setStretch(at, 1)
        body = row(sidebar, panels, margins=(12, 10, 10, 10))
        layout = column(body, self.transport, self.status, spacing=0)
        layout.setStretch(0, 1)
        self.setCentralWidget(framed(layout))

    def _add_race_cards(self) -> None:
        self._beside.addWidget(_splitter(Qt.Orientation.Vertical, {self.race.curves: 300, self.race.contours: 460}))
        self.enlarger.offer(self.race.curves, "the curves")
        self.enlarger.offer(self.race.contours, "the paths")
        self._show_document()

    def _show_document(self) -> None:
        document = self.context.document
        self.setWindowTitle(f"{(document.title or 'Untitled').replace('[*]', '[*][*]')}[*] – Perceptron")
        self.setWindowModified(document.modified)
        self._beside.setCurrentIndex(int(self.context.racing.is_on))
        self._race_results.setVisible(self.context.racing.is_on)
        self.menu_actions[Action.END_RACE].setEnabled(self.context.racing.is_on)
        self.menu_actions[Action.UNDO].setEnabled(document.can_undo)
        self.menu_actions[Action.REDO].setEnabled(document.can_redo)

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
        rest = {
            "window": self.saveGeometry(),
            "tab": self.inspector.tab,
            "table": "hidden" if self.table.isHidden() else "shown",
        }
        for name, value in (layout | rest).items():
            self.preferences.set(f"layout/{name}", value)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closing.would_lose_work and not self._may_close:
            event.ignore()
            return self._closing.request()
        self.enlarger.restore()
        self.present(False)
        self.stage.restore()
        self._remember_layout()
        self.hide()  # a thread may take a moment to stop, and the window would look frozen
        self.context.close()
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
