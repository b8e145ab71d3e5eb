"""The playback controls and the status line, at the bottom of the window."""
