"""The sentence that every run ends with. It calls a run converged only if no much lower loss can be found."""

from dataclasses import dataclass
from typing import Literal

from perceptron_gui.core.diagnosis.findings import constant_loss, search
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.support import count, number
from perceptron_gui.core.support.text import r_squared
from perceptron_gui.core.timeline.run import is_large
from perceptron_gui.core.training import finishing, kept_weights, newton
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score, State

_NEAR = 0.01  # of a constant's loss, so for regression a difference of 0.01 in R²


Kind = Literal["converged", "separated", "stalled", "limit", "diverged", "paused", "scored"]
HEADLINES: dict[Kind, str] = {
    "converged": "Converged",
    "separated": "Separated the classes",
    "stalled": "Stalled",
    "limit": "Reached the limit",
    "diverged": "Diverged",
    "paused": "Paused",
    "scored": "Scored",
}


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    detail: str  # the rest of the sentence that the headline begins

    @property
    def headline(self) -> str:
        return HEADLINES[self.kind]

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}"

    @property
    def outcome(self) -> str:
        """The API's and the command's word. A run that stalled is at a limit too: its tolerance."""
        return "limit" if self.kind in ("stalled", "separated", "scored") else self.kind


def verdict(problem: Problem, state: State, train: Score | None) -> Verdict:
    """`train` is None after divergence. It may pass over the rows, so do not call it on the GUI thread."""
    settings = problem.settings
    updates, epochs = count(state.updates, "update"), count(state.epochs_begun, "epoch")
    after = updates if state.updates == state.epochs_begun else f"{updates} in {epochs}"
    if train is None:
        return Verdict("diverged", f"after {updates}: {_why_diverged(problem)}.")
    quality = _quality(problem, state, train)
    if not settings.epochs and not state.updates:
        return Verdict("scored", f"the starting weights, with {quality}.")
    if state.outcome is None:
        return Verdict("paused", f"after {after}, with {quality}.")
    after += _finishing(problem, state)
    if state.outcome == "converged":
        detail = f"after {after}, with {quality}"
        if settings.finish and finishing.is_separated(problem, state.parameters):
            why = "since larger weights would lower the loss for ever"
            return Verdict("converged", f"{detail}. It stops there, {why}.")
        if doubt := _doubt(problem, state, train):
            return Verdict("stalled", f"{detail}: the gradient is within the tolerance, but {doubt}.")
        return Verdict("converged", f"{detail}.")
    has_updates_left = state.updates - state.first_update != settings.max_updates
    if has_updates_left and state.finish_from:
        limit = after
    elif has_updates_left and state.epoch - state.first_epoch >= settings.epochs:
        limit = f"{count(settings.epochs, 'epoch')} after {updates}"
    else:
        limit = count(settings.max_updates or 0, "update")
    if train.wrong == 0 and _has_no_optimum_to_reach(problem):
        return Verdict("separated", f"within the limit of {limit}, with {quality}.")
    return Verdict("limit", f"of {limit}, with {_quality(problem, state, train, 'still ')}.")


def _finishing(problem: Problem, state: State) -> str:
    made = state.updates - state.finish_from
    solver = finishing.solver_for(problem) if state.finish_from and made else None
    return f", the last {f'{made:,} ' if made > 1 else ''}by {solver.method}" if solver else ""


def newton_hint(problem: Problem, state: State, ending: Verdict) -> str:
    """For a run that was not to be finished, has not settled, and that Newton's method could train."""
    settings = problem.settings
    has_not_settled = ending.outcome == "limit" and settings.epochs
    if settings.finish or settings.method == "newton" or not has_not_settled or not newton.serves(problem):
        return ""
    # With no tolerance it may have settled long ago. Of large data, finding that out is not worth a pass.
    if not problem.tol and (
        is_large(problem) or problem.steepness(problem.loss_and_gradient(state.parameters)[1]) <= 1e-6
    ):
        return ""
    if problem.loss.optimum == "least squares":
        return "The weights have not settled; --method newton gives the exact fit."
    if finishing.is_separated(problem, state.parameters):  # there is no optimum to settle at
        return ""
    return "The weights have not settled; try --method newton."


def _has_no_optimum_to_reach(problem: Problem) -> bool:
    """Once no point is wrong. A network has none that can be found, and the log loss then falls for ever."""
    is_held = problem.settings.is_penalised or problem.settings.fixed_bias
    return not problem.is_convex or (problem.loss.optimum == "log loss" and not is_held)


def _why_diverged(problem: Problem) -> str:
    if problem.objective is Objective.ERRORS:
        return "the weights grew too large to hold"
    return f"a learning rate of {number(problem.schedule.first)} is too large here"


def _doubt(problem: Problem, state: State, train: Score) -> str:
    """Why a small gradient is not convergence here, or "". A typed tolerance is taken at its word."""
    if problem.objective is Objective.ERRORS or problem.settings.tol is not None:
        return ""
    rows, constant = train.rows if problem.settings.reduction == "sum" else 1, constant_loss(problem)
    loss, near = train.loss / rows, _NEAR * constant
    if not problem.is_convex:  # the gradient vanishes on plateaus too
        return "a constant does about as well" if 0 < (1 - _NEAR) * constant <= loss else ""
    settings = problem.settings
    # Newton's method has had its say, unless the powers of unscaled features are past telling apart.
    if settings.finish and newton.serves(problem) and (settings.scale or settings.degree == 1):
        return ""
    # In a narrow valley the gradient is tiny far from the optimum.
    lowest = None if loss <= near or not near else search(problem, state.parameters, near / 1000)
    if lowest is None or lowest >= loss - near:
        return ""
    return f"the optimum's loss is about {number(rows * (lowest if lowest > 1e-9 * near else 0.0), 2)} or less"


def _quality(problem: Problem, state: State, train: Score, still: str = "") -> str:
    loss = f"a loss of {number(train.loss)}"
    if train.wrong is None:
        return loss if train.r2 is None else f"{loss} and R² = {r_squared(train.r2, 3)}"
    points = count(train.rows, "training point" if problem.test else "point")
    wrong = f"{train.wrong:,} of {points} {still}misclassified"
    errors = wrong if train.wrong else f"all {points} classified correctly"
    if problem.objective is Objective.LOSS:
        return f"{loss} and {errors}"
    kind = kept_weights.kind(problem, state)
    return errors if kind == "last" else f"{errors} by the {kind}"
