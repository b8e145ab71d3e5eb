"""A run as a value that Undo and project files keep, and the way back from that value to a run."""

from collections.abc import Generator

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Progress, silent
from perceptron_gui.core.timeline.run import CHECKPOINT_BYTES, CHECKPOINTS, Run, Stretch
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import Trainer
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import SavedRun, SavedStretch

_KEPT_CHECKPOINTS = 32
_SLICE_COST = 4_000_000  # multiplications between two reports of progress


def keep(frame: Frame, *, replays: bool = False, seconds: float = 0.0) -> SavedRun | None:
    """The frame's run, or None if nothing was trained. `replays` says that a replay is known to reach it."""
    if not frame.head.updates:
        return None
    *earlier, last = frame.stretches
    stride = 1 + sum(len(each.checkpoints) for each in frame.stretches) // _KEPT_CHECKPOINTS

    def some(stretch: Stretch) -> tuple[State, ...]:
        return tuple(stretch.checkpoints[::-stride][::-1]) if replays else ()

    return SavedRun(
        last.start,
        frame.state,
        last.end,
        last.cause,
        last.problem.split,
        last.problem.pipeline,
        frame.curve,
        earlier=tuple(
            SavedStretch(each.problem.data, each.problem.settings, each.start, each.end, each.cause, some(each))
            for each in earlier
        ),
        edits_ago=len(earlier) - frame.index,
        model=None if frame.state.outcome == "diverged" else frame.model,
        checkpoints=some(last),
        replays=replays,
        seconds=seconds,
    )


def restore(data: Dataset, settings: Settings, saved: SavedRun) -> Run:
    """The run, with its cursor at the moment that was saved. `settings` must be resolved."""
    stretches = []
    for each in saved.stretches(data, settings):
        problem = Problem(each.data, each.settings, saved.split, saved.pipeline)
        stretches.append(Stretch(problem, each.start, each.end, each.cause, list(each.checkpoints)))
    run = Run.recorded(stretches, saved.curve)
    run.move_to(stretches[-1 - saved.edits_ago], saved.shown)
    return run


def replay_miss(run: Run, progress: Progress = silent) -> str:
    """Train a restored run again. Returns a sentence if that misses the saved weights, and otherwise "".

    The cursor stays at the saved moment. This takes as long as the run took.
    """
    checking = check_replay(run)
    while True:
        try:
            progress(next(checking))
        except StopIteration as ended:
            return str(ended.value)


def check_replay(run: Run) -> Generator[float, None, str]:
    """`replay_miss` in short pieces, each of which yields the share done. The run may be used between them."""
    targets = [(each, [run.state, each.end] if each is run.stretch else [each.end]) for each in run.stretches]
    return _replay(targets, run.head)


def _replay(targets: list[tuple[Stretch, list[State]]], head: State) -> Generator[float, None, str]:
    spacing = 1 + head.updates // max(2, min(CHECKPOINTS, CHECKPOINT_BYTES // head.nbytes))
    for stretch, moments in targets:
        problem, state, passed = stretch.problem, stretch.start, [stretch.start]
        trainer, rows = Trainer(problem, state), 1 + _SLICE_COST * len(problem.data) // problem.cost
        for saved in moments:
            while state.updates < saved.updates and not state.outcome:
                yield state.updates / head.updates
                state, _ = trainer.advance(state, rows=rows, updates=saved.updates - state.updates)
                if not state.outcome and state.updates >= passed[-1].updates + spacing:
                    passed.append(state)
            if state.updates != saved.updates or not _agree(state, saved):
                return (
                    f"Replaying this run does not reach the weights that were saved at update {saved.updates:,}. "
                    "Another processor, another release or an edited file can cause that."
                )
        # A file holds no checkpoints, so these make rewinding quick. An edit may have shortened the stretch meanwhile.
        later = [each for each in stretch.checkpoints if each.updates > passed[-1].updates]
        stretch.checkpoints = [each for each in passed[1:] if each.updates < stretch.end.updates] + later
    return ""


def _agree(replayed: State, saved: State) -> bool:
    """Whether the weights are the same to six digits, so that a difference in the last bits does not count."""
    pairs = [(replayed.parameters, saved.parameters)]
    if replayed.store is not None and saved.store is not None:
        pairs.append((replayed.store, saved.store))
    with np.errstate(over="ignore", invalid="ignore"):
        return all(
            np.allclose(got, wanted, 1e-6, 1e-12 * np.abs(wanted[np.isfinite(wanted)]).max(initial=0), equal_nan=True)
            for got, wanted in pairs
        )
