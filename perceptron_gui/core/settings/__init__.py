"""Every training setting, declared once. The panel, the flags, the API and the files all read this."""

from perceptron_gui.core.settings.declared import DEFAULTS, SPECS, Settings, flag, parse
from perceptron_gui.core.settings.requests import requested
from perceptron_gui.core.settings.spec import Spec

__all__ = ["DEFAULTS", "SPECS", "Settings", "Spec", "flag", "parse", "requested"]
