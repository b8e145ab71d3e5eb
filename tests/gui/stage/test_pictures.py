"""Pictures on the stage, and the drawing pad."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from perceptron_gui.files.project import load_project
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import staging, transport
from perceptron_gui.views.layers import Image, Text
from tests.gui.user import LEFT, PLAIN
from tests.picture_files import digits, write_folder, write_idx
from tests.strokes import DIGITS, moved


def texts(user):
    return [each.text for each in user.window.cards.pictures.board.layers if isinstance(each, Text)]


def images(user):
    return [each.pixels for each in user.window.cards.pictures.board.layers if isinstance(each, Image)]


def test_other_data_has_none_of_it(user):
    user.sample("Iris")
    assert Pane.PAD not in user.state.panes
    assert not user.window.menu_actions["pane", Pane.PAD].isVisible()
    assert not {"pad", "pictures"} & vars(user.window.cards).keys()


def test_an_update_is_told_truly_and_a_rewind_is_followed(user):
    user.example("Handwritten digits")
    user.set(model="Perceptron")
    user.do(transport.seek, 49)
    user.settle()
    before, early = user.frame.model, images(user)
    user.keys("Right")
    (row,) = user.frame.explanation.rows
    own, taken = user.data.y[row], before.classes[before.scores(user.data.X[[row]]).argmax()]
    assert f'Update 50: this "{own}" was taken for "{taken}".' in " ".join(texts(user))
    assert f'It is added to "{own}", and taken from "{taken}".' in " ".join(texts(user))
    gained = (user.frame.model.W - before.W)[int(own), 1:]
    assert np.allclose(gained / gained.max(), user.data.X[row] / user.data.X[row].max())
    assert not all(map(np.array_equal, images(user), early))
    user.keys("Left")
    assert all(map(np.array_equal, images(user), early))


def test_the_worst_mistakes_come_first_and_a_cell_shows_its_own(user):
    user.example("Handwritten digits")
    user.train()
    data, held = user.data, user.frame.problem.held_out
    scores = user.frame.model.scores(data.X[held])
    lead = scores.max(axis=1) - scores[np.arange(len(held)), data.codes[held]]
    shown = list(user.window.cards.pictures.board.shown_rows.values())
    assert shown == held[np.argsort(-lead, kind="stable")][: len(shown)].tolist()
    actual, predicted = data.codes[shown[0]], scores[lead.argmax()].argmax()
    assert f"{actual} as {predicted}" in texts(user)
    user.do(staging.show, Pane.CONFUSION)
    user.settle()
    plot = user.window.cards.confusion.plot
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, plot.position_of(predicted, 9 - actual).toPoint())
    user.settle()
    in_cell = held[(data.codes[held] == actual) & (scores.argmax(axis=1) == predicted)]
    assert list(user.window.cards.pictures.board.shown_rows.values()) == in_cell.tolist()


def test_the_pad_reads_small_slanted_and_off_centre_strokes(start, tmp_path):
    user = start(write_idx(tmp_path, *digits(1797, 28)))
    user.accept()
    user.set(hidden=30, epochs=15)
    user.train()
    pad, right = user.window.cards.pad, 0
    for way in ({}, {"size": 0.3, "centre": (0.2, 0.75)}, {"size": 0.6, "centre": (0.6, 0.4), "slant": 0.15}):
        for digit, strokes in DIGITS.items():
            user.scribble(*moved(strokes, **way))
            right += pad.summary.text().startswith(f'"{digit}"')
            user.press(pad.clear)
    assert right >= 23
    user.scribble(*DIGITS["0"])
    trained = pad.summary.text()
    user.keys("Home")
    assert trained.startswith('"0"')
    assert pad.summary.text() != trained


def test_three_symbols_are_taught_from_nothing(user, tmp_path):
    symbols = [DIGITS["0"], [[(0.1, 0.1), (0.9, 0.9)], [(0.9, 0.1), (0.1, 0.9)]], [[(0.1, 0.5), (0.9, 0.5)]]]
    user.sample("Your own drawings")
    pad = user.window.cards.pad
    for name, strokes in zip("ABC", symbols, strict=True):
        user.pick(pad.label, name)
        for slant in (-0.1, 0.1):
            user.scribble(*moved(strokes, 0.8, slant=slant))
            user.press(pad.add)
    user.scribble([(0.5, 0.5)])
    user.press(pad.add)
    user.settle()
    card = user.window.cards.pictures
    newest = next(iter(card.board.shown_rows))
    QTest.mouseClick(card.sheet, LEFT, PLAIN, QPoint(int(newest.left + 5), int(newest.top + 5)))
    user.keys("Delete")
    assert user.data.counts == [2, 2, 2]
    user.train()
    for name, strokes in zip("ABC", symbols, strict=True):
        user.scribble(*moved(strokes, 0.4, (0.3, 0.3)))
        assert pad.summary.text().startswith(f'"{name}"')
        user.press(pad.clear)
    user.export("save_as", tmp_path / "symbols.perceptron")
    saved = load_project(tmp_path / "symbols.perceptron")
    assert (saved.project.data.image, saved.project.resolved.scaling) == (user.data.image, "shared")
    assert np.array_equal(saved.project.data.X, user.data.X)


def test_a_folder_and_a_second_file_of_labels_open_in_the_window(user, tmp_path):
    pictures, labels = digits(20)
    user.menu("open_folder")
    user.name_file(write_folder(tmp_path / "scans", pictures, labels))
    user.accept()
    assert (len(user.data), user.data.image_shape) == (20, (8, 8))
    user.window.filing.open_path(write_idx(tmp_path, pictures[:10], labels[:10], ("pictures", "answers")))
    user.settle()
    preview = user.dialog
    assert "labels were not found" in preview.problem.text()
    user.press(preview.labels)
    chooser = preview.findChild(QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "answers"))
    chooser.accept()
    user.settle()
    assert preview.summary.text() == "10 pictures of 8 × 8 pixels, 10 classes"
