"""What a model offers. That follows from its family and its loss, so panels ask here and not which model it is."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from perceptron_gui.core.settings import Settings


class View(StrEnum):
    """A picture of a model. Where it can be a figure, its value is the name that --plot-of takes."""

    DATA = auto()
    ERROR = auto()
    MISTAKES = auto()
    WEIGHTS = auto()  # their paths, and the loss over two of them
    NEURON = auto()
    NETWORK = auto()
    HIDDEN = auto()  # the points as the last hidden layer sees them
    GRAM = auto()
    BARS = auto()
    RESIDUALS = auto()
    ROC = auto()


class Objective(IntEnum):
    """What training tries to lower. Its value is that column of `Problem.measure`."""

    LOSS = 0
    ERRORS = 1


@dataclass(frozen=True, eq=False)
class Family:
    views: frozenset[View]  # besides those that follow from the loss and the target
    # Whether its weights mean the same on other points. Only then can they be typed, loaded or put in other units.
    has_own_weights: bool = True
    is_convex: bool = True  # the loss has one valley, so a run can be compared with the optimum
    replays_slowly: bool = False  # it may be so large that few checkpoints fit, and one update takes a while


LINEAR = Family(frozenset({View.WEIGHTS, View.NEURON, View.BARS}))
KERNEL = Family(frozenset({View.NEURON, View.GRAM}), has_own_weights=False)
NETWORK = Family(frozenset({View.WEIGHTS, View.NETWORK, View.HIDDEN}), is_convex=False, replays_slowly=True)


def family_of(settings: Settings) -> Family:
    """Here and below, the settings must be resolved."""
    return NETWORK if settings.hidden else KERNEL if settings.kernel else LINEAR


def objective_of(settings: Settings) -> Objective:
    return Objective.ERRORS if settings.loss.learns_from_mistakes else Objective.LOSS


def counts_mistakes(settings: Settings) -> bool:
    """True if each update is one mistake, and each epoch a pass over the rows."""
    return settings.can_pick_mistakes and settings.order != "random-mistake"


def views_of(settings: Settings, classes: int) -> tuple[View, ...]:
    """In the order to list them. `classes` is 0 for a quantity. A view may still have to wait for a run."""
    offered = {View.DATA, View.ERROR, *family_of(settings).views}
    if settings.kernel == "linear":  # its α add up to one weight for each term
        offered.add(View.BARS)
    if counts_mistakes(settings):
        offered.add(View.MISTAKES)
    if classes == 2:
        offered.add(View.ROC)
    if not classes:
        offered = offered - {View.HIDDEN} | {View.RESIDUALS}
    return tuple(view for view in View if view in offered)
