"""Scrubbing the web page, and logging from a student's loop."""

import tempfile
from pathlib import Path

import numpy as np

from perceptron_gui import train, watch
from perceptron_gui.lessons import page, rehearsal
from tests.benchmarks.measuring import Row, ms, noisy, race
from tests.lessons.browser import chromium

# Reading a pixel waits until the canvas has been painted.
SCRUB = """() => {
  const slider = document.getElementById("slider"), times = [];
  for (let at = 0; at <= slider.max; at++) {
    const began = performance.now();
    slider.value = at;
    slider.dispatchEvent(new Event("input"));
    for (const canvas of document.querySelectorAll(".room canvas")) canvas.getContext("2d").getImageData(0, 0, 1, 1);
    times.push((performance.now() - began) / 1000);
  }
  return times;
}"""


def scrubbing():
    X, y, _ = noisy(100, 2)
    run = train(X, y, model="logistic", method="sgd", lr=0.05, epochs=10, tol=0, test_size=0)._replayed()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        page.save_page(rehearsal.saved_run(run), path := Path(folder, "run.html"), most_bytes=10**8)
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        tab.goto(path.as_uri())
        tab.wait_for_selector("figure")
        times = tab.evaluate(SCRUB)
    median, slow = np.quantile(times, [0.5, 0.95])
    what = f"Web page: a frame, scrubbing {len(times) - 1:,} updates of 100 points"
    yield Row(what, f"{ms(median)}; 95% within {ms(slow)}", "a 60 Hz frame, 17 ms", slow < 1 / 60)


def logging_a_loop():
    X, y, _ = noisy(100, 2)
    w, calls = np.ones(2), 10_000

    def logged():
        run = watch(X, y)
        for _ in range(calls):
            run.log(w, 0.5)

    def learnt():
        for _ in range(calls):
            w + 0.1 * y[0] * X[0] * (y[0] * (X[0] @ w) <= 0)

    log, step = (seconds / calls for seconds in race(logged, learnt))
    yield Row("`run.log(w, b)`", f"{1e6 * log:.1f} µs, {log / step:.1f} of a NumPy update", "under 10 µs", log < 1e-5)
