"""The recipe as JSON, in weights files and in projects."""

import math
from dataclasses import asdict, replace
from typing import Any

from perceptron_gui.core.data.encoding import FILLS, HOURS, SECONDS, UNTIL, Encoding, Input, Origin
from perceptron_gui.files.refusal import require
from perceptron_gui.files.tables import cells


def encoding_content(encoding: Encoding) -> dict[str, Any]:
    return {"missing": encoding.missing, "na": encoding.na, "columns": list(map(_input_content, encoding.inputs))}


def _input_content(each: Input) -> dict[str, Any]:
    content: dict[str, Any] = {"name": each.name, "kind": each.kind, "fill": each.fill}
    if each.kind == "date":
        content["format"] = each.date_format
    if each.kind == "category":
        content["categories"] = each.categories
        content["fill"] = None if each.fill is None else each.categories[int(each.fill)]
        content["as_first"] = [each.categories[code] for code in each.as_first]
    if each.time_format:
        content["time_format"] = each.time_format
    if each.unseen:
        content["unseen"] = [each.categories[code] for code in each.unseen]
    return content | ({"gap_codes": each.gap_codes} if each.gap_codes else {})


def encoding_version(encoding: Encoding | None) -> int:
    """The oldest version of a file whose readers apply this encoding rightly."""
    for each in encoding.inputs if encoding else ():
        keys = set(map(cells.label_key, each.categories))
        has_na = encoding and encoding.na is None and "na" in keys
        has_new_format = each.time_format or UNTIL in (each.date_format or "")
        if each.gap_codes or each.unseen or has_na or has_new_format or len(keys) < len(each.categories):
            return 3
    return 2 if encoding else 1


def origin_content(origin: Origin | None) -> dict[str, Any]:
    """It needs no new version: a reader that ignores it finds the columns by name, and fills no gaps."""
    return {} if origin is None else {"origin": {name: value for name, value in asdict(origin).items() if value}}


def read_origin(content: Any) -> Origin | None:
    """From the content that may hold one."""
    if (found := content.get("origin")) is None:
        return None
    header, one_hot, classes = (tuple(map(str, found.get(name, ()))) for name in ("header", "one_hot", "classes"))
    codes = tuple(map(float, found.get("target_gap_codes", ())))
    formats = _time_format(found.get("target_time_format")), found.get("decimal")
    shape = (int(sides[0]), int(sides[1])) if (sides := found.get("image_shape")) else None
    fills_gaps, are_drawings = bool(found.get("fills_gaps")), bool(found.get("are_drawings"))
    return Origin(header, fills_gaps, one_hot, classes, codes, *formats, shape, are_drawings)


def _time_format(name: Any) -> str | None:
    require(name in (None, HOURS, SECONDS), f"{name} is no format of times")
    return name and str(name)


def read_encoding(content: Any, features: int) -> Encoding:
    """Raises KeyError, TypeError or ValueError if the content is not an encoding that gives this many features."""
    na = None if content["na"] is None else tuple(map(str, content["na"]))
    encoding = Encoding(tuple(map(_read_input, content["columns"])), content["missing"], na)
    fits = encoding.missing in FILLS and len(encoding.features) == features
    require(fits, "the encoding does not match the features")
    drops = encoding.missing == "drop"
    require(all((each.fill is None) == drops for each in encoding.inputs), "a column has no value for its gaps")
    return encoding


def _read_input(content: Any) -> Input:
    name, kind, fill = str(content["name"]), content["kind"], content["fill"]
    if kind == "category":
        categories = tuple(map(str, content["categories"]))
        as_first = tuple(map(categories.index, content["as_first"]))
        require(categories and 0 not in as_first, f"{name} has no first category")
        found = Input(name, kind, categories, None, None if fill is None else float(categories.index(fill)), as_first)
    else:
        is_known = kind in ("number", "date") and math.isfinite(fill or 0)
        require(is_known, f"{name} is not a column of numbers, categories or dates")
        date_format = str(content["format"]) if kind == "date" else None
        found = Input(name, kind, (), date_format, None if fill is None else float(fill))
    unseen = tuple(map(found.categories.index, content.get("unseen", ())))
    codes = tuple(map(float, content.get("gap_codes", ())))
    return replace(found, unseen=unseen, gap_codes=codes, time_format=_time_format(content.get("time_format")))
