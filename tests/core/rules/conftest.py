import pytest

from perceptron_gui.core.jit.loops import Loop


@pytest.fixture(params=["plain", "compiled"], autouse=True)
def form(request, monkeypatch):
    """Every test of a rule runs in both forms. In the plain one, a bad index raises."""
    monkeypatch.setattr(Loop, "__call__", getattr(Loop, request.param))
