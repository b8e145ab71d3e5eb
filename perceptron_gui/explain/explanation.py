"""One update, worked out."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Ints

if TYPE_CHECKING:
    from perceptron_gui.explain.backpropagation import Passes


class Working(NamedTuple):
    rule: str
    numbers: str  # empty if there is no arithmetic to show
    result: str


class Move(NamedTuple):
    """An update as vectors among the flat parameters."""

    start: Floats
    gradient: Floats | None  # −η g: the step that plain descent would take. A solver has no such rate.
    velocity: Floats | None  # with momentum −η μ v, which `gradient` adds up with to `step`; with Adam −η v
    step: Floats


class Part(NamedTuple):
    story: list[str]
    working: list[Working]


@dataclass(frozen=True, eq=False)
class Explanation:
    epoch: int
    story: list[str]
    working: list[Working]
    note: str
    rows: Ints  # the point or batch, as indices into the data
    before: Model
    move: Move | None = None
    passes: "Passes | None" = None  # a network's story and working depend on the weight and the row that are followed
