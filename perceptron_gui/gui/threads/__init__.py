"""The thread that trains, and those for other long work."""
