"""The data plot, with its tools, note and table."""
