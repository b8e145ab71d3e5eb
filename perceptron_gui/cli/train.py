"""`perceptron-gui train`: train on a table with no window, and write the outputs that were asked for."""

from argparse import Namespace

from perceptron_gui.api.results import Result
from perceptron_gui.cli.common import data_of, protect, warn
from perceptron_gui.cli.report import print_report
from perceptron_gui.core.diagnosis.findings import Diagnosis, diagnose
from perceptron_gui.core.geometry.boundaries import Plane
from perceptron_gui.core.settings import SPECS, requested
from perceptron_gui.core.support.errors import SettingError
from perceptron_gui.core.timeline import history
from perceptron_gui.core.timeline.run import Run, Stretch
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.figures.picture import Page, Picture
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.weights import stored, writers
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.loaded_weights import starting_from
from perceptron_gui.session.project import first_axes
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.series import CurveView


def run(arguments: Namespace) -> int:
    outputs = [arguments.output, arguments.plot, arguments.history]
    protect([arguments.file], outputs)
    page = Page(arguments.plot_of, arguments.plot_size, arguments.dpi and round(arguments.dpi), arguments.seconds)
    if arguments.output:
        writers.check_suffix(arguments.output)
    if arguments.plot:
        page.check(arguments.plot)
    problem = _problem(arguments)
    start = first_state(problem)
    timeline = Run(problem, start) if arguments.plot else None
    if timeline:
        timeline.finish()
    state = timeline.state if timeline else Trainer(problem, start).finish(start)
    result = Result(problem, state, None)
    found = diagnose(problem) if arguments.diagnose else None
    if timeline:
        _plot(timeline, found, page, arguments.plot)
    if arguments.output and result.train:
        result.save(arguments.output)
    if arguments.history:
        write_csv(arguments.history, history.table([Stretch(problem, start, state)], state.updates))
    print_report(problem, state, found, as_json=arguments.json, latex=arguments.latex)
    return 3 if result.outcome == "diverged" else 0


def _problem(arguments: Namespace) -> Problem:
    """Read the data and the settings. A flag overrides a setting that came with --from-weights."""
    given = {name: getattr(arguments, name) for name in SPECS if getattr(arguments, name) is not None}
    saved = stored.load_model(arguments.from_weights) if arguments.from_weights else None
    if saved and given.keys() & {"init", "degree", "kernel"}:
        raise SettingError("--from-weights cannot be used with --init, --degree or --kernel.")
    arguments.model = arguments.model or (saved and saved.settings.model)
    data = data_of(arguments)[1]
    if saved:
        start, notes = starting_from(saved, data)
        warn(notes)
        given = {
            name: value for name, value in start.items() if name != "tie" or arguments.model == "perceptron"
        } | given
    return Problem(data, requested(given, data))


def _plot(run: Run, found: Diagnosis | None, page: Page, path: str) -> None:
    from perceptron_gui.figures.saving import save_figure

    data, frame = run.problem.data, Framer(run).frame()
    scene = Scene(data, Plane.through(data, first_axes(data)), frame)
    scene = Scene(data, scene.plane, frame, by_score=scene.slice_misleads())
    picture = Picture(scene, scene.bounds(), CurveView.usual(frame.settings), Extras(diagnosis=found, margin=True))
    save_figure(picture, page, path)
