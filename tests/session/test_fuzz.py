"""A quick part of `make fuzz`, and proof that it can fail."""

import re
from dataclasses import replace

import pytest

from perceptron_gui.session import unsaved
from perceptron_gui.session.events import documents, points
from perceptron_gui.session.saved import Saved
from tests.session.fuzz import fuzz

SNAPSHOT = unsaved.snapshot


@pytest.fixture(autouse=True)
def plain_loops(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")


@pytest.mark.parametrize("seed", range(2))
def test_random_events_lose_nothing(tmp_path, seed):
    events, failure = fuzz(3000, seed, tmp_path)
    assert failure is None, str(failure)
    assert events >= 3000


def snapshot(state):
    """Save writes the visit."""
    return SNAPSHOT(replace(state, visit=None))


def choose_columns(state, as_before, data, source):
    """The table is opened anew, whatever was chosen."""
    return documents.open_document(state, Saved(state.project.with_data(data)))


def rename(state, features, target, classes):
    """The names go on the points as they were at the moment on screen."""
    return points.edit(state, lambda data: data.renamed(features, target, classes))


@pytest.mark.parametrize(
    ("module", "fault", "complaint"),
    [
        (unsaved, snapshot, "Save would not write"),
        (documents, choose_columns, "the points changed|no Undo"),
        (points, rename, "the points changed"),
    ],
)
def test_it_finds_a_loss_and_shrinks_it(monkeypatch, tmp_path, module, fault, complaint):
    monkeypatch.setattr(module, fault.__name__, fault)
    failure = fuzz(10_000, 0, tmp_path)[1]
    assert re.search(complaint, str(failure.error))
    assert len(failure.script) <= 6
