"""The selection, the class being drawn, and the edits that the plot, the table and the class list request."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.limits import LISTED_WEIGHTS
from perceptron_gui.core.support.text import count, quoted
from perceptron_gui.gui.state.document import Document
from perceptron_gui.gui.state.playback import Playback
from perceptron_gui.gui.threads.jobs import Jobs

Change = Callable[[Dataset], Dataset]


class Editor(QObject):
    """Edits apply to the points on screen, which after a rewind may be older than the document's."""

    changed = Signal()  # the chosen class or the selection changed
    probed = Signal()  # `probe` changed
    informed = Signal(str)

    def __init__(self, document: Document, playback: Playback, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.probe: Floats | None = None  # the features of the place under the mouse
        self._document, self._playback, self._jobs = document, playback, jobs
        self._queued: deque[tuple[Change, Callable[[], object]]] = deque()
        self._code, self._selected_ids = 0, np.empty(0, np.int64)
        self._selection_cache: tuple[object, object, Ints] = None, None, self._selected_ids
        document.replaced.connect(self._start_over)

    @property
    def data(self) -> Dataset:
        return self._playback.data

    @property
    def code(self) -> int:
        """The class that a click places."""
        return min(self._code, max(0, len(self.data.names) - 1))

    @property
    def selection(self) -> Ints:
        """The indices of the selected rows.

        The selection is stored as ids, which survive the deletion of other rows.
        """
        ids, selected, _ = self._selection_cache
        if ids is not self.data.ids or selected is not self._selected_ids:
            self._selection_cache = self.data.ids, self._selected_ids, self.data.locate(self._selected_ids)
        return self._selection_cache[2]

    @property
    def generation(self) -> int:
        return self._document.generation

    def choose_class(self, code: int) -> None:
        """Choose the class to draw, and relabel any selected points with it."""
        if code < len(self.data.names):
            self._code, rows = code, self.selection
            moved = int((self.data.values[rows] != code).sum())
            if moved and self.edit(lambda data: data.assigned(rows, {len(data.features): float(code)})):
                self.informed.emit(f"Moved {count(moved, 'selected point')} to {quoted(self.data.names[code])}.")
            self.changed.emit()

    def select(self, rows: Ints | None) -> None:
        if rows is not None or len(self._selected_ids):
            self._selected_ids = self._selected_ids[:0] if rows is None else self.data.ids[np.sort(rows)]
            self.changed.emit()

    def set_probe(self, features: Floats | None) -> None:
        self.probe = features
        self.probed.emit()

    def edit(self, change: Change, gesture: object = None) -> bool:
        """Apply a change to the data, and return whether anything changed. An InputError goes to the status line."""
        try:
            data = change(self.data)
        except InputError as error:
            self.refuse(str(error))
            return False
        if data is self.data:
            return False
        self._selected_ids = data.ids[data.locate(self._selected_ids)]  # drop deleted ids, which may be reused
        rewound = not self.data.same_points(self._document.data)
        self._document.set_data(data, gesture)
        if rewound:
            self.informed.emit(
                "You changed the points as they were here, so the later edits are gone. Undo restores them."
            )
        return True

    def edit_later(self, change: Change, done: Callable[[], object]) -> None:
        """Apply a change in a background job, because copying large data would freeze the window.

        Changes are applied in the order requested. `change` runs on the job's thread, and `done` on the GUI thread.
        """
        self._queued.append((change, done))
        if len(self._queued) == 1:
            self._start_queued()

    def _start_queued(self) -> None:
        (change, done), before, generation = self._queued[0], self.data, self.generation

        def finish(after: Dataset | None) -> None:
            # If the data changed while the job ran, the change stays queued and runs again on the new data.
            # It is dropped if the document, the features or the classes are no longer the same.
            fits = generation == self.generation and (before.features, before.classes) == (
                self.data.features,
                self.data.classes,
            )
            if after is None or self.data is before or not fits:
                self._queued.popleft()
                if after is not None and after is not before and fits:
                    self.edit(lambda _: after)
                done()
            if self._queued:
                self._start_queued()

        def fail(error: InputError) -> None:
            self.refuse(str(error))
            finish(None)

        self._jobs.start(lambda _: change(before), finish, failed=fail)

    def refuse(self, reason: str) -> None:
        self._document.refused.emit(reason)

    def add_class(self) -> None:
        self.select(None)
        if self.data.classes is None:
            self.refuse("Regression has no classes. Choose another model first.")
        elif self.edit(Dataset.with_new_class):
            self.choose_class(len(self.data.names) - 1)

    def remove_class(self, code: int | None = None) -> None:
        gone = self.code if code is None else code
        if len(self.data.names) <= max(2, gone):
            self.refuse("A class can be removed only while there are three or more.")
        else:
            self.edit(lambda data: data.without_class(gone))

    def delete_selection(self) -> None:
        if len(rows := self.selection):
            self.edit(lambda data: data.without(rows))

    def select_all(self) -> None:
        self.select(np.arange(len(self.data)))

    def clear(self) -> None:
        if len(self.data):
            self.edit(
                lambda data: replace(data.without(np.arange(len(data))), dropped_rows=0, notes=(), target_line=None)
            )

    def set_start(self, W: Floats, gesture: object = None, digits: int = 12) -> None:
        """Make W, which is in the data's units, the starting weights. They are rounded if the sidebar lists them."""
        if np.abs(W).max() <= 1e100:
            start = tuple(W.ravel().tolist())
            if len(start) <= LISTED_WEIGHTS:
                start = tuple(float(f"{value:.{digits}g}") for value in start)
            if start == self._document.settings.init and gesture is None:
                self._playback.reset()
            else:
                self._document.set_settings({"init": start}, gesture)

    def _start_over(self) -> None:
        self._code, self._selected_ids, self.probe = 0, self._selected_ids[:0], None
        while len(self._queued) > 1:
            self._queued.pop()
