"""What this folder's loops share."""

import hashlib
import os
from pathlib import Path

PRODUCTS_IN_A_CALL = 20_000_000  # about 20 ms, after which Cancel and Ctrl+C are heard

# The cache does not watch this folder, so that an edit here leaves the other loops compiled. Ours are named after it.
SOURCES = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()


def is_allowed() -> bool:
    """Uncompiled, these loops would gain nothing over `Trainer`."""
    return os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"
