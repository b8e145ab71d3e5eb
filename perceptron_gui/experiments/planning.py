"""From what the user asked for to a Design, refusing whatever would have no effect."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from perceptron_gui.catalog.synthetic import CURVES, FIELDS
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.targets import for_model
from perceptron_gui.core.experiments import design
from perceptron_gui.core.experiments.design import OF_GENERATOR, OPTIONS, VARIABLE, Design, Generator, Group
from perceptron_gui.core.rules import predicts_quantity
from perceptron_gui.core.settings import DEFAULTS, SPECS, Settings, flag, parse, requested, with_finish
from perceptron_gui.core.settings.spec import read
from perceptron_gui.core.support import SettingError, count, listing, quoted
from perceptron_gui.core.training.split import too_few
from perceptron_gui.experiments.trials import KINDS

Sweep = dict[str, list[Any]]  # the values of each thing that is varied
USUAL_ROWS = 100  # of generated data
_TRUTHS = {"on": True, "true": True, "yes": True, "1": True, "off": False, "false": False, "no": False, "0": False}


def sweep_of(pairs: Iterable[tuple[str, Any]]) -> Sweep:
    """From names, each with a list of values or with their text. Semicolons divide values that hold commas."""
    sweep: Sweep = {}
    for typed, values in pairs:
        name = str(typed).strip().lstrip("-").replace("-", "_")
        if name not in VARIABLE:
            raise SettingError(f"Cannot vary {quoted(typed)}. Choose from {listing(list(VARIABLE), 50)}.")
        if name in sweep or len(sweep) == 2:
            raise SettingError("At most two things can be varied, and they must differ.")
        if isinstance(values, str):
            values = [part for part in values.split(";" if ";" in values else ",") if part.strip()]
        if not isinstance(values, Iterable) or not (values := list(values)):
            raise SettingError(f"Give a list of values for {name}.")
        sweep[name] = [_value(name, value) for value in values]
    if math.prod(map(len, sweep.values())) > design.MOST_GROUPS:
        raise SettingError(f"An experiment takes at most {design.MOST_GROUPS} values, or pairs of values.")
    return sweep


def _value(name: str, value: Any) -> Any:
    if VARIABLE[name].kind is bool and isinstance(value, str):
        value = _TRUTHS.get(value.strip().lower(), value)
    return read(VARIABLE[name], value, f"Each value of {name}")


def model_to_read(model: Any, sweep: Sweep) -> str | None:
    """The model that says whether the target is classes or a quantity."""
    models: list[str] = [each for each in sweep.get("model", [parse("model", model)]) if each]
    if len(set(map(predicts_quantity, models))) > 1:
        raise SettingError("Regression cannot be compared with models of classes, since their errors differ in kind.")
    return models[0] if models else None


def plan(source: Dataset | str, given: Mapping[str, Any], sweep: Sweep) -> Design:
    """`source` is the data, or the kind to generate. `given` holds settings and OPTIONS; None means not given."""
    given = {name: value for name, value in given.items() if value is not None and name not in sweep}
    options = {name: read(OPTIONS[name], given.pop(name), flag(name)) for name in OPTIONS if name in given}
    repeats, folds, model = options.get("repeats", 1), options.get("folds", 1), model_to_read(given.get("model"), sweep)
    named = {*given, *options, *sweep}
    if isinstance(source, str):
        kind = _checked_kind(source, named, model)
        data, generator, like = None, Generator(kind, 0) if folds > 1 else Generator(kind), _example(kind)
    else:
        for name in named.intersection(OF_GENERATOR):
            raise SettingError(f"{flag(name)} applies only to generated data (--generate).")
        data = like = for_model(source, model)
        generator = None
    if folds > 1 and (like.is_test is not None or named & {"test_size", "test_rows"}):
        raise SettingError("The folds are the test rows, so they cannot go with a test share or other test rows.")

    if like.groups is not None and folds > max(like.independent_rows, 1):
        raise SettingError(too_few(like, f"for {folds:,} folds"))

    combinations = [dict(zip(sweep, values, strict=True)) for values in product(*sweep.values())]
    if (runs := len(combinations) * repeats * folds) > design.MOST_RUNS:
        raise SettingError(f"That is {runs:,} runs, but the limit is {design.MOST_RUNS:,}.")
    groups = []
    for varied, settings in zip(combinations, _settings(given, combinations, like), strict=True):
        own = options | varied
        rows = own.get("rows", USUAL_ROWS if generator else None)
        size = own.get("rows", USUAL_ROWS) if data is None else len(data)
        if folds > max(size, 1):
            raise SettingError(f"Cannot make {folds:,} folds of {count(size, 'row')}.")
        if settings.seed + repeats - 1 > SPECS["seed"].high:
            raise SettingError("The seed is too large for that many repeats.")
        drawn = generator and replace(generator, **{name: own[name] for name in OF_GENERATOR if name in own})
        groups.append(Group(varied, settings, rows, drawn))
    return Design(data, tuple(groups), repeats, folds)


def from_panel(settings: Settings, source: Dataset | str, sweep: Sweep, folded: bool) -> dict[str, Any]:
    """The window's settings for `plan`, without those that it keeps but this experiment cannot use."""
    like = _example(source) if isinstance(source, str) else source
    if settings.model and predicts_quantity(settings.model) != (like.classes is None):
        settings = replace(settings, model=DEFAULTS.model)
    if "hidden" in sweep and settings.model and settings.is_perceptron:
        settings = replace(settings, model="logistic")
    if folded or isinstance(source, str) or source.is_test is not None:
        settings = replace(settings, test_size=0.0)
    swept = {name: values for name, values in sweep.items() if name in SPECS}
    swept |= {"method": ["minibatch"]} if "batch_size" in swept and not (settings.method or "method" in swept) else {}
    combinations = (dict(zip(swept, values, strict=True)) for values in product(*swept.values()))
    groups = [replace(settings, **each).resolved(like) for each in combinations]
    finish = {} if all(group.finish for group in groups) else {"finish": False}  # as it is for drawn points
    changed = {name: getattr(settings, name) for name in settings.differences(DEFAULTS)}
    return finish | {name: each for name, each in changed.items() if any(_takes(group, name, each) for group in groups)}


def _takes(settings: Settings, name: str, value: Any) -> bool:
    may_be_refused = name in ("order", "method") and value in ("random-mistake", "newton")
    return settings.uses(name) and not (may_be_refused and getattr(settings, name) != value)


def _settings(given: dict[str, Any], combinations: list[dict[str, Any]], data: Dataset) -> list[Settings]:
    """Each group's. A setting needs only one group that can use it, as --batch-size in a sweep of the method."""
    asked = [given | {name: value for name, value in varied.items() if name in SPECS} for varied in combinations]
    asked = [{"method": "minibatch"} | each if "batch_size" in each else each for each in asked]
    asked = [with_finish(each, combinations[0]) for each in asked]
    usable = []
    for each in asked:
        parsed = Settings.of(each)
        resolved = parsed.resolved(data)
        usable.append({name for name in each if _takes(resolved, name, getattr(parsed, name))})
    somewhere = set[str]().union(*usable)
    return [
        requested({name: value for name, value in each.items() if name in own or name not in somewhere}, data)
        for each, own in zip(asked, usable, strict=True)
    ]


def _example(kind: str) -> Dataset:
    """Enough like the generated data to resolve settings against."""
    return Dataset.blank(regression=KINDS[kind] in CURVES)


def _checked_kind(typed: str, named: set[str], model: str | None) -> str:
    kind = typed.strip().lower().replace(" ", "-").replace("_", "-")
    if kind not in KINDS:
        raise SettingError(f"Cannot generate {quoted(typed)}. The kinds are {listing(list(KINDS), 20)}.")
    for name in named & {"flip", "gap", "noise"} - set(FIELDS[KINDS[kind]]):
        raise SettingError(f"{flag(name)} does not apply to {kind}.")
    if "test_size" in named:
        raise SettingError("Generated data has its own test rows. Use --test-rows in place of --test-size.")
    has_classes = _example(kind).classes is not None
    if model and predicts_quantity(model) and has_classes:
        raise SettingError(f"{kind} has classes. Linear regression on labels of -1 and +1 is --model adaline.")
    if model and not predicts_quantity(model) and not has_classes:
        raise SettingError(f"{kind} has a quantity to predict, so it needs --model linear.")
    return kind
