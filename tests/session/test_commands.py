from perceptron_gui.session.commands import Edit, Play, Seek, Step, is_superseded
from perceptron_gui.session.project import Project


def edit(gesture):
    return Edit(Project(), gesture=gesture)


def test_only_repeated_seeks_and_edits_of_one_drag_are_skipped():
    drag = object()
    assert is_superseded(Seek(1), Seek(2))
    assert is_superseded(edit(drag), edit(drag))
    assert not is_superseded(edit(drag), edit(object()))
    assert not is_superseded(edit(None), edit(None))
    assert not is_superseded(Step(1), Step(1))
    assert not is_superseded(Seek(1), Play())
