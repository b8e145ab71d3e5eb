"""The left column: classes, settings and pinned runs."""
