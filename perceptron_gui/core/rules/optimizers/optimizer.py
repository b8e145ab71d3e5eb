"""What an optimiser must say about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from perceptron_gui.core.support.arrays import Floats

# An update is written once, and runs on one weight in the loops and on whole arrays in the working.
Values = TypeVar("Values", float, Floats)


@dataclass(frozen=True, eq=False, kw_only=True)
class Optimizer:
    label: str
    # Marked `inlined`: (gradient, first, second, rate, t) to (step, first, second). The step is subtracted from the
    # weight. `first` and `second` are what it remembers of that weight, from 0, and t counts the updates from 1.
    update: Callable[..., tuple[Any, Any, Any]]
    # The symbol and the formula of each value that it remembers, at most two: {"v": "0.9·v + g"}.
    memory: dict[str, str]
    # The step in symbols. It may use η, g, t and the new values of the memory.
    step: str

    def first_memory(self, size: int) -> Floats | None:
        return np.zeros((len(self.memory), size)) if self.memory else None

    def step_for(self, gradient: Floats, memory: Floats | None, rate: float, t: int) -> tuple[Floats, Floats | None]:
        """`update` for every weight at once: the step, and the new memory."""
        first, second = (gradient, gradient) if memory is None else (memory[0], memory[-1])
        step, *remembered = self.update(gradient, first, second, rate, t)
        return step, None if memory is None else np.array(remembered[: len(memory)])
