"""What this folder's loops share."""

import os

PRODUCTS_IN_A_CALL = 20_000_000  # about 20 ms, after which Cancel and Ctrl+C are heard


def is_allowed() -> bool:
    """Uncompiled, these loops would gain nothing over `Trainer`."""
    return os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"
