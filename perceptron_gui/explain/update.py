"""The working of one update: by its family's rule, or by Newton's method or another solver that finishes a run."""

import numpy as np

from perceptron_gui.core.models.family import KERNEL, LINEAR, NETWORK
from perceptron_gui.core.support import Floats, number, quoted, vector
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.training.newton import Newton
from perceptron_gui.core.training.solver import derivatives
from perceptron_gui.explain.backpropagation import explain_network
from perceptron_gui.explain.explanation import Explanation, Move, Working
from perceptron_gui.explain.working import batch_words, explain_one_layer, factor, factors, pair, units_note

_EXPLAINERS = {LINEAR: explain_one_layer, KERNEL: explain_one_layer, NETWORK: explain_network}
_MOST_SHOWN = 4  # rows of a Hessian


def explain(step: Step) -> Explanation:
    """It passes over the batch, so do not call it on the GUI thread."""
    return explain_solved(step) if step.solver else _EXPLAINERS[step.problem.family](step)


def explain_solved(step: Step) -> Explanation:
    problem, solver = step.problem, step.solver
    assert solver
    story = [f"Descent had not settled, so {solver.method} finishes the run."] if step.earlier.finish_from else []
    if solver is Newton:
        told, working = _newton(step)
    else:
        told = ["This one update stands for many steps within that method."]
        change = problem.matrix(step.after - step.before)[0]
        changes = f"+ {factors(change[1:])}", f"+ {factor(change[0])}"
        working = pair(step, 0, ("+ its change", "+ its change"), changes)
    before, after = (number(problem.score(each, problem.train).loss) for each in (step.before, step.after))
    story += [*told, f"The loss goes from {before} to {after}."]
    if problem.outputs > 1:
        name, kind = quoted(problem.data.output_names[0]), "class" if problem.data.classes else "target"
        story.append(f"Below is {name}. The update moves every {kind}'s weights.")
    move, no_rows = Move(step.before, None, None, step.after - step.before), np.empty(0, np.int64)
    return Explanation(step.epoch, story, working, units_note(problem), no_rows, problem.model(step.before), move)


def _newton(step: Step) -> tuple[list[str], list[Working]]:
    """The first output's lines. g and H are those of the mean loss, with the bias last as in the table."""
    problem, settings = step.problem, step.problem.settings
    width, is_squared = problem.shape[1], problem.loss.optimum == "least squares"
    shown = [*range(1, width), *[0] * settings.learns_bias]
    total = "(1/m) Σ c " if len(problem.train.weights) else "(1/m) Σ "
    gradient = problem.loss_and_gradient(step.before)[1][shown]
    solution = problem.matrix(step.before - step.after)[0] / (step.lr or 1.0)

    ones = ", where x ends with a 1 for the bias" if settings.learns_bias else ""
    story = [f"Over {batch_words(step)[0]}, g is the mean loss's gradient and H is its Hessian{ones}."]
    if settings.l2 and settings.learns_bias:
        story.append("The bias is left out of the penalty's terms.")
    lands = "For squared loss H d = g is the normal equation, so this step lands on the best fit."
    story.append(lands if is_squared else "The step d solves H d = g.")
    if step.lr < 1:
        story.append(f"The whole step would raise the loss, so it is halved until it does not: η = {number(step.lr)}.")

    rule = f"g = {total}{problem.loss.symbols.slope} x" + " + λ w" * bool(settings.l2)
    working = [Working(rule, "", vector(gradient))]
    if is_squared or problem.outputs == 1:
        rule = f"H = {total}{'' if is_squared else 'p (1 − p) '}x xᵀ" + " + λ I" * bool(settings.l2)
        size = f"{len(shown):,} × {len(shown):,} numbers"
        hessian = _rows(_hessian(step)[np.ix_(shown, shown)]) if len(shown) <= _MOST_SHOWN else size
        working.append(Working(rule, "", hessian))
    elif problem.loss.joint_slopes:
        story.append("H spans all the classes, since the softmax ties them together.")
    else:
        story.append("Each class has an H of its own, as if it were one of two.")
    working.append(Working("d = solve(H, g)", "", vector(solution[shown])))
    changes = f"− {number(step.lr)}·{factors(solution[1:])}", f"− {number(step.lr)}·{factor(solution[0])}"
    return story, working + pair(step, 0, ("− η d[w]", "− η d[b]"), changes)


def _hessian(step: Step) -> Floats:
    with np.errstate(all="ignore"):
        hessian = derivatives(step.problem, step.before, lambda X: X)[1]
    hessian[np.abs(hessian) < 1e-14 * np.sqrt(np.outer(hessian.diagonal(), hessian.diagonal()))] = 0.0  # rounding
    return hessian + step.problem.settings.l2 * np.diag(np.arange(len(hessian)) > 0)


def _rows(matrix: Floats) -> str:
    return vector(matrix[0]) if len(matrix) == 1 else f"({', '.join(map(vector, matrix))})"
