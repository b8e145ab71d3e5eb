"""Settings as a command or a call asks for them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings.declared import SPECS, Settings, flag, parse
from perceptron_gui.core.support import SettingError


def with_finish(given: Mapping[str, Any], varied: Iterable[str] = ()) -> dict[str, Any]:
    """`given`, saying whether to finish. By default a run is finished, unless how to train is given or `varied`."""
    how = [name for name, spec in SPECS.items() if spec.is_how]
    chosen = (name for name in how if given.get(name) is not None and parse(name, given[name]) is not None)
    is_exercise = any(name in varied for name in how) or any(chosen)
    finish = parse("finish", given.get("finish"))
    return {**given, "finish": not is_exercise if finish is None else finish}


def check_method(asked: Settings, resolved: Settings) -> None:
    if asked.method == "newton" != resolved.method:
        models = "the adaline, logistic and linear models, without --l1, --hidden or --output-activation"
        raise SettingError(f"--method newton applies only to {models}.")
    if resolved.has_threshold_units and asked.epochs:
        cause = "--activation step has no gradient, so it cannot be trained."
        raise SettingError(f"{cause} Give the weights with --init, and score them with --epochs 0.")


def requested(given: Mapping[str, Any], data: Dataset) -> Settings:
    """The resolved settings that a command or a call asks for, refusing any that would have no effect."""
    given = {name: value for name, value in given.items() if value is not None or name not in SPECS}
    if "batch_size" in given:
        given.setdefault("method", "minibatch")
    asked = Settings.of(with_finish(given))
    settings = asked.resolved(data)
    if asked.hidden and asked.model and asked.is_perceptron:
        cause = "The perceptron's step has no gradient to send back, so it cannot have hidden layers."
        raise SettingError(f"{cause} Use the logistic model.")
    check_method(asked, settings)
    for name in given:
        if not settings.uses(name):
            raise SettingError(f"{flag(name)} applies only to {SPECS[name].needs.words}.")
    if asked.test_size != settings.test_size:
        raise SettingError("--test-size cannot be used with --test-file.")
    if asked.order != settings.order:
        raise SettingError("--order random-mistake applies only to the perceptron with the sgd method.")
    return replace(settings, epochs=asked.epochs) if "epochs" in given else settings
