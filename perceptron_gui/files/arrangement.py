"""The arrangement in a project file's `view`. A choice that is left out, or is not known here, is the usual one."""

from contextlib import suppress
from enum import Enum
from typing import Any

from perceptron_gui.core.settings import SPECS
from perceptron_gui.session.arrangement import MOST_CONTROLS, MOST_ON_STAGE, TABS, Arrangement, Bands, Pane


def arrangement_content(arrangement: Arrangement) -> dict[str, Any]:
    usual = Arrangement().choices
    chosen = {name: value for name, value in arrangement.choices.items() if value != usual[name] or name == "mode"}
    return {name: _plain(value) for name, value in chosen.items()}


def _plain(value: Any) -> Any:
    return value.value if isinstance(value, Enum) else value._asdict() if isinstance(value, Bands) else value


def read_arrangement(view: dict[str, Any]) -> Arrangement:
    choices = Arrangement().choices
    for name in choices.keys() & view.keys():
        with suppress(ValueError):
            choices[name] = _read_choice(name, view[name], choices[name])
    return Arrangement(**choices)


def _read_choice(name: str, value: Any, usual: Any) -> Any:
    match name:
        case "stage" | "race_stage":
            return tuple(pane for pane in Pane if pane in value)[:MOST_ON_STAGE] or usual
        case "controls":
            return tuple(dict.fromkeys(each for each in value if each in SPECS))[:MOST_CONTROLS]
        case "tab":
            return value if value in TABS else usual
        case "selected_weight" | "phase" | "row":
            return max(0, int(value))
        case "bands":
            return Bands(*map(bool, Bands(**value)))
        case _:
            return type(usual)(value)
