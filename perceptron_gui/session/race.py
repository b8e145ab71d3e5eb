"""What a race is: one setting, a few of its values, and a contender for each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.models.threshold import checked
from perceptron_gui.core.settings import DEFAULTS, SPECS, Settings, flag, parse, with_finish
from perceptron_gui.core.support import InputError, SettingError, listing, quoted
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Recording

MOST_CONTENDERS = 8
_SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
_USUAL: dict[str, list[Any]] = {
    "batch_size": [1, 4, 16, 64],
    "degree": [1, 2, 3, 6],
    "gamma": [0.1, 1.0, 10.0, 100.0],
    "hidden": [(2,), (4,), (8,), (4, 4)],
    "init": ["zeros", "random"],
    "kernel_degree": [1, 2, 3, 5],
    "l1": [0.0, 0.001, 0.01, 0.1],
    "l2": [0.0, 0.01, 0.1, 1.0],
    "max_updates": [10, 100, 1000],
    "method": ["bgd", "sgd", "minibatch", "newton"],
    "momentum": [0.0, 0.5, 0.9, 0.99],
    "seed": [0, 1, 2, 3, 4],
    "test_size": [0.1, 0.25, 0.5],
    "tol": [0.01, 0.0001, 1e-6],
}


@dataclass(frozen=True)
class Race:
    setting: str
    values: tuple[Any, ...]
    recording: Recording | None = None  # of the user's own program, which then takes the second lane

    @staticmethod
    def beside(recording: Recording) -> "Race":
        return Race("", ("Ours", "Yours"), recording)

    @staticmethod
    def of(setting: str, values: str | Iterable[Any]) -> "Race":
        """From values or their text, each checked. One text holds them all, between semicolons or else commas."""
        setting = str(setting).strip().lstrip("-").replace("-", "_")
        if setting not in SPECS:
            raise SettingError(f"There is no setting {quoted(setting)}. The settings are {listing(list(SPECS), 40)}.")
        if isinstance(values, str):
            values = [part for part in values.split(";" if ";" in values else ",") if part.strip()]
        given = list(values) if isinstance(values, Iterable) else [values]
        if not 2 <= len(given) <= MOST_CONTENDERS:
            raise SettingError(f"A race takes from 2 to {MOST_CONTENDERS} values, not {len(given):,}.")
        if SPECS[setting].kind is bool:
            given = [_SWITCH.get(str(value).strip().lower(), value) for value in given]
        race = Race(setting, tuple(parse(setting, value, SPECS[setting].label) for value in given))
        for at, value in enumerate(race.values):
            if value in race.values[:at]:
                raise SettingError(f"The race has {quoted(race.names[at])} twice.")
        return race

    @property
    def title(self) -> str:
        return "Run" if self.recording else SPECS[self.setting].label

    @property
    def names(self) -> list[str]:
        """A short name for each value. Numbers get as many digits as it takes to tell them apart."""
        if self.recording:
            return list(self.values)
        short = [value_name(self.setting, value, rounded=True) for value in self.values]
        return short if len(set(short)) == len(short) else [value_name(self.setting, value) for value in self.values]


def value_name(setting: str, value: Any, *, rounded: bool = False) -> str:
    spec = SPECS[setting]
    if value is None:
        return spec.unset
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ", ".join(value_name(setting, part, rounded=rounded) for part in value) or "none"
    if isinstance(value, float):
        return f"{value:.4g}" if rounded else exact(value)
    return spec.choices.get(value, str(value))


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    value: Any
    problem: Problem | None  # None if it cannot be trained...
    obstacle: InputError | None = None  # ...and then why
    threshold: float | None = None


def settings_for(data: Dataset, shared: Settings, setting: str, value: Any) -> Settings:
    """One contender's resolved settings. Raises SettingError if the value would have no effect."""
    asked = replace(shared, **{setting: value})
    if SPECS[setting].is_how and asked.finish is None:  # each value is to be seen as it is, the default too
        asked = replace(asked, finish=False)
    if setting == "batch_size":
        asked = replace(asked, method="minibatch")
    if setting == "method" and asked.batch_size == DEFAULTS.batch_size:  # a batch of most rows would be BGD again
        asked = replace(asked, batch_size=min(asked.batch_size, max(2, len(data) // 4)))
    settings = asked.resolved(data)
    if not settings.uses(setting):
        raise SettingError(f"{SPECS[setting].label} applies only to {SPECS[setting].needs.words}.")
    if settings.has_threshold_units:
        raise SettingError("A step has no gradient, so it cannot be trained or raced.")
    if value is not None and getattr(settings, setting) != value and setting != "epochs":
        name = quoted(value_name(setting, value))
        raise SettingError(f"{SPECS[setting].label} {name} does not suit this data and these settings.")
    return settings


def contender(data: Dataset, shared: Settings, race: Race, at: int, threshold: float | None = None) -> Contender:
    """`shared` is unresolved, so that each makes its own automatic choices, as it would in a run alone.

    The threshold is that of the shared settings' model, and means nothing to another.
    """
    name, value = race.names[at], race.values[at]
    try:
        if race.recording:
            problem = _beside(data, shared, race.recording, is_recorded=at > 0)
        else:
            problem = Problem(data, settings_for(data, shared, race.setting, value))
        problem.first_parameters()  # typed starting weights may not fit this one
    except InputError as error:
        return Contender(name, value, None, error)
    is_same_model = problem.settings.model == shared.resolved(data).model
    return Contender(name, value, problem, None, threshold if is_same_model else None)


def _beside(data: Dataset, shared: Settings, recording: Recording, *, is_recorded: bool) -> Problem:
    """Our run knows no tolerance and is not finished, as a student's loop does not."""
    settings = replace(shared, tol=0.0, finish=False, keep="last" if is_recorded else shared.keep).resolved(data)
    problem = Problem(data, settings, recording=recording if is_recorded else None)
    if is_recorded and (problem.size != recording.weights.shape[1] or not problem.family.has_own_weights):
        raise InputError(f"Your run has {recording.weights.shape[1]:,} weights, which do not fit this model.")
    return problem


def contenders(data: Dataset, shared: Settings, race: Race, threshold: float | None = None) -> list[Contender]:
    return [contender(data, shared, race, at, threshold) for at in range(len(race.values))]


def with_threshold(found: list[Contender], threshold: object, called: str) -> list[Contender]:
    """For a command or a call. Refuses a threshold unless it means the same to every contender."""
    starters = [each.problem for each in found if each.problem]
    if threshold is None or not starters:
        return found
    if len({each.settings.model for each in starters}) > 1:
        raise SettingError(f"{called} means something else to each model, so it cannot go with a race of models.")
    value = checked(threshold, starters[0].settings, len(starters[0].data.names), called)
    return [replace(each, threshold=value) for each in found]


def requested_race(data: Dataset, given: Mapping[str, Any], race: Race) -> tuple[Settings, list[Contender]]:
    """For a command or a call: the shared settings, and the contenders.

    Refuses a setting that no contender would use, and a race that none can start.
    """
    given = {name: value for name, value in given.items() if value is not None or name not in SPECS}
    if race.setting in given:
        raise SettingError(f"{flag(race.setting)} is what the race varies, so it cannot also be set.")
    implied = {"method": "minibatch"} if "batch_size" in given else {}
    shared = Settings.of(with_finish(implied | given, [race.setting]))
    found = contenders(data, shared, race)
    starters = [each.problem.settings for each in found if each.problem]
    if not starters:
        raise found[0].obstacle or InputError("No contender can be trained.")
    for name in given:
        if not any(each.uses(name) for each in starters):
            raise SettingError(f"{flag(name)} applies only to {SPECS[name].needs.words}.")
        in_use = (None, *(getattr(each, name) for each in starters))
        if name in ("method", "order", "test_size") and getattr(shared, name) not in in_use:
            raise SettingError(f"{flag(name)} {given[name]} does not suit this data and these settings.")
    return shared, found


def suggested(data: Dataset, shared: Settings, setting: str, rate: float) -> list[Any]:
    """Values worth racing, of those that have an effect here. `rate` is the learning rate in use."""
    spec, now = SPECS[setting], getattr(shared.resolved(data), setting)
    values: list[Any]
    if setting == "lr":
        values = [float(f"{rate * factor:.2g}") for factor in (0.01, 0.1, 1, 3, 10)]
    elif setting in _USUAL:
        values = _USUAL[setting]
    elif spec.choices:
        values = [None, *spec.choices] if spec.unset == "off" else list(spec.choices)
    elif spec.kind is bool:
        values = [True, False]
    elif isinstance(now, int | float):
        values = [spec.kind(now * factor) for factor in (0.01, 0.1, 1)]
    else:
        values = [] if now is None else [now]
    return [value for value in dict.fromkeys(values) if can_take(data, shared, setting, value)]


def can_race(data: Dataset, shared: Settings, setting: str) -> bool:
    return can_take(data, shared, setting, getattr(shared.resolved(data), setting))


def can_take(data: Dataset, shared: Settings, setting: str, value: Any) -> bool:
    try:
        settings_for(data, shared, setting, parse(setting, value))
    except SettingError:
        return False
    return True
