"""What an optimiser must say about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from perceptron_gui.core.support import Floats

# An update is written once, and runs on one weight in the loops and on whole arrays in the working.
Values = TypeVar("Values", float, Floats)


class Pace(NamedTuple):
    """What is the same for every weight in one update."""

    rate: float
    t: float  # counts the updates from 1
    momentum: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Optimizer:
    label: str
    # Marked `inlined`: (gradient, first, second, pace) to (step, first, second). The step is subtracted from the
    # weight. `first` and `second` are what it remembers of that weight, from 0.
    update: Callable[..., tuple[Any, Any, Any]]
    # The symbol and the formula of each value that it remembers, at most two: {"v": "μ·v + g"}.
    memory: dict[str, str]
    # The step in symbols. It may use η, g, μ, the update's number k, and the new values of the memory.
    step: str
    takes_momentum: bool = False
    # Only where the step does not grow with the gradient: a good first rate for weights of about 1.
    usual_step: float | None = None
    slows_itself: bool = False  # its steps shrink, so the automatic rate need not decay

    def first_memory(self, size: int) -> Floats | None:
        return np.zeros((len(self.memory), size)) if self.memory else None

    def step_for(self, gradient: Floats, memory: Floats | None, pace: Pace) -> tuple[Floats, Floats | None]:
        """`update` for every weight at once: the step, and the new memory."""
        first, second = (gradient, gradient) if memory is None else (memory[0], memory[-1])
        step, *remembered = self.update(gradient, first, second, pace)
        return step, None if memory is None else np.array(remembered[: len(memory)])
