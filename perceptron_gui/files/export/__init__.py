"""Exporting the points, a model's predictions, and the command line that repeats a run."""
