"""Points, predictions and the command line, for use elsewhere."""
