"""`make fuzz EVENTS=N SEED=S`, shared among the cores."""

import os
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

os.environ["NUMBA_DISABLE_JIT"] = "1"  # the data is tiny, and compiling every model's loops would take longer
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from tests.session.fuzz import fuzz

PIECE = 10_000  # events


def piece(name):
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as folder:
        done, failure = fuzz(PIECE, name, Path(folder))
    return done, failure and (failure.place[1:], str(failure))


if __name__ == "__main__":
    events, seed = map(int, sys.argv[1:3])
    began, total, failures = time.monotonic(), 0, {}
    with ProcessPoolExecutor() as pool:
        for done, failure in pool.map(piece, [f"{seed}/{at}" for at in range(-(-events // PIECE))]):
            total += done
            if failure and failures.setdefault(*failure) is failure[1]:
                print(failure[1], flush=True)
    print(f"{total:,} events in {time.monotonic() - began:.0f} s; {len(failures)} kinds of failure")
    sys.exit(bool(failures))
