import pytest

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.core.settings import SPECS, Settings
from perceptron_gui.session.events import editing
from perceptron_gui.session.project import Project
from tests.gui.user import pump


def summary(user):
    return "\n".join(each.text() for each in user.window.settings.summaries.values() if each.isVisible())


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_setting_of_an_example_passes_to_other_data(name):
    example = EXAMPLES[name]
    project = Project(example.data(), Settings(**example.settings), note=example.note, is_example=True)
    assert project.with_data(example.data()).settings == Settings()


@pytest.mark.parametrize("dismiss", [False, True])
def test_a_file_opened_after_an_example_has_no_penalty(user, tmp_path, dismiss):
    (tmp_path / "own.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    user.example("Step against sigmoid")
    assert summary(user) == "L2 penalty: 0.01"
    if dismiss:
        user.press(user.window.note.dismiss)
        assert not user.window.note.isVisible()
    user.open(tmp_path / "own.csv")
    user.accept()
    assert (len(user.data), user.project.settings, summary(user)) == (3, Settings(), "")


def test_the_users_own_settings_stay_and_show_while_they_are_folded_and_used(user):
    user.set(model="Adaline", l2=0.5)
    user.sample("OR gate")
    assert summary(user) == "L2 penalty: 0.5"
    for expected in ("", "L2 penalty: 0.5"):
        user.press(user.window.settings.folds["Optimiser and penalties"])
        assert summary(user) == expected
    user.set(model="Perceptron")
    assert summary(user) == ""


def test_every_changed_setting_is_in_sight_and_whole(user):
    user.sample("OR gate")
    panel, original = user.window.settings, user.project
    width, seen = panel.width(), set()
    descent = {"model": "adaline", "method": "minibatch", "optimizer": "momentum"}
    network = {"model": "logistic", "hidden": (2,)}
    for base in ({"kernel": "poly"}, {"kernel": "rbf"}, {"degree": 2, "scale": True}, descent, network):
        for name, spec in SPECS.items():
            user.do(editing.apply, original.with_settings(**base))
            before = user.settings
            now = getattr(before, name)
            usual = {bool: not now, int: min(int(min(spec.high, 2**62)), 7 + 10**18), float: 0.123456789012}
            usual[str] = "x1, " + "*".join(f"{name}(x2)^2" for name in ("sin", "cos", "exp", "abs", "sqrt"))
            others = [each for each in spec.choices if each != now] or [usual.get(spec.kind, (-1.23456e-7,) * 3)]
            if name == "multiclass":  # it is shown, and not folded, only for more than two classes
                seen.add(name)
                continue
            if len(spec.choices) == 1 or panel.fields[name].isVisible() or not before.uses(name):
                seen |= {name} if len(spec.choices) == 1 or before.uses(name) else set()
                continue
            if name in base:  # changing it again could put it back to its default
                others = [now]
            user.do(editing.set_settings, {name: others[0]})
            pump()
            assert f"{spec.label}: " in summary(user)
            for each in filter(lambda label: label.isVisible(), panel.summaries.values()):
                assert each.height() >= each.heightForWidth(each.width())
                assert (
                    max(map(each.fontMetrics().horizontalAdvance, each.text().split())) <= each.contentsRect().width()
                )
            assert panel.width() <= width
            seen.add(name)
    assert seen == set(SPECS)
