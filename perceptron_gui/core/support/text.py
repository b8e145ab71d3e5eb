"""Numbers and lists as a person reads them."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_FLOOR, Context
from functools import lru_cache
from itertools import islice
from unicodedata import east_asian_width

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 4) -> str:
    """Significant digits with a true minus sign; whole numbers keep every digit up to a billion."""
    if 10 ** (digits - 1) <= abs(value) < 1e9:
        return f"{value:.0f}".replace("-", "−")
    text = f"{value + 0.0:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def number_below(value: float, digits: int = 4) -> str:
    """For an upper limit, which must not be rounded up."""
    rounded = Context(prec=digits, rounding=ROUND_FLOOR).create_decimal(f"{value:.14g}")
    return number(float(rounded), digits)


def r_squared(value: float, digits: int = 4) -> str:
    """Never 1 for a fit that is not exact, and 0 for what is only rounding."""
    if abs(value) < 1e-9:
        return "0"
    while number(value, digits) == "1" and digits < 9:
        digits += 1
    return number(value, digits)


def vector(values: Iterable[float], digits: int = 4, most: int = 5) -> str:
    parts = [number(value, digits) for value in islice(values, most + 1)]
    if len(parts) == 1:
        return parts[0]
    return "(" + ", ".join(parts if len(parts) <= most else [*parts[: most - 1], "…"]) + ")"


def percent(share: float) -> str:
    """Rounds to 0% or 100% only when it is exactly that."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def count(amount: int, noun: str) -> str:
    plural = "es" if noun.endswith(("s", "tch")) else "s"
    return f"{amount:,} {noun}{'' if amount == 1 else plural}"


def listing(items: Sequence[object], most: int = 8) -> str:
    """ "a, b and c", or "a, b and 7 more"."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def printable(text: str) -> str:
    """With a space for each control character but the line break. SVG and LaTeX cannot hold them."""
    return re.sub("[\0-\t\v-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def width(text: str) -> int:
    """In the widths of a digit. Capitals and East Asian letters take more."""
    return round(sum(2 if east_asian_width(each) in "WF" else 1.6 if each.isupper() else 1 for each in text))


def shorten(text: str, most: int = 40) -> str:
    text = " ".join(printable(text).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(text: object) -> str:
    return f'"{shorten(str(text), 60)}"'


def subscript(value: int) -> str:
    return str(value).translate(_SUBSCRIPTS)


def superscript(value: int) -> str:
    return str(value).translate(_SUPERSCRIPTS)


@lru_cache(maxsize=1 << 14)
def words(name: str) -> str:
    """A column's name in small letters, without its units or punctuation: "SellPrice ($)" gives "sell price"."""
    bare = re.sub(r"(?<=\S) ?[(\[].*[)\]]", " ", name)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).casefold()))


def without_flags(text: str) -> str:
    """Without hints for the command line: a flag in brackets, or a further sentence that begins with one."""
    return re.sub(r" \(--[^)]*\)|(?<=\.) --[\w -]+\.", "", text)
