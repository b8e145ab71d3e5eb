"""One update, worked out."""

from dataclasses import dataclass
from typing import NamedTuple

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Ints


class Working(NamedTuple):
    rule: str
    numbers: str
    result: str


@dataclass(frozen=True, eq=False)
class Explanation:
    epoch: int
    story: list[str]
    working: list[Working]
    note: str
    rows: Ints  # the point or batch, as indices into the data
    before: Model
