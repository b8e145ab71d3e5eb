"""The data and the run inside a project file: how each is written, and how it is read and checked."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import ALONE, Dataset, check_magnitude
from perceptron_gui.core.data.encoding import Encoding
from perceptron_gui.core.data.images import ImageForm
from perceptron_gui.core.data.notes import read_note
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.transforms import Scaling
from perceptron_gui.core.rules import OPTIMIZERS
from perceptron_gui.core.settings import SPECS, Settings
from perceptron_gui.core.support import Bools, Floats, limits
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.timeline.run import STRETCHES, path_width
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.split import Split
from perceptron_gui.core.training.state import State
from perceptron_gui.files.refusal import require
from perceptron_gui.files.versions import settled_settings, stored_settings
from perceptron_gui.files.weights.encoding import encoding_content, origin_content, read_encoding, read_origin
from perceptron_gui.files.weights.stored import finite, read_terms
from perceptron_gui.session.project import Project, SavedRun, SavedStretch

ReadArray = Callable[..., Any]  # takes an array's name, and then the length of each axis or None
EARLIER_BYTES = 100_000_000  # of the data from before edits. Past this, a run's oldest stretches are not written.
_MOST_COUNT = 2**62  # the compiled loops count in 64 bits
_NO_PIXELS = "the features are not the pixels of the pictures"
_COUNTERS = ["updates", "epoch", "position", "epoch_updates", "visits"]
_COUNTERS += ["first_epoch", "first_update", "store_count", "store_from"]


def data_content(data: Dataset) -> dict[str, Any]:
    names = ("X", "values", "ids", "features", "target", "classes", "dropped_rows", "drawn", "notes")
    content = {name: getattr(data, name) for name in names} | _encoding_part(data.encoding)
    content |= origin_content(data.origin)
    if data.unseen_rows:
        content["unseen_rows"] = data.unseen_rows
    if data.more_targets:
        content |= {"more_targets": data.more_targets, "more_values": data.more_values}
    if data.image:
        content["image"] = data.image._asdict()
    if data.groups is not None:
        content |= {"groups": data.groups, "grouped_by": data.grouped_by}
    for name in ("gaps", "is_test"):  # as the flat places of the cells or rows that are marked
        if (marks := getattr(data, name)) is not None:
            content[name] = np.flatnonzero(marks)
    return content | ({"target_line": data.target_line} if data.target_line else {})


def _encoding_part(encoding: Encoding | None) -> dict[str, Any]:
    return {"encoding": encoding_content(encoding)} if encoding else {}


def _read_marks(name: str | None, shape: tuple[int, ...], read_array: ReadArray) -> Bools | None:
    if name is None:
        return None
    marks = np.zeros(shape, bool)
    marks.ravel()[read_array(name, None)] = True
    return marks


def read_data(content: Any, read_array: ReadArray) -> Dataset:
    features, classes = tuple(map(str, content["features"])), content["classes"]
    require(features, "the data has no features")
    X = read_array(content["X"], None, len(features))
    values, ids = read_array(content["values"], len(X)), read_array(content["ids"], len(X))
    check_magnitude(X, "the data")
    check_magnitude(values, "the target")
    require(ids.dtype.kind == "i" and (ids[1:] > ids[:-1]).all(), "the row numbers are out of order")
    if classes is not None:
        classes = tuple(map(str, classes))
        require(len(classes) and np.isin(values, np.arange(len(classes))).all(), "a point has no class")
        require(len(classes) <= limits.CLASSES, f"there are more than {limits.CLASSES} classes")
    drawn = bool(content["drawn"])
    require(not drawn or len(features) == (1 if classes is None else 2), "the drawn points do not lie in a plane")
    extra = int(content["dropped_rows"]), drawn, tuple(read_note(str(each)) for each in content["notes"])
    encoding = read_encoding(content["encoding"], len(features)) if "encoding" in content else None
    require(encoding is None or encoding.features == features, "the encoding does not match the features")
    gaps = _read_marks(content.get("gaps"), (len(X), len(encoding.inputs)), read_array) if encoding else None
    is_test = _read_marks(content.get("is_test"), (len(X),), read_array)
    image = ImageForm(**content["image"]) if "image" in content else None
    require(not image or (image.size == len(features) and all(type(n) is int and n > 0 for n in image[:3])), _NO_PIXELS)
    data = Dataset(X, values, features, str(content["target"]), classes, ids, *extra, encoding, gaps, image=image)
    data = replace(data, is_test=is_test, origin=read_origin(content), unseen_rows=int(content.get("unseen_rows", 0)))
    require(0 <= data.unseen_rows <= limits.ROWS, "the test rows are miscounted")
    if names := tuple(map(str, content.get("more_targets", ()))):
        require(classes is None and not drawn and len(names) < limits.CLASSES, "the data cannot have these targets")
        check_magnitude(more := read_array(content["more_values"], len(X), len(names)), "the targets")
        data = replace(data, more_targets=names, more_values=more)
    if "groups" in content:
        groups = read_array(content["groups"], len(X))
        require(groups.dtype.kind == "i" and (groups >= ALONE).all(), "the groups of rows are not numbered")
        data = replace(data, groups=groups, grouped_by=str(content["grouped_by"]))
    if "target_line" not in content:
        return data
    require(drawn and classes, "only points in a plane can have a target line")
    return replace(data, target_line=tuple(finite(content["target_line"]).reshape(3).tolist()))


def read_curve(name: str, read_array: ReadArray) -> Floats:
    samples: Floats = read_array(name, None, None).astype(np.float64)
    require(len(samples) and samples.shape[1] >= curve.PATH, "a curve is empty")
    places = samples[:, [curve.UPDATE, curve.EPOCH]]
    in_order = ((places >= 0) & (places < _MOST_COUNT)).all() and (np.diff(places[:, 0]) >= 0).all()
    require(in_order, "a curve is out of order")
    samples[~(np.abs(samples) < 1e150)] = np.nan
    return samples


def run_content(run: SavedRun, data: Dataset, settings: Settings) -> dict[str, Any]:
    states = {name: _state_content(getattr(run, name), data, settings) for name in ("start", "shown", "end")}
    content = {**states, "cause": run.cause, "held_out": run.split.held_out, **_pipeline_content(run.pipeline)}
    content["curve"] = run.curve
    if earlier := _earlier_that_fit(run, data):
        content |= {"earlier": [_stretch_content(each) for each in earlier], "edits_ago": run.edits_ago}
    return content


def read_run(content: Any, project: Project, read_array: ReadArray) -> SavedRun:
    held_out = read_array(content["held_out"], None)
    require(held_out.dtype.kind == "i" and (held_out[1:] > held_out[:-1]).all(), "the test rows are out of order")
    split, pipeline = Split(held_out), _read_pipeline(content, project.data, project.resolved, read_array)
    entries, edits_ago = content.get("earlier", []), int(content.get("edits_ago", 0))
    require(0 <= edits_ago <= len(entries) <= STRETCHES, "the run's edits are out of order")
    inputs = [(read_data(each["data"], read_array), settled_settings(each["settings"])) for each in entries]
    stretches: list[SavedStretch] = []
    for entry, (data, settings) in zip([*entries, content], [*inputs, (project.data, project.settings)], strict=True):
        require(_can_go_on(data, settings.resolved(data), project), "the run's stretches are of different models")
        problem = Problem(data, settings.resolved(data), split, pipeline)
        start, end = (_read_state(entry[name], problem, read_array) for name in ("start", "end"))
        follows = not stretches or stretches[-1].end.updates == start.updates
        require(follows and start.updates <= end.updates and not start.outcome, "the run's updates are out of order")
        if len(stretches) == len(entries) - edits_ago:
            shown = _read_state(content["shown"], problem, read_array)
            require(start.updates <= shown.updates <= end.updates, "the update shown is not in the run")
        stretches.append(SavedStretch(data, problem.settings, start, end, str(entry["cause"])))
    samples = read_curve(content["curve"], read_array)
    require(samples.shape[1] == curve.PATH + path_width(problem), "the curve is not of this run")
    require(samples[0, curve.UPDATE] <= stretches[0].start.updates, "the curve is not of this run")
    earlier = tuple(replace(each, end=each.end._replace(outcome=None)) for each in stretches[:-1])
    return SavedRun(start, shown, end, stretches[-1].cause, split, pipeline, samples, earlier, edits_ago)


def _can_go_on(data: Dataset, settings: Settings, project: Project) -> bool:
    """Whether one run can hold both these inputs and the project's."""
    same_shape = data.sizes == project.shape
    return same_shape and not any(SPECS[name].restarts for name in settings.differences(project.resolved))


def _earlier_that_fit(run: SavedRun, data: Dataset) -> tuple[SavedStretch, ...]:
    """The newest earlier stretches within EARLIER_BYTES, and in any case those back to the moment shown."""
    counted, size = {id(data.X), id(data.values), id(data.ids)}, 0
    for kept, stretch in enumerate(reversed(run.earlier)):
        for array in (stretch.data.X, stretch.data.values, stretch.data.ids):
            size += 0 if id(array) in counted else array.nbytes
            counted.add(id(array))
        if size > EARLIER_BYTES and kept >= run.edits_ago:
            return run.earlier[len(run.earlier) - kept :]
    return run.earlier


def _stretch_content(stretch: SavedStretch) -> dict[str, Any]:
    data, settings = stretch.data, stretch.settings
    states = {name: _state_content(getattr(stretch, name), data, settings) for name in ("start", "end")}
    return {"data": data_content(data), "settings": stored_settings(settings), **states, "cause": stretch.cause}


def _pipeline_content(pipeline: Pipeline) -> dict[str, Any]:
    scaling = pipeline.scaling
    content: dict[str, Any] = {"scaling": scaling and {"mean": scaling.mean, "deviation": scaling.deviation}}
    if pipeline.terms:
        content["factors"] = pipeline.terms
    content |= _encoding_part(pipeline.encoding)
    return content | ({} if pipeline.centre is None else {"centre": pipeline.centre})


def _read_pipeline(content: Any, data: Dataset, settings: Settings, read_array: ReadArray) -> Pipeline:
    encoding = read_encoding(content["encoding"], len(data.features)) if "encoding" in content else None
    require((encoding and encoding.places) == (data.encoding and data.encoding.places), "the run is not of this data")
    if encoding:
        encoding.renamed(data.features)  # raises if its categories are not the data's
    chosen = read_terms(content["factors"], len(data.features)) if settings.terms else None
    unscaled = Pipeline(settings.degree, encoding=encoding, terms=chosen)
    if content["scaling"] is None:
        return unscaled
    terms = unscaled.term_count(len(data.features))
    mean, deviation = (read_array(content["scaling"][name], terms) for name in ("mean", "deviation"))
    require(np.isfinite([mean, deviation]).all() and (deviation > 0).all(), "the scaling cannot be used")
    centre = read_array(content["centre"], len(data.features)).astype(np.float64) if "centre" in content else None
    is_usable = centre is None or (settings.uses("centre") and (np.abs(centre) <= limits.MAGNITUDE).all())
    require(is_usable, "the centre cannot be used")
    return replace(unscaled, scaling=Scaling(mean, deviation), centre=centre)


def _state_content(state: State, data: Dataset, settings: Settings) -> dict[str, Any]:
    outputs = 1 if settings.hidden else len(data.output_names)
    counters = {name: int(getattr(state, name)) for name in _COUNTERS}
    store = None if state.store is None else state.store.reshape(outputs, -1)
    memory = {} if state.memory is None else {"memory": state.memory}
    counters |= {"finish_from": state.finish_from} if state.finish_from else {}
    return {"W": state.parameters.reshape(outputs, -1), "store": store, "outcome": state.outcome} | memory | counters


def _read_state(entry: Any, problem: Problem, read_array: ReadArray) -> State:
    settings, counters = problem.settings, {name: int(entry[name]) for name in _COUNTERS}
    counters["finish_from"] = int(entry.get("finish_from", 0))
    require(all(0 <= value < _MOST_COUNT for value in counters.values()), "the run is not of this data")
    require(entry["outcome"] in (None, "converged", "limit", "diverged"), "the run has no outcome")
    has_store, is_finishing = settings.keep == "pocket" or settings.averages, counters["finish_from"] > 0
    suits = (entry["store"] is not None) == has_store and not (is_finishing and (has_store or not settings.finish))
    require(suits, "the run was made with other settings")

    def weights(name: str) -> Floats:
        return np.ravel(read_array(entry[name], *problem.shape).astype(np.float64))

    remembered = len(OPTIMIZERS[settings.optimizer].memory)
    parameters, store = weights("W"), None if entry["store"] is None else weights("store")
    memory = read_array(entry["memory"], remembered, problem.size).astype(np.float64) if remembered else None
    state = State(parameters=parameters, store=store, memory=memory, outcome=entry["outcome"], **counters)
    rows = 1 if settings.order == "random-mistake" else len(problem.train)
    require(state.position < rows, "the run is not of this data")
    in_order = state.first_epoch <= state.epoch and max(state.first_update, state.finish_from) <= state.updates
    require(in_order and state.store_from <= state.visits, "the run's updates are out of order")
    return state
