"""Every training setting, declared once. The panel, the flags, the API and the files all read this."""

from perceptron_gui.core.settings.declared import DEFAULTS, SPECS, Settings, flag, parse
from perceptron_gui.core.settings.requests import check_method, requested, with_finish
from perceptron_gui.core.settings.spec import Spec

__all__ = ["DEFAULTS", "SPECS", "Settings", "Spec", "check_method", "flag", "parse", "requested", "with_finish"]
