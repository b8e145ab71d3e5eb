"""The window's behaviour without the window: the project, the player and its frames."""
