"""The command line that repeats a run, quoted for a shell. Its words hold names from users' files, which stay text."""

import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.settings import DEFAULTS, flag
from perceptron_gui.core.support import InputError, quoted
from perceptron_gui.files.csv_out import as_csv
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.text.layout import DELIMITERS, Format
from perceptron_gui.session.frame import Frame

_EMPTY_CLASS = "A class has no points, and a file cannot say that. Remove the class, and train again."
_AS_GIVEN = ("target", "targets", "features", "classes", "positive", "match_case")
_OFF_WHEN_EMPTY = ("drop_invalid", "categorical", "numeric", "ignore", "date_format")


class Inputs(NamedTuple):
    """The files that a command reads, and how."""

    path: Path
    format: Format
    choice: Choice
    test_path: Path | None = None
    test_sheet: str | None = None


def saved_points(data: Dataset, path: Path) -> Inputs:
    """How to read the file that `save_points` writes."""
    encoding, own = data.encoding, data.without_test_rows()
    if not all(own.counts):
        raise InputError(_EMPTY_CLASS)
    if encoding is None:
        return Inputs(path, Format(), Choice())
    for at, each in enumerate(encoding.inputs):
        if each.kind == "category" and len(own.known_categories(at)) < len(each.categories):
            raise InputError(f"A category of {quoted(each.name)} has no points left, and a file cannot say that.")
    categorical = [each.name for each in encoding.inputs if each.kind == "category"]
    choice = Choice(categorical=categorical, missing=encoding.missing)
    return Inputs(path, Format(header=True), choice)


def arguments(frame: Frame, inputs: Inputs, threshold: float | None = None) -> list[str]:
    """The arguments of `perceptron-gui` that repeat this run, up to the update on screen."""
    if any(stretch.cause for stretch in frame.stretches[: frame.index + 1]) or frame.first_update:
        cause = "This run was edited part of the way through, so no command repeats it."
        raise InputError(f"{cause} Reset, and train again.")
    if not all(frame.data.counts):
        raise InputError(_EMPTY_CLASS)
    path, format, choice, test_path, test_sheet = inputs
    options = asdict(format) | {"delimiter": DELIMITERS.get(format.delimiter or "", format.delimiter)}
    options |= {name: getattr(choice, name) for name in _AS_GIVEN}
    options |= {name: getattr(choice, name) or None for name in _OFF_WHEN_EMPTY}
    options["groups"] = choice.groups
    options["encode"] = None if choice.encode else False
    options["missing"] = None if choice.missing == Choice.missing else choice.missing
    options |= {"test_file": test_path, "test_sheet": test_sheet}
    used = frame.settings.to_dict(only_used=True)
    usual = replace(DEFAULTS, hidden=frame.settings.hidden).with_usual_start()
    options |= {name: value for name, value in used.items() if value != getattr(usual, name) or name == "hidden"}
    options |= {"scaling": used["scaling"]} if frame.data.image and "scaling" in used else {}
    options["finish"] = frame.settings.finish or None  # the method is always given, which switches it off
    options["threshold"] = threshold
    if not frame.state.outcome and frame.settings.epochs:
        options["max_updates"] = frame.state.updates
    return ["train", str(path), *(word for name, value in options.items() for word in _option(name, value))]


def _option(name: str, value: object) -> list[str]:
    """The words that set one option: none, a flag, or a flag and its value."""
    if value is None:
        return []
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    items = value if isinstance(value, tuple | list) else [value]
    words = [exact(item) if isinstance(item, float) else str(item) for item in items]
    text = as_csv([words])[:-1] if isinstance(value, tuple | list) else words[0]  # quotes a name that holds a comma
    # Without the "=", a value that starts with "-" would be taken for a flag, and PowerShell drops an empty one.
    return [f"{flag(name)}={text}"] if text.startswith("-") or not text else [flag(name), text]


class Line(NamedTuple):
    text: str
    shell: str  # the shells that it is for, in words


def for_this_system(words: Sequence[str]) -> Line:
    return for_windows(words) if sys.platform == "win32" else Line(shlex.join(words), "bash or zsh")


def for_windows(words: Sequence[str]) -> Line:
    """In double quotes, which both Windows shells read alike unless a word holds a sign that one of them expands."""
    suits_both = not any(re.search(r'[%$`"“”„]|\\$', word) for word in words)
    shell = "Command Prompt or PowerShell" if suits_both else "Command Prompt (not PowerShell)"
    return Line(" ".join(map(_quoted_for_cmd, words)), shell)


def _quoted_for_cmd(word: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_.:/\\=+-]+", word):
        return word
    # %NAME% is expanded even in quotes, so each percent sign goes outside them. No variable is called "NAME".
    return "%".join(_in_quotes(part) if part else "" for part in word.split("%")) or '""'


def _in_quotes(text: str) -> str:
    """Backslashes are doubled before a quote. A quote is doubled too, which keeps the shell inside the quotes."""
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", re.sub(r"[\r\n]", " ", text)).replace('"', '""') + '"'
