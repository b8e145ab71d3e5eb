"""A network on screen: its diagram, its hidden space and its weights."""
