"""Making the loops fast. No other folder imports Numba."""
