"""The Update panel: the rule with this update's numbers, and the table of updates."""

import csv
import html
import io

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.timeline.history import table
from perceptron_gui.gui.inspector.gram import GramSection
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Elided, Scrolling, button, coloured, column, label, row
from perceptron_gui.gui.widgets.grid import ROW_HEIGHT, Grid
from perceptron_gui.session.frame import Frame, Page

_COPIED_ROWS = 10_000


class UpdatePanel(Scrolling):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._page: Page | None = None
        self.title = Elided("heading")
        self.copy = button("Copy table", "Copy the updates up to this one, for a spreadsheet.", self._copy, "small")
        self.story = label(wrap=True)
        self.working = label(style="working", wrap=True, rich=True)
        self.note = label(style="muted", wrap=True)
        self.table = Grid("Updates", "The weights after each update. Click a row to go there.")
        self.table.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.table.setMinimumHeight(3 * ROW_HEIGHT)
        self.table.rounds = True
        self.table.on_choice(self._go_to)
        self.story.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = column(row(self.title, self.copy), self.story, self.working, self.table, self.note, spacing=5)
        layout.setStretchFactor(self.table, 1000)
        self.gram = GramSection()
        self.gram.fold.toggled.connect(lambda: QTimer.singleShot(30, self, lambda: self.ensureWidgetVisible(self.gram)))
        layout.addWidget(self.gram)
        layout.addStretch(1)
        self.fill(layout)

    def refresh(self) -> None:
        frame = self._context.playback.frame
        step, page = (frame.explanation, frame.page) if frame else (None, None)
        state = frame.state if frame and frame.state.updates else None
        if state:
            self.title.show_text(f"Update {state.updates:,} · epoch {step.epoch if step else state.epochs_begun:,}")
        elif frame and frame.head.updates:
            self.title.show_text("The starting weights")
        else:
            self.title.show_text("No update yet")
        self.story.setText("\n".join(step.story) if step else _why_no_working(frame))
        lines = [
            f"{html.escape(line.rule)}<br>"
            f"{coloured(line.numbers + ' =', theme.MUTED) if line.numbers != line.result else ''} "
            f"<b>{html.escape(line.result).replace(', ', ',&nbsp;')}</b>"
            for line in (step.working if step else ())
        ]
        self.working.setText(
            "".join(f'<div style="margin-top:{5 if at else 0}px">{line}</div>' for at, line in enumerate(lines))
        )
        self.working.setVisible(bool(lines))
        self.note.setText(step.note if step else "")
        self.note.setVisible(bool(self.note.text()))
        self.gram.show_frame(frame)
        self.copy.setVisible(state is not None)
        self.table.setVisible(bool(page and page.updates))
        if frame and page and page.updates and page is not self._page:
            self._page, here = page, frame.state.updates - page.updates[0]
            self.table.show_rows(page.header, page.cells, lambda at, _: theme.ACCENT_GROUND if at == here else "")
            self.table.keep_in_view(here)

    def _go_to(self, index: QModelIndex) -> None:
        if self._page and index.row() < len(self._page.updates):
            self._context.playback.seek(self._page.updates[index.row()])

    def _copy(self) -> None:
        frame = self._context.playback.frame
        if frame is None:
            return

        def as_text(progress: Progress) -> str:

            text = io.StringIO()
            rows = table(frame.stretches, frame.state.updates, progress, _COPIED_ROWS)
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
            return text.getvalue()

        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            spread = f", {_COPIED_ROWS:,} evenly spaced rows of it" if frame.state.updates > _COPIED_ROWS else ""
            self._context.informed.emit(f"Copied the table of updates{spread}.")

        self._context.jobs.start(as_text, done, "Copying the table")


def _why_no_working(frame: Frame | None) -> str:
    if frame is None or not frame.state.updates:
        return "Press Train or Step. Each update is worked out here, with its own numbers, to check by hand."
    if frame.model is None:
        return "The weights have grown too large to show. Step back to see how."
    if frame.page is None:
        return frame.withheld or "Pause to see an update worked out."
    return "No update has been made since the edit. The table shows the run as it was before."
