"""A diagnosis in words, with fixes that take one click.

Every sentence is a claim with evidence. A proof comes from the diagnosis, which has checked it. A cause is named, and
its fix offered, only after the fix has been tried on the data and has made the run better. Otherwise nothing is said.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field

from perceptron_gui.core.diagnosis.findings import Diagnosis, constant_loss
from perceptron_gui.core.diagnosis.trials import Trial, try_settings
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.rules.schedules import round_down
from perceptron_gui.core.settings import DEFAULTS
from perceptron_gui.core.support import Floats, Progress, count, limits, listing, number, percent, silent
from perceptron_gui.core.support.text import number_below
from perceptron_gui.core.training import newton
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import first_state
from perceptron_gui.explain.network_advice import advise_network

_ANY_BAND = "With no penalty, any line that clears the margin is an optimum, however narrow its band."


@dataclass(frozen=True)
class Advice:
    text: str = ""
    fixes: Mapping[str, Mapping[str, object]] = field(default_factory=dict)  # a button's words -> new settings


def advise(
    problem: Problem,
    state: State,
    found: Diagnosis,
    progress: Progress = silent,
    samples: Floats | None = None,
    *,
    with_bound: bool = False,
) -> Advice:
    """What to add to the verdict of a finished run. It trains, so do not call it on the GUI thread.

    `samples` is the curve since the last edit, in which a network's overfitting shows. `with_bound` adds Novikoff's.
    """
    if state.outcome is None or not problem.settings.epochs:
        return Advice()
    if not problem.is_convex:  # there is no optimum to compare with
        sentences, fixes = advise_network(problem, state, samples, progress)
        return Advice(" ".join(sentences), {fix.button: fix.changes for fix in fixes})
    kind = _PerceptronAdviser if problem.objective is Objective.ERRORS else _DescentAdviser
    adviser = kind(problem, state, found, progress, with_bound)
    if state.outcome == "diverged":
        adviser.after_divergence()
    else:
        adviser.after_ending()
    return Advice(" ".join(adviser.sentences), adviser.fixes)


class _Adviser(ABC):
    _SCALED = _CENTRED = ""  # the evidence for those fixes

    def __init__(self, problem: Problem, state: State, found: Diagnosis, progress: Progress, with_bound: bool) -> None:
        self.problem, self.settings, self.state, self.found = problem, problem.settings, state, found
        self.sentences: list[str] = []
        self.fixes: dict[str, Mapping[str, object]] = {}
        self._progress, self._with_bound = progress, with_bound
        # What a fix has to beat. A run that diverged has no score, so there it is the start.
        weights = first_state(problem).parameters if state.outcome == "diverged" else kept(problem, state)
        self.score = problem.score(weights, problem.train)

    def offer(self, words: str, changes: Mapping[str, object], evidence: str = "") -> Trial | None:
        """Offer the fix if it helps, and return its trial. `evidence` is then said, with the trial's {loss} in it."""
        trial = try_settings(self.problem, self.state, changes, self._progress)
        if trial is None or not self._is_better(trial):
            return None
        self.fixes[words] = changes
        if evidence:
            self.sentences.append(evidence.format(loss=number(trial.train.loss)))
        return trial

    @abstractmethod
    def _is_better(self, trial: Trial) -> bool: ...

    @abstractmethod
    def after_ending(self) -> None:
        """For a run that converged, or reached a limit."""

    def after_divergence(self) -> None:
        stable, offered = self.found.max_stable_lr, False
        if stable and self.problem.batch == len(self.problem.train):
            self.sentences.append(f"BGD is stable only below a rate of {number_below(stable)}.")
            rate = round_down(stable / 2)
            offered = bool(self.offer(f"Use rate {number(rate)}", {"lr": rate}))
        if not offered and self.settings.lr is not None:
            self.offer("Use the automatic rate", {"lr": None}, "With the automatic rate the loss falls to {loss}.")
        self._offer_scaling()

    @property
    def _line(self) -> str:
        if self.settings.terms:
            return "weighted sum of these terms" + ("" if self.settings.bias else " with no bias")
        if self.settings.degree != 1:
            shape = f"curve of degree {self.settings.degree}"
        else:
            shape = "line" if len(self.problem.data.features) <= 2 else "plane"
        return shape if self.settings.bias else f"{shape} through the origin"

    def _offer_scaling(self) -> Trial | None:
        evidence = "" if self.fixes else self._SCALED
        return None if self.settings.scale else self.offer("Scale the features", {"scale": True, "lr": None}, evidence)

    def _offer_centring(self) -> Trial | None:
        settings = self.settings
        if not settings.uses("centre") or self.problem.pipeline.centre is not None or settings.centre == "always":
            return None
        return self.offer("Centre the features", {"centre": "always"}, self._CENTRED)

    def _offer_longer(self, evidence: str = "") -> Trial | None:
        settings, state = self.settings, self.state
        if state.updates - state.first_update == settings.max_updates:
            return self.offer("Lift the update limit", {"max_updates": None}, evidence)
        changes: dict[str, object] = {"epochs": 10 * settings.epochs}
        if changes["epochs"] == DEFAULTS.epochs and not settings.finish:  # or the window would switch it on
            changes["finish"] = False
        return self.offer(f"Allow {10 * settings.epochs:,} epochs", changes, evidence)


class _PerceptronAdviser(_Adviser):
    def _is_better(self, trial: Trial) -> bool:
        return trial.outcome == "converged" or (trial.train.wrong or 0) < (self.score.wrong or 0)

    def after_ending(self) -> None:
        found, ended = self.found, self.state.outcome == "converged"
        if found.witnesses is not None:
            rows = found.witnesses.tolist()
            proof = f"points {listing(rows)}" if len(rows) <= 8 else f"{len(rows)} of the points"
            claim = f"No {self._line} can separate these classes"
            self.sentences.append(f"{claim}, as {proof} prove, so the perceptron never converges.")
            self._offer_for_overlap()
        elif found.separable:
            bound = self._novikoff() if self._with_bound else ""  # it has a margin of its own
            margin = f" with margin {number(found.margin, 3)}{self._units}" if found.margin and not bound else ""
            self.sentences.append(f"A {self._line} separates these classes{margin}. {bound}".strip())
            if not ended:
                if (longer := self._offer_longer()) and longer.outcome == "converged":
                    self.sentences.append("It only needs longer: a longer trial converged.")
                self._offer_scaling()
                self._offer_centring()

    @property
    def _units(self) -> str:
        if self.settings.scale:
            return f" in {self.settings.units} units"
        if self.settings.terms:
            return " among the terms"
        return " among the products" if self.settings.degree > 1 else ""

    def _novikoff(self) -> str:
        """His theorem is about single rows, a start from zero, and one set of data and settings."""
        found, state, bound = self.found, self.state, self.found.mistake_bound
        applies = self.problem.batch == 1 and self.settings.init == "zeros" and not state.first_update
        applies = applies and not len(self.problem.train.weights)
        if applies and not state.first_epoch and bound and found.radius and found.augmented_margin:
            whole = math.floor(min(bound, 1e300) * (1 + 1e-9))
            most = count(whole, "update") if bound < 1e12 else f"about {number(bound, 2)} updates"
            margin, radius = number(found.augmented_margin, 3), number(found.radius, 3)
            if state.updates <= whole:  # a rate that was changed on the way voids it
                start = "With the bias as a weight, the" if self.settings.bias else "The"
                return (
                    f"{start} widest margin is γ = {margin}{self._units} and the longest point has R = {radius}, "
                    f"so Novikoff's bound (R/γ)² allows at most {most}."
                )
        return ""

    def _offer_for_overlap(self) -> None:
        problem, settings = self.problem, self.settings
        if settings.keep == "last" and len(problem.train) <= limits.POCKET_ROWS:
            self.offer("Keep the best (pocket)", {"keep": "pocket"})
        elif settings.keep == "last":
            self.offer("Keep the average", {"keep": "average"})
        elif settings.keep == "pocket":
            self._offer_longer("The pocket still improves with a longer run.")
        if not settings.bias:
            self.offer("Learn a bias", {"bias": True})
        if settings.degree < 3 and not settings.terms and len(problem.data.features) <= 10:
            scaled = settings.scale or len(problem.data) > 10  # a few points are for working by hand
            words = f"Try degree {settings.degree + 1}" + (", scaled" if scaled != settings.scale else "")
            self.offer(words, {"degree": settings.degree + 1, "scale": scaled, "init": None})


class _DescentAdviser(_Adviser):
    _SCALED = "With scaled features the loss is {loss}."
    _CENTRED = "With the features centred first, the loss is {loss}."

    def _is_better(self, trial: Trial) -> bool:
        excess = self.score.loss - min(self.found.optimum_loss or 0.0, self.score.loss)
        return self.score.loss - trial.train.loss > 0.01 * (excess or self.score.loss)

    def after_ending(self) -> None:
        found = self.found
        if found.has_no_optimum:
            self.sentences.append("A class can be separated from the others, so the loss has no optimum.")
            penalised = try_settings(self.problem, self.state, {"l2": 0.01}, self._progress)
            if penalised and penalised.outcome == "converged":
                self.fixes["Add an L2 penalty"] = {"l2": 0.01}
            self._offer_momentum()
        elif self.problem.loss.has_corner and found.separable and not (self.settings.is_penalised or self.score.loss):
            self.sentences.append(_ANY_BAND)
            if try_settings(self.problem, self.state, {"l2": 0.01}, self._progress):
                self.fixes["Add an L2 penalty"] = {"l2": 0.01}
            return
        elif self._compare_with_optimum():
            if self.settings.is_penalised:  # the penalty's own optimum may be a poor one
                self._offer_centring()
            return
        if self.state.outcome == "converged" and self.settings.tol is not None:
            return  # it stopped where it was asked to
        helped = [self._offer_centring(), self._offer_rate(), self._offer_scaling()]
        if any(helped) or found.has_no_optimum:
            return
        if self.settings.method != "newton" and newton.serves(self.problem):
            self.offer("Use Newton's method", {"method": "newton"})
        if self.state.outcome == "limit":
            if longer := self._offer_longer():
                self.sentences.append(self._after_longer(longer))
        elif self.score.loss - (found.optimum_loss or self.score.loss) > 0.001 * self._constant_loss:
            self.offer("Train on, with no tolerance", {"tol": 0.0})

    def _after_longer(self, trial: Trial) -> str:
        """In a narrow valley the loss falls for ever, and ten times the epochs still leave it far from the optimum."""
        best, loss = self.found.optimum_loss, trial.train.loss
        if best is not None and loss - best <= max(0.01 * best, 1e-6 * self._constant_loss):
            return f"It only needs longer: a longer trial reached a loss of {number(loss)}."
        short = "" if best is None else ", which is still short of the optimum"
        return f"A longer trial lowered the loss to {number(loss)}{short}."

    def _offer_momentum(self) -> None:
        """On separable classes the gradient fades, and plain descent can end with a few points still wrong."""
        if self.found.separable and self.score.wrong and self.settings.optimizer == "plain":
            changes = {"optimizer": "nesterov"}
            trial = try_settings(self.problem, self.state, changes, self._progress)
            if trial and not trial.train.wrong and trial.train.loss < self.score.loss:
                self.sentences.append("With Nesterov's momentum, every point is classified correctly.")
                self.fixes["Use momentum"] = changes

    @property
    def _constant_loss(self) -> float:
        return constant_loss(self.problem) * (self.score.rows if self.settings.reduction == "sum" else 1)

    def _compare_with_optimum(self) -> bool:
        """Say how far the run is from the optimum. True if it is there."""
        best, scale = self.found.optimum_loss, self._constant_loss or 1.0
        if best is None:
            return False
        excess = self.score.loss - best
        if excess < -1e-6 * scale:  # then it is not the optimum
            return False
        if excess <= 1e-4 * best or excess <= 1e-9 * scale:
            self.sentences.append("The training loss matches the exact optimum's.")
            if self.found.separable is False:
                self.sentences.append(f"No {self._line} can separate these classes.")
            return True
        if self.problem.loss.has_corner and self.state.outcome == "converged" and excess <= 0.01 * best:
            within = percent(excess / best).removeprefix("<")
            self.sentences.append(f"The exact optimum has a loss of {number(best)}, within {within}.")
            return True
        above = f", so this is {percent(excess / best)} above it" if excess < 10 * best else ""
        self.sentences.append(f"The exact optimum has a loss of {number(best if best > 1e-20 * scale else 0)}{above}.")
        return False

    def _offer_rate(self) -> Trial | None:
        rate, automatic, stable = self.settings.lr, self.problem.automatic_schedule, self.found.max_stable_lr
        if rate is None:
            return None
        changes: dict[str, object] = {"lr": None}
        if self.settings.centre == "auto" and self.settings.uses("centre") and not self.settings.is_penalised:
            changes["centre"] = "never" if self.problem.pipeline.centre is None else "always"  # the rate alone changes
        evidence = "With the automatic rate the loss is {loss}."
        if self.settings.schedule != "auto":
            changes["schedule"], evidence = "auto", "With the automatic rate and schedule the loss is {loss}."
        elif self.problem.loss.has_corner or self.problem.optimizer.memory:
            pass  # the automatic rate is no measure of others
        elif stable and rate > stable and self.problem.batch == len(self.problem.train):
            evidence = f"The rate is too large: BGD is stable only below {number_below(stable)}. {evidence}"
        elif rate > automatic.first:
            evidence = f"The rate is too large, so the steps overshoot. {evidence}"
        elif rate < automatic.at(self.state.epoch - self.state.first_epoch):
            evidence = f"The rate is too small, so descent crawls. {evidence}"
        else:
            evidence = f"A rate that decays does better. {evidence}"
        return self.offer("Use the automatic rate", changes, evidence)
