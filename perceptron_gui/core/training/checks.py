"""What cannot be trained, refused before any work is done."""

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.features.transforms import check_expansion
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import InputError, limits, quoted


def check_classes(data: Dataset) -> None:
    if not len(data):
        raise InputError("There are no points to train on. Click on the plot to add some, or open a file.")
    present = data.present_names
    if len(present) == 1 and data.target_line is None:  # a random line may miss every point, and that run counts
        remedy = " Regression (--model linear) can train on one row." if len(data) == 1 and not data.drawn else ""
        raise InputError(f"Every point is in one class, {quoted(present[0])}, but training needs two classes.{remedy}")


def check_size(data: Dataset, settings: Settings, rows: int) -> None:
    if not rows:
        raise InputError("Every point is held out for testing. Reset, or lower the test share.")
    check_expansion(len(data), len(data.features), settings.degree)
    if settings.kernel and len(data) > limits.KERNEL_ROWS:
        cause = f"A kernel takes at most {limits.KERNEL_ROWS:,} rows, and there are {len(data):,}."
        raise InputError(f"{cause} Use product features (--degree) instead.")
    if settings.keep == "pocket" and rows > limits.POCKET_ROWS:
        cause = f"The pocket takes at most {limits.POCKET_ROWS:,} training rows, and there are {rows:,}."
        raise InputError(f"{cause} Keep the average (--keep average) instead.")


def check_newton(settings: Settings, unknowns: int) -> None:
    if settings.method == "newton" and unknowns > limits.NEWTON_WEIGHTS:
        cause = f"Newton's method solves for at most {limits.NEWTON_WEIGHTS:,} weights, and there are {unknowns:,}."
        raise InputError(f"{cause} Use another method with --finish instead.")
