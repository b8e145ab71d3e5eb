"""Short errands into features that random clicks seldom reach."""

from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from perceptron_gui.gui.network.canvas import NetworkCanvas
from perceptron_gui.gui.network.panel import NetworkPanel
from perceptron_gui.session.arrangement import Measure, Pane
from perceptron_gui.session.events import staging, viewing
from perceptron_gui.session.tasks import Task
from tests.gui.monkey.files import load
from tests.gui.monkey.texts import TERMS, TYPED
from tests.gui.monkey.widgets import press
from tests.gui.user import LEFT, PLAIN


def jump_ahead(monkey):
    """Seek far into a run, which random keys seldom reach before the next reset."""
    user, transport = monkey.user, monkey.user.window.transport
    if user.state.is_settled and user.frame is None:
        return load(monkey)
    user.type(transport.number, monkey.dice.choice([2, 5, 20, 60, 300]))
    monkey.wait(lambda: user.state.is_settled)
    if monkey.dice.random() < 0.4:
        user.pick(transport.speed, monkey.dice.choice([f"30 {transport.unit.text()}s/s", "Unthrottled"]))
        user.press(transport.train)
    return None


def scribble(monkey):
    """Draw on the pad, and sometimes add that to the data."""
    user, dice = monkey.user, monkey.dice
    if not user.data.image:
        return user.window.menu_actions["sample", dice.choice(["Digits", "Your own drawings"])].trigger()
    user.do(staging.share, Pane.PAD)
    if user.window.cards.pad.isVisible() and user.window.cards.pad.pad:
        user.scribble([(dice.random(), dice.uniform(-0.2, 1.2)) for _ in range(dice.randint(1, 5))])
        if user.window.cards.pad.add.isVisible() and dice.random() < 0.6:
            user.press(user.window.cards.pad.add)
    return None


def terms(monkey):
    panel = monkey.user.window.settings
    if len(monkey.user.data.features) == 2 and monkey.dice.random() < 0.6:
        monkey.choose(list(panel.toggles.buttons.values())).click()
    else:
        monkey.user.type(panel.fields["terms"], monkey.choose(TERMS))


def predict(monkey):
    monkey.user.window.stage.show_tab("Results")
    monkey.user.type(monkey.user.window.cards.inspector.results.point, monkey.choose(TYPED))


def threshold(monkey):
    """Drag the threshold along the ROC curve, or type one."""
    inspector = monkey.user.window.cards.inspector
    monkey.user.window.stage.show_tab("Results")
    roc = inspector.results.roc
    if not roc.isVisible():
        return
    if not roc.fold.isChecked():
        monkey.user.press(roc.fold)
    if monkey.dice.random() < 0.3:
        monkey.user.type(roc.field, monkey.choose(TYPED))
    else:
        viewport = roc.plot.viewport()
        QTest.mousePress(viewport, LEFT, PLAIN, monkey.spot(viewport))
        QTest.mouseMove(viewport, spot := monkey.spot(viewport))
        QTest.mouseRelease(viewport, LEFT, PLAIN, spot)
    monkey.tally["thresholds set"] += monkey.user.project.threshold is not None


def race(monkey):
    """Start a race, mostly through its dialog, or end the one that is on."""
    user = monkey.user
    if user.state.is_racing and monkey.dice.random() < 0.7:
        return user.window.menu_actions["end_race"].trigger()
    user.window.menu_actions["race_setting"].trigger()
    if dialog := user.dialog:
        user.pick(dialog.setting, monkey.choose([dialog.setting.itemText(at) for at in range(dialog.setting.count())]))
        if dialog.values.isVisible() and monkey.dice.random() < 0.3:
            user.type(dialog.values, "; ".join(monkey.dice.sample([text for text in TYPED if text != "1e9"], 3)))
    return None


def network(monkey):
    """Grow a small network, and then point, click and type in its diagram."""
    user = monkey.user
    user.do(staging.share, Pane.NEURON)
    if not user.settings.hidden:
        return user.type(user.window.settings.fields["hidden"], monkey.choose(["1", "2", "3,2", "9"]))
    for panel in monkey.visible(NetworkPanel):
        if monkey.dice.random() < 0.4:
            user.pick(panel.pages, panel.pages.itemText(monkey.dice.randrange(panel.pages.count())))
        if panel.canvas.isVisible() and (diagram := panel.canvas.diagram):
            places = [tile[:2] for tile in diagram.tiles.values()] + diagram.curves[:, 5].tolist()
            QTest.mouseClick(panel.canvas, LEFT, PLAIN, QPointF(*monkey.dice.choice(places)).toPoint())
        if panel.weight.isVisible() and monkey.dice.random() < 0.5:
            user.type(panel.weight, monkey.choose(TYPED))
            monkey.tally["weights typed in a network"] += 1
    return None


def large_network(monkey):
    """Put the network on the stage or take it off, with the mouse resting on one of its units."""
    for canvas in monkey.visible(NetworkCanvas):
        if canvas.diagram:
            tile = monkey.dice.choice(list(canvas.diagram.tiles.values()))
            QTest.mouseMove(canvas, QPointF(tile.x, tile.y).toPoint())
    press(monkey, "N")


def experiment(monkey):
    """Start a small experiment, or click in the one on screen. `control` finds its buttons."""
    card = monkey.user.window.cards.experiment
    if card.isVisible() and monkey.dice.random() < 0.7:
        QTest.mouseClick(card.plot.viewport(), LEFT, PLAIN, monkey.spot(card.plot.viewport()))
    else:
        monkey.user.window.menu_actions["experiment"].trigger()


def check_work(monkey):
    monkey.user.window.menu_actions["check_work"].trigger()


def lecture(monkey):
    """Answer a question, write a note, count mistakes, or copy for a handout."""
    user, window, roll = monkey.user, monkey.user.window, monkey.dice.random()
    if roll < 0.4:
        if not user.state.quiz.is_on:
            window.menu_actions["predict_then_reveal"].trigger()
        press(monkey, "Right")
        monkey.wait(lambda: user.state.is_settled)
        if (question := user.state.result(Task.QUESTION)) and window.quiz.field.isVisible():
            user.type(window.quiz.field, monkey.choose([*TYPED, *["; ".join(map(str, question.after))] * 9]))
            monkey.tally["right answers"] += bool(user.state.quiz.is_right)
    elif roll < 0.5:
        window.menu_actions["write_note"].trigger()
        user.dialog.field.setPlainText(monkey.choose(["", "<b>Why?", "a\n" * 9, "Step twice. " * 45]))
        user.press(user.dialog.ok)
    elif roll < 0.8:
        user.do(viewing.choose, measure=Measure.MISTAKES)
    else:
        window.menu_actions["copy_handout"].trigger()


def slide(monkey):
    """Add, change or click through slides."""
    entries = ["add_slide", "retake_slide", "slide_earlier", "delete_slide", "next_slide", "leave_slides", "backward"]
    monkey.user.window.menu_actions[monkey.choose([*entries, *["forward"] * 4])].trigger()
    monkey.tally["slides shown"] += monkey.user.state.slide is not None


def draw_by_keyboard(monkey):
    for keys in ("K", *monkey.dice.choices(["Left", "Up", "Shift+Down", "Return", "Return", "Delete"], k=5), "Escape"):
        press(monkey, keys)
