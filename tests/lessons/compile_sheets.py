"""`make sheets`: every example's LaTeX, and some with hard names, must compile and fit the page."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from perceptron_gui import InputError, train
from perceptron_gui.catalog.examples import EXAMPLES, picture_name
from perceptron_gui.explain.equation import as_latex
from perceptron_gui.lessons import handout
from perceptron_gui.lessons.rehearsal import Rehearsal
from perceptron_gui.lessons.sheet import as_document
from perceptron_gui.session.events import transport
from perceptron_gui.session.framer import Framer

FOLDER = Path("build/sheets")
NAMES = ["x₁", "Δt", "größe_%&#$", "温度 [°C]", "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW", "a^b~{c}\\ 1e5"]


def frames():
    for name, example in EXAMPLES.items():
        window = Rehearsal(example.document(example.project(), name), lambda _: None)
        yield picture_name(name).removesuffix(".png"), window.do(transport.seek, 152).frame
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 6)) * 1e5, columns=NAMES)
    kinds = {
        "kernel": {"kernel": "rbf"},
        "adam": {"model": "logistic", "optimizer": "adam"},
        "network": {"hidden": (5,)},
    }
    for name, settings in kinds.items():
        result = train(table, NAMES[1:4] * 3, epochs=2, **settings)
        yield f"names-{name}", Framer(result._replayed()).frame()
    yield "names-plot", Framer(train(table[NAMES[3:5]], NAMES[3:] * 3, epochs=2)._replayed()).frame()


def faults(name, frame):
    blocks = []
    for part in handout.parts(frame):
        try:
            blocks += list(handout.blocks(frame, handout.Handout(part)))
        except InputError:
            print(f"{name}: too large for a {part}")
    document = as_document([*blocks, "EQUATION"])
    # An equation is copied as one formula, whose width is the user's to manage.
    equation = rf"\sbox0{{${as_latex(frame.model)}$}}" if name.startswith("names") else "The end."
    (FOLDER / f"{name}.tex").write_text(document.replace("EQUATION", equation), "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", f"{name}.tex"]
    done = subprocess.run(command, cwd=FOLDER, capture_output=True, text=True, errors="replace")
    return re.findall(r"(?m)^(?:!|Overfull).*", done.stdout) or ["pdflatex failed"] * bool(done.returncode)


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    found = {name: faults(name, frame) for name, frame in frames()}
    print(*(f"{name}: {lines[:3]}" for name, lines in found.items() if lines), sep="\n")
    print(f"{sum(not lines for lines in found.values())} of {len(found)} compile and fit the page.")
    sys.exit(any(found.values()))
