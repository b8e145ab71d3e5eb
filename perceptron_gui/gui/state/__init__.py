"""What the window knows. Widgets read it, and ask it for changes."""
