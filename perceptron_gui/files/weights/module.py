"""Weights as the source of a Python module that needs only NumPy."""

import math
from pprint import pformat

import numpy as np

from perceptron_gui.core.data.encoding import Encoding
from perceptron_gui.core.features.terms import Term
from perceptron_gui.core.features.transforms import products
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import ROUNDING
from perceptron_gui.core.support.arrays import ONE_ROUNDING, TINY_CHANGE
from perceptron_gui.files.tables import cells, times
from perceptron_gui.files.weights import stored
from perceptron_gui.files.weights.encoding import encoding_content

# Added to the module of a model with text, dates or gaps. COLUMNS is the "columns" of the weights file's encoding.
_ENCODER = '''

def value(cell, column):
    """A cell as a number or the name of a category; None for a gap."""
    text = " ".join(str(cell).split())
    if text in column.get("categories", ()):
        return text
    if cell is None or text in ("", "nan", "NaT", "<NA>") or (text if OWN_GAPS else text.casefold()) in GAPS:
        return None
    try:
        number = float(cell)
    except (TypeError, ValueError):
        number = None
    if number in GAP_NUMBERS or number in column.get("gap_codes", ()):
        return None
    if column["kind"] == "category":
        return text if number is None else repr(number).removesuffix(".0")
    if "time_format" in column and number is None and text.casefold() not in NO_NUMBER:
        return seconds(text, column["time_format"]) / (3600 if column["time_format"] == "h:mm" else 1)
    if column["kind"] == "number":
        return None if number is None and text.casefold() in NO_NUMBER else float(cell)
    is_iso = column["format"] == "ISO8601" or hasattr(cell, "isoformat")
    format, _, last = column["format"].partition(" until ")
    moment = datetime.fromisoformat(text) if is_iso else datetime.strptime(text, format)
    if last and not is_iso:  # the latest year that two digits can mean
        moment = moment.replace(year=int(last) - (int(last) - moment.year) % 100)
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp() / 86400


def key(name):
    """A category's name without its letter case, full-width letters or a final full stop."""
    name = name.casefold().translate({code + 0xFEE0: code for code in range(0x21, 0x7F)})
    return name[:-1] if name.endswith(".") and name[-2:-1].isalpha() else name


def encode(rows):
    """The FEATURES of a DataFrame, or of rows that are dicts or lists in the order of COLUMNS."""
    rows = rows.to_dict("records") if hasattr(rows, "columns") else rows
    if isinstance(rows, dict) or (len(COLUMNS) > 1 and len(rows) and isinstance(next(iter(rows)), (str, int, float))):
        rows = [rows.to_dict() if hasattr(rows, "to_dict") else rows]  # a single row
    encoded = []
    for row in rows:
        encoded.append([])
        for at, column in enumerate(COLUMNS):
            found = value(row[column["name"] if isinstance(row, dict) else at], column)
            found = column["fill"] if found is None else found
            if found is None:
                raise ValueError(f"A row has no value for {column['name']}.")
            if column["kind"] == "category":
                names = column["categories"]
                if len(set(map(key, names))) == len(names):  # letter case does not tell them apart
                    found = next((name for name in names if key(name) == key(found)), found)
                if found not in names or found in column.get("unseen", ()):
                    raise ValueError(f"Training saw no {found!r} in {column['name']}.")
                encoded[-1] += [found == name and name not in column["as_first"] for name in names[1:]]
            else:
                encoded[-1].append(found)
    return np.array(encoded, float).reshape(-1, len(FEATURES))'''
# Added if a column holds times. It does what `files.tables.times` does.
_TIMES = '''

def seconds(text, format):
    """Of a time of day or a duration. The format says what the two parts of 23:48 are."""
    if match := re.fullmatch(CLOCK, text):
        sign, days, first, second, third, fraction, half = match.groups("")
        amount = (int(first) % 12 + 12 * (half in "pP") if half else int(first)) * 60 + int(second or 0)
        amount = (amount * 60 + int(third) if third else amount) + float(f"0.{fraction[1:]}")
        step = 1 if third or (format == "m:ss" and not half) else 60
        return (-1 if sign else 1) * (86400 * int(days or 0) + step * amount)
    if match := re.fullmatch(UNITS, text):
        return sum(float(part) * size for part, size in zip(match.groups(0), (3600, 60, 1)))
    raise ValueError(f"{text} is not a time.")'''


def _encoding_constants(encoding: Encoding) -> dict[str, object]:
    na = encoding.na
    return {
        "COLUMNS": encoding_content(encoding)["columns"],
        "OWN_GAPS": na is not None,
        "GAPS": sorted(cells.MISSING if na is None else na),
        "GAP_NUMBERS": [value for code in na or () if math.isfinite(value := cells.readings(code).get(".", math.inf))],
        "NO_NUMBER": sorted(cells.NO_NUMBER - cells.MISSING) if na is None else [],
    }


def _term_source(term: Term) -> str:
    factors = ((f"np.{function}(X[:, {at}])" if function else f"X[:, {at}]", power) for function, at, power in term)
    return " * ".join(f"{factor} ** {power}" if power > 1 else factor for factor, power in factors)


def as_module(model: Model) -> str:
    """The source of a module with `scores(X)` and `predict(X)`.

    Names from the user's data appear only inside string literals, so they can never run as code.
    """
    kernel, later_wins = model.kernel, model.later_wins
    constants: dict[str, object] = {"FEATURES": list(model.features), "TARGET": model.target}
    W = model.scoring_weights
    arrays, steps = {"BIAS": W[:, 0], "WEIGHTS": W[:, 1:]}, []
    if model.centred:
        arrays["CENTRE"] = model.centred.centre
        steps.append("X = X - CENTRE")
    if model.classes is not None:
        constants["CLASSES"] = list(model.classes)
    reading = ["X = np.asarray(X, float)", "X = X.reshape(-1, len(FEATURES)) if X.ndim < 2 else X"]
    if model.medians:
        arrays["MEDIANS"] = np.array(model.medians())
        reading.append("X = np.where(np.isnan(X), MEDIANS, X)")
    if encoding := model.pipeline.encoding:
        constants |= _encoding_constants(encoding)
        reading = ["X = encode(X)"]
    if has_times := any(each.time_format for each in model.encoding.inputs):
        constants |= {"CLOCK": times.CLOCK, "UNITS": times.UNITS}
    if model.settings.degree != 1:
        constants["PRODUCTS"] = products(len(model.features), model.settings.degree)
        steps.append("X = np.column_stack([X[:, list(columns)].prod(axis=1) for columns in PRODUCTS])")
    if model.pipeline.terms:
        steps.append(f"X = np.column_stack([{', '.join(map(_term_source, model.pipeline.terms))}])")
    if model.pipeline.scaling:
        arrays |= {"MEAN": model.pipeline.scaling.mean, "DEVIATION": model.pipeline.scaling.deviation}
        steps.append("X = (X - MEAN) / DEVIATION")
    for layer, hidden in enumerate(model.hidden, 1):
        arrays |= {f"BIAS_{layer}": hidden[:, 0], f"WEIGHTS_{layer}": hidden[:, 1:]}
        steps.append("X = " + model.activation.source.format(f"X @ WEIGHTS_{layer}.T + BIAS_{layer}"))
    if kernel:
        arrays["ROWS"] = kernel.rows
        if not len(kernel.rows):
            steps.append("X = X[:, :0]")
        elif kernel.name == "rbf":
            distances = "np.column_stack([((X - row) ** 2).sum(axis=1) for row in ROWS])"
            steps.append(f"X = np.exp(-{kernel.gamma!r} * {distances})")
        else:
            steps.append(f"X = (1 + X @ ROWS.T) ** {kernel.degree}")
    if model.more_targets:
        constants["TARGETS"] = list(model.targets)
    if model.classes is None:
        answer = ["return scores(X)" if model.more_targets else "return scores(X)[:, 0]"]
    elif len(model.W) == 1:
        cut = "0"
        if model.threshold is not None:
            constants["THRESHOLD"] = model.threshold
            cut = "np.log(THRESHOLD / (1 - THRESHOLD))" if model.has_probabilities else "THRESHOLD"
        answer = [f"return np.array(CLASSES)[(scores(X)[:, 0] {'>=' if later_wins else '>'} {cut}).astype(int)]"]
    else:
        # argmax takes the first of equal scores, so the classes are reversed when a tie goes to the later one.
        order = "[::-1]" if later_wins else ""
        answer = [
            "a = scores(X)[:, ::-1]" if later_wins else "a = scores(X)",
            "top = a.max(axis=1, keepdims=True)",
            f"return np.array(CLASSES{order})[(a >= top - {ROUNDING} * abs(top)).argmax(axis=1)]",
        ]
    body = [
        f'"""A row of scores for each row of X, whose columns are {"COLUMNS" if encoding else "FEATURES"}."""',
        *reading,
        *steps,
        "a = X @ WEIGHTS.T + BIAS",
        "size, slope = abs(X) @ abs(WEIGHTS.T) + abs(BIAS), abs(WEIGHTS).sum(axis=1)",
        f"rounding = np.minimum({model.rounding} * size, {ONE_ROUNDING} * size + {TINY_CHANGE} * slope)",
        "return " + (model.squash.source if model.squash else "{}").format("np.where(abs(a) < rounding, 0.0, a)"),
    ]
    lines = [
        f'"""A trained {model.settings.model} model ({stored.FORMAT})."""',
        *(["\n" + "import re\n" * has_times + "from datetime import datetime, timezone"] if encoding else []),
        "\nimport numpy as np\n",
        *(f"{name} = {pformat(value, compact=True)}" for name, value in constants.items()),
        *(f"{name} = np.array({pformat((value + 0.0).tolist(), compact=True)})" for name, value in arrays.items()),
        *([_ENCODER] if encoding else []),
        *([_TIMES] if has_times else []),
        "\n\ndef scores(X):",
        *(f"    {line}" for line in body),
        "\n\ndef predict(X):",
        *(f"    {line}" for line in answer),
    ]
    return "\n".join(lines) + "\n"
