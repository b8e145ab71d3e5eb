"""`perceptron-gui check`: compare the user's own weights with ours, and say why they differ."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.cli.common import data_of, print_json
from perceptron_gui.cli.streams import printing
from perceptron_gui.core.settings import SPECS, flag
from perceptron_gui.homework.checking import check_work, homework_settings
from perceptron_gui.homework.pasted import read_text
from perceptron_gui.homework.report import Report


def run(arguments: Namespace) -> int:
    text = read_text(Path(arguments.mine))
    data = data_of(arguments)[1]
    report = check_work(data, homework_settings({name: getattr(arguments, name) for name in SPECS}, data), text)
    with printing():
        if arguments.json:
            content = {name: getattr(report, name) for name in ("verdict", "agrees", "first_difference")}
            content["causes"] = [{"name": cause.name, "text": cause.text} for cause in report.causes]
            content["explanations"] = [[cause.name for cause in causes] for causes in report.explanations]
            print_json(content | {"message": report.message})
        else:
            _print_report(report)
    return 0


def _print_report(report: Report) -> None:
    print(report)
    if working := report.comparison.working:
        lines = [f"{line.rule} = {line.numbers} = {line.result}" for line in working.working]
        print("\n".join(f"  {line}" for line in [*working.story, *lines, working.note] if line))
    if report.switch:
        print(f"Our run gives your rows with {' '.join(_as_option(*each) for each in report.switch.items())}.")


def _as_option(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return flag(name if value else f"no_{name}")
    return flag(name) + ("=" if name == "init" else " ") + ",".join(map(str, np.ravel(value)))
