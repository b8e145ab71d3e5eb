from pathlib import Path

import pytest

from perceptron_gui.experiments.planning import from_panel, plan
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session import unsaved
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import (
    clicker,
    comparing,
    documents,
    editing,
    experiments,
    quiz,
    slides,
    staging,
    transport,
    visits,
)
from tests.session.world import World


def notes(world):
    return [each.project.own_note for each in world.state.slides]


@pytest.fixture
def world():
    """Three slides: before training, at the first of three updates, and a race."""
    world = World()
    world.draw()
    race = comparing.race_usual_values, "lr"
    for note, events in (("a", []), ("b", [(transport.seek, 3), (transport.seek, 1)]), ("c", [race])):
        for event in ((editing.write_note, note), *events, (slides.add,)):
            world.do(*event)
    world.do(comparing.end_race)
    return world


def test_a_slide_is_a_moment_and_the_project_waits(world):
    own = world.state.project
    world.do(staging.show, Pane.CURVE)
    world.do(slides.show, 1)
    assert (world.state.frame.state.updates, world.state.project.own_note, world.state.stage) == (1, "b", (Pane.DATA,))
    assert unsaved.snapshot(world.state).project is own
    world.do(visits.go_back)
    assert (world.state.project, world.state.stage) == (own, (Pane.CURVE,))


def test_undo_covers_moving_and_deleting(world):
    world.do(slides.show, 0)
    world.do(slides.move, 1)
    assert (notes(world), world.state.slide_at) == (["b", "a", "c"], 1)
    world.do(slides.delete)
    assert (notes(world), world.state.project.own_note) == (["b", "c"], "c")
    for expected in ("bac", "abc"):
        world.do(slides.undo)
        assert notes(world) == list(expected)
        assert world.state.project.own_note == "a"
    world.do(slides.redo)
    assert notes(world) == list("bac")


def test_a_change_goes_into_the_slide_with_its_run_and_is_one_step_of_undo(world):
    steps = len(world.state.history.undo)
    world.do(slides.show, 1)
    world.do(editing.set_settings, {"lr": 0.5})
    world.do(editing.write_note, "new")
    world.do(visits.go_back)
    slide = world.state.slides[1]
    assert (slide.project.settings.lr, slide.run.shown.updates, notes(world)) == (0.5, 1, ["a", "new", "c"])
    assert len(world.state.history.undo) == steps + 1
    world.do(editing.undo)
    assert notes(world) == list("abc")


def test_adding_after_a_change_leaves_the_first_slide_as_it_was(world):
    first = world.state.slides[0]
    for event in ((slides.show, 0), (editing.set_settings, {"degree": 2}), (slides.add,)):
        world.do(*event)
    assert (world.state.slides[0], world.state.slide_at, world.state.settings.degree) == (first, 1, 2)


def test_an_experiment_stays_with_the_slide_that_it_was_run_on(world):
    world.do(slides.show, 1)
    data, settings = visits.inputs_for_experiment(world.state)
    world.do(experiments.start, plan(data, from_panel(settings, data, {}, False) | {"repeats": 2}, {}))
    assert (world.state.slide_at, world.state.stage) == (1, (Pane.EXPERIMENT,))
    world.do(slides.retake)
    assert world.state.experiment.done == 2
    world.do(slides.show, 0)
    assert Pane.EXPERIMENT not in world.state.panes


def test_what_is_tried_in_a_presentation_leaves_the_slide_as_it_was(world):
    before = world.state.slides
    for event in (
        (slides.present, True),
        (slides.show, 0),
        (editing.set_settings, {"lr": 0.5}),
        (slides.present, False),
    ):
        world.do(*event)
    assert (world.state.slides, world.state.project) == (before, before[0].project)


def test_the_clicker_goes_through_each_slides_updates_even_faster_than_the_frames(world):
    world.do(clicker.click, 1)
    world.do(clicker.click, 1)
    assert (world.state.slide_at, world.state.frame.state.updates) == (0, 1)  # it was made before training
    world.do(clicker.turn, 1)
    seen = []
    for way in (1, 1, -1, -1, -1):
        world.do(clicker.click, way)
        seen.append((world.state.slide_at, world.state.frame.state.updates))
    assert seen == [(1, 2), (1, 3), (1, 2), (1, 1), (0, 0)]
    world.do(clicker.turn, 1)
    for _ in range(3):
        world.send(clicker.click, 1)
    world.settle()
    assert (world.state.slide_at, world.state.is_racing) == (2, True)


def test_a_slide_of_predict_then_reveal_asks_before_each_update(world):
    for event in ((slides.show, 1), (quiz.toggle,), (slides.retake,), (slides.show, 0), (clicker.turn, 1)):
        world.do(*event)
    seen = []
    for _ in range(5):
        world.do(clicker.click, 1)
        seen.append((world.state.slide_at, world.state.quiz.is_asking, world.state.frame.state.updates))
    assert seen[:4] == [(1, True, 1), (1, False, 2), (1, True, 2), (1, False, 3)]
    assert (world.state.slide_at, world.state.quiz.is_on) == (2, False)


def test_slides_are_saved_and_a_released_file_of_them_opens(world, tmp_path):
    save_project(unsaved.snapshot(world.state), tmp_path / "lecture.perceptron")
    for path in (tmp_path / "lecture.perceptron", Path(__file__).parents[1] / "formats" / "slides-3.perceptron"):
        world.do(documents.open_document, load_project(path), path)
        world.do(slides.show, 1)
        assert (notes(world), world.state.frame.state.updates, world.state.frame.head.updates) == (list("abc"), 1, 3)
        assert not unsaved.is_modified(world.state)
