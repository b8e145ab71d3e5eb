"""The argument parser of each command. `main` finds these functions by the command's name."""

import argparse
from contextlib import suppress
from functools import partial
from typing import Any

from perceptron_gui.core.data.encoding import FILLS
from perceptron_gui.core.experiments.design import OPTIONS
from perceptron_gui.core.experiments.results import MEASURES
from perceptron_gui.core.settings import DEFAULTS, SPECS, flag, parse
from perceptron_gui.core.support import SettingError, quoted
from perceptron_gui.experiments.trials import KINDS as GENERATED
from perceptron_gui.figures.picture import DPI, INCHES, KINDS, SECONDS
from perceptron_gui.session.race import Race

_TABLES = "delimited text, a workbook, an ARFF, IDX, LIBSVM, MATLAB, NumPy or Orange file, or a folder of pictures"
_METAVARS = {str: "TEXT", list: "N,N", int: "N", float: "X", tuple: "zeros|random|B,W1,W2"}


def inspect() -> argparse.ArgumentParser:
    parser = _parser("inspect", "Say how a table is read.")
    _add_format_options(parser)
    data = _add_data_options(parser)
    _add(data, "--model", "read the target as this model needs it", choices=SPECS["model"].choices)
    return parser


def train() -> argparse.ArgumentParser:
    status = "Exit status: 0 done, 1 bad input or a failed output, 2 bad usage, 3 diverged."
    parser = _parser("train", f"Train on a table, or replay a project to its saved moment. {status}")
    _add_format_options(parser, "a table, as for inspect, or a .perceptron project, which takes only outputs")
    _add_data_options(parser)
    settings = _add_settings(parser)
    outputs = parser.add_argument_group("outputs")
    help = "start from saved weights, with their model and degree, or from the matrices of a .mat or .npz"
    _add(settings, "--from-weights FILE", help)
    _add_threshold(outputs, "0.5 or 0")
    help = "train a run for each of 2 to 8 values of one setting; use semicolons between values that hold commas"
    _add(settings, "--race NAME=A,B", help, type=_race)
    _add(outputs, "-o --output FILE", "write the weights as .json, .csv, .npz or .py")
    _add(outputs, "--plot FILE", "write a figure (.png, .svg, .pdf), an animation (.gif) or a web page (.html)")
    _add(outputs, "--worksheet FILE", "write an exercise and its key as .pdf, .tex or .md")
    help = "what it shows; default: both (data and error), or for a race all its plots"
    _add(outputs, "--plot-of", help, choices=KINDS)
    _add(outputs, "--plot-size WxH", "in inches, such as 6x4", type=_size)
    _add(outputs, "--dpi N", "default: 150, or 80 for an animation", type=partial(_number_in_range, *DPI))
    help = "an animation's length; default: 8"
    _add(outputs, "--seconds X", help, type=partial(_number_in_range, *SECONDS), default=8)
    _add(outputs, "--latex", "add the equation as LaTeX", action="store_true")
    _add(outputs, "--history FILE.csv", "write a table of the updates")
    _add(outputs, "--diagnose", "add separability, margins, the optimum and the stable rate", action="store_true")
    return parser


def experiment() -> argparse.ArgumentParser:
    parser = _parser("experiment", "Train many times: repeats, cross-validation, sweeps and learning curves.")
    parser.usage = "%(prog)s {FILE | --generate KIND} [options]"
    _add_format_options(parser, "a table, as for inspect", "?")
    _add_data_options(parser)
    _add_settings(parser)
    group = parser.add_argument_group("experiment")
    _add(group, "--generate KIND", f"draw new data for each repeat: {', '.join(GENERATED)}")
    for name, spec in OPTIONS.items():
        group.add_argument(flag(name), metavar="N" if spec.kind is int else "X", help=spec.help)
    help = "a setting, rows, flip, gap or noise; may be given twice. Write layers as in hidden=4,8,4x3, "
    help += "and put ; between values that hold commas"
    _add(group, "--vary NAME=A,B", help, action="append")
    help = "for sine, noisy-line or noisy-curve: add the squared bias and the variance; --plot then draws the fits"
    _add(group, "--bias-variance", help, action="store_true")
    outputs = parser.add_argument_group("outputs")
    _add(outputs, "-o --output RUNS.csv", "write a row for each run")
    _add(outputs, "--plot FILE", "write the histogram or the curves (.png, .svg, .pdf)")
    _add(outputs, "--plot-of", "what it shows; default: test_error, if there is one", choices=MEASURES)
    return parser


def check() -> argparse.ArgumentParser:
    details = "Here the defaults are --order file and --no-scale. The exit status is 0 either way."
    parser = _parser("check", f"Compare your own weights with ours, and say why they differ. {details}", "FILE MINE")
    _add_format_options(parser)
    parser.add_argument("mine", metavar="MINE", help="your weights: a row for each update, visit or epoch, or the last")
    _add_data_options(parser)
    _add_settings(parser)
    return parser


def predict() -> argparse.ArgumentParser:
    parser = _parser("predict", "Write a table's rows as CSV, with a prediction for each.", "WEIGHTS.json FILE")
    parser.add_argument("weights", metavar="WEIGHTS.json", help="from train -o, or exported from the window")
    _add_format_options(parser, is_trained_on=False)
    _add(parser, "-o --output OUT.csv", "default: standard output")
    _add(parser, "--probabilities", "add a column for each class; logistic only", action="store_true")
    _add_threshold(parser, "the one saved with the weights")
    return parser


def _add(group: "argparse._ActionsContainer", usage: str, help: str, **options: Any) -> None:
    """Add an option. `usage` is its flags and then any name for its value, as in "-o --output FILE"."""
    flags = usage.split()
    if not flags[-1].startswith("-"):
        options["metavar"] = flags.pop()
    group.add_argument(*flags, help=help, **options)


def _add_settings(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    settings = parser.add_argument_group("settings")
    for name, spec in SPECS.items():
        default = getattr(DEFAULTS, name)
        help = spec.help + (f" Default: {default}." if default is not None else "")
        if spec.kind is bool:
            settings.add_argument(flag(name), action=argparse.BooleanOptionalAction, help=help)
        else:
            metavar = "|".join(spec.choices) or _METAVARS[spec.kind]
            settings.add_argument(flag(name), type=partial(_setting, name), metavar=metavar, help=help)
    return settings


def _add_threshold(group: "argparse._ActionsContainer", default: str) -> None:
    meaning = "predict the second of two classes above this probability (logistic) or score (other models)"
    _add(group, "--threshold X", f"{meaning}; default: {default}", type=float)


def _parser(command: str, description: str, files: str = "FILE") -> argparse.ArgumentParser:
    usage = f"%(prog)s {files} [options]"
    # Flags cannot be abbreviated: a new flag could make an abbreviation ambiguous, and break someone's script.
    parser = argparse.ArgumentParser(f"perceptron-gui {command}", usage, description, allow_abbrev=False)
    _add(parser, "--json", "print one JSON object", action="store_true")
    return parser


def _add_format_options(
    parser: argparse.ArgumentParser, file: str = _TABLES, nargs: str | None = None, *, is_trained_on: bool = True
) -> None:
    parser.add_argument("file", nargs=nargs, metavar="FILE", help=file)
    group = parser.add_argument_group("format (detected unless given)")
    _add(group, "--delimiter CHAR", "one character, tab or spaces")
    _add(group, "--decimal MARK", "a point or a comma", choices=(".", ","))
    _add(group, "--encoding NAME", "such as utf-8, cp1252 or gbk")
    _add(group, "--header", "whether a row names the columns", action=argparse.BooleanOptionalAction)
    _add(group, "--skip-rows N", "lines above the table", type=int)
    _add(group, "--sheet NAME", "of a workbook; a table in a zip; in a MATLAB or NumPy file, which X")
    if is_trained_on:
        _add(group, "--labels FILE", "take the target from this file; IDX images find their own")
        _add(group, "--image-shape HxW|none", "the features are a picture's pixels, row by row")
    _add(group, "--drop-invalid", "treat a word in a column of numbers as missing", action="store_true")
    _add(group, "--na A,B", "besides a blank, only these mean missing; '' for none")
    _add(group, "--date-format F", "such as %%d/%%m/%%Y, where day and month could be either way round")


def _add_data_options(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("data (a column is its name, or its number from 1)")
    _add(group, "--target COL", "default: the likeliest, or else the last")
    _add(group, "--targets COL,COL", "several quantities, with an output for each")
    _add(group, "--features COL,COL", "default: every other column but ids")
    _add(group, "--classes A,B", "keep only these, in this order; of two, the second is positive")
    _add(group, "--positive A", "this class against all the rest")
    _add(group, "--ignore COL,COL", "leave these out of the features")
    _add(group, "--encode", "use text and dates; default: on", action=argparse.BooleanOptionalAction)
    help = "keep apart values that differ only in letter case"
    _add(group, "--match-case", help, action=argparse.BooleanOptionalAction)
    _add(group, "--categorical COL,COL", "encode these columns of numbers as text")
    _add(group, "--numeric COL,COL", "use as numbers these, which the file calls categories")
    _add(group, "--missing", "fill a gap, or drop its row; default: median", choices=FILLS)
    help = "keep rows that share this value on one side of every split; default: an id that repeats"
    _add(group, "--groups COL|none", help)
    _add(group, "--test-file FILE", "score on this table")
    _add(group, "--test-sheet NAME", "score on this sheet or array, of the test file or else of FILE")
    return group


def _setting(name: str, text: str) -> object:
    """Parse one setting and check its range."""
    try:
        return parse(name, text, "it")
    except SettingError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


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
