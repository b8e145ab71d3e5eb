import pytest

from perceptron_gui.files.project import load_project
from tests.gui.user import until


def autosave(user):
    user.window.filing.autosave.save()
    user.settle()


@pytest.fixture
def crash(home):
    """Ends windows so that their autosaves stay behind."""

    def crash(*users):
        for user in users:
            autosave(user)
        left = {path: path.read_bytes() for path in home.glob("autosave/*") if path.suffix != ".lock"}
        for user in users:
            user.window.close_without_asking()
        for path, content in left.items():
            path.write_bytes(content)

    return crash


def test_every_document_is_offered(start, crash, home, tmp_path):
    users = [start() for _ in range(4)]
    for user in users:
        user.draw()
    crash(*users)
    user = start()
    for at, answer in enumerate(["Restore", "Discard", "Ask next time", "Restore"], 1):
        assert f"({at} of 4)" in user.dialog.text()
        user.answer(answer)
    user.answer("Save")  # the first that was restored
    user.name_file(tmp_path / "first")
    assert (user.dialog, len(user.data), user.state.file.path, user.window.isWindowModified()) == (None, 6, None, True)
    assert len(load_project(tmp_path / "first.perceptron").project.data) == 6
    user.window.close_without_asking()
    start().answer("Discard")
    assert not list((home / "autosave").iterdir())


@pytest.mark.parametrize("changed", [False, True])
def test_recovered_work_remembers_its_file(start, crash, tmp_path, changed):
    user, path = start(), tmp_path / "my work.perceptron"
    user.draw()
    user.export("save", path)
    user.draw([(3, -3)], [])
    crash(user)
    if changed:
        path.write_text("newer work")
    user = start()
    assert str(path) in user.dialog.text()
    user.answer("Restore")
    user.keys("Ctrl+S")
    if changed:
        user.answer("Replace")
    assert (user.dialog, len(load_project(path).project.data)) == (None, 7)


def test_the_autosave_follows_the_run(user, home):
    user.draw()
    for key in ("Right", "Right", "Left"):
        user.keys(key)
        autosave(user)
        (path,) = home.glob("autosave/*.perceptron")
        assert load_project(path).model.W.tolist() == user.frame.model.W.tolist()


def test_a_run_is_autosaved_while_it_plays(user, home):
    user.sample("XOR gate")
    user.draw([(0.5, 0.5)], [])
    user.keys("Right", "Space")
    for _ in range(2):
        user.window.filing.autosave._rested_at, updates = 0, user.frame.state.updates
        until(lambda updates=updates: user.frame.state.updates > updates and not user.jobs.running)
        autosave(user)
        (path,) = home.glob("autosave/*.perceptron")
        assert user.playing
        assert load_project(path).run.shown.updates > updates


def test_leftovers_are_cleared_unless_their_window_is_open(user, start, home):
    user.draw()
    autosave(user)
    (path,) = home.glob("autosave/*.perceptron")
    live = path.with_name(f".{path.name}.0123abcd.part")
    dead = [path.with_name(name) for name in (".0123abcd.part", ".gone.perceptron.0123abcd.part", "gone.json")]
    for each in (live, *dead):
        each.touch()
    assert start().dialog is None
    assert [each for each in (live, *dead) if each.exists()] == [live]


def test_an_unreadable_autosave_does_not_hide_the_others(user, start, crash, home):
    user.draw()
    crash(user)
    (home / "autosave" / "bad.perceptron").write_text("damaged")
    user = start()
    user.answer("Restore")
    assert len(user.data) == 6
    assert (home / "autosave" / "bad.unreadable").exists()


def test_the_warning_stays_until_an_autosave_works(user, home):
    home.mkdir(exist_ok=True)
    (home / "autosave").write_text("a file, where the folder should be")
    user.draw()
    autosave(user)
    user.draw([(3, -3)], [])
    user.train()
    assert user.window.status.warning.isVisible()
    (home / "autosave").unlink()
    autosave(user)
    assert not user.window.status.warning.isVisible()
