"""From the columns of the data to the inputs of a rule."""

# Pickles from the first release look for these here.
from perceptron_gui.core.features.transforms import Kernel, Scaling

__all__ = ["Kernel", "Scaling"]
