import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.inspector.results import ResultsPanel
from perceptron_gui.gui.stage.neuron import NeuronCard
from perceptron_gui.gui.widgets.typed import typed_number, typed_numbers, typed_whole_number
from tests.gui.user import pump


@pytest.fixture(params=["en_US", "de_DE"])
def mark(request):
    """The locale's decimal mark. Name it before the fixture that opens the window."""
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield QLocale().decimalPoint()
    QLocale.setDefault(before)


def test_numbers_that_mean_the_same_everywhere(mark):
    for text in ("0.5", "0,5", ",5", "0,500", "5e-1", "5,000e-1", "50 %", "０．５", "0。5", "٠٫٥"):
        assert typed_number(text) == 0.5, text
    for text in ("1.234,5", "1,234.5", "1 234,5", "1\u202f234,5", "1'234.5"):
        assert typed_number(text) == 1234.5, text
    for text in ("10000", "10.000", "10,000", "10 000", "10_000", "1e4", "10.000,0"):
        assert typed_whole_number(text) == 10_000, text
    assert typed_whole_number(str(2**63 - 1)) == 2**63 - 1
    for text in ("0,5; 1,5; 2", "0,5;1,5;2;", "0,5 1,5 2", "0,5, 1,5, 2", "[0.5, 1.5, 2]", "0.5,1.5,2", ",5\t1,500\t2"):
        assert typed_numbers(text) == [0.5, 1.5, 2], text
    assert typed_numbers("1.234, -5") == [1.234, -5]  # as the window writes a list
    assert typed_numbers("1,2,3") == [1, 2, 3]
    assert typed_numbers("1,5", alone=True) == [1.5]


def test_the_locale_settles_its_own_mark_and_the_other_is_refused(mark):
    other = "." if mark == "," else ","
    assert typed_number(f"1{mark}234") == 1.234
    assert typed_numbers("1,5") == ([1.5] if mark == "," else [1, 5])
    with pytest.raises(InputError, match=f"thousands or decimals. Type 1234 or 1{mark}234"):
        typed_number(f"1{other}234")
    with pytest.raises(InputError, match="thousands or decimals"):
        typed_numbers(f"1{other}234; 2")


@pytest.mark.parametrize("text", ["10²", "1;;2", "1 000 2", "1,000,2", "1 ,5", "1.2.3", "1e999", "nan"])
def test_nothing_is_guessed(mark, text):
    for read in (typed_number, typed_whole_number, typed_numbers):
        with pytest.raises(InputError):
            read(text)


def test_settings_and_the_number_of_an_update(mark, user):
    user.sample("XOR gate")
    user.set(epochs="10.000", lr="0,25", init="0,5; 1,5; 2", max_updates="1.200")
    ambiguous = "10.000" if mark == "," else "10,000"
    user.set(lr=ambiguous)
    assert "Learning rate" in user.status
    assert "thousands or decimals" in user.status
    user.set(epochs="2,5")
    assert "not a whole number" in user.status
    settings = user.settings
    assert (settings.epochs, settings.lr, settings.init) == (10_000, 0.25, (0.5, 1.5, 2))
    user.train()
    for text in ("1.100", "1,5"):
        user.type(user.window.transport.number, text)
        user.settle()
        assert user.frame.state.updates == 1100
    for text in ("12,5", "12.5 %", "0,125"):
        user.set(test_size=text)
        assert user.settings.test_size == 0.125


def test_points_weights_and_predictions(mark, user):
    def type_in(grid, at, text):
        grid.setFocus()
        grid.go_to(0, at)
        QTest.keyClick(grid, Qt.Key.Key_F2)
        user.type(QApplication.focusWidget(), text)
        pump()
        user.settle()

    user.example("Why scaling matters")
    user.keys("Ctrl+T")
    type_in(user.window.table.grid, 1, f"99{mark}125")
    assert user.data.X[0, 0] == 99.125
    user.keys("Ctrl+4")
    for at, text in enumerate(("1.000,5", "2,0")):
        type_in(user.window.findChild(NeuronCard).weights, at, text)
    assert user.settings.init == (1000.5, 2)
    user.menu("results")
    user.type(user.window.findChild(ResultsPanel).point, "1,25")
    assert "1003" in user.window.findChild(ResultsPanel).prediction.text()


def test_a_dialog_takes_either_mark_and_waits_for_a_usable_number(mark, user):
    user.menu("generate")
    dialog = user.dialog
    for text, cause in (("1,5", "not a whole number"), ("2", "from 4 to")):
        user.type(dialog.fields["size"], text)
        assert dialog.isVisible()
        assert cause in dialog.note.text()
    user.type(dialog.fields["size"], "1.200")
    user.settle()
    assert len(user.data) == 1200
    user.menu("export_figure")
    for field, text in ((user.dialog.wide, "7,5"), (user.dialog.high, "4.5")):
        field.selectAll()
        QTest.keyClicks(field, text)
    QTest.keyClick(user.dialog.high, Qt.Key.Key_Up)
    assert user.dialog.page.inches == (7.5, 5)
    QTest.keyClicks(user.dialog.dpi, "x")
    assert not user.dialog.ok.isEnabled()
