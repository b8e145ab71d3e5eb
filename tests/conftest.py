import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where offscreen Qt finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
if "PYTEST_XDIST_WORKER" in os.environ:  # every core has a worker already
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
# One cache for all workers and subprocesses: what one has compiled, the others load.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parent.parent / ".pytest_cache" / "loops"))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each subprocess would compile the package anew

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_finish():
    """The imported modules live to the end, so no collection need look through them again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def qapp_cls():
    """A process has one application, which a test in any folder may be the first to ask for."""
    from perceptron_gui.gui.app import Application

    return Application


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's preferences or autosaves."""
    monkeypatch.setenv("PERCEPTRON_GUI_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
