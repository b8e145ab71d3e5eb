"""Tables, sentences and lines of working as LaTeX or Markdown. The user's own names stay text in both."""

import re
import unicodedata
from collections.abc import Sequence

from perceptron_gui.explain.equation import LATEX_SPECIAL
from perceptron_gui.explain.explanation import Working

Cell = str | None  # None is a blank to fill in

_GREEK = {"α": "alpha", "δ": "delta", "η": "eta", "λ": "lambda", "μ": "mu", "σ": "sigma", "Σ": "Sigma"}
_SIGNS = {"←": "leftarrow", "·": "cdot", "×": "times", "√": "surd", "∂": "partial", "…": "ldots", "≈": "approx"}
_SIGNS |= {"≤": "leq", "≥": "geq", "→": "rightarrow"}
_COMMANDS = {sign: f"\\{name} " for sign, name in (_GREEK | _SIGNS).items()}
_COMMANDS |= {"−": "-", "ŷ": r"\hat{y}", "′": "'", "ᵀ": r"^\top "}
_SUBSCRIPTS, _SUPERSCRIPTS = "[₀-₉]+", "[⁰¹²³⁴-⁹]+"
_SYMBOL = f"{_SUBSCRIPTS}|{_SUPERSCRIPTS}|[{''.join(_COMMANDS)}]"
# In a formula: a name in brackets, a power of ten, or words.
_TOKEN = re.compile(r"\[.*?\]|(?<=\d)e−?\d+| ?[A-Za-z]{2,}(?: [A-Za-z]{2,})* ?|" + _SYMBOL + r"|\^[a-z]|.", re.DOTALL)


class Latex:
    """For pdfLaTeX with amsmath."""

    def table(self, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
        def line(cells: Sequence[Cell]) -> str:
            return " & ".join(r"\rule{3em}{0.4pt}" if cell is None else self.sentence(cell) for cell in cells) + r" \\"

        begin = rf"\begin{{tabular}}{{{'r' * len(header)}}}"
        return "\n".join([begin, r"\hline", line(header), r"\hline", *map(line, rows), r"\hline", r"\end{tabular}"])

    def heading(self, text: str) -> str:
        return rf"\paragraph{{{self.sentence(text)}}}"

    def sentence(self, text: str) -> str:
        text = re.sub(r'"([^"]*)"', r"``\1''", " ".join(text.split()))
        parts = re.split(rf"((?:−\d+(?:\.\d+)?|{_SYMBOL})+)", text)  # every second part is symbols
        return "".join(f"${_formula(part)}$" if at % 2 else _escaped(part) for at, part in enumerate(parts))

    def working(self, line: Working, *, blank: bool) -> str:
        sides = [_formula(line.rule), r"\rule{8em}{0.4pt}"] if blank else map(_formula, _sides(line))
        return r"\[ " + " = ".join(sides) + r" \]"


class Markdown:
    _BLANK = r"\_" * 6

    def table(self, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
        def line(cells: Sequence[Cell]) -> str:
            return "| " + " | ".join(self._BLANK if cell is None else self.sentence(cell) for cell in cells) + " |"

        return "\n".join([line(header), "|" + "---:|" * len(header), *map(line, rows)])

    def heading(self, text: str) -> str:
        return f"**{self.sentence(text)}**"

    def sentence(self, text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", " ".join(text.split()))

    def working(self, line: Working, *, blank: bool) -> str:
        sides = [self.sentence(line.rule), 2 * self._BLANK] if blank else map(self.sentence, _sides(line))
        return "- " + " = ".join(sides)


Markup = Latex | Markdown
MARKUPS: dict[str, Markup] = {"LaTeX": Latex(), "Markdown": Markdown()}


def _sides(line: Working) -> list[str]:
    return [line.rule, *([line.numbers] if line.numbers not in ("", line.result) else []), line.result]


def _escaped(text: str) -> str:
    return "".join(LATEX_SPECIAL.get(letter, letter) for letter in text)


def _formula(text: str) -> str:
    return " ".join("".join(map(_token, _TOKEN.findall(text))).split())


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
    return rf"\text{{{' ' * token.startswith(' ')}{Latex().sentence(token)}{' ' * token.endswith(' ')}}}"
