"""The main window: layout and wiring."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.figures.picture import Picture
from perceptron_gui.gui import actions
from perceptron_gui.gui.data_plot.points_table import PointsTable
from perceptron_gui.gui.dialogs.words import NoteDialog
from perceptron_gui.gui.footer import StatusBar, Transport
from perceptron_gui.gui.io.exporting import Exporting
from perceptron_gui.gui.io.filing import Filing
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.keyboard import Keyboard, move_focus
from perceptron_gui.gui.lecture.gallery import Gallery
from perceptron_gui.gui.sidebar.lists import ClassesPanel, ComparePanel, SlidesPanel
from perceptron_gui.gui.sidebar.settings import SettingsPanel
from perceptron_gui.gui.stage.bars import Note, QuizBar
from perceptron_gui.gui.stage.stage import Stage
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.style.appearance import Appearance
from perceptron_gui.gui.widgets.basic import button, label, show_if
from perceptron_gui.gui.widgets.layouts import Scrolling, column, framed, row
from perceptron_gui.session.arrangement import TABS
from perceptron_gui.session.events import clicker, slides, staging, viewing


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.store = store = Store(self)
        self.preferences = Preferences()
        self.appearance = Appearance(self, self.preferences, store)
        self.note, self.quiz, self.table = Note(store), QuizBar(store), PointsTable(store)
        self._may_close = False
        self.filing = Filing(self, store, self.preferences)
        self.exporting = Exporting(self, store, self.preferences, self.picture)
        self.classes, self.settings, self.compare = ClassesPanel(store), SettingsPanel(store), ComparePanel(store)
        self.slides = SlidesPanel(store)
        self.stage = Stage(store, self.exporting, self.compare, [self.quiz, self.note], self.table)
        self.cards = self.stage.cards
        self.transport, self.status = Transport(store), StatusBar(store)
        self.samples_menu = QMenu(self)
        tip = "Show the points as a table, to type exact values. (Ctrl+T)"
        self.table_button = button("Table", tip, self.toggle_table, checkable=True)
        self._lay_out()
        self.menu_actions = actions.install(self)
        Keyboard(self)
        self.setAcceptDrops(True)

        self.note.remedy.clicked.connect(self.filing.choose_columns)
        self.note.edit.clicked.connect(self.write_note)
        self.cards.data.sample_wanted.connect(self.filing.starter)
        self.filing.autosave.failed.connect(self.status.show_autosave_failure)
        self.table.typed.connect(self.cards.data.reveal)
        store.watch(self._show_title, lambda screen: (screen.state.file, screen.is_modified))
        store.watch(self._show_tools, lambda screen: (screen.state.view.presenting,))
        store.redraw()
        self._restore_layout()
        self.cards.data.canvas.setFocus()

    def start(self, file: str | None = None) -> None:
        """Start the training thread, offer any recovered work, and open `file`. Call once the window is on screen."""
        self.store.start()
        self.filing.recovery.offer(lambda: self.filing.open_path(Path(file)) if file else None)

    def picture(self) -> Picture:
        return self.cards.picture()

    def toggle_presentation(self) -> None:
        self.store.do(slides.present, not self.store.state.view.presenting)

    def escape(self) -> None:
        """It clears a selection if there is one, and otherwise ends a presentation."""
        view = self.store.state.view
        if len(view.selected) or view.selected_weight is not None:
            self.store.do(viewing.select_nothing)
        else:
            self.store.do(slides.present, False)

    def click(self, way: int, *, skips: bool = False) -> None:
        """Page Down (1) or Page Up (−1). Past an example's updates lies the next example."""
        state, names = self.store.state, list(EXAMPLES)
        is_example = state.project.is_example and state.file.title in names and not state.slides
        if is_example and (skips or clicker.is_spent(state, way)):
            if 0 <= (at := names.index(state.file.title) + way) < len(names):
                return self.filing.example(names[at])
            return self.store.inform(f"This is the {'last' if way > 0 else 'first'} example.")
        self.store.do(clicker.turn if skips and state.slides else clicker.click, way)

    def write_note(self) -> None:
        NoteDialog(self, self.store).open()

    def show_gallery(self) -> None:
        Gallery(self, self.filing.example).open()

    def toggle_table(self) -> None:
        self.store.do(slides.present, False)
        self.table.setVisible(self.table.isHidden())
        self.table_button.setChecked(not self.table.isHidden())
        if self.table.isVisible():
            self.table.take_focus()
        else:
            self.cards.data.canvas.setFocus()

    def reset_layout(self) -> None:
        if self.table_button.isChecked() and not self.store.state.view.presenting:
            self.toggle_table()
        self.store.do(staging.reset)
        self.stage.reset_dividers(self)

    def focus_next(self, way: int, *, by_part: bool = False) -> bool:
        """In the order of the work: the points, the settings, Train, and then what there is to look at."""
        parts = self.cards.data.canvas, self.sidebar, self.transport, self.status, *map(self.stage.widget, (0, 1))
        return move_focus([each for each in parts if each], way, by_part=by_part)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return self.focus_next(1 if forwards else -1)

    def _lay_out(self) -> None:
        opening = button("Open file…", "Open a CSV file, a workbook or a project. (Ctrl+O)", self.filing.open)
        samples = button("Samples", "Load ready-made data, or generate some.", self.samples_menu)
        data = row(opening, samples, self.table_button, spacing=4)
        sections = self.slides, label("Data", "heading"), data, self.classes, self.settings, self.compare
        self.sidebar = Scrolling().fill(column(*sections, None, spacing=4, margins=(0, 8, 4, 0)))
        self.sidebar.setFixedWidth(round(258 * theme.look.zoom))
        body = row(self.sidebar, self.stage, margins=(12, 10, 10, 10))
        self.setCentralWidget(framed(column((body, 1), self.transport, self.status, spacing=0)))

    def _show_tools(self) -> None:
        """A presentation has no menus and no sidebar. The menus' keys still work."""
        is_working = not self.store.state.view.presenting
        show_if(is_working, self.sidebar, self.menuBar())
        self.table.setVisible(is_working and self.table_button.isChecked())

    def _show_title(self) -> None:
        self.setWindowTitle(f"{(self.store.state.file.title or 'Untitled').replace('[*]', '[*][*]')}[*] – Perceptron")
        self.setWindowModified(self.store.screen.is_modified)

    def _restore_layout(self) -> None:
        preferences = self.preferences
        if not self.restoreGeometry(preferences.get("layout/window", QByteArray())):
            room = self.screen().availableGeometry()
            self.resize(min(1440, room.width()), min(900, room.height() - 30))
        self.stage.restore_dividers(self, lambda name: preferences.get(f"layout/{name}", QByteArray()))
        if (tab := preferences.get("layout/tab", "")) in TABS:
            self.store.do(viewing.choose, tab=tab)
        if preferences.get("layout/table", "") == "shown":
            self.toggle_table()

    def _remember_layout(self) -> None:
        layout = self.stage.divider_states()
        table = "shown" if self.table_button.isChecked() else "hidden"
        rest = {"window": self.saveGeometry(), "tab": self.store.state.view.tab, "table": table}
        self.preferences.update({f"layout/{name}": value for name, value in (layout | rest).items()})

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if (self.store.screen.is_modified or self.store.jobs.writing) and not self._may_close:
            event.ignore()
            return self.filing.saving.before_closing(self.close_without_asking)
        self.store.do(slides.present, False)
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
