"""What the status line and the transport show."""

from collections.abc import Mapping
from typing import NamedTuple

from perceptron_gui.core.support import count, number
from perceptron_gui.core.timeline.run import is_large
from perceptron_gui.explain.verdict import Verdict
from perceptron_gui.session.events import editing, viewing
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.requests import awaits_diagnosis, below_baseline
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Task
from perceptron_gui.session.update import Event
from perceptron_gui.views import race, report
from perceptron_gui.views.screen import Screen


class Timeline(NamedTuple):
    first: int = 0
    here: int = 0
    last: int = 0
    unit: str = "update"
    is_under_way: bool = False  # begun, and not ended


def timeline(state: WindowState) -> Timeline:
    if shown := state.transport.race:
        return Timeline(0, shown.moment, shown.head, shown.unit, bool(shown.moment and not shown.is_over))
    if state.is_racing or (frame := state.frame) is None:
        return Timeline()
    here = frame.state.updates
    return Timeline(frame.first_update, here, frame.head.updates, "update", bool(here and not frame.verdict))


def automatic_rate(state: WindowState) -> str:
    """What stands for a rate that was not typed. Where a race's contenders differ, its table has each one's."""
    if state.is_racing:
        rates = set(race.automatic_rates(state.transport.race)) if state.transport.race else set()
    else:
        rates = {state.frame.lr} if state.frame and state.frame.settings.lr is None else set()
    return f"auto ({number(rates.pop(), 2)})" if len(rates) == 1 else "auto"


class Status(NamedTuple):
    text: str
    is_error: bool = False
    verdict: Verdict | None = None  # whose headline comes before the text
    offers: Mapping[str, Event] = {}  # a button's words, and what it does


def status(screen: Screen, is_compiling: bool) -> Status:
    state = screen.state
    if state.notice:
        return Status(*state.notice)
    if state.is_racing:
        return Status(_of_race(state))
    frame = state.current
    is_exact_fit = state.view.controls and state.settings.method == "newton"
    if is_exact_fit and frame and frame.verdict and frame.verdict.kind == "converged":
        return Status("to the best fit for these settings. Move a control to fit again.", verdict=frame.verdict)
    if frame and frame.state.outcome and frame.verdict:
        return _of_ending(screen, frame, frame.verdict)
    frame = state.frame
    is_starting = frame is None or (is_large(frame.problem) and not frame.state.updates)
    if state.transport.playing and is_compiling and is_starting:
        return Status("Compiling the training loops. That takes a few seconds, on the first launch only.")
    if not len(state.data) and state.data.image:
        return Status("Draw on the pad, choose the drawing's class, and press Add as.")
    if not len(state.data):
        return Status("Click on the plot to place points, open a file, or try a sample.")
    return Status(_of_progress(screen, frame) if frame else state.transport.report.obstacle or "Preparing…")


def _of_race(state: WindowState) -> str:
    frame = state.transport.race
    if frame is None:
        return "Preparing the race…" if state.transport.pending else "The race stopped on an unexpected error."
    if frame.moment or frame.is_over or frame.race.recording:
        return race.summary(frame)
    return f"Ready to race. Press Train, or Step for one {frame.unit}."


def _of_ending(screen: Screen, frame: Frame, verdict: Verdict) -> Status:
    state, chosen = screen.state, _at_threshold(screen, frame)
    advice, found = state.result(Task.ADVICE), state.result(Task.DIAGNOSIS)
    quality, remedies = ("", []) if chosen else (below_baseline(frame), state.result(Task.REMEDIES) or [])
    offers = {each.button: Event(editing.train_with, (dict(each.changes),)) for each in remedies}
    if awaits_diagnosis(state):
        offers["Diagnose"] = Event(viewing.diagnose)
    for name, changes in advice.fixes.items() if advice else ():
        if not any(changes.keys() == each.changes.keys() for each in remedies):  # one button for each setting
            offers[name] = Event(editing.train_with, (dict(changes),))
    if found and found.widest is not None and not state.view.show_margin and len(frame.data.features) <= 2:
        offers["Show the widest margin"] = Event(viewing.toggle_margin)
    text = " ".join(filter(None, (verdict.detail, quality, advice.text if advice else "", chosen)))
    return Status(text, verdict=verdict, offers=offers)


def _at_threshold(screen: Screen, frame: Frame) -> str:
    """How the weights do at the user's threshold, or "" if there is none."""
    model = screen.state.predictor
    if model is None or model.threshold is None or frame.train is None or frame.state.outcome == "diverged":
        return ""
    return report.at_chosen_threshold(frame, model, screen.rankings)


def _of_progress(screen: Screen, frame: Frame) -> str:
    """What to say before and during a run."""
    transport, state = screen.state.transport, frame.state
    if frame.settings.has_threshold_units:
        wrong = frame.train.score.wrong if frame.train else None
        counted = "" if wrong is None else f" Points now misclassified: {wrong:,}."
        return f"Step units are set by hand: click an edge of the network, and type its weight.{counted}"
    if frame.is_untrained_edit and not transport.playing:
        return "These weights were learnt before the points changed. Resume goes on from them; Reset starts anew."
    if not state.visits and not frame.head.updates:
        start = " to start from your weights" if isinstance(frame.settings.init, tuple) else ""
        scaled = f" Features are {frame.settings.units} for training." if frame.settings.scale else ""
        return f"Ready{start}. Press Train, or Step for one update.{scaled}"
    stopped = "Rewound to" if state.updates < frame.head.updates else "Paused in"
    doing = "Training, in" if transport.playing or transport.report.catching_up else stopped
    text = f"{doing} epoch {max(1, state.epochs_begun):,}."
    if frame.settings.method != "bgd":  # which has one
        text += f" Updates in this epoch: {state.epoch_updates:,}."
    if chosen := _at_threshold(screen, frame):
        text += f" {chosen}"
    elif frame.train and frame.train.score.wrong is not None and not frame.estimated:
        text += f" Points now misclassified: {frame.train.score.wrong:,}."
        if frame.ties:
            text += f" On the line, which training counts as a mistake: {frame.ties:,}."
    if frame.is_past:
        edits = count(len(frame.stretches) - 1 - frame.index, "edit")
        text += f" The points and settings are as they were {edits} ago."
    return text
