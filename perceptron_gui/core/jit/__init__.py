"""Making the loops fast. No other folder knows of Numba."""
