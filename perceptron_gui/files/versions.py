"""Versions of the weights and project formats.

A file is written in the oldest version that can hold it, so an older release opens every file that uses nothing new.
"""

from dataclasses import replace
from typing import Any

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.refusal import Refused

NEWEST = 3

# The settings of version 1, each with its choices; () allows any value. Never add to this: released readers refuse
# a setting or a choice that they do not know.
_VERSION_1: dict[str, tuple[str | None, ...]] = {
    "model": (None, "perceptron", "adaline", "logistic", "linear"),
    "method": (None, "sgd", "bgd", "minibatch"),
    "kernel": (None, "linear", "poly", "rbf"),
    "keep": ("last", "pocket", "average"),
    "order": ("file", "shuffle", "shuffle-once", "random-mistake"),
    "tie": ("mistake", "positive", "negative"),
    "reduction": ("mean", "sum"),
    **dict.fromkeys(("batch_size", "lr", "epochs", "test_size", "degree", "kernel_degree", "gamma"), ()),
    **dict.fromkeys(("scale", "seed", "init", "l2", "tol", "max_updates"), ()),
}
_SETTINGS_OF_3 = {"finish", "scaling", "output_activation", "multiclass", "fixed_bias"}
_VALUES_OF_3 = {"method": "newton", "degree": 0, "epochs": 0, "activation": "step"}


def stored_settings(settings: Settings, *, only_used: bool = False) -> dict[str, Any]:
    """The settings to write to a file. A setting that version 1 lacks is left out while it has its default."""
    changed = settings.differences(type(settings)())
    values = settings.to_dict(only_used=only_used)
    if not settings.finish:  # which is what a file means if it does not say
        changed = [name for name in changed if name != "finish"]
    if settings.scaling == "standard":  # likewise
        changed.remove("scaling")
    if not settings.hidden:  # version 1 has no "auto" start, and only the plain optimiser
        values |= {"init": "zeros"} if values.get("init", "") is None else {}
        changed = [name for name in changed if (name, values.get(name)) != ("optimizer", "plain")]
    return {name: value for name, value in values.items() if name in _VERSION_1 or name in changed}


def project_settings(settings: Settings, data: Dataset) -> dict[str, Any]:
    """A project's own, in which what the user has not chosen stays open."""
    is_finished_unasked = settings.unfinished(data) != settings
    scaling = {"scaling": settings.scaling} if data.shares_scale else {}
    return stored_settings(settings) | scaling | ({"finish": None} if is_finished_unasked else {})


def open_settings(stored: Any, data: Dataset) -> Settings:
    """The reverse of `project_settings`."""
    settings = Settings.of(stored)
    settings = replace(settings, init=None) if settings.init == "zeros" and not settings.hidden else settings  # type: ignore[arg-type]
    return settings if "finish" in stored else settings.unfinished(data)


def settled_settings(stored: Any) -> Settings:
    """Those that a run was made with."""
    settings = Settings.of(stored)
    return replace(settings, finish=bool(settings.finish)).with_usual_start()


def version_for(stored: dict[str, Any]) -> int:
    """The oldest format version that can hold these stored settings."""
    if stored.keys() & _SETTINGS_OF_3 or any(stored.get(name) == value for name, value in _VALUES_OF_3.items()):
        return 3
    for name, value in stored.items():
        if name not in _VERSION_1 or (_VERSION_1[name] and value not in _VERSION_1[name]):
            return 2
    return 1


def check_version(content: Any, format: str, name: str) -> None:
    """Refuse JSON that is of another format, or of a version that this release cannot read."""
    if not isinstance(content, dict) or content.get("format") != format:
        raise Refused(f"{name} is not a {format} file.")
    if content["version"] > NEWEST:
        raise too_new(name)


def too_new(name: str) -> Refused:
    return Refused(f"{name} was made by a newer version of perceptron-gui. Update the app to open it.")
