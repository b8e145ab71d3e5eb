"""`perceptron-gui train --race`, and a project that holds a race: every contender's result, and their figure."""

from argparse import Namespace
from typing import Any

from perceptron_gui.cli.common import Attempts, as_read, is_web_page, print_json, training_data_of
from perceptron_gui.cli.report import report_of
from perceptron_gui.cli.streams import printing
from perceptron_gui.core.settings import SPECS, flag
from perceptron_gui.core.support import InputError, SettingError
from perceptron_gui.figures.picture import NOT_OF_RACES, RACE_KINDS, Page, picture_of_race
from perceptron_gui.session.project import Project, first_axes
from perceptron_gui.session.race import contenders, requested_race, with_threshold
from perceptron_gui.session.racetrack import FINISH, RaceFrame, Racetrack, Standing
from perceptron_gui.session.saved import Saved
from perceptron_gui.views.race import summary, table

_FOR_ONE_RUN = ("output", "history", "worksheet", "latex", "diagnose", "from_weights")


def run(arguments: Namespace, page: Page, saved: Saved | None) -> int:
    for name in _FOR_ONE_RUN:
        if getattr(arguments, name) is not None and getattr(arguments, name) is not False:
            raise SettingError(f"{flag(name)} is for one run, so it cannot be used with a race.")
    if arguments.plot and page.kind not in RACE_KINDS:
        raise SettingError(NOT_OF_RACES)
    if saved and saved.project.race:
        data, race = saved.project.data, saved.project.race
        found = contenders(data, saved.project.settings, race, saved.project.threshold_in_effect)
    else:
        race = arguments.race
        # In a race of models, the first says whether the target is read as classes.
        data = training_data_of(arguments, race.values[0] if race.setting == "model" else arguments.model)
        shared, found = requested_race(data, {name: getattr(arguments, name) for name in SPECS}, race)
        saved = Saved(Project(data, shared, first_axes(data), race=race))
    track = Racetrack(race, with_threshold(found, arguments.threshold, "--threshold"))
    track.go_to(saved.race_moment or FINISH)
    frame = track.frame()
    if frame.start is None:
        raise InputError(summary(frame))

    attempt = Attempts()
    with attempt.to("print the result"), printing():
        if arguments.json:
            content = {"race": frame.race.setting, "message": summary(frame), **as_read(data)}
            print_json(content | {"results": [_result(each) for each in frame.standings]})
        else:
            _print_table(frame)
    if is_web_page(arguments.plot):
        attempt.write_page(saved, arguments.plot, arguments.threshold)
    elif arguments.plot:
        with attempt.to("draw the figure"):
            from perceptron_gui.figures.saving import save_figure

            save_figure(picture_of_race(data, frame, saved), page, arguments.plot)
    if attempt.failed:
        return 1
    return 3 if all(each.outcome in ("diverged", "refused") for each in frame.standings) else 0


def _result(standing: Standing) -> dict[str, Any]:
    contender = standing.contender
    if contender.problem is None or standing.state is None:
        return {"value": contender.value, "outcome": standing.outcome, "message": standing.message}
    report = report_of(contender.problem, standing.state, contender.threshold)
    shared = as_read(contender.problem.data)
    return {"value": contender.value} | {key: value for key, value in report.items() if key not in shared}


def _print_table(frame: RaceFrame) -> None:
    print(summary(frame))
    rows = table(frame)
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for name, *numbers, outcome in rows:
        print(name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), outcome, sep="  ")
    for each in frame.standings:
        if each.outcome in ("diverged", "refused"):
            print(f"{each.contender.name}: {each.message}")
