"""Pickles from the first release name this module. Nothing else should."""

from perceptron_gui.core.models.model import Model

__all__ = ["Model"]
