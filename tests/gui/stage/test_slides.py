"""Slides and the clicker in the window. `tests/session/test_slides.py` has the rules."""

from tests.gui.user import until


def test_a_lecture_is_made_from_two_examples_saved_and_given(user, start, tmp_path):
    user.example("Hang Li's three points")
    for keys in ("Right", "Right", "Home", "Ctrl+M"):
        user.keys(keys)
    user.example("Momentum in a narrow valley")
    user.train()
    user.press(user.window.slides.add)
    user.export("save", tmp_path / "lecture.perceptron")
    given = start(tmp_path / "lecture.perceptron")
    given.keys("F5")
    seen = []
    for _ in range(5):
        given.keys("PgDown")
        seen.append((given.state.slide_at, len(given.data), given.frame.state.updates))
    end = user.frame.state.updates
    assert seen == [(0, 3, 0), (0, 3, 1), (0, 3, 2), (1, 40, end), (1, 40, end)]
    assert given.window.cards.contours.isVisible()
    assert given.window.note.text.text().startswith("Plain descent")
    assert not given.window.isWindowModified()


def test_the_clicker_goes_through_an_example_and_on_to_the_next(user):
    user.example("Hang Li's three points")
    user.keys(*["PgDown"] * 3, "PgUp")
    assert user.frame.state.updates == 2
    for _ in range(7):
        user.keys("PgDown")
    assert user.state.file.title == "Hang Li's dual form"
    user.keys("PgUp")
    assert user.state.file.title == "Hang Li's three points"


def test_a_long_example_is_played_and_then_finished(user):
    user.example("A narrow margin")
    user.keys(*["PgDown"] * 9)
    assert user.playing
    user.keys("PgDown")
    until(lambda: user.frame.verdict)
    assert user.frame.state.updates > 100


def test_racing_or_changing_an_example_asks_nothing(user):
    user.example("BGD against SGD")
    user.set(lr=0.02)
    user.menu("race_methods")
    user.keys("Shift+Right", "Ctrl+P", "Shift+PgDown")
    assert (user.dialog, user.state.file.title) == (None, "Why scaling matters")
