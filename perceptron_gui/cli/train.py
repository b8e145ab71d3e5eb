"""`perceptron-gui train`: train on a table or replay a project, and write the outputs that were asked for."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from perceptron_gui.api.results import Result
from perceptron_gui.api.starting import started
from perceptron_gui.cli import options, race
from perceptron_gui.cli.common import Attempts, check_outputs, is_web_page, training_data_of
from perceptron_gui.cli.report import print_report
from perceptron_gui.cli.streams import printing, warn
from perceptron_gui.core.diagnosis.findings import diagnose
from perceptron_gui.core.models.threshold import checked
from perceptron_gui.core.settings import SPECS, flag, requested
from perceptron_gui.core.support import InputError, SettingError
from perceptron_gui.core.timeline import history
from perceptron_gui.core.timeline.run import Run, Stretch, since_edit
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.figures.picture import Page, picture_of
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.project import SUFFIX, load_project
from perceptron_gui.files.weights import writers
from perceptron_gui.lessons.rehearsal import saved_run
from perceptron_gui.lessons.worksheet import key_of, save_worksheet
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.restoring import replay_miss, restore
from perceptron_gui.session.saved import Saved

# The only arguments that go with a project, besides --threshold.
_OUTPUTS = {"json", "output", "worksheet", "latex", "history", "diagnose"}
_OUTPUTS |= {"plot", "plot_of", "plot_size", "dpi", "seconds"}


def run(arguments: Namespace) -> int:
    is_project = Path(arguments.file).suffix.lower() == SUFFIX
    if is_project:
        _refuse_options(arguments)
    saved = load_project(Path(arguments.file)) if is_project else None
    is_race = bool(arguments.race or (saved and saved.project.race))
    kind = arguments.plot_of or ("race" if is_race else "both")
    page = Page(kind, arguments.plot_size, arguments.dpi and round(arguments.dpi), arguments.seconds)
    _check_outputs(arguments, page)
    if saved and saved.project.slides and is_web_page(arguments.plot) and not len(saved.project.data):
        (attempt := Attempts()).write_page(saved, arguments.plot, None)
        return int(attempt.failed)
    if is_race:
        return race.run(arguments, page, saved)
    timeline = None
    if saved and saved.run:
        timeline = restore(saved.project.data, saved.project.resolved, saved.run)
        problem = timeline.problem
        warn([note for note in (saved.warning, replay_miss(timeline)) if note])
    else:
        problem = _project_problem(saved, arguments.file) if saved else _table_problem(arguments)
    threshold = checked(arguments.threshold, problem.settings, len(problem.data.names))
    if saved and threshold is None:
        threshold = saved.project.threshold
    if arguments.plot and not timeline:
        page.check_suits(problem.data, problem.settings)
    may_overfit = problem.network and problem.test  # which shows in the curve
    if not timeline and (arguments.plot or arguments.worksheet or may_overfit):
        timeline = Run(problem)
        timeline.finish()
    if timeline:
        stretches, state = timeline.stretches, timeline.state
    else:
        start = first_state(problem)
        state = Trainer(problem, start).finish(start)
        stretches = [Stretch(problem, start, state)]

    # The quick outputs come first, so that they are out even if a slow one is interrupted.
    attempt, found = Attempts(), None
    if arguments.output and state.outcome != "diverged":
        with attempt.to("write the weights"):
            Result(problem, state, None, threshold, brief=True).save(arguments.output)
    if arguments.diagnose:
        with attempt.to("diagnose the run"):
            found = diagnose(problem)
    with attempt.to("print the result"), printing():
        samples = since_edit(stretches, timeline.curve.samples) if timeline else None
        print_report(arguments, problem, state, Result(problem, state, None, threshold), found, samples)
    if arguments.history:
        with attempt.to("write the table of updates"):
            write_csv(arguments.history, history.table(stretches, state.updates))
    if arguments.worksheet and timeline:
        with attempt.to("write the worksheet"):
            warn([save_worksheet(Framer(timeline).frame(), arguments.worksheet)])
    if is_web_page(arguments.plot) and timeline:
        attempt.write_page(saved or saved_run(timeline), arguments.plot, threshold)
    elif arguments.plot and timeline:
        with attempt.to("draw the figure"):
            from perceptron_gui.figures.saving import save_figure

            save_figure(picture_of(timeline, found, saved, threshold, page.kind), page, arguments.plot)
    if attempt.failed:
        return 1
    return 3 if state.outcome == "diverged" else 0


def _refuse_options(arguments: Namespace) -> None:
    parser = options.train()
    for name, value in vars(arguments).items():
        if name not in {"file", "threshold", *_OUTPUTS} and value is not parser.get_default(name):
            given = flag(f"no_{name}" if value is False else name)
            raise SettingError(f"{given} cannot be used with a project, which has its own data and settings.")


def _check_outputs(arguments: Namespace, page: Page) -> None:
    key = arguments.worksheet and str(key_of(arguments.worksheet))
    others = [arguments.plot, arguments.history, arguments.worksheet, key]
    check_outputs([arguments.file, arguments.test_file, arguments.labels], [arguments.output, *others])
    # -o may name the weights that the run starts from: that is how a run is carried on in place.
    check_outputs([arguments.from_weights], others)
    if arguments.output:
        writers.check_suffix(arguments.output)
    if arguments.plot and not is_web_page(arguments.plot):
        page.check(arguments.plot)


def _project_problem(saved: Saved, name: str) -> Problem:
    try:
        return Problem(saved.project.data, saved.project.resolved)
    except InputError as error:  # even if a setting is at fault, the usage is not
        raise InputError(f"{name} cannot be trained. {error}") from error


def _table_problem(arguments: Namespace) -> Problem:
    """Read the data and the settings. A flag overrides a setting that came with --from-weights."""
    given = {name: getattr(arguments, name) for name in SPECS if getattr(arguments, name) is not None}
    read = partial(training_data_of, arguments)
    data, given, arguments.threshold, notes = started(arguments.from_weights, given, arguments.threshold, read)
    warn(notes)
    return Problem(data, requested(given, data))
