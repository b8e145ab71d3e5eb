"""Everything that a project file holds. A slide is the same again, without slides of its own."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from perceptron_gui.core.experiments.results import Results
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.session.arrangement import Arrangement
from perceptron_gui.session.project import Project, SavedRun
from perceptron_gui.session.undo import UndoStep

MOST_EXPERIMENTS, MOST_SLIDES = 8, 100
BY_HAND = {"order": "file", "scale": False}  # how a student's own loop goes, unless they say otherwise


class Homework(NamedTuple):
    """What the user gave to Check my work."""

    text: str = ""
    by_hand: bool = True

    @property
    def overrides(self) -> dict[str, Any]:
        return BY_HAND if self.by_hand else {}


@dataclass(frozen=True, eq=False)
class Saved:
    project: Project
    run: SavedRun | None = None
    model: Model | None = None  # the weights of the run, or else of `previous`, for other programs to read
    rect: Rect | None = None  # the part of the plane that was in view
    title: str = ""
    previous: UndoStep | None = None  # while there is no run: the last one, with the data and settings that it had
    warning: str = ""  # what opening had to leave out
    race_moment: int = 0  # the update or epoch at which the project's race was shown
    race_head: int = 0  # and the furthest that it had reached
    experiments: tuple[Results, ...] = ()  # oldest first. Each has its own data and settings, so it outlives edits.
    homework: Homework = Homework()  # noqa: RUF009
    arrangement: Arrangement = Arrangement()  # noqa: RUF009
    predicts: bool = False  # predict, then reveal is on

    @property
    def usable_rect(self) -> Rect | None:
        rect = self.rect
        return rect if rect and rect.left < rect.right and rect.bottom < rect.top else None
