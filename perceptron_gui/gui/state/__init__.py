"""The window's state. Widgets read it, and change it through its methods. GUI thread only."""
