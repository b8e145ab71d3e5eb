"""Save and Save as, and the questions that come before work is dropped or a file is replaced."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import quoted
from perceptron_gui.files.atomic import Stamp, stamp
from perceptron_gui.files.project import SUFFIX, Saved, save_project
from perceptron_gui.gui.dialogs.base import ask, choose_file
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.state.playback import Playback
from perceptron_gui.gui.threads.jobs import Job

Then = Callable[[], object] | None


def moment(playback: Playback) -> object:
    """A value that changes whenever the run moves on, or is rewound."""
    frame = playback.current
    if frame is None or not frame.head.updates:
        return None
    return [(state.updates, state.visits, state.outcome) for state in (frame.state, frame.head)]


class _Changed(InputError):
    """The file is no longer the one that this window opened or saved."""


class Saving:
    def __init__(
        self, window: QWidget, context: Context, preferences: Preferences, snapshot: Callable[[], Saved]
    ) -> None:
        self._window, self._context, self._preferences, self._snapshot = window, context, preferences, snapshot
        self._document = context.document
        self.stamp: Stamp | None = None  # of the document's file, when this window last read or wrote it
        self.job: Job | None = None  # the latest save

    def after_offering(self, proceed: Callable[[], object], cancelled: Then = None) -> None:
        """Call `proceed`, but first ask about a running experiment and unsaved changes. The user may cancel."""
        document = self._document
        if self._is_put_off(partial(self.after_offering, proceed, cancelled)):
            return
        if stop := self._context.stop_experiment:

            def stop_and_go_on() -> None:
                stop()
                self.after_offering(proceed, cancelled)

            question = "An experiment is still running. Stop it? You can then save the runs that are done."
            ask(self._window, question, {"Stop it": stop_and_go_on, "Cancel": cancelled})
            return
        if not document.modified:
            proceed()
            return
        question = f"Save the changes to {quoted(document.title) if document.title else 'your points'} first?"
        ask(self._window, question, {"Save": partial(self.save, proceed), "Discard": proceed, "Cancel": cancelled})

    def save(self, then: Then = None) -> None:
        if self._is_put_off(partial(self.save, then)):
            return
        if self._document.path:
            self._write(self._document.path, then, replace_any=False)
        else:
            self.save_as(then)

    def save_as(self, then: Then = None) -> None:
        if self._is_put_off(partial(self.save_as, then)):
            return
        start = self._document.path or self._preferences.folder / (Path(self._document.title or "points").stem + SUFFIX)
        write = partial(self._write, then=then, replace_any=True)
        choose_file(self._window, "Save", start, [f"Projects (*{SUFFIX})"], write, save=True, suffix=SUFFIX)

    def _is_put_off(self, action: Callable[[], object]) -> bool:
        """While a save is under way, keep `action` until it succeeds. Of two at once, the older could finish last."""
        if self.job is None or self.job not in self._context.jobs.running or self.job.cancelled:
            return False
        self.job.afterwards.append(action)
        return True

    def _write(self, path: Path, then: Then, *, replace_any: bool) -> None:
        document = self._document
        saved, generation, seen = self._snapshot(), document.generation, self.stamp
        # A run that is playing is always ahead of its file, so asking about that again would never end.
        runs_on = self._context.playback.playing and saved.run is not None

        def work(progress: Progress) -> Stamp | None:
            if not replace_any and stamp(path) not in (seen, None):
                raise _Changed
            save_project(saved, path, progress)
            return stamp(path)

        def done(written: Stamp | None) -> None:
            self._preferences.remember(path)
            self._preferences.remember_folder(path)
            self._context.informed.emit(f"Saved {path}.")
            if document.generation != generation:
                return
            self.stamp = written
            document.mark_saved(saved.project, path, saved.run)
            if then and not job.cancelled:
                if document.project is saved.project and (runs_on or not document.modified):
                    then()
                else:  # it was edited or trained while the file was being written
                    self.after_offering(then)

        def failed(error: InputError) -> None:
            if not isinstance(error, _Changed):
                self._context.refused.emit(str(error))
                return
            question = (
                f"Another window or program has changed {quoted(path.name)}. Replacing it would lose those changes."
            )
            replace = partial(self._write, path, then, replace_any=True)
            ask(self._window, question, {"Save as…": partial(self.save_as, then), "Replace": replace, "Cancel": None})

        job = self.job = self._context.jobs.start(work, done, f"Saving {path.name}", failed, writes=path)
