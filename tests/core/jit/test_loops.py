"""The two forms of a loop agree, small work never waits for Numba, and the cache never stops training."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from hypothesis import given

from perceptron_gui.core.jit import cache, loops
from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.timeline.run import Run
from tests.making import cloud, problem, problems


def trained(made, choose):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Loop, "__call__", lambda loop, *arguments: choose(loop)(*arguments))
        run = Run(made)
        run.finish()
    return run.state.parameters.tobytes(), run.state.updates, run.curve.samples.tobytes()


@given(problems())
def test_plain_and_compiled_agree_to_the_bit(made):
    assert trained(made, lambda loop: loop.plain) == trained(made, lambda loop: loop.compiled)


@pytest.mark.parametrize("features", [2, 8, 29])
def test_a_chaotic_run_may_change_form_at_any_moment(features):
    made = problem(*cloud(60, features, noise=4), model="logistic", method="sgd", lr=5, epochs=30)
    random = np.random.default_rng(0)
    mixed = trained(made, lambda loop: loop.plain if random.random() < 0.5 else loop.compiled)
    assert mixed == trained(made, lambda loop: loop.compiled)


def python(code, folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=False)
    assert not done.stderr
    return done.stdout.strip()


def test_homework_does_not_load_numba(tmp_path):
    code = "import sys, perceptron_gui as p; r = p.train([[3, 3], [4, 3], [1, 1]], [1, 1, 0])"
    assert python(code + "; print(r.outcome, 'numba' in sys.modules)", tmp_path) == "converged False"


def add_up(X, y, W):
    total = 0.0
    for i in range(len(X)):
        total += X[i] * y[i] * W[i]
    return total


ROWS = np.arange(4.0), np.ones(4), np.ones(4)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "loops"))
    return tmp_path / "loops"


def test_a_second_launch_loads_what_the_first_compiled(folder):
    Loop(add_up).compiled(*ROWS)
    second = Loop(add_up)
    assert second.compiled(*ROWS) == 6
    assert sum(second._compiled.stats.cache_hits.values()) == 1


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:-9], lambda old: old[:999] + b"?" + old[1000:]])
def test_a_damaged_cache_is_replaced(folder, damage):
    Loop(add_up).compiled(*ROWS)
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert Loop(add_up).compiled(*ROWS) == 6
    assert cache.CacheEntry([add_up], "").exists


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    folder.write_text("a file, where the folder should be")
    assert Loop(add_up).compiled(*ROWS) == 6


def test_editing_a_helper_changes_the_entry(tmp_path, monkeypatch):
    (tmp_path / "jit").mkdir()
    names = set()
    for source in ("a = 1", "a = 2"):
        (tmp_path / "jit" / "rows.py").write_text(source)
        monkeypatch.setattr(cache, "_SOURCES", cache.digest_of_sources(tmp_path))
        names.add(cache.CacheEntry([add_up], "").name)
    assert len(names) == 2


def test_small_calls_do_not_wait_for_the_background_compiler(folder, monkeypatch):
    loop, may_compile = Loop(add_up), threading.Event()
    compile_now = loop._compile
    monkeypatch.setattr(loop, "_compile", lambda example: may_compile.wait() and compile_now(example))
    with loops.compiling_in_background():
        assert loop(*ROWS) == 6
        assert loops.is_compiling()
        may_compile.set()
        loops._requests[-1].result()
    assert loop._compiled(ROWS) == 6


FACTORY = """
import numpy as np
from perceptron_gui.core.jit.loops import Loop, called

def times(factor):
    @called
    def helper(X):
        total = 0.0
        for _ in range(len(X)):  # long enough that the compiler leaves it as a call
            total += {terms}
        return factor * total

    def loop(X):
        return helper(X) + helper(X[1:])

    return Loop(loop, variant=str(factor)).compiled(np.zeros(1))
""".format(terms=" + ".join(f"np.cos({at} * X[0] + total)" for at in range(60)))


def test_loops_that_separate_launches_cached_keep_their_own_helpers(tmp_path):
    for factor in (1.0, 2.0):
        python(f"{FACTORY}print(times({factor}))", tmp_path)
    assert python(f"{FACTORY}print(times(1.0), times(2.0))", tmp_path).split() == ["60.0", "120.0"]
