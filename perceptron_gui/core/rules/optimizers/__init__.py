"""How a gradient becomes a step. One file for each optimiser."""
