"""The settings of a run that starts from a file of weights, for the command and for Python."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import flag, parse
from perceptron_gui.core.support import SettingError
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.weights.stored import load_start
from perceptron_gui.session.loaded_weights import Matrices, start_from_matrices, starting_from, threshold_on

_OF_A_MODEL = {"tie", "output_activation", "multiclass"}


def started(
    path: PathLike | None, given: dict[str, Any], threshold: float | None, read: Callable[[str | None], Dataset]
) -> tuple[Dataset, dict[str, Any], float | None, list[str]]:
    """The data, settings, threshold and notes, with any weights at `path`. `read` gives the data for a model."""
    saved, model = None if path is None else load_start(path), parse("model", given.get("model"))
    if not saved:
        return read(model), given, threshold, []
    # Refuse the settings that the weights decide. Bare matrices do not say what their units do.
    decided = ["init", "degree", "terms", "kernel", *(["hidden", "activation"] if isinstance(saved, Model) else [])]
    if any(given.get(name) is not None for name in decided):
        *others, last = map(flag, decided)
        raise SettingError(f"--from-weights cannot be used with {', '.join(others)} or {last}.")
    data = read(model or (saved.settings.model if isinstance(saved, Model) else None))
    given, notes = _with_start(saved, given, data)
    if isinstance(saved, Model) and threshold is None and model in (None, saved.settings.model):
        threshold = threshold_on(saved, data)
    return data, given, threshold, notes


def _with_start(saved: Model | Matrices, given: dict[str, Any], data: Dataset) -> tuple[dict[str, Any], list[str]]:
    """All the settings, and notes. One that is `given` overrides one that came with the weights."""
    given = {name: value for name, value in given.items() if value is not None}
    if isinstance(saved, Model):
        start, notes = starting_from(saved, data)
        other = replace(saved.settings, model=parse("model", given.get("model")) or saved.settings.model)
        usable = {name: each for name, each in start.items() if name not in _OF_A_MODEL or other.uses(name)}
        return usable | given, notes
    start, notes = start_from_matrices(saved, data)
    if "hidden" in given and (asked := parse("hidden", given["hidden"])) != start["hidden"]:
        theirs, ours = (",".join(map(str, sizes or ())) or "none" for sizes in (start["hidden"], asked))
        raise SettingError(f"The weights' hidden layers are {theirs}, but --hidden is {ours}.")
    if start["hidden"] and "activation" not in given:
        hint = "Andrew Ng's networks need --activation sigmoid --multiclass one-vs-rest."
        notes.append(f"The file does not say what its units do, so they are tanh. {hint}")
    return given | start, notes
