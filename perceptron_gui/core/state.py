"""Pickles from the first release name this module. Nothing else should."""

from perceptron_gui.core.training.state import Score

__all__ = ["Score"]
