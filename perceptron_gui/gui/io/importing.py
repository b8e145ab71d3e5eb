"""Reads a table for the preview dialog. It uses no Qt, and runs on a job's thread."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.encoding import Kind
from perceptron_gui.core.support.errors import InputError, StrayWordError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import quoted
from perceptron_gui.files.atomic import Stamp, stamp
from perceptron_gui.files.refusal import Refused
from perceptron_gui.files.tables import dates
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.meaning import roles
from perceptron_gui.files.tables.meaning.building import build
from perceptron_gui.files.tables.meaning.roles import Roles
from perceptron_gui.files.tables.table import Table, read_table
from perceptron_gui.files.tables.text.layout import Format

FIRST_CHOICE = Choice(missing="median")


@dataclass(frozen=True)
class Survey:
    """What the preview shows of the columns, and which of its controls apply."""

    gaps: list[int] = field(default_factory=list)  # of each column
    # Of each column, had neither the user nor the file made numbers a category.
    kinds: list[Kind] = field(default_factory=list)
    has_gaps: bool = False  # in a feature
    has_words: bool = False  # whether a column of numbers contains stray words
    codes: tuple[str, ...] = ()  # the texts that were, or by default would be, taken for gaps
    class_code: str = ""  # one of those, such as NA, that stands among the target's names
    date_formats: tuple[str, ...] = ()  # for the user to choose from, if the dates fit several


@dataclass(frozen=True, eq=False)
class Attempt:
    """The result of reading a table, up to the step that failed. `problem` is that step's error, if any."""

    origin: Path | str
    format: Format
    asked: Choice  # what the user has chosen
    choice: Choice  # the same as the command needs it: encoding and filling only where this table calls for them
    table: Table | None = None
    roles: Roles | None = None
    data: Dataset | None = None
    problem: str = ""
    survey: Survey = field(default_factory=Survey)
    header: tuple[str, ...] = ()
    seen: Stamp | None = None  # the file as it was read


def attempt(origin: Path | str, format: Format, asked: Choice, before: Attempt | None, progress: Progress) -> Attempt:
    """Read a table and build its data set. The table of the attempt `before` is used again if its format is the same.

    An error that other choices might fix is returned in the result. Any other raises Refused.
    """
    found = Attempt(origin, format, asked, asked)
    try:
        if before and before.table is not None and before.format == format:
            table, seen = before.table, before.seen
        else:
            seen = stamp(origin) if isinstance(origin, Path) else None
            table = read_table(origin, format, progress)
        found = replace(found, table=table, seen=seen, header=tuple(column.name for column in table.columns))
        choice = roles.generous(table, asked)
        chosen = _with_ids_left_out(table, roles.assign(table, choice), asked, choice)
        progress(1)
        survey = _survey(table, chosen, choice)
        choice = replace(choice, missing=asked.missing if survey.has_gaps else "drop")
        found = replace(found, choice=choice, roles=chosen, survey=survey)
        progress(1)
        return replace(found, data=build(table, choice, chosen))
    except Refused:
        raise
    except StrayWordError as error:
        return replace(found, problem=str(error), survey=replace(found.survey, has_words=True))
    except InputError as error:
        return replace(found, problem=str(error))


def _with_ids_left_out(table: Table, chosen: Roles, asked: Choice, choice: Choice) -> Roles:
    """What `generous` ignores was left out unasked, so the user is told, and can bring it back."""
    names = [name for name in choice.ignore or () if name not in (asked.ignore or ())]
    notes = [f"Left out {quoted(name)}, which looks like an id." for name in names]
    left_out = chosen.left_out | {table.find(name): "an id" for name in names}
    return replace(chosen, left_out=left_out, notes=chosen.notes + notes)


def _survey(table: Table, chosen: Roles, choice: Choice) -> Survey:
    columns, target = table.columns, table.columns[chosen.target]
    words = [len(each.word_rows) if kind == "number" else 0 for each, kind in zip(columns, chosen.kinds, strict=True)]
    gaps = [
        roles.gap_count(column, kind) + (stray if choice.drop_invalid else 0)
        for column, kind, stray in zip(columns, chosen.kinds, words, strict=True)
    ]
    used = [*chosen.features, chosen.target]
    formats = (_rival_formats(columns[at]) for at in chosen.features if chosen.kinds[at] == "date")
    codes = [at + 1 for at in table.declared.categories if columns[at].is_numeric]
    plain = replace(choice, categorical=None, numeric=codes)
    return Survey(
        gaps=gaps,
        kinds=roles.assign(table, plain).kinds if choice.categorical or codes else chosen.kinds,
        has_gaps=any(gaps[at] for at in chosen.features),
        has_words=any(words[at] for at in used),
        codes=tuple(dict.fromkeys(code for at in used for code in _usual_codes(columns[at]))),
        class_code="" if target.is_numeric else next(filter(str.isalpha, _usual_codes(target)), ""),
        date_formats=next(filter(None, formats), ()),
    )


def _usual_codes(column: Column) -> list[str]:
    usual, is_numeric = replace(column, na=None), column.is_numeric
    return [text for text in column.spellings[:10_000] if text and usual.means_gap(text, is_numeric)]


def _rival_formats(column: Column) -> tuple[str, ...]:
    formats = dates.formats_of(column)
    try:
        if formats:
            dates.best_format(column, formats)
    except InputError:
        return tuple(formats)
    return ()
