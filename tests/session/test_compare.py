from dataclasses import replace

import numpy as np

from perceptron_gui.session.compare import named, pin_of
from tests.making import HANG_LI, problem


def test_pins_are_named_in_words_by_what_differs():
    problems = [problem(*HANG_LI, bias=bias, scale=False) for bias in (True, False)]
    pins = [pin_of(each, each.model(each.first_parameters()), np.empty((0, 0))) for each in problems]
    assert list(named(pins, problems[0].settings)) == ["with bias", "no bias"]
    assert list(named(pins[:1], replace(problems[0].settings, scale=True))) == ["unscaled"]
    assert list(named(pins[:1], problems[0].settings)) == ["Run 1"]
