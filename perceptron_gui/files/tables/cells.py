"""Interpreting one cell: as a number, as a missing value, or as text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
# These mean "missing" in any column.
MISSING = frozenset({"", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n", *_SPREADSHEET_ERRORS})
# These mean "missing" in a column of numbers only, since "None" and "-" can be names of classes.
NO_NUMBER = MISSING | {"none", "nil", "missing", "nd", "n.d.", "-nan"}
NO_NUMBER |= {"-", "--", "---", "–", "—", ".", "..", "...", "~"}
NO_NUMBER |= {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}
# A DataFrame holds these as numbers, and its file as words.
FLAGS = {"true": 1.0, "false": 0.0}

# The groups: a sign before a currency symbol, a sign after it, the digits, a percent sign, and a trailing minus.
_FORMATTED_NUMBER = re.compile(
    r"([-+]?)[$€£¥₹]? ?([-+]?)([\d.,' ’]*[\d.,](?:e[-+]?\d+)?) ?[$€£¥₹]?(%?)(-?)", re.I | re.A
)
# For each decimal mark, the digits that it allows: ungrouped, in thousands (1,234,567) or in lakhs (12,34,567).
_DIGIT_PATTERNS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ’]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}})"
        rf"(?:[{mark}]\d*)?(?<=[\d{mark}])(?:e[-+]?\d+)?",
        re.I,
    )
    for mark, other in (".,", ",.")
}
# Terminal colour codes, control characters and zero-width spaces.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\u200b\ufeff]")
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # from full-width characters to ASCII
_FORMULA = re.compile(r"\s*[=+\-@].", re.S)


def tidy(cell: str) -> str:
    """Remove extra spaces and invisible characters, and normalise accents."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def key(text: str) -> str:
    """A key for comparing names, which ignores letter case and extra spaces."""
    return tidy(text).casefold()


def label_key(text: str) -> str:
    """Like `key`, for classes and categories. It also ignores full-width letters and a full stop, as in ">50K."."""
    name = key(text).translate(_NARROW)
    return name[:-1] if name.endswith(".") and name[-2:-1].isalpha() else name


@lru_cache(maxsize=1 << 16)
def readings(cell: str) -> dict[str, float]:
    """The cell's value for each decimal mark that fits it. Empty if the cell is not a number.

    "1,5" gives {",": 1.5}, and "1,500" gives {".": 1500.0, ",": 1.5}.
    """
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    bracketed = text.startswith("(") and text.endswith(")")
    match = _FORMATTED_NUMBER.fullmatch(text[1:-1] if bracketed else text)
    if not match:
        return {}
    before, after, digits, percent, trailing = match.groups()
    signs = before + after + trailing
    if bracketed:  # accountants write -3 as (3)
        signs += "-"
    if len(signs) > 1 or not re.match(r"[.,]?\d", digits):
        return {}
    found = {}
    for mark, pattern in _DIGIT_PATTERNS.items():
        if pattern.fullmatch(digits):
            value = float(signs + re.sub(rf"[^\deE+\-{mark}]", "", digits).replace(",", "."))
            found[mark] = value / 100 if percent else value
    return found


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove to be in use: "1,5" proves the comma, but "1,500" fits either."""
    return {mark for cell in set(cells) if len(found := readings(cell)) == 1 for mark in found}


def is_ambiguous(cell: str) -> bool:
    """Whether the value depends on the decimal mark, as that of "1,500" does."""
    return len(set(readings(cell).values())) > 1


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a missing value."""
    return not readings(cell) and key(cell) not in NO_NUMBER


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "```", "//")) and not line.lstrip().lower().startswith(_SPREADSHEET_ERRORS)


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) and not readings(text) else text


def escaped(text: str) -> str:
    """Like `escape_formula`, but also for text that our reader would take for a number, a gap or a comment."""
    return "'" + text if _needs_escape(text.lstrip("'")) else text


def unescaped(text: str) -> str:
    """Undo `escaped`."""
    return text[1:] if text.startswith("'") and _needs_escape(text.lstrip("'")) else text


def _needs_escape(text: str) -> bool:
    return bool(_FORMULA.match(text)) or not is_word(text) or is_comment(text)
