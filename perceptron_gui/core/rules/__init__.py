"""The learning rules. Each file opens with its rule in a few lines of NumPy."""
