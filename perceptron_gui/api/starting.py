"""The settings of a run that starts from a file of weights, for the command and for Python."""

from dataclasses import replace
from typing import Any

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import flag, parse
from perceptron_gui.core.support.errors import SettingError
from perceptron_gui.session.loaded_weights import starting_from
from perceptron_gui.session.named_matrices import Matrices, start_from_matrices

_OF_A_MODEL = {"tie", "output_activation", "multiclass"}


def check_start(saved: Model | Matrices, given: dict[str, Any]) -> None:
    """Refuse the settings that the weights decide. Bare matrices do not say what their units do."""
    decided = ["init", "degree", "terms", "kernel", *(["hidden", "activation"] if isinstance(saved, Model) else [])]
    if any(given.get(name) is not None for name in decided):
        *others, last = map(flag, decided)
        raise SettingError(f"--from-weights cannot be used with {', '.join(others)} or {last}.")


def with_start(saved: Model | Matrices, given: dict[str, Any], data: Dataset) -> tuple[dict[str, Any], list[str]]:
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
        notes.append(
            "The file does not say what its units do, so they are tanh. "
            "Andrew Ng's networks need --activation sigmoid --multiclass one-vs-rest."
        )
    return given | start, notes
