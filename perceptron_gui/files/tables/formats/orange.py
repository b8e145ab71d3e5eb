"""Orange's .tab: tab-separated text with a row of types and a row of roles below the names."""

import re
from dataclasses import replace

from perceptron_gui.core.support.progress import Progress
from perceptron_gui.files.tables.source import Declared, Source

_TYPES = {"", "c", "continuous", "n", "numeric", "d", "discrete", "categorical", "s", "string", "text", "t", "time"}
_DISCRETE = {"d", "discrete", "categorical"}
_ROLES = {
    "class": ("class", "c"),
    "meta": ("meta", "m"),
    "ignored": ("ignore", "i"),
    "weights": ("weight", "w"),
}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words}


def recognises(name: str, first_lines: list[str]) -> bool:
    """Other tab-separated files end in .tab too, so both extra rows must have the form."""
    if len(first_lines) < 3 or "\t" not in first_lines[0] or re.search(r"(?:^|\t)[-+.,\d]+(?:\t|$)", first_lines[1]):
        return False
    types = [cell.strip() for cell in first_lines[1].split("\t")]
    return (
        (name.lower().endswith(".tab") or bool({"continuous", "discrete"} & set(types)))
        and all(kind in _TYPES or " " in kind for kind in types)  # a discrete column may list its values
        and all(word in _ROLE_OF or "=" in word for cell in first_lines[2].split("\t") for word in _words(cell))
    )


def read(text: Source, progress: Progress) -> Source:
    with text.lines() as stream:
        names, types, flags = (stream.readline().rstrip("\n") for _ in range(3))
        rows = stream.read()
    roles = [{_ROLE_OF.get(word) for word in _words(cell)} for cell in flags.split("\t")]
    kinds = [cell.strip() for cell in types.split("\t")]
    classes = [at for at, found in enumerate(roles) if "class" in found]
    left_out = {at: "a string" for at, kind in enumerate(kinds) if kind in ("s", "string", "text")}
    left_out |= {at: f"marked as {role}" for role in _ROLES for at, found in enumerate(roles) if role in found}
    declared = Declared(
        has_layout=True,
        target=classes[0] if classes else None,
        categories=frozenset(at for at, kind in enumerate(kinds) if kind in _DISCRETE or " " in kind),
        left_out=left_out,
    )
    # Empty lines take the place of the two rows, so that messages give the file's own line numbers.
    return replace(text, content=f"{names}\n\n\n{rows}".encode(), encoding="utf-8", declared=declared, delimiter="\t")


def _words(cell: str) -> list[str]:
    return re.findall(r"(?:\\.|\S)+", cell)  # a backslash keeps a space inside a word
