"""An experiment in files: its runs as CSV, and its part of a project."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.core.experiments import design as designs
from perceptron_gui.core.experiments.design import OF_GENERATOR, OPTIONS, VARIABLE, Design, Generator, Group, value_text
from perceptron_gui.core.experiments.results import COLUMNS, DATA_LOSSES, OUTCOMES, REFUSED, Results
from perceptron_gui.core.settings.spec import read
from perceptron_gui.core.support import InputError, Progress, silent
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.project_parts import ReadArray, data_content, read_data
from perceptron_gui.files.refusal import require
from perceptron_gui.files.versions import settled_settings, stored_settings

_FIRST_COLUMNS = len(COLUMNS) - len(DATA_LOSSES)


def check_figure_suffix(path: PathLike) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"Cannot write {path}: the name of an experiment's figure must end in .png, .svg or .pdf.")


def save_runs(results: Results, path: PathLike, progress: Progress = silent) -> None:
    write_csv(path, _rows(results, progress), progress)


def _rows(results: Results, progress: Progress) -> Iterator[Sequence[object]]:
    done = results.done
    for at, record in enumerate(results.records()):
        if at == 0:
            yield list(record)
        progress(at / done)
        yield list((record | {name: _cell(name, record[name]) for name in results.design.varied}).values())


def _cell(name: str, value: Any) -> str:
    """Terms hold the user's own column names, which a spreadsheet must not take for a formula."""
    text = value_text(name, value)
    return "'" + text if isinstance(value, str | tuple) and text.startswith(("=", "+", "-", "@")) else text


def experiment_content(results: Results) -> dict[str, Any]:
    design = results.design
    return {
        "data": None if design.data is None else data_content(design.data),
        "repeats": design.repeats,
        "folds": design.folds,
        "groups": list(map(_group_content, design.groups)),
        "runs": results.table[:, :, :_FIRST_COLUMNS],
        # Apart, so that releases which know only the first columns open the file.
        **({"data_losses": results.table[:, :, _FIRST_COLUMNS:]} if design.is_penalised else {}),
    }


def _group_content(group: Group) -> dict[str, Any]:
    settings, generator = stored_settings(group.settings), group.generator and asdict(group.generator)
    return {"vary": dict(group.varied), "settings": settings, "rows": group.rows, "generator": generator}


def needs_version_3(results: Results) -> bool:
    """Whether an earlier release would take it for damaged, or would make other runs from it."""
    design = results.design
    is_grouped = design.data is not None and design.data.groups is not None
    return is_grouped or bool(results.tallies[:, REFUSED].any())


def read_experiment(content: Any, read_array: ReadArray) -> Results:
    data = None if content["data"] is None else read_data(content["data"], read_array)
    require(0 < len(content["groups"]) <= designs.MOST_GROUPS, "the experiment has no groups, or too many")
    groups = tuple(map(_read_group, content["groups"]))
    for group in groups:
        require(group.generator and group.rows if data is None else len(data), "the experiment has no data")
        require(list(group.varied) == list(groups[0].varied)[:2], "the experiment's groups vary different things")
    repeats, folds = (read(OPTIONS["repeats"], content[name], name) for name in ("repeats", "folds"))
    table = read_array(content["runs"], len(groups), repeats * folds, _FIRST_COLUMNS).astype(np.float64)
    if "data_losses" in content:
        data_losses = read_array(content["data_losses"], len(groups), repeats * folds, len(DATA_LOSSES))
    else:  # with no penalty they are the losses; with one, an earlier release did not record them
        data_losses = table[:, :, [COLUMNS.index(name) for name in DATA_LOSSES]]
        if any(group.settings.is_penalised for group in groups):
            data_losses[:] = np.nan
    table = np.concatenate([table, data_losses], axis=2)
    require(np.isin(table[:, :, 0], range(len(OUTCOMES))).all(), "a run of the experiment has no outcome")
    counts = table[table[:, :, 0] > 0][:, 1:3]
    in_range = ((counts >= 0) & (counts < 2**62)).all() and not (table < 0).any()
    require(in_range, "the experiment's runs are out of range")
    return Results(Design(data, groups, repeats, folds), table)


def _read_group(content: Any) -> Group:
    varied = {name: read(VARIABLE[name], value, name) for name, value in dict(content["vary"]).items()}
    rows = None if content["rows"] is None else read(OPTIONS["rows"], content["rows"], "rows")
    settings = settled_settings(content["settings"])
    require(settings.model and settings.method, "a group of the experiment has no model or no method")
    return Group(varied, settings, rows, read_generator(content["generator"]) if content["generator"] else None)


def read_generator(stored: Any) -> Generator:
    return Generator(str(stored["kind"]), *(read(OPTIONS[name], stored[name], name) for name in OF_GENERATOR))
