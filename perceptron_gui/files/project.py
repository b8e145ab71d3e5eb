"""The `.perceptron` file: a zip of one JSON document and the arrays it names. docs/formats.md describes it."""

import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset, check_magnitude
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.transforms import Scaling, term_count
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules import OPTIMIZERS
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.training.split import Split
from perceptron_gui.core.training.state import State
from perceptron_gui.files.atomic import PathLike, reason, replacing
from perceptron_gui.files.refusal import Refused, check_size
from perceptron_gui.files.versions import check_version, stored_settings, version_for
from perceptron_gui.files.weights import stored
from perceptron_gui.session.project import Pin, Project, SavedRun

FORMAT, SUFFIX = "perceptron-gui project", ".perceptron"
_STATES = ("start", "shown", "end")
_COUNTERS = (
    "updates",
    "epoch",
    "position",
    "epoch_updates",
    "visits",
    "first_epoch",
    "first_update",
    "store_count",
    "store_from",
)


@dataclass(frozen=True, eq=False)
class Saved:
    """Everything that a project file holds."""

    project: Project
    run: SavedRun | None = None
    model: Model | None = None  # the run's weights, for other programs to read
    rect: Rect | None = None  # the part of the plane that was in view
    view: str = "auto"
    title: str = ""


def save_project(saved: Saved, path: PathLike, progress: Progress = silent) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:

        def write_array(array: Any) -> str:
            """`json.dumps` calls this for each array. It goes into the zip, and its name into the JSON."""
            progress(0)
            name = f"arrays/{len(archive.filelist)}.npy"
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
    content: dict[str, Any] = {
        "format": FORMAT,
        "version": 1,
        "title": saved.title,
        "note": project.note,
        "data": _data_content(project.data),
        "shelved": None if project.shelved is None else _data_content(project.shelved),
        "settings": stored_settings(project.settings),
        "view": {"axes": project.axes, "rect": saved.rect, "mode": saved.view},
        "weights": saved.model and stored.to_dict(saved.model),
        "run": run
        and {
            **{name: _state_content(getattr(run, name), _outputs(project.data)) for name in _STATES},
            "cause": run.cause,
            "held_out": run.split.held_out,
            "scaling": run.pipeline.scaling
            and {"mean": run.pipeline.scaling.mean, "deviation": run.pipeline.scaling.deviation},
            "curve": run.curve,
        },
        "pins": [
            {
                "settings": stored_settings(pin.settings),
                "weights": pin.model and stored.to_dict(pin.model),
                "curve": pin.curve,
            }
            for pin in project.pins
        ],
    }
    # The project needs the newest version that any of its parts needs.
    for part in (content, *content["pins"]):
        weights_version = part["weights"]["version"] if part["weights"] else 1
        content["version"] = max(content["version"], version_for(part["settings"]), weights_version)
    return content


def _data_content(data: Dataset) -> dict[str, Any]:
    names = ("X", "values", "ids", "features", "target", "classes", "dropped_rows", "drawn", "notes")
    return {name: getattr(data, name) for name in names}


def _outputs(data: Dataset) -> int:
    return len(data.names) if len(data.names) > 2 else 1


def _state_content(state: State, outputs: int) -> dict[str, Any]:
    counters = {name: int(getattr(state, name)) for name in _COUNTERS}
    store = None if state.store is None else state.store.reshape(outputs, -1)
    memory = {} if state.memory is None else {"memory": state.memory}
    return {"W": state.parameters.reshape(outputs, -1), "store": store, "outcome": state.outcome} | memory | counters


def load_project(path: Path, progress: Progress = silent) -> Saved:
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(item.file_size for item in archive.filelist), f"Unpacked, {path.name}")
            content = json.loads(archive.read("project.json"))
            check_version(content, FORMAT, path.name)

            def read_array(name: str, *shape: int | None) -> Any:
                """Read an array and check its shape. None allows any length on that axis."""
                progress(0)
                with archive.open(name) as member:
                    array = np.lib.format.read_array(member, allow_pickle=False)
                    member.read()  # zipfile tests the checksum only at the end of the member
                fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))
                _require(fits and array.dtype.kind in "if", f"{name} has the wrong shape")
                return np.ascontiguousarray(array, np.float64 if array.dtype.kind == "f" else np.int64)

            return _read_saved(content, read_array)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error
    except Refused:
        raise
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, MemoryError, *stored.DAMAGE) as error:
        raise InputError(f"{path.name} is damaged, or is not a project: {stored.damage(error)}.") from error


def _require(condition: object, message: str) -> None:
    # The compiled loops do not check their indices, so a damaged file must be caught here, or it could crash them.
    if not condition:
        raise ValueError(message)


def _read_saved(content: Any, read_array: Callable[..., Any]) -> Saved:
    data, view = _read_data(content["data"], read_array), content["view"]
    x, y = map(int, view["axes"])
    _require(0 <= x < len(data.features) and 0 <= y <= len(data.features) and x != y, "the axes are not columns")
    rect = view["rect"] and Rect(*stored.finite(view["rect"]).tolist())
    pins = tuple(
        Pin(
            pin["weights"] and stored.from_dict(pin["weights"]),
            Settings.of(pin["settings"]),
            _read_curve(pin["curve"], read_array),
        )
        for pin in content["pins"]
    )
    shelved = None if content["shelved"] is None else _read_data(content["shelved"], read_array)
    project = Project(data, Settings.of(content["settings"]), (x, y), pins, shelved, str(content["note"]))
    run = content["run"] and _read_run(content["run"], project, read_array)
    model = content["weights"] and stored.from_dict(content["weights"])
    return Saved(project, run, model, rect, str(view["mode"]), str(content["title"]))


def _read_data(content: Any, read_array: Callable[..., Any]) -> Dataset:
    features, classes = tuple(map(str, content["features"])), content["classes"]
    X = read_array(content["X"], None, len(features))
    values, ids = read_array(content["values"], len(X)), read_array(content["ids"], len(X))
    check_magnitude(X, "the data")
    check_magnitude(values, "the target")
    _require((np.diff(ids) > 0).all(), "the row numbers are out of order")
    if classes is not None:
        classes = tuple(map(str, classes))
        _require(len(classes) and np.isin(values, np.arange(len(classes))).all(), "a point has no class")
    extra = int(content["dropped_rows"]), bool(content["drawn"]), tuple(map(str, content["notes"]))
    return Dataset(X, values, features, str(content["target"]), classes, ids, *extra)


def _read_curve(name: str, read_array: Callable[..., Any]) -> Any:
    samples = read_array(name, None, None)
    _require(len(samples) and samples.shape[1] >= curve.PATH, "a curve is empty")
    return samples


def _read_run(content: Any, project: Project, read_array: Callable[..., Any]) -> SavedRun:
    data, settings = project.data, project.settings.resolved(project.data)
    held_out, terms = read_array(content["held_out"], None), term_count(len(data.features), settings.degree)
    rows = len(data) - len(data.locate(held_out))
    shape = len(data.names) if len(data.names) > 2 else 1, 1 + (rows if settings.kernel else terms)

    def state(entry: Any) -> State:
        counters = {name: int(entry[name]) for name in _COUNTERS}
        _require(min(counters.values()) >= 0 and counters["position"] < rows, "the run is not of this data")
        _require(entry["outcome"] in (None, "converged", "limit", "diverged"), "the run has no outcome")
        W, store = (
            entry[name] and read_array(entry[name], *shape).astype(np.float64).ravel() for name in ("W", "store")
        )
        remembered = len(OPTIMIZERS[settings.optimizer].memory)
        memory = read_array(entry["memory"], remembered, W.size).astype(np.float64) if remembered else None
        return State(parameters=W, store=store, memory=memory, outcome=entry["outcome"], **counters)

    scaling = content["scaling"] and Scaling(
        *(read_array(content["scaling"][name], terms) for name in ("mean", "deviation"))
    )
    start, shown, end = (state(content[name]) for name in _STATES)
    return SavedRun(
        start,
        shown,
        end,
        str(content["cause"]),
        Split(held_out),
        Pipeline(settings.degree, scaling),
        _read_curve(content["curve"], read_array),
    )
