"""A race in the window: its thread, its clock, its plots, its table and its dialog."""
