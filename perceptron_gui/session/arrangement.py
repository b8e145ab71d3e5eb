"""What is on the stage, and how it is shown. Each project, example and slide carries its own."""

from dataclasses import dataclass, fields
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

MOST_ON_STAGE, MOST_CONTROLS = 2, 3
LAST_PHASE = 99
TABS = "Update", "Results"


class Pane(StrEnum):
    """What can take the stage. Project files store these values, as they do those of the next four."""

    DATA = auto()  # or, if its rows are pictures, those and the weights
    CURVE = auto()
    CONTOURS = auto()
    NEURON = auto()  # or the network
    CONFUSION = auto()  # in regression, the residuals
    EXPERIMENT = auto()
    WORKING = auto()  # the update's and the results' tables; in a race, its table
    PAD = auto()  # to draw a picture on

    @property
    def key(self) -> int:
        """With Ctrl, or with Alt to share the stage. Ctrl+8 shows the results."""
        return 9 if self is Pane.PAD else list(Pane).index(self) + 1


class Mode(Enum):
    """How to show data that has more features than the plot has axes."""

    AUTO = "auto"  # the slice, until it gives a false picture of the model; then the scores
    SLICE = "slice"  # two features, with the others held at their means
    SCORE = "score"  # each point's score, to which all features contribute


class Tool(Enum):
    """What the mouse does on the plot."""

    POINT = "Point"
    BRUSH = "Brush"
    MOVE = "Move"
    ERASE = "Erase"


class Measure(StrEnum):
    """What the curve shows."""

    USUAL = auto()  # for the model
    ERRORS = auto()
    LOSS = auto()
    MISTAKES = auto()  # in each epoch


class Page(StrEnum):
    """What a network's card shows."""

    DIAGRAM = "Network"
    BACKPROPAGATION = "Backpropagation"
    GRADIENTS = "Gradients"
    HIDDEN_SPACE = "Hidden space"
    WEIGHTS = "Weights"


class Bands(NamedTuple):
    """Whether the margin band is drawn."""

    of_hinge: bool = True  # for a model whose loss has the margin in it
    of_others: bool = False


@dataclass(frozen=True, eq=False)
class Arrangement:
    stage: tuple[Pane, ...] = (Pane.DATA,)  # from left to right
    race_stage: tuple[Pane, ...] = (Pane.DATA, Pane.CURVE)
    controls: tuple[str, ...] = ()  # the settings that a presentation keeps
    tab: str = TABS[0]
    measure: Measure = Measure.USUAL
    by_epoch: bool = False
    log: bool = False
    weights_in_time: bool = False  # in place of the contours
    page: Page = Page.DIAGRAM
    selected_weight: int | None = None  # of a network, as an index into the flat parameters
    phase: int = 0  # of the unfolded update
    row: int = 0  # of its batch
    compares_activations: bool = False  # in the plot of the gradients
    mode: Mode = Mode.AUTO
    tool: Tool = Tool.POINT
    bands: Bands = Bands()  # noqa: RUF009
    show_margin: bool = False
    show_vector: bool = False
    show_unit_lines: bool = False

    @property
    def choices(self) -> dict[str, Any]:
        """These fields by name, without those of a subclass."""
        return {each.name: getattr(self, each.name) for each in fields(Arrangement)}
