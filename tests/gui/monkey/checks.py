"""What must hold, whatever the random user has done."""

import re

import numpy as np
from PySide6.QtWidgets import QLabel

from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import staging, transport
from perceptron_gui.session.unsaved import snapshot
from tests.gui import painted
from tests.gui.user import until


def check(monkey):
    """The screen agrees with the model, and the model with a replay from the start of its stretch."""
    user = monkey.user
    if user.playing:
        user.do(transport.pause)
    if user.state.is_racing:
        user.do(transport.seek, moment if (moment := user.state.transport.race_moment) < 60 else 7)
    # The only wait, since a save that ends during one may go on to open something else.
    until(lambda: user.state.is_settled)
    if not user.canvas.isVisible():  # a hidden plot draws nothing
        user.do(staging.share, Pane.DATA)
    window, frame, data = user.window, user.frame, user.state.data
    assert user.canvas.shown.data.same_points(data)
    assert len(window.classes.rows) == len(data.names)
    check_labels(monkey)
    for each, place in zip(data.inputs.inputs, data.inputs.places, strict=True):
        block = data.X[:, place]
        assert each.kind != "category" or (np.isin(block, (0, 1)).all() and (block.sum(axis=1) <= 1).all())
    monkey.ledger.audit(user.state)
    check_file(monkey)
    if user.state.is_racing:
        check_race(monkey)
        assert not user.canvas.boundary
        if monkey.dice.random() < 0.3:  # a race slows every action, and hides the run from the checks below
            window.menu_actions["end_race"].trigger()
        return
    if frame is None:
        assert not user.canvas.boundary
        return
    monkey.tally["checks of a trained run"] += bool(frame.state.updates)
    assert frame.data.same_points(data)
    assert frame.is_past or frame.settings == user.settings
    assert window.transport.number.text() == f"{frame.state.updates:,}"
    if frame.has_weights and data.classes and not data.image and len(data) <= 2000 and frame.settings.degree < 5:
        predictor = user.state.predictor  # the rings follow the user's threshold
        wrong = predictor.decide(predictor.scores(frame.problem.X)) != data.values
        parts = [rows.index for rows in (frame.problem.train, frame.problem.test) if rows]
        wrong = wrong[np.concatenate(parts)]  # a row with an unseen category gets no prediction
        rings, ties = (
            len(painted.marks(user.canvas, "misclassified")),
            (np.abs(frame.scores - predictor.cut) < 1e-6).sum(),
        )
        assert abs(rings - wrong.sum()) <= ties, (rings, len(frame.wrong), wrong.sum(), data, frame.settings)
    if frame.model and not frame.settings.bias:
        assert not frame.model.W[:, 0].any()
    if not (data.classes and user.state.show_band):
        assert not painted.named(user.canvas, "margin")
    state = frame.stretches[frame.index].start
    if frame.state.epoch - state.epoch < 50 and frame.state.outcome != "diverged":
        trainer = Trainer(frame.problem, state)
        while state.updates < frame.state.updates:
            state, _ = trainer.advance(state, updates=frame.state.updates - state.updates)
        assert np.array_equal(state.parameters, frame.state.parameters, equal_nan=True)
        assert frame.settings.keep != "pocket" or np.array_equal(kept(frame.problem, state), frame.kept)


def check_labels(monkey):
    """No label says nan or inf, but for the user's own text: in quotes, or as the name of a contender."""
    race = monkey.user.state.transport.race
    typed = race.race.names if race else []
    shown = [label.text() for label in monkey.visible(QLabel) if label.text() not in typed]
    not_numbers = [text for text in shown if re.search(r'(?<!")(?<!quot;)\b(nan|inf)\b', text)]
    assert not not_numbers, not_numbers


def check_race(monkey):
    """Each contender is where a run of its own would be."""
    window, frame = monkey.user.window, monkey.user.state.transport.race
    monkey.tally["checks of a race"] += 1
    assert window.transport.number.text() == f"{frame.moment:,}"
    table = window.cards.race_table
    table.refresh()
    assert [row[0] for row in table.rows[1:]] == frame.race.names
    for each in frame.standings:
        if each.model and (problem := each.contender.problem):
            assert problem.data is monkey.user.data
            trainer = Trainer(problem, state := first_state(problem))
            while state.updates < each.state.updates:
                state, _ = trainer.advance(state, updates=each.state.updates - state.updates)
            assert np.array_equal(state.parameters, each.state.parameters)


def check_file(monkey):
    """Whatever the window holds can be saved, and opens with its run."""
    saved, path = snapshot(monkey.user.state), monkey.folder / ".checked"
    save_project(saved, path)
    again = load_project(path)
    data = saved.project.data
    assert (again.project.data.encoding, again.project.data.test_rows) == (data.encoding, data.test_rows)
    assert np.array_equal(again.project.data.X, data.X)
    assert again.project.resolved == saved.project.resolved, again.project.resolved.differences(saved.project.resolved)
    assert again.project.own_note == saved.project.own_note
    assert (len(again.experiments), again.homework) == (len(saved.experiments), saved.homework)
    assert again.project.axes == saved.project.axes
    assert again.project.threshold == saved.project.threshold_in_effect
    assert (len(again.project.slides), again.arrangement.choices) == (
        len(saved.project.slides),
        saved.arrangement.choices,
    )
    assert again.project.race == saved.project.race
    assert (again.run is None, again.previous is None) == (saved.run is None, saved.previous is None)
    if saved.run:
        assert (len(again.run.earlier), again.run.shown.updates) == (
            len(saved.run.earlier),
            saved.run.shown.updates,
        )
