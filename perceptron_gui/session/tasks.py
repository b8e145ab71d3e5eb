"""Slow work that the window's state asks for. A request is a value, and its answer is stored under it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from perceptron_gui.core.support import InputError


class Task(Enum):
    DIAGNOSIS = auto()
    ADVICE = auto()  # for a run that has ended
    REMEDIES = auto()  # for one that is worse than the baseline
    RANKINGS = auto()  # of every row by its score, for the ROC curve and the threshold
    QUESTION = auto()  # about the next update
    GRADIENTS = auto()  # the size of each layer's over the run
    EDIT = auto()  # of large data
    EXPERIMENT = auto()
    VISIT = auto()  # the data and settings of one of its runs
    LINES = auto()  # of its runs
    FRESH_FITS = auto()  # to other samples like the points, for bias and variance
    DEGREES = auto()  # the exact fit's errors at each degree
    HOMEWORK = auto()


@dataclass(frozen=True, eq=False)
class Request:
    task: Task
    key: tuple[object, ...]  # what the answer depends on
    arguments: tuple[Any, ...]
    label: str = ""  # with one, the status line shows its progress and Cancel

    def asks_the_same_as(self, other: "Request") -> bool:
        """Large values are compared by identity, since they are frozen and shared."""
        pairs = zip(self.key, other.key, strict=True)
        return all(ours is theirs or (isinstance(ours, int | str) and ours == theirs) for ours, theirs in pairs)


class Answer(NamedTuple):
    value: Any = None
    error: InputError | None = None
