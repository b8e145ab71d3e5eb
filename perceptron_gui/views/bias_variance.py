"""Many fits to fresh samples, their mean and their spread, over the curve that the samples come from."""

import numpy as np

from perceptron_gui.core.experiments.results import Decomposition
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats, number
from perceptron_gui.views import styles
from perceptron_gui.views.layers import Area, Axis, Chart, Layer, Lines, near

TERMS = ("Bias²", "Variance", "Bias² + variance")


def layers(found: Decomposition, rect: Rect) -> list[Layer]:
    def line(heights: Floats) -> Floats:
        return near(np.column_stack([found.x, heights]), rect)[0]

    band = np.vstack([line(found.mean - found.deviation), line(found.mean + found.deviation)[::-1]])
    return [
        Lines([line(found.target)], styles.TRUE_CURVE, name="target", z=6),
        Lines([line(fit) for fit in found.fits], styles.FRESH_FIT, name="other fits", z=2),
        Lines([line(found.mean)], styles.MEAN_FIT, name="mean fit", z=7),
        Area([band], styles.MEAN_FIT.colour, outlined=False, name="± one deviation", z=1),
    ]


def chart(found: Decomposition) -> Chart:
    rect = Rect.around(found.x, found.target.mean() + 2 * (found.target - found.target.mean()))
    return Chart(rect, Axis("x"), Axis("y"), layers(found, rect))


def terms(found: Decomposition) -> dict[str, str]:
    """The two terms and their sum, by name."""
    values = dict(zip(TERMS, (found.squared_bias, found.variance, found.squared_bias + found.variance), strict=True))
    return {name: f"{value:.2f}" if 0.1 <= value < 100 else number(value, 2) for name, value in values.items()}


def terms_text(found: Decomposition | None) -> str:
    if found is None:
        return "No run gave a fit"
    squared_bias, variance, total = terms(found).values()
    return f"Bias² {squared_bias} + variance {variance} = {total}, over {found.count:,} fits"
