"""Themes and the presentation mode."""
