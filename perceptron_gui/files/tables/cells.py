"""What one cell holds: a number in some style, a mark for a missing value, or text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from perceptron_gui.core.support import limits
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import quoted

_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
# Missing in any column.
MISSING = frozenset({"", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n", *_ERRORS})
# "None" and "-" are fine names for classes, so these are missing only among numbers.
NO_NUMBER = MISSING | {"none", "nil", "missing", "-", "--", "---", "–", "—", ".", "..", "...", "nd", "n.d.", "-nan"}
NO_NUMBER |= {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}

_DRESSED = re.compile(r"([-+]?)[$€£¥₹]? ?([-+]?)([\d.,' ’]*[\d.,](?:e[-+]?\d+)?) ?[$€£¥₹]?(%?)(-?)", re.I | re.A)
_STYLES = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ’]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}})"
        rf"(?:[{mark}]\d*)?(?<=[\d{mark}])(?:e[-+]?\d+)?",
        re.I,
    )
    for mark, other in (".,", ",.")
}
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\u200b\ufeff]")
_FORMULA = re.compile(r"\s*[=+\-@].", re.S)


def tidy(cell: str) -> str:
    """Without stray spaces or invisible characters, and with accents in one form."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def key(text: str) -> str:
    """Equal for spellings that a person would call the same."""
    return tidy(text).casefold()


@lru_cache(maxsize=1 << 16)
def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that can explain it; empty if it is no number."""
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    bracketed = text.startswith("(") and text.endswith(")")
    match = _DRESSED.fullmatch(text[1:-1] if bracketed else text)
    if not match:
        return {}
    before, after, body, percent, trailing = match.groups()
    signs = before + after + trailing + "-" * bracketed
    if len(signs) > 1 or not re.match(r"[.,]?\d", body):
        return {}
    found = {}
    for mark, style in _STYLES.items():
        if style.fullmatch(body):
            value = float(signs + re.sub(rf"[^\deE+\-{mark}]", "", body).replace(",", "."))
            found[mark] = value / 100 if percent else value
    return found


def typed_number(text: str) -> float:
    """One number typed into the window, with either decimal mark."""
    found = readings(text)
    if not found or (is_ambiguous(text) and "," in text):
        doubt = ": the comma could mark decimals or thousands" * bool(found)
        raise InputError(f"Cannot read {quoted(text)} as a number{doubt}.")
    value = found.get(".", found.get(",", 0.0))
    if abs(value) > limits.MAGNITUDE:
        raise InputError(f"{quoted(text)} is larger than the limit of {limits.MAGNITUDE:g}.")
    return value


def typed_numbers(text: str) -> list[float]:
    """Separated by commas; or, to allow decimal commas, by semicolons or spaces."""
    text = text.strip("()[] ,")
    parts = re.split(r"\s*[;\t]\s*" if re.search("[;\t]", text) else r",?\s+" if " " in text else ",", text)
    return [typed_number(part) for part in parts if part]


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell can only be read with: "1,5" needs a comma, but "1,500" proves nothing."""
    return {mark for cell in cells if len(found := readings(cell)) == 1 for mark in found}


def is_ambiguous(cell: str) -> bool:
    return len(set(readings(cell).values())) > 1


def is_word(cell: str) -> bool:
    return not readings(cell) and key(cell) not in NO_NUMBER


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "```", "//")) and not line.lstrip().lower().startswith(_ERRORS)


def defused(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return "'" + text if _FORMULA.match(text) and not readings(text) else text


def escaped(text: str) -> str:
    """As `defused`, and also so that reading it back gives this text, not a number, a gap or a comment."""
    return "'" + text if _needs_escape(text.lstrip("'")) else text


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_escape(text.lstrip("'")) else text


def _needs_escape(text: str) -> bool:
    return bool(_FORMULA.match(text)) or not is_word(text) or is_comment(text)
