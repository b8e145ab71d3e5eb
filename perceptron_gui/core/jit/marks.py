"""Marks for the functions that loops may call. The compiler takes them from these lists."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

INLINED: list[Callable[..., Any]] = []
CALLED: list[Callable[..., Any]] = []
UNROLLED: list[Callable[..., Any]] = []
LOOP_FORMS: dict[Callable[..., Any], Callable[..., Any]] = {}


def inlined(function: F) -> F:
    """Marks a function that loops call. It may do arithmetic and index arrays, but not make any."""
    INLINED.append(function)
    return function


def called(function: F) -> F:
    """As `inlined`, for a function that is too long to repeat in each place that calls it."""
    CALLED.append(function)
    return function


def in_numpy(plain: F) -> Callable[[F], F]:
    """As `called`, but Python runs `plain`, which does the same arithmetic on whole arrays."""

    def mark(function: F) -> F:
        LOOP_FORMS[plain] = function
        return plain

    return mark


def unrolled(function: F) -> F:
    """Marks a pass over the rows, `function(X, y, W, ...)`, that gets a faster copy for two features and one output."""
    UNROLLED.append(function)
    return function
