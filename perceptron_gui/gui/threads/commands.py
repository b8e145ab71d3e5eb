"""What the window can ask of the training thread. Commands are frozen, so both threads may read them."""

from dataclasses import dataclass

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import SavedRun


@dataclass(frozen=True)
class Load:
    """Start again, with a run that a file or Undo kept, if there is one."""

    data: Dataset
    settings: Settings
    run: SavedRun | None


@dataclass(frozen=True)
class Edit:
    """Continue with changed data or settings."""

    data: Dataset
    settings: Settings
    frame_on_screen: Frame | None
    gesture: object  # the same object for all edits of one mouse drag; otherwise None


@dataclass(frozen=True)
class Play:
    """Start or resume training. To train again, send Reset first."""


@dataclass(frozen=True)
class Pause:
    """Stop at the current update."""


@dataclass(frozen=True)
class Reset:
    """Discard the run, and return to the starting weights."""


@dataclass(frozen=True)
class Step:
    """Move forward by this many updates, or back if the number is negative."""

    updates: int


@dataclass(frozen=True)
class StepEpoch:
    """Move to the end of the current epoch."""


@dataclass(frozen=True)
class Seek:
    """Go to this update, training as far as necessary."""

    update: int


@dataclass(frozen=True)
class CancelSeek:
    """Return to where the seek under way began."""


@dataclass(frozen=True)
class SetSpeed:
    """Change the pace of playback. None chooses it automatically."""

    updates_per_second: float | None


Command = Load | Edit | Play | Pause | Reset | Step | StepEpoch | Seek | CancelSeek | SetSpeed


def is_superseded(command: Command, following: Command) -> bool:
    """Whether `command` can be skipped: of consecutive seeks, loads or edits from one drag, only the last matters."""
    match command, following:
        case (Seek(), Seek()) | (Load(), Load()):
            return True
        case Edit(gesture=gesture), Edit(gesture=next_gesture):
            return gesture is not None and gesture is next_gesture
        case _:
            return False
