"""Mouse and keys, on whatever is there."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QPushButton

from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style.appearance import THEMES
from perceptron_gui.gui.widgets.grid import Grid
from tests.gui.monkey.files import LOADING
from tests.gui.monkey.texts import TYPED
from tests.gui.user import LEFT, PLAIN, RIGHT, pump

KEYS = "Space Space Space Right Right Left Shift+Right Home End Ctrl+R Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+P Ctrl+A Escape Delete"
KEYS = f"{KEYS} 1 2 3 N P P P B M E F Q ] ] [ U W Ctrl+T Ctrl+C Ctrl+- Alt+Up F6 Ctrl+0 Ctrl+0 Ctrl+1 Ctrl+1".split()
KEYS += [f"{held}+{pane}" for held in ("Ctrl", "Alt") for pane in range(2, 8)]
SLOW = {"export_page", "export_figure", "export_animation", "copy_figure", "presentation"}
SLOW |= {("theme", name) for name in THEMES}


def mouse(monkey):
    canvas, dice = monkey.user.canvas, monkey.dice
    plot = canvas if dice.random() < 0.8 else monkey.choose(monkey.visible(Plot) or [canvas])
    viewport, button, spot = plot.viewport(), dice.choice([LEFT, LEFT, RIGHT]), monkey.spot(plot)
    x, y = canvas.shown.xy
    if plot is canvas and len(x) and dice.random() < 0.3:
        spot = monkey.user.at(x[at := dice.randrange(len(x))], y[at])
        spot = spot if viewport.rect().contains(spot) else monkey.spot(plot)
    QTest.mouseMove(viewport, spot)
    QTest.mousePress(viewport, button, PLAIN, spot)
    for _ in range(dice.choice([0, 0, 1, 3])):
        QTest.mouseMove(viewport, spot := spot + QPoint(dice.randint(-60, 60), dice.randint(-60, 60)))
        if dice.random() < 0.2:
            pump()
        if dice.random() < 0.05:
            key(monkey)
    QTest.mouseRelease(viewport, button, PLAIN, spot)


def wheel(monkey):
    place, turn = QPointF(monkey.spot(monkey.user.canvas)), QPoint(0, monkey.dice.choice([-2400, -120, 120, 2400]))
    event = QWheelEvent(place, place, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase(0), False)
    QApplication.sendEvent(monkey.user.canvas.viewport(), event)


def key(monkey):
    press(monkey, monkey.choose(KEYS))


def press(monkey, keys):
    user = monkey.user
    if not user.window.isActiveWindow():
        user.window.activateWindow()
        monkey.wait(lambda: user.window.isActiveWindow() or user.dialog)  # a job that ends may open one
    if not user.dialog:
        user.canvas.setFocus()
        QTest.keySequence(user.canvas, keys)


def setting(monkey):
    field = monkey.choose(list(monkey.user.window.settings.fields.values()))
    if isinstance(field, QComboBox):
        QTest.keyClick(field, monkey.dice.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
    elif isinstance(field, QCheckBox):
        field.click()
    else:  # a billion epochs would make a race last for ever
        monkey.user.type(
            field, monkey.choose([text for text in TYPED if text != "1e9" or "limit" not in field.accessibleName()])
        )


def control(monkey, root=None):
    buttons = [each for each in monkey.visible(QPushButton, root) if not each.menu() and "Allow" not in each.text()]
    slider = [monkey.user.window.transport.slider] * 3 if root is None else []
    each = monkey.choose([*buttons, *monkey.visible(QComboBox, root), *slider])
    if isinstance(each, QComboBox):
        QTest.keyClick(each, monkey.dice.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
    else:
        QTest.mouseClick(each, LEFT, PLAIN, monkey.spot(each))


def cell(monkey):
    grids = [grid for grid in monkey.visible(Grid) if grid.cells.rows]
    if grids:
        grid = monkey.choose(grids)
        index = grid.cells.index(monkey.dice.randrange(grid.cells.rows), monkey.dice.randrange(len(grid.cells.header)))
        if grid.cells.flags(index) & Qt.ItemFlag.ItemIsEditable and monkey.dice.random() < 0.5:
            grid.cells.setData(index, monkey.choose(TYPED))
        else:
            QTest.mouseClick(grid.viewport(), LEFT, PLAIN, monkey.spot(grid.viewport()))


def command(monkey):
    actions = monkey.user.window.menu_actions
    chosen = monkey.choose([each for each in actions if each not in {*LOADING, "quit"}])
    if chosen not in SLOW or monkey.dice.random() < 0.05:
        actions[chosen].trigger()
