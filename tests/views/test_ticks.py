import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_gui.views.ticks import date_ticks, log_ticks


@pytest.mark.parametrize(
    ("low", "high", "zero", "labels"),
    [(0.18, 6, None, "0.2 0.5 1 2 5"), (17, 23, None, "17 18 19 20 21 22 23"), (0.08, 120, -1, "0 0.3 1 3 10 30 100")],
)
def test_log_ticks_are_round(low, high, zero, labels):
    assert [text for _, text in log_ticks(np.log10(0.999 * low), np.log10(1.001 * high), 7, zero)] == labels.split()


@given(st.floats(-100, 100), st.floats(-1, 2), st.integers(4, 12))
def test_any_range_has_ticks_that_are_true_and_apart(low, size, most):
    high = low + 10**size
    ticks = log_ticks(low, high, most)
    assert 2 <= len(ticks) <= 2 * most
    assert np.diff([exponent for exponent, _ in ticks]).min() > 0.5 * (high - low) / most
    for exponent, text in ticks:
        value = float(text.translate(str.maketrans({"−": "-", "k": "e3", "M": "e6", "B": "e9"})))
        assert np.log10(value) == pytest.approx(exponent, abs=1e-9)


@pytest.mark.parametrize("span", [0.001, 0.3, 9, 200, 4000, 1e6, 1e100])
def test_date_ticks_name_the_moments_that_they_stand_at(span):
    ticks = date_ticks(19_000.2 - span, 19_000.2 + span, 6)
    assert 2 <= len(ticks) <= 7
    for day, text in ticks:
        seconds = np.datetime64(text.replace("\n", "T"), "s").astype(np.int64)
        assert seconds == round(day * 86_400)
