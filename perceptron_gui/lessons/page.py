"""One web page that plays a run, a race or slides. It learns nothing: it paints what the window would show."""

import base64
import html
from importlib import resources
from string import Template
from typing import Any

import numpy as np

from perceptron_gui.core.models.family import View
from perceptron_gui.core.settings import SPECS
from perceptron_gui.core.support import InputError, Progress, count, listing, quoted, silent
from perceptron_gui.explain.equation import equation, summary
from perceptron_gui.explain.phases import Phase, unfold
from perceptron_gui.explain.question import Question
from perceptron_gui.files.atomic import PathLike, replacing
from perceptron_gui.lessons import pictures
from perceptron_gui.lessons.pool import Pool
from perceptron_gui.lessons.rehearsal import Rehearsal
from perceptron_gui.session.arrangement import Mode, Page, Pane
from perceptron_gui.session.events import transport, viewing
from perceptron_gui.session.framer import MARKED, next_question
from perceptron_gui.session.racetrack import FINISH
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.state import WindowState
from perceptron_gui.views import footer, panes, race, styles
from perceptron_gui.views.network.unfolding import heading
from perceptron_gui.views.screen import Screen

MOST_BYTES = 660_000  # compressed. As text, and with the script, that stays under 1 MB.
_SLIDES_THAT_SHARE, _MOST_MOMENTS, _OF_LARGE_DATA, _IN_A_ROW = 8, 1001, 60, 12
_SCRIPTS = "types.js", "paint.js", "stage.js", "player.js"
_OF_THE_APP = "(Here, Play stands for Train, and changes need the app.)"
Json = dict[str, Any]


def save_page(saved: Saved, path: PathLike, progress: Progress = silent, most_bytes: int = MOST_BYTES) -> str:
    """Returns sentences that say which data is in the page. What has not been trained is trained first."""
    parts, pool, scenes = saved.project.slides or (saved,), Pool(), list[Json]()

    def report(done: float) -> None:
        progress((len(scenes) + done) / len(parts))

    for at, part in enumerate(parts):
        limit = most_bytes * (at + 1) // min(len(parts), _SLIDES_THAT_SHARE)
        scenes.append(_scene(part, part is not saved, pool, limit, report))
    pool.add({"scenes": scenes, "dark": styles.DARK})
    folder = resources.files("perceptron_gui_resources") / "page"
    text = {name: (folder / name).read_text("utf-8") for name in ("page.html", "page.css", *_SCRIPTS)}
    page = Template(text["page.html"]).substitute(
        title=html.escape(saved.title or "Watch a model learn"),
        style=text["page.css"],
        script="\n".join(text[name] for name in _SCRIPTS),
        lesson=base64.b64encode(pool.content).decode(),
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
    return " ".join(dict.fromkeys(each["holds"] for each in scenes))


def _scene(saved: Saved, is_slide: bool, pool: Pool, limit: int, progress: Progress) -> Json:
    window = Rehearsal(saved, lambda _: progress(0))
    opened = footer.timeline(window.state)
    last = Screen.of(window.do(transport.seek, opened.last or FINISH - 1))
    state, (first, _, end, unit, _) = last.state, footer.timeline(last.state)
    if state.frame is None and not state.is_racing:
        raise InputError(f"There is nothing to play. {state.transport.report.obstacle}")
    window.do(viewing.choose, mode=Mode.SCORE if last.scene.by_score else Mode.SLICE)  # or the axes would flip
    is_at_rest = is_slide or opened.here < opened.last
    start = end if state.settings.method == "newton" and state.view.controls else opened.here if is_at_rest else first
    most = _MOST_MOMENTS if state.data.X.size <= 100_000 else _OF_LARGE_DATA
    wanted, moments, axes = _by_importance(first, start, end, most), dict[int, int](), list[str]()
    for at in wanted:
        if len(moments) > 2 and len(pool.content) + 8 * len(moments) > limit:
            break
        progress(len(moments) / len(wanted))
        screen = Screen.of(window.do(transport.seek, at), last)
        axes += screen.scene.labels
        moments[at] = pool.add(_moment(screen, pool, last, unfolds=len(moments) < _IN_A_ROW + 3))
    own = state.view.page.value if View.NETWORK in state.views and state.view.page is not Page.WEIGHTS else "Network"
    stage = [own if pane is Pane.NEURON else panes.title(pane, state) for pane in state.stage]
    thinned = f" It shows {len(moments) - 1:,} of the {count(end - first, unit)}." * (len(moments) <= end - first)
    note = state.project.own_note or (state.project.note and f"{state.project.note} {_OF_THE_APP}")
    model, method = (SPECS[name].choices[getattr(state.settings, name)] for name in ("model", "method"))
    about = "A race." if state.is_racing else f"{model}; {method}."
    scene = {"about": about, "note": note, "unit": unit, "start": start, "stage": stage, "predicts": saved.predicts}
    return scene | {"holds": _holds(last, axes) + thinned, "moments": sorted(moments.items())}


def _by_importance(first: int, start: int, end: int, most: int) -> list[int]:
    """The ends and the first few updates, and then the rest ever more densely. Of too many, early ones are favoured."""
    size = min(most, end - first + 1)
    every = first + np.arange(size) + ((end - first + 1 - size) * np.linspace(0, 1, size) ** 3).astype(np.int64)
    coarse_first = sorted(range(size), key=lambda at: -(at & -at))
    near = range(start, min(start + _IN_A_ROW, end))
    return list(dict.fromkeys([first, end, start, *near, *every[coarse_first].clip(max=end).tolist()]))


def _holds(last: Screen, axes: list[str]) -> str:
    data, frame, columns = last.scene.data, last.scene.frame, listing([*map(quoted, dict.fromkeys(axes))])
    rows = count(len(data), "point") if len(data) <= MARKED else f"{MARKED:,} of the {len(data):,} points"
    held = ["the pictures that it shows" if data.image else f"{columns} for {rows}"]
    held += ["their classes"] * bool(data.classes) + ["up to 8 features of each row that it works out"] * bool(frame)
    held += ["the data as it was before each edit"] * bool(frame and any(cause == "data" for _, cause in frame.marks))
    return f"The page holds {', '.join(held[:-1])}{', and ' * (len(held) > 1)}{held[-1]}."


def _moment(screen: Screen, pool: Pool, last: Screen, *, unfolds: bool) -> Json:
    state, lanes = screen.state, screen.state.transport.race
    frame, told = None if lanes else state.frame, panes.told(state)
    units = frame.settings.units if frame and frame.problem.pipeline.scaling else ""
    untold = "This update is not worked out." if frame and frame.state.updates else "These are the starting weights."
    sentence, formula = next(panes.sentences(told, frame), untold), next(panes.formulas(told, units), "")
    if frame and frame.model and not frame.state.updates:
        formula = summary(frame.model) if frame.model.hidden else equation(frame.model)
    if lanes:
        failures = (f"{each.contender.name}: {each.message}" for each in lanes.standings if not each.model)
        sentence, formula = (
            " ".join([race.summary(lanes), *failures]),
            "; ".join(race.weights(lanes) if lanes.race.recording else ()),
        )
    moment: Json = {"pictures": dict(pictures.pictures(screen, pool, last)), "sentence": sentence, "formula": formula}
    moment["status"] = frame and (frame.verdict.text if frame.verdict else panes.quality(state).capitalize())
    if frame and frame.state.updates < frame.head.updates and not frame.withheld and not frame.problem.network:
        question = next_question(frame)
        asking = {panes.title(Pane.DATA, state): pictures.data(screen, pool, question.points)} if question else {}
        moment["next"] = question and _question(question, {"pictures": asking, "formula": ""})
    if state.passes and unfolds:
        moment["phases"] = _phases(state, pool)
    return moment


def _phases(state: WindowState, pool: Pool) -> list[Json]:
    assert state.passes
    unfolded, found = unfold(state.passes, state.followed_weight), list[Json]()
    for at, each in enumerate(unfolded.phases):
        if found and (question := unfolded.question(at)):
            hidden = {Page.BACKPROPAGATION: pictures.phase(unfolded, at, pool, hides=True)}
            asking = {"formula": _formula(each, "?"), "sentence": f"{each.sentence} {question.text}"}
            found[-1]["next"] = _question(question, {"pictures": hidden, **asking})
        shown = {"pictures": {Page.BACKPROPAGATION: pictures.phase(unfolded, at, pool)}, "sentence": each.sentence}
        found.append(shown | {"formula": _formula(each, each.line.result), "status": f"{heading(unfolded, at)}."})
    return found


def _formula(phase: Phase, result: str) -> str:
    return f"{' = '.join(filter(None, phase.line[:2]))} {phase.equals if phase.line.numbers else '='} {result}"


def _question(question: Question, view: Json) -> Json:
    numbers = {"names": question.names, "after": question.after.tolist(), "allowed": question.allowed.tolist()}
    return numbers | {"answer": question.answer, "view": {"sentence": question.text} | view}
