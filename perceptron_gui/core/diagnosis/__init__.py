"""What can be proved about a problem: separability, margins and optima."""
