"""Exported figures, drawn with matplotlib. Nothing here uses Qt, so any thread may call it."""
