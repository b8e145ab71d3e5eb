"""The undo history: projects, each with the run that was on screen, in bounded memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from perceptron_gui.core.experiments.results import Results
from perceptron_gui.session.project import Project, SavedRun

UNDO_STEPS, UNDO_BYTES, RUN_BYTES = 1000, 1_000_000_000, 300_000_000
_FLOAT_BYTES = 32  # of a float in a tuple


@dataclass(frozen=True, eq=False)
class UndoStep:
    """What Undo or Redo returns to."""

    project: Project
    run: SavedRun | None = None
    is_exact: bool = False  # the run on screen does not go on: this one is put back, even if it is None
    race_moment: int = 0
    race_head: int = 0
    experiment: Results | None = None  # one that the user removed: this step brings it back, or removes it again
    experiment_at: int = 0  # its place in the list

    @cached_property
    def large_arrays(self) -> dict[int, int]:
        """The bytes of each large array, by its id, so that one which steps share is counted once."""
        every = [self.project.data, *(each.data for each in (self.run.earlier if self.run else ()))]
        large = [data for data in every if data.X.nbytes > 100_000]
        sizes = {id(array): array.nbytes for data in large for array in (data.X, data.values, data.ids)}
        start = self.project.settings.init
        if isinstance(start, tuple) and len(start) * _FLOAT_BYTES > 100_000:
            sizes[id(start)] = len(start) * _FLOAT_BYTES
        return sizes


@dataclass(frozen=True, eq=False)
class History:
    project: Project = field(default_factory=Project)
    undo: tuple[UndoStep, ...] = ()
    redo: tuple[UndoStep, ...] = ()
    gesture: object = None  # the drag that made the project; its further edits are the same step
    last_run: UndoStep | None = None  # the newest step that took a run with it

    def left_at(self, step: UndoStep) -> "History":
        """Remembering the step's run, for a save that comes before anything is trained again."""
        return replace(self, last_run=step) if step.run and (step.run.model or not self.last_run) else self

    def after(self, step: UndoStep) -> "History":
        """With one more step to undo, which ends any drag."""
        return replace(self.left_at(step), undo=trimmed([*self.undo, step]), gesture=None)


def trimmed(steps: Sequence[UndoStep]) -> tuple[UndoStep, ...]:
    """The newest steps that fit the limits. Past RUN_BYTES, older steps keep their project but lose their run."""
    kept: list[UndoStep] = []
    sizes: dict[int, int] = {}
    run_bytes = 0
    for step in reversed(steps):
        if len(kept) == UNDO_STEPS or (len(kept) > 1 and sum(sizes.values()) > UNDO_BYTES):
            break
        if run_bytes > RUN_BYTES and step.is_exact and step.project is kept[-1].project and not step.experiment:
            continue  # it held nothing but its run
        kept.append(replace(step, run=None, is_exact=False) if step.run and run_bytes > RUN_BYTES else step)
        run_bytes += step.run.nbytes if step.run else 0
        sizes |= kept[-1].large_arrays
    return tuple(reversed(kept))
