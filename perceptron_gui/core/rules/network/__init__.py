"""Hidden layers. Start with `backpropagation.py`."""
