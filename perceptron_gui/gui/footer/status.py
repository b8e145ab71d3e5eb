"""The status line: a message, buttons for suggested fixes, and the progress of background jobs."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QSizePolicy

from perceptron_gui.core.jit.loops import is_compiling
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Card, button, clear, coloured, framed, label, row, tooltip
from perceptron_gui.session.events import answers
from perceptron_gui.session.update import Event
from perceptron_gui.views import footer

_OUTCOMES = {
    "converged": ("✓", theme.GOOD),
    "separated": ("✓", theme.GOOD),
    "scored": ("■", theme.MUTED),
    "stalled": ("■", theme.WARNING),
    "limit": ("■", theme.WARNING),
    "diverged": ("✕", theme.WRONG),
}


class StatusBar(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "bar")
        self.text = ""
        self.fixes: dict[str, QPushButton] = {}
        self._offers: Mapping[str, Event] = {}
        self._shown: object = None
        self._label = label(wrap=True, rich=True)
        self._label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._buttons = row()
        self._job_label, self._bar = label(style="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", "Stop this, and leave everything as it was.", self._cancel, "small")
        self._progress = framed(row(self._job_label, self._bar, self.cancel))
        self.warning = label(rich=True)
        self.setLayout(row((self._label, 1), self._buttons, self.warning, self._progress, margins=(14, 2, 14, 1)))
        self._progress.hide()
        self.warning.hide()
        self._ticker = QTimer(self, interval=120)  # the delay keeps quick jobs from flashing a progress bar
        self._ticker.timeout.connect(self._show_progress)
        store.jobs.changed.connect(self._jobs_changed)
        store.watch(self.refresh, lambda screen: (screen.state,))

    def show_autosave_failure(self, cause: str) -> None:
        """Keep a warning beside the messages, until this is called with no cause."""
        self.warning.setToolTip(tooltip(cause))
        self.warning.setVisible(bool(cause))

    def _jobs_changed(self) -> None:
        if not self._store.jobs.shown and self._store.worker.seek_progress is None:
            self._progress.hide()
        elif not self._ticker.isActive():
            self._ticker.start()

    def _show_progress(self) -> None:
        job, state, sought = self._store.jobs.shown, self._store.state, self._store.worker.seek_progress
        if job:
            self._job_label.setText(job.label + "…")
            self._bar.setMaximum(100 if job.progress else 0)
            self._bar.setValue(int(100 * job.progress))
        elif sought is not None:
            self._job_label.setText("Racing to that moment…" if state.is_racing else "Going to the update…")
            self._bar.setMaximum(100)
            self._bar.setValue(int(100 * sought))
        elif state.is_settled:
            self._ticker.stop()
        self._progress.setVisible(job is not None or sought is not None)

    def _cancel(self) -> None:
        if self._store.jobs.shown:
            self._store.jobs.cancel_shown()
        elif self._store.worker.seek_progress is not None:
            self._store.do(answers.cancel_worker)

    def refresh(self) -> None:
        if not self._store.state.is_settled and not self._ticker.isActive():  # it may be a long seek
            self._ticker.start()
        shown = footer.status(self._store.screen, is_compiling())
        self._offers = shown.offers
        key = shown.text, shown.is_error, shown.verdict, list(shown.offers), theme.look
        if key == self._shown:
            return
        self._shown = key
        self.warning.setText(coloured("Autosave failed: save your work", theme.WRONG))
        self.text, markup = shown.text, coloured(shown.text, theme.WRONG if shown.is_error else theme.INK)
        if verdict := shown.verdict:
            sign, ink = _OUTCOMES[verdict.kind]
            self.text = f"{verdict.headline} {shown.text}"
            markup = f"<b>{coloured(f'{sign} {verdict.headline}', ink)}</b> {markup}"
        self._label.setText(markup)
        self._label.setToolTip(tooltip(self.text))
        if list(self._offers) != list(self.fixes):
            clear(self._buttons)
            tip = "Do this now. Undo takes back a change of settings."
            self.fixes = {name: button(name, tip, partial(self._accept_offer, name), "small") for name in self._offers}
            for each in self.fixes.values():
                each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click removes it, so must not focus it
                self._buttons.addWidget(each)
                each.show()
        self._fit()

    def _fit(self) -> None:
        """Two lines are always there, so that the plots seldom move. A longer message gets up to four."""
        line, margins = self._label.fontMetrics().lineSpacing(), 8
        beside = sum(each.sizeHint().width() + 6 for each in self.fixes.values())
        needed = self._label.heightForWidth(max(200, self.width() - 34 - beside))
        self.setFixedHeight(margins + min(max(needed, 2 * line + 2), 4 * line + 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _accept_offer(self, name: str) -> None:
        offer = self._offers[name]
        self._store.do(offer.change, *offer.arguments)
