"""The transport and the status line, at the foot of the window."""
