"""The argument parser of each command. `main` finds these functions by the command's name."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from perceptron_gui.core.data.encoding import FILLS
from perceptron_gui.core.experiments.design import OPTIONS
from perceptron_gui.core.experiments.results import MEASURES
from perceptron_gui.core.settings import DEFAULTS, SPECS, flag, parse
from perceptron_gui.core.support.errors import SettingError
from perceptron_gui.core.support.text import quoted
from perceptron_gui.experiments.trials import KINDS as GENERATED
from perceptron_gui.figures.picture import DPI, INCHES, KINDS, SECONDS
from perceptron_gui.session.race import Race

_TABLES = "delimited text, a workbook, an ARFF, IDX, LIBSVM, MATLAB, NumPy or Orange file, or a folder of pictures"


def inspect() -> argparse.ArgumentParser:
    parser = _parser("inspect", "Say how a table is read.")
    _add_format_options(parser)
    _add_data_options(parser).add_argument(
        "--model", choices=SPECS["model"].choices, help="read the target as this model needs it"
    )
    return parser


def train() -> argparse.ArgumentParser:
    parser = _parser(
        "train",
        "Train on a table, or replay a project to its saved moment. "
        "Exit status: 0 done, 1 bad input or a failed output, 2 bad usage, 3 diverged.",
    )
    _add_format_options(parser, "a table, as for inspect, or a .perceptron project, which takes only outputs")
    _add_data_options(parser)
    settings = _add_settings(parser)
    outputs = parser.add_argument_group("outputs")
    settings.add_argument(
        "--from-weights",
        metavar="FILE",
        help="start from saved weights, with their model and degree, or from the matrices of a .mat or .npz",
    )
    _add_threshold(outputs, "0.5 or 0")
    settings.add_argument(
        "--race",
        type=_race,
        metavar="NAME=A,B",
        help="train a run for each of 2 to 8 values of one setting; use semicolons between values that hold commas",
    )
    outputs.add_argument("-o", "--output", metavar="FILE", help="write the weights as .json, .csv, .npz or .py")
    outputs.add_argument(
        "--plot", metavar="FILE", help="write a figure (.png, .svg, .pdf), an animation (.gif) or a web page (.html)"
    )
    outputs.add_argument("--worksheet", metavar="FILE", help="write an exercise and its key as .pdf, .tex or .md")
    outputs.add_argument(
        "--plot-of", choices=KINDS, help="what it shows; default: both (data and error), or for a race all its plots"
    )
    outputs.add_argument("--plot-size", type=_size, metavar="WxH", help="in inches, such as 6x4")
    outputs.add_argument(
        "--dpi", type=partial(_number_in_range, *DPI), metavar="N", help="default: 150, or 80 for an animation"
    )
    outputs.add_argument(
        "--seconds",
        type=partial(_number_in_range, *SECONDS),
        default=8,
        metavar="X",
        help="an animation's length; default: 8",
    )
    outputs.add_argument("--latex", action="store_true", help="add the equation as LaTeX")
    outputs.add_argument("--history", metavar="FILE.csv", help="write a table of the updates")
    outputs.add_argument(
        "--diagnose", action="store_true", help="add separability, margins, the optimum and the stable rate"
    )
    return parser


def experiment() -> argparse.ArgumentParser:
    parser = _parser("experiment", "Train many times: repeats, cross-validation, sweeps and learning curves.")
    parser.usage = "%(prog)s {FILE | --generate KIND} [options]"
    _add_format_options(parser, "a table, as for inspect", "?")
    _add_data_options(parser)
    _add_settings(parser)
    group = parser.add_argument_group("experiment")
    group.add_argument("--generate", metavar="KIND", help=f"draw new data for each repeat: {', '.join(GENERATED)}")
    for name, spec in OPTIONS.items():
        group.add_argument(flag(name), metavar="N" if spec.kind is int else "X", help=spec.help)
    group.add_argument(
        "--vary",
        action="append",
        metavar="NAME=A,B",
        help="a setting, rows, flip, gap or noise; may be given twice. Write layers as in hidden=4,8,4x3, "
        "and put ; between values that hold commas",
    )
    group.add_argument(
        "--bias-variance",
        action="store_true",
        help="for sine, noisy-line or noisy-curve: add the squared bias and the variance; --plot then draws the fits",
    )
    outputs = parser.add_argument_group("outputs")
    outputs.add_argument("-o", "--output", metavar="RUNS.csv", help="write a row for each run")
    outputs.add_argument("--plot", metavar="FILE", help="write the histogram or the curves (.png, .svg, .pdf)")
    outputs.add_argument("--plot-of", choices=MEASURES, help="what it shows; default: test_error, if there is one")
    return parser


def check() -> argparse.ArgumentParser:
    parser = _parser(
        "check",
        "Compare your own weights with ours, and say why they differ. "
        "Here the defaults are --order file and --no-scale. The exit status is 0 either way.",
    )
    parser.usage = "%(prog)s FILE MINE [options]"
    _add_format_options(parser)
    parser.add_argument("mine", metavar="MINE", help="your weights: a row for each update, visit or epoch, or the last")
    _add_data_options(parser)
    _add_settings(parser)
    return parser


def predict() -> argparse.ArgumentParser:
    parser = _parser("predict", "Write a table's rows as CSV, with a prediction for each.")
    parser.add_argument("weights", metavar="WEIGHTS.json", help="from train -o, or exported from the window")
    _add_format_options(parser, is_trained_on=False)
    parser.add_argument("-o", "--output", metavar="OUT.csv", help="default: standard output")
    parser.add_argument("--probabilities", action="store_true", help="add a column for each class; logistic only")
    _add_threshold(parser, "the one saved with the weights")
    return parser


def _add_settings(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    settings = parser.add_argument_group("settings")
    for name, spec in SPECS.items():
        default = getattr(DEFAULTS, name)
        help = spec.help + (f" Default: {default}." if default is not None else "")
        if spec.kind is bool:
            settings.add_argument(flag(name), action=argparse.BooleanOptionalAction, help=help)
        else:
            metavar = (
                "|".join(spec.choices)
                or {str: "TEXT", list: "N,N", int: "N", float: "X", tuple: "zeros|random|B,W1,W2"}[spec.kind]
            )
            settings.add_argument(flag(name), type=_setting_type(name), metavar=metavar, help=help)
    return settings


def _add_threshold(group: "argparse._ActionsContainer", default: str) -> None:
    meaning = "predict the second of two classes above this probability (logistic) or score (other models)"
    group.add_argument("--threshold", type=float, metavar="X", help=f"{meaning}; default: {default}")


def _parser(command: str, description: str) -> argparse.ArgumentParser:
    files = "WEIGHTS.json FILE" if command == "predict" else "FILE"
    # Flags cannot be abbreviated: a new flag could make an abbreviation ambiguous, and break someone's script.
    parser = argparse.ArgumentParser(
        f"perceptron-gui {command}", f"%(prog)s {files} [options]", description, allow_abbrev=False
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def _add_format_options(
    parser: argparse.ArgumentParser, file: str = _TABLES, nargs: str | None = None, *, is_trained_on: bool = True
) -> None:
    parser.add_argument("file", nargs=nargs, metavar="FILE", help=file)
    group = parser.add_argument_group("format (detected unless given)")
    group.add_argument("--delimiter", metavar="CHAR", help="one character, tab or spaces")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8, cp1252 or gbk")
    group.add_argument("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    group.add_argument("--skip-rows", type=int, metavar="N", help="lines above the table")
    group.add_argument(
        "--sheet", metavar="NAME", help="of a workbook; a table in a zip; in a MATLAB or NumPy file, which X"
    )
    if is_trained_on:
        group.add_argument("--labels", metavar="FILE", help="take the target from this file; IDX images find their own")
        group.add_argument("--image-shape", metavar="HxW|none", help="the features are a picture's pixels, row by row")
    group.add_argument("--drop-invalid", action="store_true", help="treat a word in a column of numbers as missing")
    group.add_argument("--na", metavar="A,B", help="besides a blank, only these mean missing; '' for none")
    group.add_argument(
        "--date-format", metavar="F", help="such as %%d/%%m/%%Y, where day and month could be either way round"
    )


def _add_data_options(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("data (a column is its name, or its number from 1)")
    group.add_argument("--target", metavar="COL", help="default: the likeliest, or else the last")
    group.add_argument("--targets", metavar="COL,COL", help="several quantities, with an output for each")
    group.add_argument("--features", metavar="COL,COL", help="default: every other column but ids")
    group.add_argument(
        "--classes", metavar="A,B", help="keep only these, in this order; of two, the second is positive"
    )
    group.add_argument("--positive", metavar="A", help="this class against all the rest")
    group.add_argument("--ignore", metavar="COL,COL", help="leave these out of the features")
    group.add_argument("--encode", action=argparse.BooleanOptionalAction, help="use text and dates; default: on")
    group.add_argument(
        "--match-case", action=argparse.BooleanOptionalAction, help="keep apart values that differ only in letter case"
    )
    group.add_argument("--categorical", metavar="COL,COL", help="encode these columns of numbers as text")
    group.add_argument("--numeric", metavar="COL,COL", help="use as numbers these, which the file calls categories")
    group.add_argument("--missing", choices=FILLS, help="fill a gap, or drop its row; default: median")
    group.add_argument(
        "--groups",
        metavar="COL|none",
        help="keep rows that share this value on one side of every split; default: an id that repeats",
    )
    group.add_argument("--test-file", metavar="FILE", help="score on this table")
    group.add_argument(
        "--test-sheet", metavar="NAME", help="score on this sheet or array, of the test file or else of FILE"
    )
    return group


def _setting_type(name: str) -> Callable[[str], object]:
    """An argparse `type` that parses one setting and checks its range."""

    def convert(text: str) -> object:
        try:
            return parse(name, text, "it")
        except SettingError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _race(text: str) -> Race:
    setting, equals, values = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"it must be a setting and its values, as in lr=0.1,1, not {quoted(text)}")
    try:
        return Race.of(setting, values)
    except SettingError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _number_in_range(low: float, high: float, text: str) -> float:
    with suppress(ValueError):
        if low <= float(text) <= high:
            return float(text)
    raise argparse.ArgumentTypeError(f"it must be a number from {low} to {high}, not {quoted(text)}")


def _size(text: str) -> tuple[float, float]:
    width, _, height = text.lower().replace("×", "x").partition("x")
    return _number_in_range(*INCHES, width), _number_in_range(*INCHES, height)
