from perceptron_gui.core.settings import Settings
from perceptron_gui.session import undo
from perceptron_gui.session.project import Project


def test_typed_starting_weights_count_towards_the_memory_limit(monkeypatch):
    monkeypatch.setattr(undo, "UNDO_BYTES", 1_000_000)
    steps = [undo.UndoStep(Project(settings=Settings(init=(float(at),) * 10_000))) for at in range(10)]
    assert undo.trimmed(steps) == tuple(steps[-4:])
    shared = [undo.UndoStep(steps[0].project) for _ in range(10)]
    assert undo.trimmed(shared) == tuple(shared)
