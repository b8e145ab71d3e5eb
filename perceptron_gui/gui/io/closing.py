"""The questions that come before the window closes."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from perceptron_gui.core.support.text import quoted
from perceptron_gui.gui.dialogs.base import Answers, ask
from perceptron_gui.gui.io.saving import Saving
from perceptron_gui.gui.store import Store


class Closing:
    def __init__(self, window: QWidget, store: Store, saving: Saving, close: Callable[[], None]) -> None:
        self._window, self._store, self._saving, self._close = window, store, saving, close
        self._request: object = None  # the latest request, unless it was withdrawn

    @property
    def would_lose_work(self) -> bool:
        return self._store.screen.is_modified or bool(self._store.jobs.writing)

    def request(self) -> None:
        """Close the window once the user has decided about unfinished files and unsaved changes."""
        job = next(iter(self._store.jobs.writing), None)
        if job is None or job.writes is None:
            self._close_now()
            return
        request = self._request = object()
        job.afterwards.append(lambda: self.request() if self._request is request else None)
        if job is not self._saving.job:
            answers: Answers = {
                "Close when it is done": None,
                "Stop it and close": self._close_now,
                "Keep the window open": self._withdraw,
            }
            question = ask(self._window, f"{quoted(job.writes.name)} is still being written.", answers)
            job.finished.connect(question.accept)

    def _close_now(self) -> None:
        self._withdraw()
        self._saving.after_offering(self._close)

    def _withdraw(self) -> None:
        self._request = None
