"""What a file gives before it is a Table: lines of text, or ready columns, and what it declares about them."""

import codecs
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from perceptron_gui.core.data.images import ImageForm
from perceptron_gui.core.support import InputError, Progress, quoted
from perceptron_gui.files.decoding import encoding_of
from perceptron_gui.files.refusal import Refused, check_shape
from perceptron_gui.files.tables.column import Column

_OTHER_FORMATS = {
    "a JSON file": r'\A\s*(\{\s*"|\[\s*[\[{])',
    "an HTML or XML file": r"(?i)\A\s*<(\?xml|!doctype|html|table|svg)",
    "a PDF file": r"\A%PDF-",
}
# The first bytes of other programs' files, each with the way to export a table.
_TO_EXPORT = {
    rb"\$FL[23]|.{40}ASCII SPSS PORT FILE": ("an SPSS file", "In SPSS, choose File > Export > CSV Data."),
    rb"RD[ABX][23]\n|[BX]\n(\0\0\0[\2\3]|[\2\3]\0\0\0)|A\n[23]\n\d{6}\n": (
        "an R file",
        'In R, open it with load() or readRDS(), and run write.csv(data, "data.csv", row.names = FALSE).',
    ),
    rb"<stata_dta>": ("a Stata file", "In Stata, run: export delimited data.csv"),
}
ADVICE = "Open delimited text, a workbook, an ARFF, IDX, LIBSVM, MATLAB, NumPy or Orange file, or a folder of pictures."


@dataclass(frozen=True, kw_only=True)
class Declared:
    """What a file itself says about its columns, each by its index. The user's own choices come first."""

    has_layout: bool = False  # whether the format fixes the delimiter, the decimal mark and the header
    target: int | None = None
    categories: frozenset[int] = frozenset()  # even if their values are numbers
    left_out: Mapping[int, str] = field(default_factory=dict)  # with the reason
    uncalculated: Mapping[int, str] = field(default_factory=dict)  # formulas with no results, and what to tell the user
    is_sparse: bool = False  # a column x1, x2, ... that the file lacks is all zeros
    na: tuple[str, ...] | None = None  # as in Format
    image: ImageForm | None = None  # if the columns x1, x2, ... are pixels
    is_matlab: bool = False
    no_target: str = ""  # what to tell someone who wants to train, if none of the columns can be the target


@dataclass(frozen=True)
class Source:
    """The text of a table, still encoded. `name` is what error messages call it."""

    name: str
    content: bytes
    encoding: str
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    declared: Declared = field(default_factory=Declared)
    delimiter: str | None = None  # if the format fixes it

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding)


@dataclass(frozen=True)
class Parsed:
    """The columns of a format that holds numbers, and so needs no reading as text."""

    columns: list[Column]
    declared: Declared
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def from_text(text: str) -> Source:
    return Source("The pasted text", text.encode(errors="replace"), "utf-8")


def from_bytes(name: str, content: bytes, encoding: str | None, progress: Progress) -> Source:
    for signature, (kind, advice) in _TO_EXPORT.items():
        if re.match(signature, content[:100], re.S):
            raise Refused(f"{name} is {kind}, which cannot be opened. {advice}")
    lines = 0
    for start in range(0, len(content), 1 << 20):  # in pieces, so that other threads get their turn
        progress(0)
        lines += int(np.count_nonzero(np.frombuffer(content, np.uint8)[start : start + (1 << 20)] == ord("\n")))
    # A rough early check, with room for title lines. The rows are counted exactly after parsing.
    check_shape(lines - 1000, 0, name)
    found = encoding or encoding_of(content)
    if found is None:
        raise Refused(f"{name} is not a table: it is an image or some other binary file. {ADVICE}")
    is_guess = not encoding and not found.startswith("utf")
    guess = f"Guessed that {name} is {found} text. If its letters look wrong, give its encoding (--encoding)."
    try:
        codec = codecs.lookup("utf-8" if found == "ascii" else found).name
        source = Source(name, content, codec, notes=(guess,) if is_guess else ())
        source.lines()
    except LookupError:
        raise InputError(f"There is no text encoding called {quoted(found)}.") from None
    return source


def check_format(name: str, head: str) -> None:
    """Refuse text whose beginning shows it to be in another format."""
    for kind, pattern in _OTHER_FORMATS.items():
        if re.search(pattern, head):
            raise Refused(f"{name} is not a table: it looks like {kind}. {ADVICE}")


def wrong_encoding(text: Source) -> InputError:
    return InputError(f"{text.name} is not {text.encoding} text. Give its encoding (--encoding).")
