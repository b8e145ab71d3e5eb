"""Which class is which target, the threshold between two, and a result in a few lines."""

from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules.loss import Loss, Targets
from perceptron_gui.core.support import count, number, percent, quoted, shorten
from perceptron_gui.core.support.text import r_squared
from perceptron_gui.core.training.state import Score
from perceptron_gui.explain.equation import labelled

_MOST_CLASSES = 6


def class_targets(loss: Loss, classes: int) -> list[str]:
    """For each class, what the rule takes it as, such as "y = +1". Blank unless there are two."""
    if classes != 2:
        return [""] * classes
    values = ("0", "1") if loss.targets is Targets.ZERO_ONE else ("−1", "+1")
    return [f"{loss.symbols.target} = {value}" for value in values]


def result_lines(model: Model, train: Score, test: Score | None) -> list[str]:
    names, fields = [shorten(str(name)) for name in model.classes or model.targets], []
    if model.classes and len(names) == 2:
        targets = class_targets(model.settings.loss, 2)
        fields.append(("Classes", f"{names[0]} ({targets[0]}) and {names[1]} ({targets[1]})"))
    heading, lines = labelled(model, names[:_MOST_CLASSES], 6)
    lines += [f"and {len(names) - len(lines)} more"] if 1 < len(lines) < len(names) else []
    fields += [("" if at else heading, text) for at, text in enumerate(lines)]
    fields += [(part, _score(score)) for part, score in (("Train", train), ("Test", test)) if score]
    return [f"{name:<10}{text}" for name, text in fields]


def _score(score: Score) -> str:
    text = f"{count(score.rows, 'row')}, loss {number(score.loss, 6)}"
    if score.accuracy is not None:
        return f"{text}, accuracy {percent(score.accuracy)}"
    return text if score.r2 is None else f"{text}, R² {r_squared(score.r2)}"


def threshold_text(threshold: float) -> str:
    """With every digit, since 0.99999 is not 1."""
    return exact(threshold).replace("-", "−")


def threshold_rule(model: Model) -> str:
    assert model.classes
    measure = "its probability" if model.has_probabilities else "the score"
    side = "at least" if model.later_wins else "above"
    return f"{quoted(model.classes[1])} is predicted when {measure} is {side} {threshold_text(model.threshold_in_use)}."
