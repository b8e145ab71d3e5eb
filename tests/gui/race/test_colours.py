from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure

from perceptron_gui.figures.picture import Page
from perceptron_gui.figures.style import fix_layout, legend, styled
from perceptron_gui.gui.style import theme
from perceptron_gui.views.styles import ACCENT, INK, PIN_COLOURS

# Linear RGB as seen with each kind of colour blindness (Machado, Oliveira and Fernandes, 2009).
VISIONS = {
    "normal": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.2126, 0.7152, 0.0722], [0.018, 0.109, 0.873]])


def lab(ink, vision):
    rgb = np.array(list(bytes.fromhex(ink[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    x, y, z = np.cbrt(TO_XYZ @ (VISIONS[vision] @ linear).clip(0, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("vision", VISIONS)
def test_runs_can_be_told_apart(monkeypatch, vision, dark):
    monkeypatch.setattr(theme, "look", theme.Look(dark))
    seen = [lab(theme.shade(ink), vision) for ink in (*PIN_COLOURS, INK, ACCENT)]
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 18


def test_eight_long_names_leave_the_plot_its_room():
    page, names = (
        Page("error"),
        [f"Logistic, Mini-batch, rate 0.01, l2 penalty 0.5, degree 3, seed {n}" for n in range(8)],
    )
    with styled(page, ""):
        figure = Figure(page.inches, layout="constrained")
        plot = figure.subplots()
        legend(plot, [(plot.plot([0, 1])[0], name) for name in names])
        fix_layout(figure)
    assert plot.get_position().height > 0.55
    assert len({text.get_text() for text in plot.get_legend().get_texts()}) == 8
