"""`perceptron-gui train`: train on a table with no window, and write the outputs that were asked for."""

from argparse import Namespace
from typing import Any

from perceptron_gui.api.results import Result
from perceptron_gui.cli.common import as_read, data_of, print_fields, print_json, protect, warn
from perceptron_gui.core.diagnosis.findings import Diagnosis, diagnose
from perceptron_gui.core.geometry.boundaries import Plane
from perceptron_gui.core.settings import SPECS, requested
from perceptron_gui.core.support.errors import SettingError
from perceptron_gui.core.support.text import count, listing, number, percent
from perceptron_gui.core.timeline import history
from perceptron_gui.core.timeline.run import Run, Stretch
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score, State
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.explain.advice import advise
from perceptron_gui.explain.equation import as_latex, equation, formula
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
    message = f"{result.message} {advise(problem, state, result.train, found).text if found else ''}".strip()
    latex = as_latex(problem.model(kept(problem, state))) if arguments.latex and result.train else None
    if arguments.json:
        print_json(
            _report(problem, result, message)
            | ({"latex": latex} if arguments.latex else {})
            | ({"diagnosis": _diagnosis(problem, found)} if found else {})
        )
    else:
        print(message)
        print_fields(_summary(problem, state, result, found) | ({"LaTeX": latex} if latex else {}))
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


def _score(score: Score | None) -> dict[str, Any] | None:
    if score is None:
        return None
    quality = {"r2": score.r2} if score.wrong is None else {"accuracy": score.accuracy}
    return {"rows": score.rows, "loss": score.loss, **quality}


def _report(problem: Problem, result: Result, message: str) -> dict[str, Any]:
    """The object that --json prints."""

    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else value

    return {
        "outcome": result.outcome,
        "message": message,
        "epochs": result.epochs,
        "updates": result.updates,
        **as_read(problem.data),
        "bias": plain(result.bias),
        "weights": plain(result.weights),
        **({"alpha": plain(result.alpha)} if problem.kernel else {}),
        "train": _score(result.train),
        "test": _score(result.test),
        "settings": problem.settings.to_dict(only_used=True),
    }


def _diagnosis(problem: Problem, found: Diagnosis) -> dict[str, Any]:
    """The "diagnosis" part of the JSON, with only the keys that apply to this model and data."""
    content: dict[str, Any] = {}
    if len(problem.data.names) == 2:
        content["separable"] = found.separable
    if found.witnesses is not None:
        content["witness_rows"] = found.witnesses.tolist()
    if found.separable:
        content |= {name: getattr(found, name) for name in ("margin", "augmented_margin", "radius", "mistake_bound")}
    if not problem.is_perceptron:
        content["optimum"] = None
    if found.optimum is not None:
        content["optimum"] = stored.split_weights(problem.model(found.optimum).W) | {"loss": found.optimum_loss}
    if found.max_stable_lr:
        content["max_stable_lr"] = found.max_stable_lr
    return content


def _summary(problem: Problem, state: State, result: Result, found: Diagnosis | None) -> dict[str, str]:
    """The labelled lines that are printed without --json."""
    data, settings = problem.data, problem.settings
    rate = number(problem.schedule.first) + (" (auto)" if settings.lr is None else "")
    scaled = "features standardised for training" if settings.scale else "features not scaled"
    lines = {
        "Data": f"{count(len(data), 'row')}; {data.target} from {listing(data.features)}",
        "Model": f"{settings.model} by {settings.method}, rate {rate}, {scaled}",
    }
    if len(data.names) == 2:
        lines["Classes"] = f"{data.names[0]} (−1) and {data.names[1]} (+1)"
    if result.train:
        model = problem.model(kept(problem, state))
        if problem.outputs == 1:
            lines["Boundary" if data.classes else "Fit"] = equation(model, 6, 12)
        else:
            each = [f"{name}: {formula(model, k, 6, 12)}" for k, name in enumerate(data.names)]
            lines["Scores"] = ("\n" + " " * 11).join(each)
    for name, score in (("Train", result.train), ("Test", result.test)):
        if score:
            lines[name] = f"{count(score.rows, 'row')}, loss {number(score.loss, 6)}"
            if score.accuracy is not None:
                lines[name] += f", accuracy {percent(score.accuracy)}"
            elif score.r2 is not None:
                lines[name] += f", R² {number(score.r2)}"
    if found and found.optimum is not None and problem.outputs == 1:
        lines["Optimum"] = equation(problem.model(found.optimum), 6, 12)
    if found and found.max_stable_lr:
        lines["Stable"] = f"BGD below a rate of {number(found.max_stable_lr)}"
    return lines
