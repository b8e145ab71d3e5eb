"""Every line of the Update panel is worked out as a student would, and must give the weights that training made."""

import itertools
import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_gui.core.timeline.run import Run
from perceptron_gui.session.framer import Framer
from tests.making import cloud, problem, problems

NUMBER = r"−?\d[\d,]*(?:\.\d+)?(?:e−?\d+)?"
ROUNDING = 2e-3  # of a product of three numbers with four digits each


def value_of(text):
    """Printed arithmetic, such as "(1, 2) + 0.5·(−1)·(3, 3)"."""
    code = text.replace("−", "-").replace("·", "*").replace(", …", "")
    return np.atleast_1d(eval(re.sub(r"\(([^()]*,[^()]*)\)", r"array([\1])", code), {"array": np.array}))


def assert_printed(text, wanted):
    """A long vector shows only its first few values."""
    found, size = value_of(text), value_of(re.sub(r"(?<!e)−", "+", text))
    wanted = np.atleast_1d(wanted)[: len(found) if "…" in text else None]
    assert found.shape == wanted.shape, text
    assert (np.abs(found - wanted) <= ROUNDING * size + 1e-9).all(), f"{text} is not {wanted}"


def value_of_rule(text, symbols):
    """The right side of a rule such as "w − η (1/m) Σ (a − y) x". Symbols of the batch have a row for each point."""
    code = re.sub(r"\[.*?\]|[₀-₉]+|, for each mistake", "", text)
    code = re.sub(r"Σ ((?:\(.*?\)|y)(?: x)?)", r"total(\1)", code).replace("−", "-")
    code = re.sub(r"(?<=[\w)]) (?=[\w(])", "*", code)
    return np.ravel(eval(code, {"total": lambda values: values.sum(axis=0), **symbols}))


class Update:
    """One update of a run: what the panel says, and what the definitions say."""

    def __init__(self, task, wanted):
        run = Run(task)
        while run.state.updates < wanted and not run.state.outcome:
            earlier = run.state
            run.advance(updates=1)
            if run.state.updates > earlier.updates:
                self.before, self.after = task.matrix(earlier.parameters), task.matrix(run.state.parameters)
                self.rate = run.trainer.rate(earlier)
        self.task, self.told = task, Framer(run).frame(detailed=True).explanation
        self.rows = np.searchsorted(task.train.index, self.told.rows)
        self.rows = self.rows if len(self.rows) else np.arange(len(task.train))
        self.X, self.labels = task.train.X[self.rows], task.train.y[self.rows]
        self.scores = self.X @ self.before[:, 1:].T + self.before[:, 0]
        self.own = self.labels[:, None] == (np.arange(task.outputs) if task.outputs > 1 else 1)
        self.signs = 2.0 * self.own - 1
        self.targets = self.labels[:, None] if task.data.classes is None else self.signs
        shifted = np.column_stack([0 * self.labels, self.scores]) if task.outputs == 1 else self.scores
        self.log_p = shifted - np.logaddexp.reduce(shifted, axis=1, keepdims=True)
        self.p = np.exp(self.log_p)[:, -task.outputs :]
        if task.is_perceptron:
            self.pulls = self._pulls()

    def _pulls(self):
        """+1 where a row is added to an output, and -1 where it is taken from it."""
        scores = self.scores.round(9)
        if self.task.outputs == 1:
            return self.signs * (self.signs * scores <= 0)
        rivals = np.where(self.own, -np.inf, scores)
        wrong = rivals.max(axis=1) >= scores[self.own]
        return wrong[:, None] * (self.own - np.eye(self.task.outputs)[rivals.argmax(axis=1)])

    def symbols(self, k):
        y = self.pulls if self.task.is_perceptron else self.targets
        per_row = {"a": self.scores, "y": y, "p": self.p, "t": 1.0 * self.own}
        return {name: values[:, [k]] for name, values in per_row.items()} | {
            "w": self.before[k, 1:],
            "b": self.before[k, 0],
            "x": self.X,
            "η": self.rate,
            "m": len(self.rows),
            "λ": self.task.settings.l2,
        }

    def check_working(self):
        explained = set()
        for rule, numbers, result in self.told.working:
            left, right = rule.split(" ← ")
            assert right.startswith(left + " ")
            k = self.task.data.names.index(left[2:-1]) if "[" in left else 0
            symbols = self.symbols(k)
            if left.startswith("α"):
                wrong = self.rows[self.pulls.any(axis=1)]
                own = self.task.train.y[wrong].astype(int) * (self.task.outputs > 1)
                symbols["α"], wanted = np.abs(self.before[own, 1 + wrong]), np.abs(self.after[own, 1 + wrong])
                if left != "α":
                    assert int(unicodedata.normalize("NFKC", left[1:])) == self.point
            else:
                wanted = self.after[k, 1:] if left.startswith("w") else self.after[k, 0]
            assert value_of_rule(right, symbols) == pytest.approx(np.ravel(wanted), rel=1e-6, abs=1e-9), rule
            assert_printed(numbers, wanted)
            assert_printed(result, wanted)
            explained.add(left[0])
        assert explained == {"α" if self.task.kernel else "w", "b"}

    @property
    def point(self):
        return self.task.data.ids[self.task.train.index[self.rows[0]]]

    def losses(self):
        if self.task.settings.model == "logistic":
            return -self.log_p[np.arange(len(self.rows)), self.labels.astype(int)]
        return ((self.scores - self.targets) ** 2).sum(axis=1) / 2

    def check_story(self):
        task, story = self.task, " ".join(self.told.story)
        k = int(self.labels[0]) if task.outputs > 1 else 0
        a, p, t, y = self.scores[0, k], self.p[0, k], self.own[0, k], self.targets[0, k]
        if len(self.rows) > 1:
            claims = {r"(?:all|batch of) (#) points": len(self.rows)}
            if task.is_perceptron:
                claims[r"(#) (?:are mistakes|is a mistake)"] = self.pulls.any(axis=1).sum()
            else:
                rows = len(self.rows) if task.settings.reduction == "sum" else 1
                penalty = task.settings.l2 / 2 * (self.before[:, 1:] ** 2).sum()
                claims[r"points is (#)"] = rows * (self.losses().mean() + penalty)
        else:
            x = task.kernel.rows[self.rows[0]] if task.kernel else self.X[0]
            claims = {r"Point (#)": self.point, r"(?:scaled to| at|terms) (\(.*?\)|#)": x}
            if task.data.classes:
                assert f'is "{task.data.names[int(self.labels[0])]}"' in story
            if task.is_perceptron and task.outputs > 1:
                rival = self.pulls[0].argmin()
                claims |= {r"which scores (#)": a, rf'"{task.data.names[rival]}" scores (#)': self.scores[0, rival]}
            elif task.is_perceptron:
                claims |= {r"y = \+?(#)": y, r"b = (#)": a}
                assert ("wrong side" in story) == (abs(a) > 1e-9)
            elif task.settings.model == "logistic":
                claims |= {r"so t = (#)": t, r"a = (#)": a, r"\(a\) = (#)": p, r"p − t (?:=|is) (#)": p - t}
            else:
                claims |= {r"y = \+?(#)": y, r"b = (#)": a, r"a − y (?:=|is) (#)": a - y}
        for pattern, wanted in claims.items():
            assert_printed(re.search(pattern.replace("#", NUMBER), story)[1].rstrip(","), wanted)


MODELS = [("perceptron", 2), ("perceptron", 3), ("adaline", 2), ("adaline", 3), ("logistic", 2), ("logistic", 3)]


@pytest.mark.parametrize("method", ["sgd", "minibatch", "bgd"])
@pytest.mark.parametrize(("model", "classes"), [*MODELS, ("linear", 0)])
def test_every_model_and_method(model, classes, method):
    extras = [{"kernel": "rbf"}, {}] if model == "perceptron" else [{"l2": 0.3}, {}]
    for extra, reduction, update in itertools.product(extras, ["mean", "sum"], [1, 4]):
        settings = {"model": model, "method": method, "batch_size": 5, "reduction": reduction, "lr": 0.03, **extra}
        shown = Update(problem(*cloud(23, 2, classes, noise=2), **settings), update)
        shown.check_working()
        shown.check_story()


@given(problems(), st.integers(1, 40))
def test_any_update_of_any_run(task, update):
    shown = Update(task, update)
    shown.check_working()
    shown.check_story()
