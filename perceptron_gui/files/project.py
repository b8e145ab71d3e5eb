"""The `.perceptron` file: a zip of one JSON document and the arrays it names. docs/formats.md describes it."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.models.threshold import checked
from perceptron_gui.core.settings import SPECS
from perceptron_gui.core.support import InputError, Progress, frozen, silent
from perceptron_gui.core.training.state import Recording
from perceptron_gui.files import versions
from perceptron_gui.files.atomic import PathLike, reason, replacing
from perceptron_gui.files.experiment import experiment_content, needs_version_3, read_experiment, read_generator
from perceptron_gui.files.npy import read_npy
from perceptron_gui.files.project_parts import ReadArray, data_content, read_curve, read_data, read_run, run_content
from perceptron_gui.files.refusal import Refused, check_size, require
from perceptron_gui.files.versions import open_settings, project_settings, settled_settings, stored_settings
from perceptron_gui.files.weights import stored
from perceptron_gui.files.weights.encoding import encoding_version
from perceptron_gui.session.arrangement import MOST_CONTROLS, MOST_ON_STAGE, TABS, Arrangement, Bands, Pane
from perceptron_gui.session.compare import MOST_PINS
from perceptron_gui.session.project import Pin, Project, first_axes
from perceptron_gui.session.race import Race
from perceptron_gui.session.racetrack import FINISH
from perceptron_gui.session.saved import MOST_SLIDES, Homework, Saved
from perceptron_gui.session.undo import UndoStep

FORMAT, SUFFIX = "perceptron-gui project", ".perceptron"
_NEW_IN_VERSION_2 = {"previous", "earlier", "centre", "encoding", "is_test", "threshold", "race"}
_NEW_IN_VERSION_2 |= {"experiment", "target_line", "own_note"}
_NEW_IN_VERSION_3 = {"earlier_experiments", "homework", "unseen_rows", "groups", "slides", "more_targets", "image"}
_NEW_IN_VERSION_3 |= {"recording"}


def save_project(saved: Saved, path: PathLike, progress: Progress = silent) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        written: dict[int, str] = {}  # an array that stretches share is written once

        def write_array(array: Any) -> str:
            """`json.dumps` calls this for each array. It goes into the zip, and its name into the JSON."""
            progress(0)
            if id(array) in written:
                return written[id(array)]
            name = written[id(array)] = f"arrays/{len(archive.filelist)}.npy"
            with archive.open(name, "w", force_zip64=True) as member:
                # The format of np.save, written in small pieces so that the GUI thread does not wait long for the GIL.
                array = np.ascontiguousarray(array)
                np.lib.format.write_array_header_1_0(member, np.lib.format.header_data_from_array_1_0(array))
                for start in range(0, array.size, 1 << 16):
                    member.write(array.ravel()[start : start + (1 << 16)].tobytes())
            return name

        archive.writestr("project.json", json.dumps(_content(saved), indent=1, allow_nan=False, default=write_array))
        check_size(sum(item.file_size for item in archive.filelist), "Unpacked, this project")


def _content(saved: Saved) -> dict[str, Any]:
    project, run = saved.project, saved.run
    trained = saved.previous.project if saved.previous and not run else project  # the one that `saved.model` is of
    content: dict[str, Any] = {
        "format": FORMAT,
        "version": 1,
        "title": saved.title,
        "note": project.note or (" " if project.is_example else ""),  # a file is an example if it has any
        "data": data_content(project.data),
        "shelved": None if project.shelved is None else data_content(project.shelved),
        "settings": project_settings(project.settings, project.data),
        "view": {"axes": project.axes, "rect": saved.rect, **arrangement_content(saved.arrangement)},
        "weights": saved.model and stored.to_dict(saved.model.with_threshold(trained.threshold)),
        "run": run and run_content(run, project.data, project.resolved),
        "pins": list(map(_pin_content, project.pins)),
        **_threshold_part(project),
    }
    if project.own_note:
        content["own_note"] = project.own_note
    if saved.experiments:
        *earlier, content["experiment"] = map(experiment_content, saved.experiments)
        content |= {"earlier_experiments": earlier} if earlier else {}
    if saved.homework != Homework():
        content["homework"] = saved.homework._asdict()
    if saved.predicts:
        content["view"]["predicts"] = True
    if project.slides:
        content["slides"] = [_content(slide) for slide in project.slides]
    if project.generator:
        content["generator"] = asdict(project.generator)
    if project.race:
        content["race"] = {"setting": project.race.setting, "values": project.race.values, "moment": saved.race_moment}
        if recording := project.race.recording:
            content["recording"] = vars(recording)
        content["race"] |= {"reached": saved.race_head} if saved.race_head > saved.race_moment else {}
    if saved.previous and saved.previous.run:
        before = saved.previous.project
        content["previous"] = {
            "data": data_content(before.data),
            "settings": project_settings(before.settings, before.data),
            "run": run_content(saved.previous.run, before.data, before.resolved),
            **_threshold_part(before),
        }
    is_new = _NEW_IN_VERSION_3 & {*content, *content["data"], *content.get("previous", {}).get("data", ())}
    # The project needs the newest version that any of its parts needs.
    content["version"] = max(
        3 if is_new or any(map(needs_version_3, saved.experiments)) else 1,
        2 if _NEW_IN_VERSION_2 & {*content, *content["data"], *(content["run"] or ())} else 1,
        *(part["weights"]["version"] for part in (content, *content["pins"]) if part["weights"]),
        *map(versions.version_for, _settings_in(content)),
        *map(encoding_version, (project.data.encoding, run.pipeline.encoding if run else None)),
    )
    return content


def _pin_content(pin: Pin) -> dict[str, Any]:
    weights = pin.model and stored.to_dict(pin.model)
    return {"settings": stored_settings(pin.settings), "weights": weights, "curve": pin.curve}


def _settings_in(content: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """All the stored settings: the project's, and those of its pins, edits, experiments and race."""
    parts = [content, *content["pins"], *([content["previous"]] if "previous" in content else ())]
    parts += [stretch for part in parts for stretch in (part.get("run") or {}).get("earlier", ())]
    for experiment in (*content.get("earlier_experiments", ()), content.get("experiment")):
        parts += experiment["groups"] if experiment else ()
        yield from (group["vary"] for group in (experiment["groups"] if experiment else ()))
    yield from (part["settings"] for part in parts)
    if race := content.get("race"):
        yield from ({race["setting"]: value} for value in race["values"])


def _threshold_part(project: Project) -> dict[str, float]:
    return {} if project.threshold_in_effect is None else {"threshold": project.threshold_in_effect}


def _with_threshold(project: Project, content: Any) -> Project:
    threshold = checked(content.get("threshold"), project.resolved, len(project.data.names), "the threshold")
    return replace(project, threshold=threshold)


def load_project(path: Path, progress: Progress = silent) -> Saved:
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(item.file_size for item in archive.filelist), f"Unpacked, {path.name}")
            content = json.loads(archive.read("project.json"))
            versions.check_version(content, FORMAT, path.name)
            arrays: dict[str, Any] = {}

            def read_array(name: str, *shape: int | None) -> Any:
                """Read an array and check its shape. None allows any length on that axis."""
                progress(0)
                if name not in arrays:
                    with archive.open(name) as member:
                        array = read_npy(member, archive.getinfo(name).file_size)
                    kind = {"f": np.float64, "i": np.int64}.get(array.dtype.kind, np.uint8)
                    is_pixels = array.dtype == np.uint8 and array.ndim == 2
                    require(is_pixels or (array.ndim and array.dtype.kind in "if"), f"{name} has the wrong shape")
                    arrays[name] = frozen(array, kind)
                array = arrays[name]
                fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))
                require(fits, f"{name} has the wrong shape")
                return array

            return _read_saved(content, read_array)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error
    except Refused:
        raise
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, MemoryError, *stored.DAMAGE) as error:
        raise InputError(f"{path.name} is damaged, or is not a project: {stored.damage(error)}.") from error


def _read_saved(content: Any, read_array: ReadArray) -> Saved:
    data, view = read_data(content["data"], read_array), content["view"]
    rect = None if view["rect"] is None else Rect(*stored.finite(view["rect"]).reshape(4).tolist())
    pins = tuple(_read_pin(pin, read_array) for pin in content["pins"])
    left_out = len(pins) > MOST_PINS
    warning = f"This project has {len(pins)} pinned runs. Only the last {MOST_PINS} were opened." if left_out else ""
    shelved = None if content["shelved"] is None else read_data(content["shelved"], read_array)
    require(shelved is None or (shelved.drawn and shelved.classes), "the classes of the drawn points are missing")
    settings, axes = open_settings(content["settings"], data), _usable_axes(view["axes"], data)
    note = str(content["note"])
    project = Project(data, settings, axes, pins[-MOST_PINS:], shelved, note.strip(), is_example=bool(note))
    project = _with_threshold(project, content)
    if "own_note" in content:
        project = project.with_own_note(str(content["own_note"]))
    slides = content.get("slides", [])
    require(len(slides) <= MOST_SLIDES and not any("slides" in each for each in slides), "it has too many slides")
    project = replace(project, slides=tuple(_read_saved(each, read_array) for each in slides))
    if "generator" in content:
        project = replace(project, generator=read_generator(content["generator"]))
    model = _read_weights(content["weights"])
    run = None if content["run"] is None else replace(read_run(content["run"], project, read_array), model=model)
    previous = _read_previous(content["previous"], project, model, read_array) if "previous" in content else None
    saved = Saved(project, run, model, rect, str(content["title"]), previous, warning)
    entries = [*content.get("earlier_experiments", ()), *([content["experiment"]] if "experiment" in content else ())]
    experiments = tuple(read_experiment(each, read_array) for each in entries)
    homework = Homework(**content.get("homework", {}))
    saved = replace(saved, experiments=experiments, homework=Homework(str(homework.text), bool(homework.by_hand)))
    saved = replace(saved, arrangement=read_arrangement(view), predicts=bool(view.get("predicts")))
    if "race" not in content:
        return saved
    race, moment = _read_race(content, read_array), int(content["race"]["moment"])
    head = int(content["race"].get("reached", moment))
    require(0 <= moment <= head < FINISH, "the race's moment is out of range")
    return replace(saved, project=replace(project, race=race), race_moment=moment, race_head=head)


def _read_race(content: Any, read_array: ReadArray) -> Race:
    if (found := content.get("recording")) is None:
        return Race.of(content["race"]["setting"], content["race"]["values"])
    moments = read_array(found["moments"], None)
    in_order = len(moments) and moments.dtype.kind == "i" and (np.diff(moments, prepend=0) > 0).all()
    require(in_order, "the recording is out of order")
    weights = read_array(found["weights"], len(moments), None)
    return Race.beside(Recording(weights, read_array(found["slack"], *weights.shape), moments, bool(found["by_epoch"])))


def _read_weights(content: Any) -> Model | None:
    json.dumps(content, allow_nan=False)  # refuses what could not be saved again
    return None if content is None else stored.from_dict(content)


def _read_pin(content: Any, read_array: ReadArray) -> Pin:
    model, settings = _read_weights(content["weights"]), settled_settings(content["settings"])
    require(settings.model and settings.method, "a pinned run has no model or no method")
    return Pin(model, settings, read_curve(content["curve"], read_array))


def _read_previous(content: Any, project: Project, model: Model | None, read_array: ReadArray) -> UndoStep:
    data = read_data(content["data"], read_array)
    if (len(data.features), data.classes is None) != (len(project.data.features), project.data.classes is None):
        project = replace(project, axes=_usable_axes(None, data), pins=(), shelved=None, threshold=None)
    project = _with_threshold(replace(project, data=data, settings=open_settings(content["settings"], data)), content)
    return UndoStep(project, replace(read_run(content["run"], project, read_array), model=model))


def _usable_axes(axes: Any, data: Dataset) -> tuple[int, int]:
    """The saved axes if the plot can show them, and otherwise the ones that it would choose."""
    features = len(data.features)
    upward = [features] if data.classes is None or features == 1 else range(features)  # the target, or a feature
    match axes:
        case [int(x), int(y)] if 0 <= x < features and x != y and y in upward:
            return int(x), int(y)
    return first_axes(data)


def arrangement_content(arrangement: Arrangement) -> dict[str, Any]:
    usual = Arrangement().choices
    chosen = {name: value for name, value in arrangement.choices.items() if value != usual[name] or name == "mode"}
    return {name: _plain(value) for name, value in chosen.items()}


def _plain(value: Any) -> Any:
    return value.value if isinstance(value, Enum) else value._asdict() if isinstance(value, Bands) else value


def read_arrangement(view: dict[str, Any]) -> Arrangement:
    """A choice that is left out, or is not known here, is the usual one."""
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
