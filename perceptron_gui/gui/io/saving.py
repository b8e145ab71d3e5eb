"""Save and Save as, and the questions that come before work is dropped, a file replaced or the window closed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from perceptron_gui.core.support import InputError, Progress, quoted
from perceptron_gui.files.atomic import Stamp, stamp
from perceptron_gui.files.project import SUFFIX, save_project
from perceptron_gui.gui.dialogs.base import ask, choose_file
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.threads.jobs import Job
from perceptron_gui.session.events import documents
from perceptron_gui.session.unsaved import snapshot

Then = Callable[[], object] | None


class _Changed(InputError):
    """The file is no longer the one that this window opened or saved."""


class Saving:
    def __init__(self, window: QWidget, store: Store, preferences: Preferences) -> None:
        self._window, self._store, self._preferences = window, store, preferences
        self.job: Job | None = None  # the latest save
        self._closing: object = None  # the latest request to close the window, unless it was withdrawn

    def before_closing(self, close: Callable[[], object]) -> None:
        """Call `close` once the user has decided about unfinished files and unsaved changes."""

        def withdraw() -> None:
            self._closing = None

        def close_now() -> None:
            withdraw()
            self.after_offering(close)

        job = next(iter(self._store.jobs.writing), None)
        if job is None or job.writes is None:
            close_now()
            return
        request = self._closing = object()
        job.afterwards.append(lambda: self.before_closing(close) if self._closing is request else None)
        if job is not self.job:
            answers = {"Close when it is done": None, "Stop it and close": close_now, "Keep the window open": withdraw}
            question = ask(self._window, f"{quoted(job.writes.name)} is still being written.", answers)
            job.finished.connect(question.accept)

    def after_offering(self, proceed: Callable[[], object], cancelled: Then = None) -> None:
        """Call `proceed`, but first ask about unsaved changes. The user may cancel."""
        state = self._store.state
        if self._is_put_off(partial(self.after_offering, proceed, cancelled)):
            return
        if not self._store.screen.is_modified:
            proceed()
            return
        stops = "An experiment is still running, and will stop. " if state.running else ""
        what = quoted(state.file.title) if state.file.title else "your points"
        question = f"{stops}Save the changes to {what} first?"
        ask(self._window, question, {"Save": partial(self.save, proceed), "Discard": proceed, "Cancel": cancelled})

    def save(self, then: Then = None) -> None:
        if self._is_put_off(partial(self.save, then)):
            return
        if path := self._store.state.file.path:
            self._write(path, then, replace_any=False)
        else:
            self.save_as(then)

    def save_as(self, then: Then = None) -> None:
        if self._is_put_off(partial(self.save_as, then)):
            return
        file = self._store.state.file
        start = file.path or self._preferences.folder / (Path(file.title or "points").stem + SUFFIX)
        write = partial(self._write, then=then, replace_any=True)
        choose_file(self._window, "Save", start, [f"Projects (*{SUFFIX})"], write, save=True, suffix=SUFFIX)

    def _is_put_off(self, action: Callable[[], object]) -> bool:
        """While a save is under way, keep `action` until it succeeds. Of two at once, the older could finish last."""
        if self.job is None or self.job not in self._store.jobs.running or self.job.cancelled:
            return False
        self.job.afterwards.append(action)
        return True

    def _write(self, path: Path, then: Then, *, replace_any: bool) -> None:
        state = self._store.state
        saved, generation, seen = snapshot(state), state.file.generation, state.file.stamp
        # What is still being trained is always ahead of its file, so asking about that again would never end.
        runs_on = state.transport.playing or state.running is not None

        def work(progress: Progress) -> Stamp | None:
            if not replace_any and stamp(path) not in (seen, None):
                raise _Changed
            save_project(saved, path, progress)
            return stamp(path)

        def done(written: Stamp | None) -> None:
            self._preferences.remember(path)
            self._preferences.remember_folder(path)
            self._store.do(documents.mark_saved, saved, generation, path, written)
            self._store.inform(f"Saved {path}{': your project, and not this run' if state.visit else ''}.")
            if then and not job.cancelled and self._store.state.file.generation == generation:
                if runs_on and snapshot(self._store.state).project is saved.project:
                    then()
                else:  # it may have been edited or trained while the file was being written
                    self.after_offering(then)

        def failed(error: InputError) -> None:
            if not isinstance(error, _Changed):
                self._store.refuse(str(error))
                return
            text = f"Another window or program has changed {quoted(path.name)}. Replacing it would lose those changes."
            replace = partial(self._write, path, then, replace_any=True)
            ask(self._window, text, {"Save as…": partial(self.save_as, then), "Replace": replace, "Cancel": None})

        job = self.job = self._store.jobs.start(work, done, f"Saving {path.name}", failed, writes=path)
