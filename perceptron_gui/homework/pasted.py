"""What a student's program printed, as runs of numbers, each with the words before it and what those say it is."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from pathlib import Path

from perceptron_gui.core.support import InputError
from perceptron_gui.files.decoding import encoding_of

MOST_CHARACTERS = 2_000_000
_TOO_LONG = f"The weights are longer than {MOST_CHARACTERS:,} characters. Their first rows are enough."
_SIGNS = str.maketrans("−–‐₀₁₂₃₄₅₆₇₈₉\xa0", "---0123456789 ", "\ufeff\"'")
# What NumPy, PyTorch, MATLAB, R and notebooks print around the numbers; and a progress bar, a total and a percentage.
_WRAPPING = re.compile(
    r"\b(?:dtype|grad_fn|requires_grad|device|shape)=(?:\([^()]{0,40}\)|[\w.<>:]+)"
    r"|\b(?:np\.|numpy\.|torch\.)?(?:float\d*|int\d*|array|matrix|tensor)(?=\()|Parameter containing:"
    r"|^ *(?:Out|In) ?\[\d*\]:|^ *\[\d+,?\](?= +[-\w])|\[,\d+\]|^ *Columns? \d+(?: \w+ \d+)?:? *$"
    r"|\d+/\d+ \[[=>.]+\]|\d+%\|.*\||\b\d+m?s\b|(?<=\d) ?(?:/|of|out of) ?\d+\b(?!\.\d)",
    re.MULTILINE,
)
_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|(?:nan|inf|infinity)\b)"
_TOKEN = re.compile(rf"(?P<number>{_NUMBER})|(?P<word>[^\W\d]\w*)|[][(){{}};\n]", re.IGNORECASE)
# A number that is part of a name, as in w[1] =, theta 0: or layer 2.
_INDEX = re.compile(
    r"(?im)(?<=\w)[\[(](\d+)(?:\D\D?\d+)?[\])](?= *[=:]|  |$)|(?<=[a-z]) (\d)(?= *=)"
    r"|(?<=layer|[ (]unit|euron|theta|eight) (\d+)(?=:| [a-z])"
)
_TERM = rf"([-+] *)?({_NUMBER})( ?[*·]? ?x_?\d*(?:\^\d)?\b)?"
_EQUATION = re.compile(rf"= *(?:\w+\()?((?>(?:{_TERM} *){{2,}}))\)? *$", re.MULTILINE)  # y = 2.1x + 0.4
_COMMON_FACTOR = re.compile(r"(?m)^ *1\.0+e([-+]\d{1,3}) \* *$")  # MATLAB's, above the numbers that it multiplies


class Kind(Enum):
    UNNAMED = auto()
    COUNTER = auto()
    WEIGHT = auto()
    BIAS = auto()
    LOSS = auto()  # or a count of mistakes
    OTHER = auto()


_KINDS = {
    Kind.COUNTER: r"(epoch|step|iter|iteration|update|pass|round|sweep|visit|trial|cycle)(s|es)?|[tik]|it|ep",
    Kind.WEIGHT: r"w|w[hio]+|ws|v|weights?|wts?|thetas?|θ|betas?|β|coef\w*|slope|m|param\w*|kernel|layer|alphas|α",
    Kind.BIAS: r"b|b[ho]|c|bias(es)?|intercept|threshold|offset",
    Kind.LOSS: r"(loss|cost|error|err|mistake)(s|es)?|misclass\w*|[je]|[rms]+se?|ein|wrong|objective|likelihood|n?ll"
    r"|logloss|loglik|bce|entropy",
    Kind.OTHER: r"[xyn]|l?r|l?rate|eta|η|alpha|lambda|acc\w*|pred\w*|out|hat|expected|actual|data|index|batch|class|net"
    r"|sum|time|mean|std|mu|sigma|margin|prob\w*|activation|(output|target|label|input|point|row|sample|example"
    r"|feature|score)s?",
}
_IN_TABLES = Kind.WEIGHT, Kind.BIAS, Kind.LOSS
_NOT_THEIRS = (
    r"grad\w*|delta|d[wb]|change[sd]?|norm|shape|true|exact|normal|closed|sklearn|test|val\w*|unscaled|original"
)
_FIRST = r"init\w*|start\w*"
_LAST = r"final\w*|learne?[dt]|trained|found|optim\w*|converged|results?|fitted|solution|finished|done|complete\w*"


@dataclass(eq=False)
class Numbers:
    """Those in one pair of brackets, or between two words of a line."""

    words: list[str]
    line: int
    is_first: bool  # False if the words are those of the numbers before
    values: list[Decimal] = field(default_factory=list)
    kind: Kind = Kind.UNNAMED
    moment: str = ""  # "first" or "last", if its line says so


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(4 * MOST_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if (encoding := encoding_of(content)) is None:
        raise InputError(f"{path.name} is not text. Save the weights as CSV, or copy and paste them.")
    return content.decode(encoding, "replace")


def claims_convergence(text: str) -> bool:
    claim = r"\b(converge[ds]|halted|early.stop|stop\w* early)(?! *[=:] *false)"
    return bool(re.search(rf"(?i)(?<!not )(?<!'t )(?<!no )(?<!without ){claim}", text))


def read_numbers(text: str, size: int) -> list[Numbers]:
    """`size` is how many weights the model has, with its bias. It settles what a comma means."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(_TOO_LONG)
    text = _WRAPPING.sub("", re.sub(r"\r\n?", "\n", text).translate(_SIGNS))
    if re.search(r"\[[^\[\]]*\.\.\.[^\[\]]*\]|\],?\s+\.\.\.,?\s+\[", text):
        raise InputError("Some weights were printed as “...”. Print every one, or only the first rows.")
    text = _INDEX.sub(lambda found: found[1] or found[2] or found[3], _with_decimal_points(text, size))
    text = _EQUATION.sub(_as_weights, text)
    text = re.sub(r"\[[^\[\]]*\]", lambda found: " ".join(found[0].split()), text)  # a long vector is wrapped
    found: list[Numbers] = []
    above: list[str] = []  # the words of the last line with no numbers
    header, power, moment = list[str](), 0, ""
    for at, line in enumerate(text.lower().split("\n")):
        if factor := _COMMON_FACTOR.match(line):
            power = int(factor[1])
            continue
        runs, words = _runs(line, at, power), _words(line)
        said = "first" if _says(_FIRST, words) else "last" if _says(_LAST, words) else ""
        if not runs:
            if words:
                above, power, moment = words, 0, said if said == "last" or _kind(words) is not Kind.UNNAMED else ""
                cells = re.split(r"\s*[,;\t|]\s*|\s\s+", line.strip("# |"))
                cells = cells if len(cells) > 1 else line.strip("# |").split()
                if any(_kind([cell]) in _IN_TABLES for cell in cells) and line[-1] not in "=:":
                    header = cells
            continue
        if cells_named := _under(header, line, runs):
            runs, moment = cells_named, ""
        elif not any(each.kind is not Kind.UNNAMED for each in runs):
            for each in runs if not (words or any(run.words for run in runs)) else ():
                each.words, each.kind, each.is_first = above, _kind(above), not found or found[-1].words is not above
        else:
            above, power = runs[-1].words if "[" in line else [], 0
            moment = said or ("" if any(each.kind is Kind.COUNTER for each in runs) else moment)
        for each in runs:
            each.moment = moment
        found += runs
    return found


def _as_weights(equation: re.Match[str]) -> str:
    weights, biases = list[str](), list[str]()
    for sign, value, x in re.findall(_TERM, equation[1]):
        is_negative = ("-" in sign) != ("-" in value[0])
        (weights if x else biases).append("-" * is_negative + value.lstrip("+-"))
    return f"final w = [{' '.join(weights)}] b = {' '.join(biases)}" if weights else equation[0]


def _words(line: str) -> list[str]:
    """Without their numbers: "theta_0" gives "theta"."""
    return re.findall(r"[^\W\d_]+", re.sub(rf"(?i)(?<![\w]){_NUMBER}", " ", line))


def _says(pattern: str, words: list[str]) -> bool:
    return any(re.fullmatch(pattern, word) for word in words)


def _kind(words: list[str]) -> Kind:
    """The last word that says anything decides, except that "weights of the output" are weights."""
    words = _words(" ".join(words))
    kinds = [kind for word in words for kind, pattern in _KINDS.items() if re.fullmatch(pattern, word)]
    is_own = not _says(_NOT_THEIRS, words) or (_says("descent|ascent", words) and not _says("norm", words))
    if kinds and not is_own:
        return Kind.OTHER
    if kinds[-2:] in ([Kind.WEIGHT, Kind.BIAS], [Kind.BIAS, Kind.WEIGHT]):  # "weights and bias"
        return Kind.WEIGHT
    if Kind.WEIGHT in kinds[:-1] and _says("output|input|hidden|after", words[-3:]) and kinds[-1] is not Kind.LOSS:
        return Kind.WEIGHT
    if kinds[-2:] == [Kind.LOSS, Kind.COUNTER] and _says("per|each|by", words):
        return Kind.LOSS
    return kinds[-1] if kinds else Kind.UNNAMED if is_own else Kind.OTHER


def _runs(line: str, at: int, power: int) -> list[Numbers]:
    runs: list[Numbers] = []
    words: list[str] = []
    is_open = False  # whether the next number joins the last run
    for token in _TOKEN.finditer(line):
        if not token["number"]:
            if token["word"] and not words and runs and _counts(runs[-1], token["word"]):  # "after 3 epochs"
                runs[-1].kind = _kind([token["word"]])
            elif token["word"]:
                words.append(token["word"])
            is_open = False
            continue
        if not is_open or runs[-1].kind is Kind.COUNTER:
            last = runs[-1] if runs and not words else None
            # The weights in "epoch 3: [0.5 1.2]" have no name of their own, and those in "loss at epoch 3: 0.2" have.
            own = last.words[:-1] if last and last.kind is Kind.COUNTER else last.words if last else words
            kind = _kind(own) if not (last and _kind(own) is Kind.COUNTER) else Kind.UNNAMED
            is_whole = re.fullmatch(r"\d+", token["number"])
            kind = kind if kind is not Kind.COUNTER or is_whole else _kind(own[:-1]) if len(own) > 1 else Kind.UNNAMED
            runs.append(Numbers(own, at, not last or last.kind is Kind.COUNTER, [], kind))
        runs[-1].values.append(Decimal(token["number"]).scaleb(power))
        words, is_open = [], True
    return runs


def _counts(run: Numbers, word: str) -> bool:
    is_bare = run.kind is Kind.UNNAMED or run.words[-1:] in (["after"], ["in"], ["with"], ["for"], ["made"])
    is_plural = len(run.values) == 1 and word.endswith(("s", "ied"))
    return is_bare and is_plural and run.values[0] % 1 == 0 and _kind([word]) in (Kind.COUNTER, Kind.LOSS, Kind.OTHER)


def _under(header: list[str], line: str, runs: list[Numbers]) -> list[Numbers]:
    """The cells of a table's line, each named by its column, if there are as many. pandas leaves the first unnamed."""
    cells = re.findall(r"[\[(][^][()]*[\])]|[^\s,;|:]+", line)
    if len(cells) - len(header) not in (0, 1) or len(header) < 2 or not re.match(r"[\W\d]", line) or "=" in line:
        return []
    names, found = ["step", *header][-len(cells) :], []
    kinds = [_kind([name]) for name in names]
    if Kind.BIAS in kinds and Kind.WEIGHT not in kinds:  # each weight is under its feature's name
        kinds = [Kind.WEIGHT if kind in (Kind.OTHER, Kind.UNNAMED) else kind for kind in kinds]
    for name, kind, cell in zip(names, kinds, cells, strict=True):
        values = [value for run in _runs(cell, 0, 0) for value in run.values]
        found += [Numbers([name], runs[0].line, True, values, kind)] if values else []
    return found


def _with_decimal_points(text: str, size: int) -> str:
    """A comma between digits is a decimal mark if something else parts the numbers, and there is no point."""
    if re.search(r"\d\.|\.\d|\d,\d+,\d", text):
        return text
    lines = [line for line in text.splitlines() if re.search(r"\d,\d", line)]
    parted = all(re.search(r"\d,?[ \t;|]+[-+]?\d|= ?-?\d+,\d", line) for line in lines)
    too_wide = any(len(re.findall(r"(?<![\w])\d+", line)) > size + 1 for line in lines)
    bracketed = any(re.search(r"[\[(]-?\d+,-?\d+[\])]", line) for line in lines)
    return re.sub(r"(?<=\d),(?=\d)", ".", text) if (parted or too_wide) and not bracketed else text
