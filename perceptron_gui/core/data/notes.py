"""Notes on what reading a table left out, filled in or merged."""

from enum import Flag, auto


class About(Flag):
    """What code may ask of a note. Most notes are none of these, and are plain strings."""

    WARNING = auto()  # it should stay in sight
    TEST_FILE = auto()
    FILLED_GAPS = auto()
    GUESS = auto()  # a column that was made the target, or left out, unasked


# These are part of the project format, which keeps only a note's text.
_LABELS = {About.WARNING: "Warning: ", About.TEST_FILE: "In the test file: "}


class Note(str):
    """A string, because `Dataset.notes` is public, that also knows what it is about."""

    about: About
    body: str  # without its labels


def note(about: About, body: str) -> Note:
    made = Note("".join(label for kind, label in _LABELS.items() if kind in about) + body)
    made.about, made.body = about, body
    return made


def is_about(text: str, about: About) -> bool:
    return isinstance(text, Note) and bool(text.about & about)


def read_note(stored: str) -> Note:
    about = About(0)
    for kind, label in _LABELS.items():
        if stored.startswith(label):
            about, stored = about | kind, stored.removeprefix(label)
    return note(about, stored)
