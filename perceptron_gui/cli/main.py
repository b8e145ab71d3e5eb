"""The `perceptron-gui` command."""

import argparse
import gc
import io
import os
import re
import sys
from contextlib import redirect_stdout
from importlib import import_module

from perceptron_gui.cli.streams import printing, use_utf8, warn
from perceptron_gui.core.support import InputError, SettingError
from perceptron_gui.version import __version__

_COMMANDS = ("inspect", "train", "predict", "check", "experiment")


def main(arguments: list[str] | None = None) -> int:
    """Run a command or open the window, and return the exit status."""
    arguments = _attach_negative_values(sys.argv[1:] if arguments is None else arguments)
    use_utf8()
    try:
        if not arguments or arguments[0] not in _COMMANDS:
            return _open_window(arguments)
        command = arguments[0]
        parsed = _parse(getattr(import_module("perceptron_gui.cli.options"), command)(), arguments[1:])
        # The command is imported only now, so that --help and bad usage do not wait for pandas.
        return int(import_module(f"perceptron_gui.cli.{command}").run(parsed))
    except InputError as error:
        warn([str(error)])
        return 2 if isinstance(error, SettingError) else 1
    except MemoryError:
        warn(["There is not enough memory for this data."])
        return 1
    except KeyboardInterrupt:
        return 130


def _parse(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    shown = io.StringIO()  # what --help or --version prints; argparse would hide a failure to write it
    try:
        with redirect_stdout(shown):
            return parser.parse_args(arguments)
    finally:
        if shown.getvalue():
            with printing():
                print(shown.getvalue(), end="")


def _open_window(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="perceptron-gui",
        usage="%(prog)s [FILE]\n       %(prog)s {inspect,train,predict,check,experiment} ...",
        description="Watch a model learn. With no command, this opens the window.",
        epilog="inspect says how a table is read, train trains with no display, and predict applies saved weights. "
        "check compares your own weights with ours, and experiment trains many times. "
        "Each has its own --help.",
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="a table or a project to open")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    file = _parse(parser, arguments).file
    # Without a display Qt aborts, with a misleading message about a missing library.
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("There is no display to open the window on. `perceptron-gui train FILE` needs none.")
    gc.disable()  # the window collects on a timer, and scanning the libraries as they load would only delay it
    from perceptron_gui.gui.loading import load_qt

    load_qt()
    from perceptron_gui.gui.app import run

    return run(file)


def _attach_negative_values(arguments: list[str]) -> list[str]:
    """Turn `--init -1,2` into `--init=-1,2`, or argparse would take the value for another option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[a-z][\w-]*", joined[-1]) and re.match(r"-[\d.]", argument):
            joined[-1] += "=" + argument
        else:
            joined.append(argument)
    return joined
