"""What is shown of a network: its diagram, its units' pictures, and its hidden space."""
