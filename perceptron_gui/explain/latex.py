"""Sentences and formulas as LaTeX, for pdfLaTeX with amsmath. The user's own names stay text."""

import re
import unicodedata

_SPECIAL = {sign: "\\" + sign for sign in "#$%&_{}"} | {"[": "{[}", '"': "''", "–": "--", "—": "---", "’": "'"}
_NAMED = {"\\": "textbackslash", "^": "textasciicircum", "~": "textasciitilde", "<": "textless", ">": "textgreater"}
_NAMED |= {"|": "textbar", "°": "textdegree", "€": "texteuro", "£": "pounds", "ß": "ss", "æ": "ae", "ø": "o", "ł": "l"}
_SPECIAL |= {sign: f"\\{name}{{}}" for sign, name in (_NAMED | {"Æ": "AE", "Ø": "O", "Ł": "L"}).items()}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_GREEK = {each: unicodedata.name(each).split()[-1].lower().replace("mda", "mbda") for each in "αβγδεζηθικλμνξπρστυφχψω"}
_GREEK |= {each: _GREEK[each.lower()].capitalize() for each in "ΓΔΘΛΞΠΣΦΨΩ"} | {"µ": "mu"}
_SIGNS = {"←": "leftarrow", "·": "cdot", "×": "times", "√": "surd", "∂": "partial", "…": "ldots", "≈": "approx"}
_SIGNS |= {"±": "pm", "≤": "leq", "≥": "geq", "→": "rightarrow"}
_COMMANDS = {sign: f"\\{name} " for sign, name in (_GREEK | _SIGNS).items()}
_COMMANDS |= {"−": "-", "ŷ": r"\hat{y}", "′": "'", "ᵀ": r"^\top "}
_SUBSCRIPTS, _SUPERSCRIPTS = "[₀-₉]+", "[⁰¹²³⁴-⁹]+"
_SYMBOL = f"{_SUBSCRIPTS}|{_SUPERSCRIPTS}|[{''.join(_COMMANDS)}]"
# In a formula: a name in brackets, a power of ten, or words.
_TOKEN = re.compile(r"\[.*?\]|(?<=\d)e−?\d+| ?[A-Za-z]{2,}(?: [A-Za-z]{2,})* ?|" + _SYMBOL + r"|\^[a-z]|.", re.DOTALL)


def sentence(text: str) -> str:
    text = re.sub(r'"([^"]*)"', r"``\1''", " ".join(text.split()))
    parts = re.split(rf"((?:−\d+(?:\.\d+)?|{_SYMBOL})+)", text)  # every second part is symbols
    return "".join(f"${formula(part)}$" if at % 2 else "".join(map(_letter, part)) for at, part in enumerate(parts))


def formula(text: str) -> str:
    return " ".join("".join(map(_token, _TOKEN.findall(text))).split())


def words(text: str) -> str:
    """For math mode."""
    return rf"\text{{{' ' * text.startswith(' ')}{sentence(text)}{' ' * text.endswith(' ')}}}"


def _letter(letter: str) -> str:
    """One that pdfLaTeX's fonts lack is written as its Unicode number."""
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isprintable() and all(each in _ACCENTS for each in accents):
        return "".join(f"\\{_ACCENTS[each]}{{" for each in accents) + _SPECIAL.get(base, base) + "}" * len(accents)
    return _SPECIAL.get(letter, f"{{[U+{ord(letter):04X}]}}\\allowbreak{{}}" if letter.isprintable() else " ")


def _token(token: str) -> str:
    if token in _COMMANDS:
        return _COMMANDS[token]
    if re.fullmatch(_SUBSCRIPTS, token):
        return f"{{}}_{{{unicodedata.normalize('NFKC', token)}}}"
    if re.fullmatch(_SUPERSCRIPTS, token):
        return f"{{}}^{{{unicodedata.normalize('NFKC', token)}}}"
    if re.fullmatch(r"e−?\d+", token):
        return rf"\times 10^{{{token[1:].replace('−', '-')}}}"
    if re.fullmatch(r"\^[a-z]|[^#$%&_{}\\^~]", token) and token.isascii():
        return token
    return words(token)
