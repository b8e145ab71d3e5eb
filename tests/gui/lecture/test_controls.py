import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from perceptron_gui.gui.lecture.controls import Slider
from perceptron_gui.session.events import viewing
from tests.gui.user import LEFT, PLAIN


def drag(user, slider, *stops):
    def place(at):
        return QPoint(9 + round((slider.width() - 18) * at / slider.maximum()), slider.height() // 2)

    QTest.mousePress(slider, LEFT, PLAIN, place(slider.value()))
    for at in stops:
        QTest.mouseMove(slider, place(at))
        user.settle()
    QTest.mouseRelease(slider, LEFT, PLAIN, place(stops[-1]))


def test_a_drag_redraws_the_exact_fit_and_is_one_step_of_undo(user):
    user.example("Overfitting")
    controls, data = user.window.stage.controls, user.data
    first = controls.readings["Test MSE"].text()
    drag(user, controls.fields["degree"], 3, 5, 7)
    fitted = np.polyfit(data.X[:12, 0], data.y[:12], 7)
    assert user.frame.model.W[0] == pytest.approx(fitted[::-1])
    tested = ((np.polyval(fitted, data.X[12:, 0]) - data.y[12:]) ** 2).mean()
    assert float(controls.readings["Test MSE"].text()) == pytest.approx(tested, rel=0.01)
    assert user.window.cards.degrees.plot.isVisible()
    user.menu("undo")
    assert (controls.fields["degree"].value(), controls.readings["Test MSE"].text(), user.can_undo) == (1, first, False)
    user.sample("Noisy line")
    assert not controls.isVisible()


def test_a_constant_has_more_bias_and_less_variance(user):
    user.example("Bias and variance")
    drag(user, user.window.stage.controls.fields["degree"], 0)
    assert [each.text() for each in user.window.stage.controls.readings.values()][:2] == ["0.50", "0.25"]
    assert {"other fits", "mean fit", "target"} <= {layer.name for layer in user.canvas.layers}


def test_each_control_sets_its_setting_and_is_shown_where_that_applies(user):
    user.sample("Two groups")
    names = "keep", "model", "method", "scale", "lr", "degree", "l2", "l1", "optimizer", "momentum", "activation"
    user.do(viewing.choose, controls=names, presenting=True)
    user.settle()
    fields = user.window.stage.controls.fields
    assert [name for name in names if fields[name].isVisible()] == list(names[:6])
    wanted = {"keep": "Average", "model": "Logistic", "method": "Mini-batch", "scale": "on", "optimizer": "Momentum"}
    for name in names:
        if name == "activation":
            user.set(hidden="2")
        before, field = getattr(user.settings, name), fields[name]
        assert field.isVisible()
        if isinstance(field, Slider):
            field.setValue(field.value() + 1)
        else:
            user.pick(field, wanted.get(name, "ReLU"))
        user.settle()
        assert getattr(user.settings, name) != before
