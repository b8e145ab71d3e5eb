"""Reads a table for the preview dialog. It uses no Qt, and runs on a job's thread."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from perceptron_gui.core.data.encoding import Kind
from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.support import InputError, Progress
from perceptron_gui.core.support.errors import StrayWordError
from perceptron_gui.files.atomic import Stamp, stamp
from perceptron_gui.files.refusal import Refused
from perceptron_gui.files.tables import dates
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.meaning.kinds import Kinds, gap_count, kind_of
from perceptron_gui.files.tables.meaning.roles import Roles
from perceptron_gui.files.tables.reading import Reading, read
from perceptron_gui.files.tables.text.layout import Format


@dataclass(frozen=True)
class Survey:
    """What the preview shows of the columns, and which of its controls apply."""

    gaps: list[int] = field(default_factory=list)  # of each column
    # Of each column, had neither the user nor the file made numbers a category.
    kinds: list[Kind] = field(default_factory=list)
    has_gaps: bool = False  # in a feature
    has_words: bool = False  # whether a column of numbers contains stray words
    codes: tuple[str, ...] = ()  # the texts that were, or by default would be, taken for gaps
    has_guessed_codes: bool = False  # whether a number such as -999 is among them
    class_code: str = ""  # one of those, such as NA, that stands among the target's names
    date_formats: tuple[str, ...] = ()  # for the user to choose from, if the dates fit several


@dataclass(frozen=True, eq=False, kw_only=True)
class Attempt(Reading):
    """A reading, with what was asked for and what the preview shows of it."""

    origin: Path | str
    format: Format
    choice: Choice
    survey: Survey = field(default_factory=Survey)
    seen: Stamp | None = None  # the file as it was read

    def without_table(self) -> "Attempt":
        return replace(self, table=None, kinds=None, roles=None)


def attempt(origin: Path | str, format: Format, choice: Choice, before: Attempt | None, progress: Progress) -> Attempt:
    """The table of the attempt `before` is used again if its format is the same.

    An error that other choices might fix is returned in the result. Any other raises Refused.
    """
    if before and before.table is not None and before.format == format:
        seen, found = before.seen, read(before.table, format, choice, progress)
    else:
        seen, found = stamp(origin) if isinstance(origin, Path) else None, read(origin, format, choice, progress)
    if isinstance(found.problem, Refused):
        raise found.problem
    survey = _survey(found.kinds, found.roles, choice) if found.kinds and found.roles else Survey()
    survey = replace(survey, has_words=survey.has_words or isinstance(found.problem, StrayWordError))
    return Attempt(**vars(found), origin=origin, format=format, choice=choice, survey=survey, seen=seen)


def _survey(kinds: Kinds, roles: Roles, choice: Choice) -> Survey:
    columns, target = kinds.table.columns, kinds.table.columns[roles.target]
    pairs = list(zip(columns, kinds.of_column, strict=True))
    words = [len(column.word_rows) if kind == "number" else 0 for column, kind in pairs]
    gaps = [gap_count(*pair) + (stray if choice.drop_invalid else 0) for pair, stray in zip(pairs, words, strict=True)]
    used = [*roles.features, roles.target, *roles.more_targets]
    formats = (_rival_formats(columns[at]) for at in roles.features if kinds.of_column[at] == "date")
    return Survey(
        gaps=gaps,
        kinds=[kind_of(column, choice) if kind == "category" else kind for column, kind in pairs],
        has_gaps=any(gaps[at] for at in roles.features),
        has_words=any(words[at] for at in used),
        codes=tuple(dict.fromkeys(code for at in used for code in _usual_codes(columns[at]))),
        has_guessed_codes=any(columns[at].gap_codes for at in used),
        class_code="" if target.is_numeric else next(filter(str.isalpha, _usual_codes(target)), ""),
        date_formats=next(filter(None, formats), ()),
    )


def _usual_codes(column: Column) -> list[str]:
    usual, is_numeric = replace(column, na=None), column.is_numeric
    texts = [text for text in column.spellings[:10_000] if text and usual.means_gap(text, is_numeric)]
    return [*texts, *map(exact, column.gap_codes)]


def _rival_formats(column: Column) -> tuple[str, ...]:
    formats = dates.formats_of(column)
    try:
        if formats:
            dates.best_format(column, formats)
    except InputError:
        return tuple(formats)
    return ()
