"""What the window asks of the worker, and what the worker reports. All are frozen, so both threads may read them."""

from dataclasses import dataclass

from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Project, SavedRun
from perceptron_gui.session.racetrack import RaceFrame


@dataclass(frozen=True)
class Load:
    """Start again, with the run that a file or Undo kept, and with any race at this moment."""

    project: Project
    run: SavedRun | None = None
    race_moment: int = 0
    race_head: int = 0


@dataclass(frozen=True)
class Edit:
    """Go on from the frame on screen with a changed project. A race is run again, as far as `race_moment`."""

    project: Project
    frame_on_screen: Frame | None = None
    race_moment: int = 0
    race_head: int = 0
    gesture: object = None  # the same object for all edits of one mouse drag


@dataclass(frozen=True)
class Play:
    """Start or resume training. To train again, send Reset first."""


@dataclass(frozen=True)
class Pause:
    """Stop where it is."""


@dataclass(frozen=True)
class Reset:
    """Discard the run, and return to the starting weights."""


@dataclass(frozen=True)
class Step:
    """Move forward by this many moments, or back if the number is negative."""

    moments: int


@dataclass(frozen=True)
class StepEpoch:
    """Move to the end of the current epoch."""


@dataclass(frozen=True)
class Seek:
    """Go to this moment, training as far as necessary."""

    moment: int


@dataclass(frozen=True)
class CancelSeek:
    """Return to where the seek under way began."""


@dataclass(frozen=True)
class SetSpeed:
    """Change the pace of playback. None chooses it automatically."""

    moments_per_second: float | None


Move = Play | Pause | Step | StepEpoch | Seek | CancelSeek
Command = Load | Edit | Reset | Move | SetSpeed


@dataclass(frozen=True, eq=False)
class Report:
    done: int = 0  # how many commands the worker has carried out in all
    frame: Frame | None = None  # of the project's own run, which waits during a race
    race: RaceFrame | None = None
    obstacle: str = ""  # why there is no frame
    playing: bool = False
    catching_up: bool = False  # still on the way to the moment that was asked for
    is_fast: bool = False  # moving too fast to read
    seconds: float = 0.0  # spent on training the run
    race_seconds: float = 0.0
    replays: bool = True  # False for a loaded run, until a replay has reached its saved weights
    miss: str = ""  # says so, if that replay ended elsewhere


def is_superseded(command: Command, following: Command) -> bool:
    """Whether `command` can be skipped: of consecutive seeks, loads or edits from one drag, only the last matters."""
    if isinstance(command, Edit) and isinstance(following, Edit):
        return command.gesture is not None and command.gesture is following.gesture
    return isinstance(command, Seek | Load) and type(following) is type(command)
