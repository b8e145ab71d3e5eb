"""Exported figures, drawn with matplotlib. No Qt."""
