"""What the random user, the worker and the jobs can do. An action takes the world and its dice, and has a weight."""

from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.images import ImageForm
from perceptron_gui.core.experiments.design import Generator
from perceptron_gui.core.experiments.results import Results
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.training.state import Recording
from perceptron_gui.experiments.planning import from_panel, plan
from perceptron_gui.experiments.running import Runner
from perceptron_gui.explain.phases import SECTIONS
from perceptron_gui.session import unsaved
from perceptron_gui.session.arrangement import TABS, Arrangement, Mode, Page, Pane, Tool
from perceptron_gui.session.events import (
    answers,
    clicker,
    comparing,
    documents,
    editing,
    experiments,
    points,
    quiz,
    slides,
    staging,
    stepping,
    transport,
    viewing,
    visits,
)
from perceptron_gui.session.project import Project, first_axes
from perceptron_gui.session.race import Race
from perceptron_gui.session.saved import Homework, Saved
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import controls, panes
from perceptron_gui.views.images.board import Board
from perceptron_gui.views.images.pad import Pad
from perceptron_gui.views.network.unfolding import Drawing
from tests.session.fuzz.audited import described

SETTINGS = {
    "model": ["perceptron", "adaline", "logistic", "svm", "linear"],
    "method": ["sgd", "bgd", "minibatch", "newton"],
    "lr": [None, 0.01, 0.5, 1e6],
    "epochs": [0, 1, 2, 4, 4],
    "max_updates": [None, 3],
    "test_size": [0.0, 0.3],
    "keep": ["last", "pocket", "average"],
    "order": ["file", "shuffle"],
    "degree": [1, 2],
    "kernel": [None, None, "rbf"],
    "hidden": [None, None, (2,)],
    "init": [None, "random", (1.0, 2.0)],  # the last is refused, except in regression on one feature
    "activation": ["tanh", "tanh", "step"],
    "output_activation": ["linear", "sigmoid", "tanh"],
    "multiclass": ["softmax", "one-vs-rest"],
    "fixed_bias": [False, True],
    "l2": [0.0, 0.1],
    "scale": [True, False],
    "scaling": [None, "standard", "min-max", "shared"],
    "finish": [None, True, True, False],
}
RACES = [("lr", "0.1, 1e6"), ("method", "sgd, bgd, newton"), ("model", "perceptron, logistic"), ("degree", "1, 2")]
_CHEAP = {Task.EDIT, Task.VISIT, Task.QUESTION}


def _table(dice, features=2, classes=("a", "b")):
    rows = dice.randint(4, 9)
    X = np.array([[dice.randint(-4, 4) for _ in range(features)] for _ in range(rows)], float)
    values = np.arange(rows) % len(classes) if classes else X[:, 0] + np.arange(rows)
    return Dataset(X, values, tuple("uvw"[:features]), "t", classes, np.arange(1, rows + 1))


def _pictures(dice):
    X = np.array([[dice.choice([0, 0, 90, 255]) for _ in range(6)] for _ in range(dice.randint(0, 7))], np.uint8)
    rows, form = np.arange(len(X)), ImageForm(3, 2, by_column=dice.random() < 0.5, one_scale=dice.random() < 0.7)
    return Dataset(X.reshape(-1, 6), rows % 3, tuple("uvwxyz"), "t", ("a", "b", "c"), rows + 1, image=form)


def _with_second_target(data):
    return replace(data, more_targets=("s",), more_values=data.X[:, :1] - data.values[:, None] / 2)


def _point(dice):
    place, code = [dice.randint(-4, 4) for _ in range(3)] * 2, dice.randrange(3)
    return lambda data: data.added(
        np.array([place[: len(data.features)]], float), np.array([code % (len(data.names) or 3)], float)
    )


def open_something(world, dice):
    table = dice.choice([None, _table(dice), _table(dice, 3, ("a", "b", "c")), _table(dice, 1, None)])
    if dice.random() < 0.2:
        table = _with_second_target(_table(dice, dice.randint(1, 2), None))
    table = _pictures(dice) if dice.random() < 0.2 else table
    data = replace(_table(dice), drawn=True) if table is None else table
    if table is not None and dice.random() < 0.3:
        data = table = replace(table, groups=np.arange(len(table)) // 2, grouped_by="who")
    generator = Generator("sine", 0) if dice.random() < 0.3 else None
    project = Project(data, Settings(epochs=3), first_axes(data), is_example=dice.random() < 0.5, generator=generator)
    world.send(
        documents.open_document, Saved(project, arrangement=Arrangement(controls=dice.choice([(), ("degree", "l2")])))
    )
    world.table, world.on_disk = table, None


def place(world, dice):
    world.send(points.edit, _point(dice))


def draw_on_the_pad(world, dice):
    strokes = [np.array([[dice.random(), dice.random()] for _ in range(dice.randint(1, 4))]) for _ in range(2)]
    state, scene, size = world.state, world.screen.scene, (dice.randint(60, 700), dice.randint(60, 700))
    if state.data.image:
        frame = panes.scored(state)
        assert Pad(
            state.data, state.predictor if frame and frame.data.sizes == state.data.sizes else None, strokes, size
        ).layers
        assert Board(scene.data, scene.frame, size, selection=state.selection, threshold=state.threshold).layers
    world.send(points.add_drawing, strokes[: dice.randrange(3)], may_edit=True)


def place_later(world, dice):
    world.send(points.edit_later, _point(dice), object())


def drag(world, dice):
    gesture = object()
    world.send(viewing.choose, dragging=True)
    for x in range(dice.randint(1, 3)):
        world.send(points.edit, lambda data, x=x: data.assigned(np.arange(min(1, len(data))), {0: x}), gesture)
        dice.choice([worker, report, look])(world, dice)
    world.send(viewing.choose, dragging=False)


def change_points(world, dice):
    world.send(viewing.select, np.flatnonzero([dice.random() < 0.2 for _ in range(len(world.state.data))]))
    changes = [(points.delete_selection,), (points.choose_class, dice.randrange(3)), (viewing.select_nothing,)]
    world.send(*dice.choice([*changes * 3, (points.add_class,), (points.remove_class,), (points.clear,)]))


def rename(world, dice):
    data = world.state.data
    names = [f"{dice.choice('xyz')}{at}" for at in range(len(data.names))]
    world.send(points.rename, list(data.features), dice.choice(["t", "goal"]), names)


def test_points(world, dice):
    data = world.state.project.data
    if len(data) > 3:
        test = data.without(np.arange(2, len(data)))
        world.send(
            points.set_test_points, data.without_test_file() if data.test_rows else data.with_test_rows(test), None
        )


def choose_columns(world, dice):
    if (old := world.table) is not None:
        changes = dice.random() < 0.4
        world.table = _table(dice, dice.randint(1, 3)) if changes else replace(old, X=old.X.copy())
        if changes and dice.random() < 0.3:
            world.table = _with_second_target(_table(dice, dice.randint(1, 2), None))
        world.send(documents.choose_columns, old, world.table, None, may_edit=changes)


def setting(world, dice):
    name = dice.choice(list(SETTINGS))
    world.send(editing.set_settings, {name: dice.choice(SETTINGS[name])}, may_edit=name == "model")


def drag_control(world, dice):
    """Drag one of a lecture's controls."""
    name, gesture, steps = dice.choice(["degree", "l2", "lr", "method"]), object(), len(world.state.history.undo)
    for _ in range(dice.randint(1, 3)):
        stops = controls.values(world.state, name)
        world.send(editing.adjust, name, dice.choice(stops[:4]), gesture)
        dice.choice([worker, report])(world, dice)
        controls.readings(world.state)
    assert len(world.state.history.undo) <= steps + 1, "a drag was several steps of Undo"


def other_edit(world, dice):
    has_two = len(world.state.data.names) == 2
    edits = [
        (editing.write_note, dice.choice(["", "Mine"])),
        (editing.set_threshold, dice.choice([None, 0.3]) if has_two else None),
        (editing.type_weight, 1, 0.5),
        (editing.load_weights, {"Theta1": np.arange(6.0).reshape(2, 3), "Theta2": np.ones((1, 3))}),
        (editing.add_layer if not world.state.settings.hidden else editing.remove_layer,),
        (comparing.pin,),
        (comparing.unpin, 0),
    ]
    world.send(*dice.choice(edits))


def move(world, dice):
    moves = [(transport.toggle,), (quiz.step,), (quiz.step,), (transport.step, -1), (transport.step_epoch,)]
    moves += [(transport.seek, dice.choice([0, 2, 50])), (transport.seek_end,), (transport.reset,)]
    world.send(*dice.choice([*moves, (transport.set_speed, dice.choice([None, 30, np.inf])), (answers.cancel_worker,)]))


def train(world, dice):
    world.send(transport.seek, dice.choice([2, 5, 50]))
    world.settle(_CHEAP)


def rewind_past_an_edit(world, dice):
    for event in ((transport.step, 2), (points.edit, _point(dice)), (transport.step, 1), (transport.seek, 0)):
        world.send(*event)
        world.settle(())


def undo(world, dice):
    world.send(dice.choice([slides.undo, slides.undo, slides.redo]))


def view(world, dice):
    events = [(viewing.toggle_band,), (viewing.toggle_margin,), (viewing.choose_tool, dice.choice(list(Tool)))]
    events += [
        (quiz.toggle,),
        (quiz.guess, "1 2 3", [1.0, 2.0, 3.0]),
        (viewing.look_at, Rect(0, dice.randint(1, 9), 0, 1)),
    ]
    world.send(*dice.choice(events))
    world.send(viewing.choose, mode=dice.choice(list(Mode)), tab=dice.choice(TABS))


def race(world, dice):
    if dice.random() < 0.2 and (frame := world.state.frame):  # a student's own run, which may not fit for long
        weights = np.random.default_rng(dice.randrange(99)).normal(size=(3, frame.problem.size)).round(2)
        recording = Recording(weights, np.full(weights.shape, 0.005), np.array([1, 2, 5]), dice.random() < 0.5)
        world.send(comparing.watch, recording, dice.randrange(4))
        return
    begin = (comparing.begin_race, Race.of(*dice.choice(RACES)))
    world.send(*dice.choice([begin, begin, (comparing.end_race,), (comparing.end_race,), (comparing.pin,)]))


def experiment(world, dice):
    data, settings = visits.inputs_for_experiment(world.state)
    source, options = dice.choice([(data, {}), (data, {"folds": 2}), ("random-line", {"rows": 6, "test_rows": 3})])
    try:
        design = plan(source, from_panel(settings, source, {}, "folds" in options) | options | {"repeats": 2}, {})
        table = Runner(design).run().table if dice.random() < 0.5 else None
    except InputError:
        return
    world.send(experiments.start, design)
    if table is not None:  # the first of its runs is in
        table[0, 1:] = np.nan
        table[0, 1:, 0] = 0
        world.send(experiments.take, Results(design, table))


def use_experiment(world, dice):
    shown = world.state.experiment
    if shown and shown.done:
        visit = (experiments.open_run, 0, 0)
        events = [
            visit,
            visit,
            visit,
            (experiments.show_lines, dice.choice([0, None])),
            (visits.go_back,),
            (visits.keep,),
        ]
        events += [
            (experiments.stop,),
            (experiments.remove,),
            (experiments.show, (*world.state.experiments, shown)[0].design),
        ]
        world.send(*dice.choice(events))
        if dice.random() < 0.5:
            stop(world, dice)


def stage(world, dice):
    pane = dice.choice(list(Pane))
    events = [(staging.show, pane), (staging.toggle_beside, pane), (staging.reset,), (staging.toggle_control, "lr")]
    world.send(*dice.choice([*events, (slides.present, dice.random() < 0.4)]))


def slide(world, dice):
    events = [(slides.add,), (slides.add,), (slides.retake,), (slides.delete,), (slides.move, dice.choice([-1, 1]))]
    events += [
        (clicker.turn, 1),
        (slides.show, dice.choice([None, 0, 1])),
        (clicker.click, dice.choice([1, 1, -1])),
    ] * 2
    world.send(*dice.choice(events))
    if world.state.slides and dice.random() < 0.05:
        data, world.table = _table(dice), None
        world.send(documents.bring_in, Saved(Project(data, Settings(epochs=3))), may_edit=True)


def unfold(world, dice):
    """Go through a network's update part by part."""
    if not world.state.settings.hidden:
        world.send(editing.set_settings, {"hidden": dice.choice([(2,), (6, 3)])})
    world.send(staging.share, Pane.NEURON)
    world.send(viewing.choose, page=dice.choice([*Page, *[Page.BACKPROPAGATION] * 5]), row=dice.randrange(4))
    for _ in range(dice.randint(1, 8)):
        world.settle({Task.GRADIENTS} if dice.random() < 0.3 else ())
        events = [(stepping.step, 1)] * 4 + [(stepping.step, -1), (stepping.follow_next, -1), (clicker.click, 1)]
        world.send(*dice.choice([*events, (stepping.go_to_section, dice.choice(list(SECTIONS)))]))
        if unfolded := world.state.unfolded:
            drawn = Drawing.of(unfolded, world.state.phase, (600, 300), 1, world.state.quiz.is_asking)
            assert drawn.layers
        if world.state.transport.playing:
            world.send(transport.pause)


def check_work(world, dice):
    world.send(viewing.write_homework, Homework(dice.choice(["", "1 2 3", "words"]), dice.random() < 0.5))
    world.send(viewing.choose, checks_homework=dice.random() < 0.5)


def worker(world, dice):
    world.work()


def report(world, dice):
    world.deliver()


def job(world, dice):
    """One job ends. It may be one that was cancelled too late."""
    if requests := world.jobs + (world.cancelled if dice.random() < 0.2 else []):
        request = dice.choice(requests)
        if request.label and request in world.jobs and dice.random() < 0.2:
            world.send(answers.cancel, request.task)
        else:
            world.answer(request)


def look(world, dice):
    world.look()
    if (offers := list(world.status.offers.values())) and dice.random() < 0.3:
        offer = dice.choice(offers)
        world.send(offer.change, *offer.arguments, may_edit="model" in (offer.arguments or [{}])[0])


def stop(world, dice):
    if world.state.transport.playing:
        world.send(transport.pause)
    world.settle(_CHEAP)
    assert world.state.is_settled
    assert not world.state.transport.playing
    assert not world.player.playing


def _on_screen(world):
    state, race = world.state, world.state.transport.race
    frame = state.frame if state.frame and state.frame.head.updates else None
    run = frame and (frame.state.updates, frame.head.updates, frame.state.parameters.tobytes(), len(frame.data))
    return state.project, run, race and (race.moment, race.head), state.experiments


def undo_then_redo(world, dice):
    stop(world, dice)
    if world.state.history.undo:
        before = _on_screen(world)
        world.send(editing.undo)
        if dice.random() < 0.5:
            world.settle(())
        world.send(editing.redo)
        world.settle(())
        assert _on_screen(world) == before, "Undo and then Redo changed something"


def visit_and_return(world, dice):
    stop(world, dice)
    if (shown := world.state.experiment) and shown.done and not world.state.visit:
        before = _on_screen(world), world.state.rect
        for event in ((experiments.open_run, 0, 0), (viewing.look_at, None), (transport.step, -1)):
            world.send(*event)
            world.settle(_CHEAP)
        if world.state.visit:
            world.send(dice.choice([editing.undo, visits.go_back]))
            world.settle(())
            assert (_on_screen(world), world.state.rect) == before, "a visit changed the project"


def save(world, dice):
    """Begin a save, or end the one under way."""
    if world.saving is None:
        world.saving = unsaved.snapshot(world.state), world.state.file.generation
    else:
        (saved, generation), world.saving = world.saving, None
        world.send(documents.mark_saved, saved, generation, world.folder / "own.perceptron", None)
        world.on_disk = saved if generation == world.state.file.generation else world.on_disk


def autosave(world, dice):
    """Whatever is not autosaved or saved must not count as work."""
    stop(world, dice)
    world.autosaved = unsaved.autosave_due(world.state, world.autosaved) or world.autosaved
    is_modified = unsaved.is_modified(world.state)
    if kept := world.autosaved if is_modified else world.on_disk:
        now = unsaved.snapshot(world.state)
        now = now if is_modified else replace(now, race_moment=kept.race_moment)  # a rewind is no change
        assert described(kept) == described(now), "work is neither saved nor autosaved"
    assert kept or not is_modified


def reopen(world, dice):
    """From Save, or after a crash."""
    autosave(world, dice)
    saved, is_crash = unsaved.snapshot(world.state), unsaved.is_modified(world.state) and dice.random() < 0.5
    again, path = world.through_a_file(world.autosaved if is_crash else saved), world.folder / "own.perceptron"
    world.send(documents.open_document, again, path, stored=not is_crash)
    world.table, world.on_disk = None, None if is_crash else again
    world.settle(())
    assert described(unsaved.snapshot(world.state)) == described(saved), "the window differs after opening"
    assert unsaved.is_modified(world.state) == is_crash


WEIGHTS = {
    place: 6,
    place_later: 1,
    draw_on_the_pad: 2,
    drag: 1.5,
    change_points: 3,
    rename: 1.5,
    test_points: 0.5,
    choose_columns: 1,
    setting: 8,
    drag_control: 2,
    other_edit: 4,
    move: 14,
    train: 1.5,
    rewind_past_an_edit: 0.5,
    undo: 9,
    view: 4,
    race: 2,
    experiment: 0.7,
    use_experiment: 3,
    unfold: 0.5,
    stage: 2,
    slide: 3,
    check_work: 0.5,
    worker: 7,
    report: 9,
    job: 2,
    look: 3,
    undo_then_redo: 1,
    visit_and_return: 0.3,
    save: 2,
    autosave: 0.7,
    reopen: 0.3,
    open_something: 0.3,
}
