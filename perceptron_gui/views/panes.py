"""The words that go with each pane: its title, a sentence on what it shows now, and the stage's caption."""

from collections.abc import Iterator

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support import Ints, count, number
from perceptron_gui.explain.backpropagation import PARTS
from perceptron_gui.explain.equation import summary
from perceptron_gui.explain.explanation import Part
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import race, report
from perceptron_gui.views.experiment import tally_text
from perceptron_gui.views.screen import Screen


def title(pane: Pane, state: WindowState) -> str:
    if pane is Pane.NEURON and View.NETWORK in state.views:
        return "Network"
    if state.project.data.image and pane in (Pane.DATA, Pane.PAD):
        return "Pictures" if pane is Pane.DATA else "Draw"
    if pane is Pane.CONFUSION and not state.project.data.classes:
        return "Residuals"
    if state.is_racing and pane in (Pane.CURVE, Pane.WORKING):
        return "Race" if pane is Pane.CURVE else "Table"
    return state.view.tab if pane is Pane.WORKING and state.view.tab == "Results" else pane.value.capitalize()


def scored(state: WindowState) -> Frame | None:
    """The frame, if it has weights that can be scored."""
    frame = state.frame
    return frame if frame and frame.has_weights and frame.state.outcome != "diverged" else None


def confusion(screen: Screen, of_test_rows: bool) -> Ints | None:
    """At the user's threshold. It is of the training rows if there are no others."""
    frame, model = scored(screen.state), screen.state.predictor
    if frame is None or model is None or not frame.data.classes:
        return None
    fits = report.Results.of(frame, model, None if model.threshold is None else screen.rankings).fits
    fit = fits.get("test" if of_test_rows and frame.test else "train")
    return fit.confusion if fit else None


def description(pane: Pane, screen: Screen) -> str:
    """For a screen reader."""
    state, frame = screen.state, scored(screen.state)
    if pane is Pane.EXPERIMENT:
        return f"An experiment of {tally_text(state.experiment)}." if state.experiment else ""
    x, y = screen.scene.labels
    subject = {
        Pane.DATA: f"{count(len(state.data), 'point')}, with {y} against {x}",
        Pane.PAD: "A pad to draw on",
        Pane.CURVE: "The errors at each degree" if Task.DEGREES in state.requests else "The error over the run",
        Pane.CONTOURS: "The path of two weights",
        Pane.NEURON: summary(frame.model) if frame and frame.model else "The model",
        Pane.CONFUSION: "Each class against its predictions" if state.data.classes else "The errors of the predictions",
    }.get(pane, "")
    subject = count(len(state.data), "picture") if pane is Pane.DATA and state.data.image else subject
    if state.transport.race:
        return f"{subject}; {race.summary(state.transport.race).replace('The', 'the', 1)}"
    if frame is None or frame.train is None:
        return f"{subject}; there are no weights to show."
    return f"{subject}; at update {frame.state.updates:,}, {quality(state)}"


def quality(state: WindowState) -> str:
    """How the weights on screen do, if there are any."""
    if (frame := scored(state)) is None or frame.train is None:
        return ""
    score, about = frame.train.score, "about " if frame.estimated else ""
    verb = "is" if score.wrong == 1 else "are"
    errors = f"{about}{score.wrong or 0:,} of {score.rows:,} training points {verb} misclassified"
    said = errors if frame.data.classes and not frame.estimated else f"the loss is {about}{number(score.loss)}"
    return f"{said}{'' if state.threshold is None else ', at the usual threshold'}."


def told(state: WindowState) -> Part:
    """The story and the working of the update on screen. In a network, they are of one weight."""
    step = state.frame.explanation if state.frame and not state.is_racing else None
    if passes := state.passes:
        story = f"Backpropagation finds the gradient of all {passes.problem.size:,} weights and biases. Here is one."
        return Part([story], passes.parts(state.followed_weight)[PARTS[-1]].working)
    if step is None:
        return Part([], [])
    return Part(step.story, step.working)


def sentences(part: Part, frame: Frame | None) -> Iterator[str]:
    """Ways to tell the story, each shorter than the last. Its first sentence names the point."""
    rows = frame.data.ids[frame.explanation.rows[:2]].tolist() if frame and frame.explanation else []
    for start in range(len(part.story)):
        yield (f"Point {rows[0]}: " if len(rows) == 1 and start else "") + " ".join(part.story[start:])
    yield from part.story
    if frame and part.story:
        yield f"Update {frame.state.updates:,} moves the weights by this rule."


def formulas(part: Part, units: str) -> Iterator[str]:
    """The line that changes the weights, and its result: first with its numbers, and then with less."""
    changes = [each for each in part.working if "←" in each.rule]
    line = next((each for each in changes if each.rule[0] in "wα"), changes[-1] if changes else None)
    if line is None:
        return
    said = f", in {units} units" if units else ""
    if line.numbers and line.numbers != line.result:
        yield f"{line.rule} = {line.numbers} = {line.result}{said}"
    yield f"{line.rule} = {line.result}{said}"
    yield line.rule
