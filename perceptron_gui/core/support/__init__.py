"""What every other folder needs: array types, errors, limits, progress and number formats. The commonest are here."""

from perceptron_gui.core.support.arrays import ROUNDING, Bools, Floats, Ints, frozen
from perceptron_gui.core.support.errors import InputError, SettingError
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.support.text import count, listing, number, percent, quoted, shorten, vector

__all__ = ["ROUNDING", "Bools", "Floats", "InputError", "Ints", "Progress", "SettingError", "frozen", "silent"]
__all__ += ["count", "listing", "number", "percent", "quoted", "shorten", "vector"]
