"""A seeded random user. `python -m tests.gui.monkey ACTIONS [SEED]` is `make soak`."""

import gc
import os
import random
import re
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections import Counter, deque
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, qInstallMessageHandler
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPushButton,
)

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.gui.action_ids import Action, Group
from perceptron_gui.gui.experiments.dialog import ExperimentDialog
from perceptron_gui.gui.homework.dialog import CheckDialog
from perceptron_gui.gui.network.panel import NetworkPanel
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.preview.dialog import PreviewDialog
from perceptron_gui.gui.style.appearance import THEMES
from perceptron_gui.gui.widgets.grid import Grid
from tests.gui.ledger import Ledger
from tests.gui.user import LEFT, PLAIN, RIGHT, User, pump, until

KEYS = "Space Space Space Right Right Left Shift+Right Home End Ctrl+R Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+P Ctrl+A Escape Delete"
KEYS = f"{KEYS} 1 2 3 N P P P B M E F Q ] ] [ Ctrl+1 Ctrl+2 Ctrl+3 Ctrl+4 Ctrl+T Ctrl+C Ctrl+- Alt+Up".split()
TYPED = ["", "0", "1", "2", "3", "7", "40", "0.01", "0,5", "-1", "1e9", "1e-9", "nan", "auto", "random", "1,2,3", "<b>"]
TYPED += ["York", "NA", "?, 7", "2024-02-29", "3, York, 2024-01-30"]
TABLES = {
    "sparse.svm": "+1 1:0.5 3:2\n-1 2:1.5\n+1 1:4\n-1 2:3 3:1\n",
    "one.csv": "size,kind\n1,<a>\n2,<a>\n5,b&b\n7,b&b\n",
    "wide.csv": "a;b;c;y\n1,5;2;9;0,5\n2;1;9;7,25\n4;NA;9;1\n5;3;9;2,5\n0;8;9;-4\n",
    "mixed.csv": "age,town,day,label\n30,York,2024-01-30,EU\n,Hull,2024-03-01,NA\n7,<b>,,EU\n52,,2023-12-24,AS\n"
    "?,York,2024-02-02,AS\n41,Hull,2024-05-05,EU\n19,York,2023-11-11,NA\n",
    "sales.csv": "day,shop,sold\n01/02/2024,a,1.5\n02/03/2024,b,4\n03/04/2024,a,2.25\n04/05/2024,b,9\n",
}
TERMS = ["", "x1", "x2, x1", "x1^2*x2, sin(x1)", "log(x1), x2", "sqrt(x2)", "exp(x1)^30", "x9", "x1,,", "<b>"]
SLOW = {Action.EXPORT_FIGURE, Action.EXPORT_ANIMATION, Action.COPY_FIGURE, Action.PRESENTATION}
SLOW |= {(Group.THEME, name) for name in THEMES}
LOADING = [(Group.SAMPLE, name) for name in SAMPLES] + [(Group.EXAMPLE, name) for name in EXAMPLES]


class Monkey:
    def __init__(self, seed, folder):
        self.dice, self.folder, self.user = random.Random(seed), folder, User()
        self.recent, self.tally, self.stuck = deque(maxlen=30), Counter(), 0
        self.ledger = Ledger(self.user)
        self.table = "one.csv"  # the last one loaded
        for name, text in TABLES.items():
            (folder / name).write_text(text)
        weights = {self.mouse: 30, self.key: 30, self.setting: 12, self.control: 12, self.command: 8, self.check: 4}
        weights |= {self.cell: 4, self.wheel: 2, self.load: 1.5, self.reopen: 0.1, self.jump_ahead: 8}
        weights |= {
            self.test_points: 1,
            self.experiment: 1,
            self.predict: 1,
            self.check_work: 0.5,
            self.race: 1.5,
            self.terms: 2,
            self.lecture: 3,
            self.threshold: 2,
            self.network: 2,
            self.change_file: 0.5,
            self.close_in_export: 0.2,
        }
        self.actions, self.weights = list(weights), list(weights.values())

    def act(self):
        action = self.dialog if self.user.dialog else self.dice.choices(self.actions, self.weights)[0]
        self.recent.append(action.__name__)
        self.tally[action.__name__] += 1
        self.stuck = self.stuck + 1 if self.user.dialog else 0
        if self.stuck > 100:
            self.user.dialog.reject()
            raise AssertionError("a dialog could not be answered")
        action()
        self.ledger.audit()
        if self.dice.random() < 0.3:  # otherwise the next action comes before the window has caught up
            time.sleep(0.002)
            pump()

    def choose(self, items):
        chosen = self.dice.choice(items)
        self.recent.append(
            chosen.accessibleName() or getattr(chosen, "text", str)() if hasattr(chosen, "show") else chosen
        )
        return chosen

    def visible(self, kind, root=None):
        return [each for each in (root or self.user.window).findChildren(kind) if each.isVisible() and each.isEnabled()]

    def spot(self, widget):
        return QPoint(self.dice.randrange(max(1, widget.width())), self.dice.randrange(max(1, widget.height())))

    def mouse(self):
        canvas, dice = self.user.canvas, self.dice
        plot = canvas if dice.random() < 0.8 else self.choose(self.visible(Plot) or [canvas])
        viewport, button, spot = plot.viewport(), dice.choice([LEFT, LEFT, RIGHT]), self.spot(plot)
        x, y = canvas.shown.xy
        if plot is canvas and len(x) and dice.random() < 0.3:
            spot = self.user.at(x[at := dice.randrange(len(x))], y[at])
            spot = spot if viewport.rect().contains(spot) else self.spot(plot)
        QTest.mouseMove(viewport, spot)
        QTest.mousePress(viewport, button, PLAIN, spot)
        for _ in range(dice.choice([0, 0, 1, 3])):
            QTest.mouseMove(viewport, spot := spot + QPoint(dice.randint(-60, 60), dice.randint(-60, 60)))
            if dice.random() < 0.2:
                pump()
            if dice.random() < 0.05:
                self.key()
        QTest.mouseRelease(viewport, button, PLAIN, spot)

    def wheel(self):
        place, turn = QPointF(self.spot(self.user.canvas)), QPoint(0, self.dice.choice([-2400, -120, 120, 2400]))
        event = QWheelEvent(place, place, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase(0), False)
        QApplication.sendEvent(self.user.canvas.viewport(), event)

    def key(self):
        self.user.focus()
        self.user.canvas.setFocus()
        QTest.keySequence(self.user.canvas, self.choose(KEYS))

    def setting(self):
        field = self.choose(list(self.user.window.settings.fields.values()))
        if isinstance(field, QComboBox):
            QTest.keyClick(field, self.dice.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif isinstance(field, QCheckBox):
            field.click()
        else:  # a billion epochs would make a race last for ever
            self.user.type(
                field, self.choose([text for text in TYPED if text != "1e9" or "limit" not in field.accessibleName()])
            )

    def terms(self):
        panel = self.user.window.settings
        if len(self.user.data.features) == 2 and self.dice.random() < 0.6:
            self.choose(list(panel.toggles.buttons.values())).click()
        else:
            self.user.type(panel.fields["terms"], self.choose(TERMS))

    def control(self, root=None):
        buttons = [each for each in self.visible(QPushButton, root) if not each.menu() and "Allow" not in each.text()]
        slider = [self.user.window.transport.slider] * 3 if root is None else []
        each = self.choose([*buttons, *self.visible(QComboBox, root), *slider])
        if isinstance(each, QComboBox):
            QTest.keyClick(each, self.dice.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        else:
            QTest.mouseClick(each, LEFT, PLAIN, self.spot(each))

    def cell(self):
        grids = [grid for grid in self.visible(Grid) if grid.cells.rows]
        if grids:
            grid = self.choose(grids)
            index = grid.cells.index(self.dice.randrange(grid.cells.rows), self.dice.randrange(len(grid.cells.header)))
            if grid.cells.flags(index) & Qt.ItemFlag.ItemIsEditable and self.dice.random() < 0.5:
                grid.cells.setData(index, self.choose(TYPED))
            else:
                QTest.mouseClick(grid.viewport(), LEFT, PLAIN, self.spot(grid.viewport()))

    def command(self):
        actions = self.user.window.menu_actions
        chosen = self.choose([each for each in actions if each not in {*LOADING, Action.QUIT}])
        if chosen not in SLOW or self.dice.random() < 0.05:
            actions[chosen].trigger()

    def load(self):
        self.table = self.choose(list(TABLES))
        QApplication.clipboard().setText(TABLES[self.table])
        if self.dice.random() < 0.3:
            self.user.window.filing.open_path(self.folder / self.table)
        else:
            self.user.window.menu_actions[self.choose([*LOADING, *[Action.PASTE_TABLE] * 12])].trigger()

    def test_points(self):
        self.user.window.menu_actions[Action.OPEN_TEST_POINTS].trigger()
        if isinstance(dialog := self.user.dialog, QFileDialog):
            self.user.type(dialog.findChild(QLineEdit, "fileNameEdit"), self.folder / self.table)

    def predict(self):
        self.user.window.inspector.show_tab("Results")
        self.user.type(self.user.window.inspector.panels["Results"].point, self.choose(TYPED))

    def lecture(self):
        """Answer a question, write a note, enlarge a card, count mistakes, or copy for a handout."""
        user, window, roll = self.user, self.user.window, self.dice.random()
        if roll < 0.4:
            if not user.context.quiz.is_on:
                window.menu_actions[Action.PREDICT_THEN_REVEAL].trigger()
            user.keys("Right")
            if (question := user.context.quiz.question) and window.quiz.field.isVisible():
                user.type(window.quiz.field, self.choose([*TYPED, *["; ".join(map(str, question.after))] * 9]))
                self.tally["right answers"] += bool(user.context.quiz.is_right)
        elif roll < 0.5:
            window.menu_actions[Action.WRITE_NOTE].trigger()
            user.dialog.field.setPlainText(self.choose(["", "<b>Why?", "a\n" * 9, "Step twice. " * 45]))
            user.press(user.dialog.ok)
        elif roll < 0.7:
            user.press(self.choose([each for each in window.enlarger.buttons.values() if each.isVisible()]))
        elif roll < 0.85:
            window.error_card.show_mistakes()
        else:
            window.menu_actions[Action.COPY_HANDOUT].trigger()

    def check_work(self):
        self.user.window.menu_actions[Action.CHECK_WORK].trigger()

    def homework(self, dialog):
        """Paste weights, often the run's own or twice them, and often leave before the answer."""
        frame, text = self.user.frame, self.choose([*TYPED, *TABLES.values()])
        if frame and self.dice.random() < 0.7:
            text = str(frame.state.parameters * self.dice.choice([1, 2, -1]))
        dialog.text.setPlainText(text)
        dialog.by_hand.click()
        patience = time.monotonic() + self.dice.choice([0, 0.5])
        until(lambda: not dialog.is_busy or time.monotonic() > patience)
        self.tally["checks of homework"] += dialog.report is not None
        QTest.mouseClick(dialog.switch if dialog.switch.isVisible() else dialog.ok, LEFT)

    def experiment(self):
        """Start a small experiment, or click in the one on screen. `control` finds its buttons."""
        card = self.user.window.experiment
        if card.isVisible() and self.dice.random() < 0.7:
            QTest.mouseClick(card.plot.viewport(), LEFT, PLAIN, self.spot(card.plot.viewport()))
        else:
            self.user.window.menu_actions[Action.EXPERIMENT].trigger()

    def set_up_experiment(self, dialog):
        for choice in (dialog.source, *(choice for choice, _ in dialog.varied)):
            if choice.isVisible() and self.dice.random() < 0.4:
                self.user.pick(choice, choice.itemText(self.dice.choice([0, self.dice.randrange(choice.count())])))
        dialog.fields["folds"].setText(self.dice.choice(["1", "1", "3"]))
        self.user.type(dialog.fields["repeats"], self.choose(["1", "2", "25", "0"]))
        if dialog.isVisible():  # it cannot be run
            QTest.keyClick(dialog, Qt.Key.Key_Escape)

    def change_file(self):
        """Another program adds a row to a table, or touches the open project."""
        if (path := self.user.document.path) and self.dice.random() < 0.5:
            os.utime(path, (0, self.dice.randrange(10**9)))
        else:
            text = TABLES[self.table]
            (self.folder / self.table).write_text(text + text.splitlines(keepends=True)[-1] * self.dice.randrange(3))

    def close_in_export(self):
        """Ask to close while a file is being written. The window must ask, and stay if told to."""
        release, window = threading.Event(), self.user.window
        if window.context.jobs.writing:
            return
        window.context.jobs.start(
            lambda _: release.wait(60), lambda _: None, "Writing", writes=self.folder / "slow.csv"
        )
        try:
            window.close()
            question = self.user.dialog
            assert "still being written" in question.text()
            QTest.mouseClick(next(each for each in question.buttons() if each.text().startswith("Keep")), LEFT)
        finally:
            release.set()
        until(lambda: not window.context.jobs.writing)
        assert window.isVisible()

    def preview(self, dialog):
        """Change a column's use, tick a box, or type missing codes."""
        columns, roll = dialog.columns, self.dice.random()
        if roll < 0.6:
            QTest.mouseClick(columns.viewport(), LEFT, PLAIN, QPoint(20, self.dice.randrange(90)))
            for menu in self.visible(QMenu, dialog):
                QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(self.dice.choice(menu.actions())).center())
                menu.close()
        elif roll < 0.8 and dialog.gaps.codes.isVisible():
            self.user.type(dialog.gaps.codes, self.choose(TYPED))
        elif boxes := self.visible(QCheckBox, dialog):
            self.choose(boxes).click()

    def dialog(self):
        dialog = self.user.dialog
        if isinstance(dialog, QFileDialog):
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
                path = self.folder / f"saved.{dialog.defaultSuffix()}"
            else:
                path = self.choose(sorted(path for path in self.folder.glob("[!.]*.*")))
            self.user.type(dialog.findChild(QLineEdit, "fileNameEdit"), path)
            if dialog.isVisible():  # its filter leaves that file out
                dialog.reject()
        elif isinstance(dialog, CheckDialog):
            self.homework(dialog)
        elif isinstance(dialog, QMessageBox):
            answer = self.choose(dialog.buttons())
            self.ledger.answer(answer.text())
            QTest.mouseClick(answer, LEFT)
        elif isinstance(dialog, ExperimentDialog):
            self.set_up_experiment(dialog)
        elif self.dice.random() < 0.4:
            QTest.keyClick(dialog, Qt.Key.Key_Return)
        elif isinstance(dialog, PreviewDialog) and self.dice.random() < 0.6:
            self.preview(dialog)
        else:
            self.control(dialog)

    def jump_ahead(self):
        """Seek far into a run, which random keys seldom reach before the next reset."""
        user, transport = self.user, self.user.window.transport
        if user.playback.settled and user.frame is None:
            return self.load()
        user.type(transport.number, self.dice.choice([2, 5, 20, 60, 300]))
        until(lambda: user.playback.settled and not user.playback.catching_up)
        if self.dice.random() < 0.4:
            user.pick(transport.speed, self.dice.choice([f"30 {transport.unit.text()}s/s", "Unthrottled"]))
            user.press(transport.train)
        return None

    def threshold(self):
        """Drag the threshold along the ROC curve, or type one."""
        inspector = self.user.window.inspector
        inspector.buttons["Results"].click()
        roc = inspector.panels["Results"].roc
        if not roc.isVisible():
            return
        if not roc.fold.isChecked():
            self.user.press(roc.fold)
        if self.dice.random() < 0.3:
            self.user.type(roc.field, self.choose(TYPED))
        else:
            viewport = roc.plot.viewport()
            QTest.mousePress(viewport, LEFT, PLAIN, self.spot(viewport))
            QTest.mouseMove(viewport, spot := self.spot(viewport))
            QTest.mouseRelease(viewport, LEFT, PLAIN, spot)
        self.tally["thresholds set"] += self.user.document.project.threshold is not None

    def race(self):
        """Start a race, mostly through its dialog, or end the one that is on."""
        user = self.user
        if user.context.racing.is_on and self.dice.random() < 0.7:
            return user.window.menu_actions[Action.END_RACE].trigger()
        user.window.menu_actions[Action.RACE_SETTING].trigger()
        if dialog := user.dialog:
            user.pick(
                dialog.setting, self.choose([dialog.setting.itemText(at) for at in range(dialog.setting.count())])
            )
            if dialog.values.isVisible() and self.dice.random() < 0.3:
                user.type(dialog.values, "; ".join(self.dice.sample([text for text in TYPED if text != "1e9"], 3)))
        return None

    def check_race(self):
        """Each contender is where a run of its own would be."""
        window, racing = self.user.window, self.user.context.racing
        racing.seek(racing.moment if racing.moment < 300 else 7)
        until(lambda: racing.settled)
        frame = racing.frame
        self.tally["checks of a race"] += 1
        assert window.transport.number.text() == f"{frame.moment:,}"
        assert [row[0] for row in window.race.table.rows[1:]] == frame.race.names
        for each in frame.standings:
            if each.model and (problem := each.contender.problem):
                assert problem.data is self.user.data
                trainer = Trainer(problem, state := first_state(problem))
                while state.updates < each.state.updates:
                    state, _ = trainer.advance(state, updates=each.state.updates - state.updates)
                assert np.array_equal(state.parameters, each.state.parameters)

    def network(self):
        """Grow a small network, and then point, click and type in its diagram."""
        user = self.user
        user.window.inspector.show_tab("Neuron")
        if not user.document.settings.hidden:
            return user.type(user.window.settings.fields["hidden"], self.choose(["1", "2", "3,2", "9"]))
        for panel in self.visible(NetworkPanel):
            if self.dice.random() < 0.4:
                user.pick(panel.pages, panel.pages.itemText(self.dice.randrange(panel.pages.count())))
            if panel.canvas.isVisible() and (diagram := panel.canvas.diagram):
                places = [tile[:2] for tile in diagram.tiles.values()] + diagram.curves[:, 5].tolist()
                QTest.mouseClick(panel.canvas, LEFT, PLAIN, QPointF(*self.dice.choice(places)).toPoint())
            if panel.weight.isVisible() and self.dice.random() < 0.5:
                user.type(panel.weight, self.choose(TYPED))
                self.tally["weights typed in a network"] += 1
        return None

    def reopen(self):
        """Close the window, often in mid-run, and open another."""
        self.user.close()
        self.user = User()
        self.ledger = Ledger(self.user)

    def check(self):
        """The screen agrees with the model, and the model with a replay from the start of its stretch."""
        user, playback = self.user, self.user.playback
        if playback.playing:
            user.playback.toggle()
        until(lambda: playback.settled and not playback.catching_up)
        window, frame, data = user.window, user.frame, playback.data
        assert user.canvas.shown.data.same_points(data)
        assert len(window.classes.rows) == len(data.names)
        shown = [label.text() for label in self.visible(QLabel)]
        not_numbers = [text for text in shown if re.search(r'(?<!")(?<!quot;)\b(nan|inf)\b', text)]  # unless quoted
        assert not not_numbers, not_numbers
        for each, place in zip(data.inputs.inputs, data.inputs.places, strict=True):
            block = data.X[:, place]
            assert each.kind != "category" or (np.isin(block, (0, 1)).all() and (block.sum(axis=1) <= 1).all())
        self.ledger.audit()
        self.check_file()
        if user.context.racing.is_on:
            self.check_race()
        if frame is None or user.context.racing.is_on:
            assert not user.canvas.overlays.lines
            return
        self.tally["checks of a trained run"] += bool(frame.state.updates)
        assert frame.data.same_points(data)
        assert frame.is_past or frame.settings == user.document.settings
        assert window.transport.number.text() == f"{frame.state.updates:,}"
        if frame.has_weights and data.classes and len(data) <= 2000 and frame.settings.degree < 5:
            wrong = frame.model.decide(frame.model.scores(frame.problem.X)) != data.values
            rings, ties = len(user.canvas.overlays.rings.content), (np.abs(frame.scores) < 1e-6).sum()
            assert abs(rings - wrong.sum()) <= ties, (rings, len(frame.wrong), wrong.sum(), data, frame.settings)
        if frame.model and not frame.settings.bias:
            assert not frame.model.W[:, 0].any()
        if not (data.classes and user.context.view.show_band):
            assert not len(user.canvas.overlays.band.bands.content)
        state = frame.stretches[frame.index].start
        if frame.state.epoch - state.epoch < 50 and frame.state.outcome != "diverged":
            trainer = Trainer(frame.problem, state)
            while state.updates < frame.state.updates:
                state, _ = trainer.advance(state, updates=frame.state.updates - state.updates)
            assert np.array_equal(state.parameters, frame.state.parameters, equal_nan=True)
            assert frame.settings.keep != "pocket" or np.array_equal(kept(frame.problem, state), frame.kept)

    def check_file(self):
        """Whatever the window holds can be saved, and opens with its run."""
        saved, path = self.user.window.filing.snapshot(), self.folder / ".checked"
        save_project(saved, path)
        again = load_project(path)
        data = saved.project.data
        assert (again.project.data.encoding, again.project.data.test_rows) == (data.encoding, data.test_rows)
        assert again.project.own_note == saved.project.own_note
        assert (again.project.experiment is None) == (saved.project.experiment is None)
        assert again.project.axes == saved.project.axes
        assert again.project.threshold == saved.project.threshold_in_effect
        assert again.project.race == saved.project.race
        assert (again.run is None, again.previous is None) == (saved.run is None, saved.previous is None)
        if saved.run:
            assert (len(again.run.earlier), again.run.shown.updates) == (
                len(saved.run.earlier),
                saved.run.shown.updates,
            )


def soak(actions, seed):
    from perceptron_gui.gui.app import application
    from tests.benchmarks.launching import memory

    faults, sizes = [], []

    def record(*error):
        faults.append(error[1].__class__)
        print(f"After {list(monkey.recent)}:", "".join(traceback.format_exception(*error)), file=sys.stderr)

    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["PERCEPTRON_GUI_HOME"] = folder + "/home"
        application().setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        qInstallMessageHandler(lambda kind, where, text: text.startswith("This plugin") or print(text, file=sys.stderr))
        warnings.simplefilter("error")
        monkey, sys.excepthook = Monkey(seed, Path(folder)), record
        for done in range(1, actions + 1):
            try:
                monkey.act()
            except Exception:
                record(*sys.exc_info())
            if done % (actions // 20) == 0:
                gc.collect()
                sizes.append(memory("VmRSS") / 1e6)
                print(f"{done:,} actions, {len(faults)} faults, {sizes[-1]:.0f} MB", flush=True)
        monkey.user.close()
    print(dict(monkey.tally))
    growth = np.median(sizes[-5:]) - np.median(sizes[5:10])  # the first quarter loads the libraries
    print(f"Memory grew by {growth:.0f} MB from the second quarter to the last.")
    return int(bool(faults) or growth > 100)


if __name__ == "__main__":
    sys.exit(soak(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0))
